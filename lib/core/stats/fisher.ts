import { checkCount } from "./checks";
import type { Proportion } from "./difference";

/** Tables as likely as the observed one count as no less extreme, whatever rounding does to them. */
const TIE_TOLERANCE = 1 + 1e-7;

/** Fisher's exact two-sided p: the chance of any table with these margins that is no likelier than this one. */
export function fisherExact(a: Proportion, b: Proportion): number {
  checkCount("passed", a.passed, a.n);
  checkCount("passed", b.passed, b.n);
  const passes = a.passed + b.passed;
  const ratioToNext = (k: number) => ((a.n - k) * (passes - k)) / ((k + 1) * (b.n - passes + k + 1));

  // Hypergeometric weights relative to the mode's, walked outwards until they underflow or the support ends.
  const mode = Math.floor(((a.n + 1) * (passes + 1)) / (a.n + b.n + 2));
  const weights = new Map<number, number>();
  for (let k = mode, weight = 1; weight > 1e-305; weight *= ratioToNext(k++)) weights.set(k, weight);
  for (let k = mode, weight = 1; weight > 1e-305; weight /= ratioToNext(--k)) weights.set(k, weight);

  const observed = (weights.get(a.passed) ?? 0) * TIE_TOLERANCE;
  let extreme = 0;
  let all = 0;
  for (const weight of weights.values()) {
    all += weight;
    if (weight <= observed) extreme += weight;
  }
  return extreme / all;
}
