import type { TrialPage, TrialSummary } from "@/lib/core/answer";
import type { Cell } from "@/lib/core/cell";
import type { Coordinates } from "@/lib/core/condition";
import type { Difference } from "@/lib/core/stats/difference";
import type { FactorValues } from "@/lib/core/study";
import type { Axes, Filters } from "@/lib/core/view";

export const SIDES = ["a", "b"] as const;
export type SideName = (typeof SIDES)[number];
export type Both<T> = Record<SideName, T>;

export const both = <T>(of: (side: SideName) => T): Both<T> => ({ a: of("a"), b: of("b") });

export type OutcomeCounts = Pick<Cell, "n" | "passed" | "errors" | "unscored">;
export type Figures = OutcomeCounts & Pick<Cell, "estimate">;
export type Counted = OutcomeCounts & { at: Coordinates };

export interface PairCounts {
  pairs: number;
  /** Pairs that only one side passed. */
  onlyA: number;
  onlyB: number;
  /** Pairs whose context hashes are both there, and equal. */
  hashed: number;
  /** Each side's scored trials in paired contexts, repeats included. */
  coveredA: number;
  coveredB: number;
  /** Trials that are not paired because a hash or an expected answer disagrees, though item and seed agree. */
  conflicts: number;
}

/** One value of every factor that the sides leave free, with what each side has there. */
export interface Stratum extends Both<OutcomeCounts | null> {
  at: Coordinates;
  pairs: PairCounts | null;
  /** How the sides differ here in what they ask, or in how they judge it. */
  unlike: string[];
}

export interface Test {
  /** A less B. */
  difference: Difference;
  fisher: number;
  mcnemar: number | null;
  /** Which of the two `p` is. */
  method: "fisher" | "mcnemar";
  p: number;
  /** Null for what is not a cell of the map. */
  adjusted: number | null;
}

export interface Contrast extends Both<Figures> {
  at: Coordinates;
  /** Null unless both sides scored trials under some one condition. The figures are then of those conditions alone. */
  test: Test | null;
  pairs: PairCounts;
  /** Trials under conditions where only one side scored any. */
  leftOut: Both<number>;
  /** The sides weigh the pooled conditions so differently that this alone could make a difference. */
  uneven: boolean;
  /** Why the sides are not like for like. With any such reason, no difference is called real. */
  unlike: string[];
}

export interface Side {
  study: string;
  sequence: number;
  at: Coordinates;
  scope: Filters;
  values: FactorValues;
  simulated: boolean;
}

export interface Chosen {
  /** One for each mode and unit. */
  contrasts: Contrast[];
  differing: Both<TrialSummary>[];
  failures: Both<TrialPage>;
}

export interface Comparison extends Both<Side> {
  /** The sides name the same trials, so nothing was compared. */
  identical: boolean;
  axes: Axes;
  /** What either side has. */
  values: FactorValues;
  /** A pair is the same context on both sides or, where their lengths differ, the same item. */
  pairedBy: "context" | "item";
  cells: Contrast[];
  /** One for each mode and unit. */
  overall: Contrast[];
  chosen: Chosen | null;
  notices: string[];
}
