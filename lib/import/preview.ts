import { PREVIEW_LENGTH } from "@/lib/core/answer";
import type { Cell } from "@/lib/core/cell";
import {
  type BuiltIn,
  compareCoordinates,
  compareValues,
  type Condition,
  coordinatesKey,
  type Dimension,
  DIMENSIONS,
  ownEntries,
  pickCoordinates,
} from "@/lib/core/condition";
import type { Decision } from "@/lib/core/decision";
import type { Grading } from "@/lib/core/grading";
import { groupBy } from "@/lib/core/group";
import { deriveState, isEmpty, type State } from "@/lib/core/state";
import { estimateOf } from "@/lib/core/stats/clopper-pearson";
import { NO_VALUES } from "@/lib/core/study";
import { goldText, meanScore, scaleName, UNIT_SCALE } from "@/lib/core/trial";
import { DEFAULT_VIEW } from "@/lib/core/view";
import { axesOf, unitOf } from "@/lib/heatmap/axes";
import { MAX_GRID_PLACES } from "@/lib/heatmap/pivot";
import type { MatchedTrial } from "./matching";
import type { ImportPreview, SampleRow } from "./report";

/** A row with the decision that counts: the last of its history, where it has one. */
export interface ScoredTrial extends MatchedTrial {
  decision: Decision | null;
}

/** How a row would stand in the study, unless a later try supersedes it. */
export function stateOf({ trial, decision, history }: ScoredTrial, grading: Grading): State {
  const flags = (history?.flags ?? []).map((flag) => ({ ...flag, changedAt: flag.precedence ?? 0 }));
  return deriveState({ ...trial, empty: isEmpty(trial), superseded: false, decision, flags }, grading);
}

interface Sums {
  condition: Condition;
  scale: string;
  counts: Record<State["reviewed"] | "changed" | "graded" | "credit", number>;
}

function count({ counts }: Sums, state: State, times: number): void {
  counts[state.reviewed] += times;
  if (state.logged !== state.rescored) counts.changed += times;
  if (state.credit === null) return;
  counts.graded += times;
  counts.credit += times * state.credit;
}

function cellsBy(all: Sums[], by: Dimension[]): Cell[] {
  const cells = [...groupBy(all, ({ condition }) => coordinatesKey(condition, by)).values()].map((own) => {
    const sum = (name: keyof Sums["counts"]) => own.reduce((total, { counts }) => total + counts[name], 0);
    const [scale = null, ...otherScales] = new Set(
      own.filter(({ counts }) => counts.graded > 0).map((sums) => sums.scale),
    );
    const scored = { passed: sum("pass"), n: sum("pass") + sum("fail") };
    return {
      at: pickCoordinates(own[0]?.condition ?? {}, by),
      ...scored,
      errors: sum("error"),
      unscored: sum("unscored"),
      flagged: 0,
      changed: sum("changed"),
      score: meanScore(sum("credit"), sum("graded"), otherScales.length === 0 ? scale : null),
      estimate: estimateOf(scored),
    };
  });
  return cells.sort((a, b) => compareCoordinates(by, a.at, b.at));
}

/** Counts a dry run's trials in memory, as the study would count them. */
export class Preview {
  private readonly sums = new Map<string, Sums>();
  private readonly slots = new Map<string, { rank: number; id: string; sums: Sums; state: State }>();
  private simulated = false;

  /** Counts a trial, and gives the row that would show it. */
  add(row: ScoredTrial, grading: Grading): SampleRow {
    const { line, trial } = row;
    const { condition, score, slot, id, answer, gold } = trial;
    const state = stateOf(row, grading);
    const scale = scaleName(score ?? UNIT_SCALE);
    const key = `${coordinatesKey(condition, DIMENSIONS)}\n${JSON.stringify(ownEntries(condition))}\n${scale}`;
    const zeros = { pass: 0, fail: 0, error: 0, unscored: 0, changed: 0, graded: 0, credit: 0 };
    const sums = this.sums.get(key) ?? { condition, scale, counts: zeros };
    this.sums.set(key, sums);
    this.simulated ||= trial.simulated;

    const rival = slot && this.slots.get(slot.key);
    const outranked = slot && rival && (rival.rank > slot.rank || (rival.rank === slot.rank && rival.id >= id));
    if (!state.excluded && !outranked) {
      if (rival) count(rival.sums, rival.state, -1);
      if (slot) this.slots.set(slot.key, { rank: slot.rank, id, sums, state });
      count(sums, state, 1);
    }
    const texts = {
      answer: answer?.slice(0, PREVIEW_LENGTH) ?? null,
      gold: gold === null ? null : goldText(gold).slice(0, PREVIEW_LENGTH),
    };
    return { line, condition, ...texts, score: score?.value ?? null, outcome: state.reviewed };
  }

  /** Takes in the counts of a file that was read to its end. */
  absorb(other: Preview): void {
    for (const [key, sums] of other.sums) this.sums.set(`${this.sums.size}\n${key}`, sums);
    for (const [key, theirs] of other.slots) {
      const ours = this.slots.get(key);
      const [loser, winner] = ours && ours.rank > theirs.rank ? [theirs, ours] : [ours, theirs];
      if (loser) count(loser.sums, loser.state, -1);
      this.slots.set(key, winner);
    }
    this.simulated ||= other.simulated;
  }

  private counted(): Sums[] {
    return [...this.sums.values()].filter(
      ({ counts }) => counts.pass + counts.fail + counts.error + counts.unscored > 0,
    );
  }

  conditions(): Condition[] {
    return this.counted().map(({ condition }) => condition);
  }

  /** `own` has the values of the own factors that the study will have. */
  heatmap(own: Record<string, string[]>): ImportPreview {
    const all = this.counted();
    const of = (name: BuiltIn) =>
      [...new Set(all.map(({ condition }) => condition[name]))].sort((a, b) => compareValues(name, a, b));
    const axes = axesOf(DEFAULT_VIEW, {
      ...NO_VALUES,
      ...own,
      model: of("model"),
      probe: of("probe"),
      length: of("length"),
      position: of("position"),
      mode: of("mode"),
      composition: of("composition"),
      variant: of("variant"),
      unit: of("unit"),
    });
    const cells = cellsBy(
      all.filter(({ condition }) => condition.mode === "present"),
      [...axes.columns, ...axes.rows],
    );
    // One more than can be drawn is enough to say that it cannot.
    return {
      axes,
      unit: unitOf({}, { unit: of("unit") }),
      cells: cells.slice(0, MAX_GRID_PLACES + 1),
      totals: cellsBy(all, ["mode"]),
      simulated: this.simulated,
    };
  }
}
