import normalCdf from "@stdlib/stats-base-dists-normal-cdf";
import type { Proportion } from "./difference";

export interface TrendPoint extends Proportion {
  x: number;
}

export interface Trend {
  z: number;
  p: number;
}

/** A stratum's score U and its variance V. */
export function scoreOf(points: readonly TrendPoint[]): [number, number] {
  const sum = (term: (point: TrendPoint) => number) => points.reduce((total, point) => total + term(point), 0);
  const n = sum((point) => point.n);
  const passed = sum((point) => point.passed);
  // At one x the mean can differ from it by rounding, which must not pass for spread.
  if (new Set(points.filter((point) => point.n > 0).map((point) => point.x)).size < 2) return [0, 0];
  const mean = sum((point) => point.x * point.n) / n;
  const u = sum((point) => (point.x - mean) * (point.passed - (point.n * passed) / n));
  return [u, (sum((point) => point.n * (point.x - mean) ** 2) * passed * (n - passed)) / n / (n - 1)];
}

/** Mantel's (1963) stratified test for linear trend, two-sided. Null when no stratum varies in both x and outcome. */
export function mantelTrend(strata: Iterable<readonly TrendPoint[]>): Trend | null {
  let u = 0;
  let v = 0;
  for (const stratum of strata) {
    const [score, variance] = scoreOf(stratum);
    u += score;
    v += variance;
  }
  return trendOf(u, v);
}

/** The test, from U and V summed over the strata. */
export function trendOf(u: number, v: number): Trend | null {
  if (v <= 0) return null;
  const z = u / Math.sqrt(v);
  return { z, p: 2 * normalCdf(-Math.abs(z), 0, 1) };
}
