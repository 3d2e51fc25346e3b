import betaQuantile from "@stdlib/stats-base-dists-beta-quantile";
import type { Estimate, Level } from "../cell";
import { checkCount, checkProbability } from "./checks";

export interface Bounds {
  lower: number;
  upper: number;
}

/** The exact two-sided interval for a proportion (Clopper and Pearson, 1934), from its form in beta quantiles. */
export function clopperPearson(passed: number, n: number, level = 0.95): Bounds {
  checkCount("passed", passed, n);
  checkProbability("level", level);
  const tail = (1 - level) / 2;
  return {
    lower: passed === 0 ? 0 : betaQuantile(tail, passed, n - passed + 1),
    upper: passed === n ? 1 : betaQuantile(1 - tail, passed + 1, n - passed),
  };
}

/** A large grid has many cells and few distinct counts, and a beta quantile is slow. */
const known = new Map<string, Estimate>();
const MOST_KNOWN = 20_000;

/** The accuracy with its exact bounds, or null where no trial passed or failed. */
export function estimateOf({ passed, n }: { passed: number; n: number }, level: Level = 95): Estimate | null {
  if (n === 0) return null;
  const key = `${passed} ${n} ${level}`;
  const estimate = known.get(key) ?? { accuracy: passed / n, ...clopperPearson(passed, n, level / 100) };
  if (known.size >= MOST_KNOWN) known.clear();
  known.set(key, estimate);
  return estimate;
}

/**
 * The exact one-sided upper bound on the failure rate. The figures that Jagtap (2026) calls one-sided are the upper
 * ends of two-sided intervals, so they are a little higher: 0.85% for 0 of 432, where this gives 0.69%.
 */
export function failureCeiling(failures: number, n: number, level = 0.95): number {
  checkCount("failures", failures, n);
  checkProbability("level", level);
  return failures === n ? 1 : betaQuantile(level, failures + 1, n - failures);
}
