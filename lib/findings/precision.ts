import normalQuantile from "@stdlib/stats-base-dists-normal-quantile";
import type { Cell, Estimate } from "@/lib/core/cell";
import { numberIn } from "@/lib/core/condition";
import { groupBy } from "@/lib/core/group";
import { estimateOf, failureCeiling } from "@/lib/core/stats/clopper-pearson";
import { detectableDrop } from "@/lib/core/stats/detectable-drop";
import { newcombeDifference, type Proportion } from "@/lib/core/stats/difference";
import { pooled } from "./series";
import type { Finding } from "./types";

export interface Precision extends Proportion {
  estimate: Estimate | null;
  failureCeiling: number;
  /** Null where accuracy is not near 100%, from which alone it is measured. */
  detectableDrop: number | null;
}

export interface PrecisionRow {
  /** Null for all the models together. */
  model: string | null;
  overall: Precision;
  smallest: Precision & Pick<Cell, "at">;
  median: Precision & Pick<Cell, "at">;
  largest: Precision & Pick<Cell, "at">;
}

type Counted = Proportion & Pick<Cell, "at">;

function precisionOf({ passed, n }: Proportion): Precision {
  return {
    passed,
    n,
    estimate: estimateOf({ passed, n }),
    failureCeiling: failureCeiling(n - passed, n, 0.95),
    detectableDrop: passed / n >= 0.95 ? detectableDrop(n) : null,
  };
}

function rowOf(model: string | null, cells: Counted[]): PrecisionRow[] {
  const sorted = cells.toSorted((a, b) => a.n - b.n || a.passed - b.passed);
  const smallest = sorted[0];
  const median = sorted[(sorted.length - 1) >> 1];
  const largest = sorted.at(-1);
  if (!smallest || !median || !largest) return [];
  const placed = (cell: Counted) => ({ at: cell.at, ...precisionOf(cell) });
  return [
    {
      model,
      overall: precisionOf(pooled(cells)),
      smallest: placed(smallest),
      median: placed(median),
      largest: placed(largest),
    },
  ];
}

/** What each model's trials can exclude, overall and in its smallest, median and largest cell (Jagtap 2026, section 4.1). */
export function precisionRows(cells: Counted[]): PrecisionRow[] {
  const scored = cells.filter(({ n }) => n > 0);
  const byModel = [...groupBy(scored, ({ at }) => at.model ?? "")].flatMap(([model, own]) => rowOf(model, own));
  return byModel.length > 1 ? [...byModel, ...rowOf(null, scored)] : byModel;
}

const POWER = 0.8;

/** The trials at each of two lengths that exclude a drop of `margin` with 80% probability, if there is none. */
export function trialsToExclude(margin: number, accuracy: number): number {
  const enough = (n: number) => {
    const expected = { passed: Math.round(accuracy * n), n };
    const luck = normalQuantile(POWER, 0, 1) * Math.sqrt((2 * accuracy * (1 - accuracy)) / n);
    return newcombeDifference(expected, expected).upper + luck <= margin;
  };
  let high = 1;
  while (!enough(high)) high *= 2;
  let low = Math.floor(high / 2);
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (enough(middle)) high = middle;
    else low = middle;
  }
  return high;
}

export interface TrialsNeeded {
  perLength: number;
  trials: number;
  tokens: number | null;
}

/** What it takes to settle a series that has too few trials. Null for any other finding. */
export function trialsNeeded({ finding, drop, lengths, total, at }: Finding, margin: number): TrialsNeeded | null {
  const ends = lengths.filter(({ length }, index) => index === 0 || length === drop?.length);
  if (finding !== "underpowered" || !drop) return null;
  const fewest = Math.min(...ends.map(({ n }) => n));
  let perLength = trialsToExclude(margin, total.passed / total.n);
  if (perLength <= fewest) {
    // That many were run and left a gap. If it stays, it must be told from the margin or from 0, whichever is further.
    const both = pooled(ends);
    const distance = Math.max(margin - drop.estimate, drop.estimate);
    perLength = Math.max(fewest + 1, trialsToExclude(distance, both.passed / both.n));
  }
  const sum = (cost: (length: string) => number) =>
    lengths.reduce((all, { n, length }) => all + Math.max(0, perLength - n) * cost(length), 0);
  return {
    perLength,
    trials: sum(() => 1),
    tokens: at.unit === "tokens" ? sum((length) => numberIn(length) ?? 0) : null,
  };
}
