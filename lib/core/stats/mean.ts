import betainc from "@stdlib/math-base-special-betainc";
import betaQuantile from "@stdlib/stats-base-dists-beta-quantile";
import { checkProbability } from "./checks";

export interface Mean {
  estimate: number;
  /** Null for a single value, which says nothing of the spread. */
  lower: number | null;
  upper: number | null;
  /** Two-sided, against a mean of 0. Null where the values do not vary. */
  p: number | null;
}

/** Equal shares that were reached by different sums can differ by this much. */
const ROUNDING = 1e-12;

export const meanOf = (values: readonly number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;

/**
 * A mean with Student's t interval and test, which on differences is the paired t test. Both come from the beta
 * distribution, as P(|T| > t) = I(ν / (ν + t²); ν/2, 1/2) (Abramowitz and Stegun, 26.7.1).
 */
export function studentMean(values: readonly number[], level = 0.95): Mean {
  checkProbability("level", level);
  if (values.length === 0) throw new RangeError("a mean needs a value");
  const mean = meanOf(values);
  const estimate = Math.abs(mean) < ROUNDING ? 0 : mean;
  const freedom = values.length - 1;
  if (freedom === 0) return { estimate, lower: null, upper: null, p: null };
  const error = Math.sqrt(meanOf(values.map((value) => (value - mean) ** 2)) / freedom);
  if (error < ROUNDING) return { estimate, lower: estimate, upper: estimate, p: null };
  const edge = betaQuantile(1 - level, freedom / 2, 0.5);
  const reach = error * Math.sqrt((freedom * (1 - edge)) / edge);
  const p = betainc(freedom / (freedom + (estimate / error) ** 2), freedom / 2, 0.5);
  return { estimate, lower: estimate - reach, upper: estimate + reach, p };
}
