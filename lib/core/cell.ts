import type { Coordinates } from "./condition";

export const LEVELS = [90, 95, 99] as const;
export type Level = (typeof LEVELS)[number];

export interface Counts {
  /** Passes and failures: the denominator. Errors and unscored trials stand beside it. */
  n: number;
  passed: number;
  errors: number;
  unscored: number;
  /** Trials with an open or upheld flag. */
  flagged: number;
  /** Trials that the log gave an outcome, and our scorer another. */
  changed: number;
  /** The mean graded score, on the trials' own scale where they share one and on 0-1 otherwise. */
  score: { mean: number; min: number; max: number; graded: number; mixed: boolean } | null;
  /** Absent where no trial's cost is known. */
  spend?: Spend;
}

export interface Spend {
  /** The sum of the costs that are known, those of failed calls included. */
  dollars: number;
  /** The answered trials whose cost is unknown. */
  missing: number;
  /** Some of the sum is priced from tokens. */
  estimated: boolean;
}

/** In dollars. Null unless every answer's cost is known, as a sum of only some would look cheap. */
export function totalCost({ spend }: Pick<Counts, "spend">): number | null {
  return spend?.missing === 0 ? spend.dollars : null;
}

export function costPerPass(cell: Pick<Counts, "spend" | "passed">): number | null {
  const cost = totalCost(cell);
  return cost === null || cell.passed === 0 ? null : cost / cell.passed;
}

export interface Estimate {
  accuracy: number;
  lower: number;
  upper: number;
}

export interface Cell extends Counts {
  at: Coordinates;
  /** Null when no trial passed or failed. */
  estimate: Estimate | null;
  /** In seconds, over the `timed` trials that have one, failed calls aside. Absent where none has, or nobody asked. */
  latency?: { median: number; timed: number };
  /** Absent where no score decides an outcome, and null where the scores are on several scales. */
  passMark?: number | null;
  /** Present where it pools other probes than the models beside it do: those of theirs that it lacks, if any. */
  lacks?: string[];
}

export function trialsIn({ n, errors, unscored }: Counts): number {
  return n + errors + unscored;
}
