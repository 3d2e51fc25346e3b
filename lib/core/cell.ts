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
  /** Where its graded scores share a scale. */
  passMark?: number;
}

export function trialsIn({ n, errors, unscored }: Counts): number {
  return n + errors + unscored;
}
