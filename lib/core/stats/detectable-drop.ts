import { checkProbability, checkTrials } from "./checks";

/** Keeps rounding error from asking for one more trial when the exact answer is a whole number. */
const ROUNDING = 1e-12;

/** The smallest fall from 100% that shows at least one failure in `n` trials with probability `power`. */
export function detectableDrop(n: number, power = 0.8): number {
  checkTrials(n);
  checkProbability("power", power);
  // 1 − (1 − power)^(1/n), in a form that keeps its digits when n is large.
  return -Math.expm1(Math.log1p(-power) / n);
}

/** The fewest trials whose detectable drop is at most `drop`. */
export function trialsToDetect(drop: number, power = 0.8): number {
  checkProbability("power", power);
  if (!(drop > 0 && drop <= 1)) throw new RangeError(`drop must be above 0 and at most 1, not ${drop}`);
  return Math.max(1, Math.ceil((Math.log1p(-power) / Math.log1p(-drop)) * (1 - ROUNDING)));
}
