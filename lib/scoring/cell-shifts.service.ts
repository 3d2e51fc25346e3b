import type { Cell, Level } from "@/lib/core/cell";
import { type Coordinates, coordinatesKey, type Dimension } from "@/lib/core/condition";
import type { Grading } from "@/lib/core/grading";
import { deriveState } from "@/lib/core/state";
import { estimateOf } from "@/lib/core/stats/clopper-pearson";
import type { Outcome, Outcomes } from "@/lib/core/trial";
import type { Redecided } from "./scoring.queries";

/** The outcomes that a trial would have under another decision. */
export function outcomesUnder({ trial: { outcomes, upheld }, decision }: Redecided, grading: Grading): Outcomes {
  const plain = { score: null, empty: false, anchor: false, superseded: false, flags: [] };
  const { rescored } = deriveState({ ...plain, outcome: outcomes.logged, decision }, grading);
  return { logged: outcomes.logged, rescored, reviewed: upheld ? outcomes.reviewed : rescored };
}

/** What other decisions would add to and take from each cell. It grows with the cells, not with the trials. */
export class CellShifts {
  private readonly byCell = new Map<string, Record<Outcome, number>>();

  constructor(private readonly by: readonly Dimension[]) {}

  add(at: Coordinates, from: Outcome, to: Outcome): void {
    const key = coordinatesKey(at, this.by);
    const shift = this.byCell.get(key) ?? { pass: 0, fail: 0, error: 0, unscored: 0 };
    shift[from]--;
    shift[to]++;
    this.byCell.set(key, shift);
  }

  /** Those of the cells that a trial was added to, as they are and as they would be. */
  apply(cells: Cell[], level: Level): { before: Cell; after: Cell }[] {
    return cells.flatMap((before) => {
      const shift = this.byCell.get(coordinatesKey(before.at, this.by));
      if (!shift) return [];
      // A preview holds no lock, so a trial can have changed since its cell was counted.
      const moved = (count: number, outcome: Outcome) => Math.max(0, count + shift[outcome]);
      const passed = moved(before.passed, "pass");
      const n = passed + moved(before.n - before.passed, "fail");
      const counts = { passed, n, unscored: moved(before.unscored, "unscored") };
      return { before, after: { ...before, ...counts, estimate: estimateOf(counts, level) } };
    });
  }
}
