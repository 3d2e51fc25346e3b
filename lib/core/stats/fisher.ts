import { checkCount } from "./checks";
import type { Proportion } from "./difference";

/** Tables as likely as the observed one count as no less extreme, whatever rounding does to them. */
const TIE_TOLERANCE = 1 + 1e-7;

/** How likely each number of passes in `a` is, given the table's margins, relative to the likeliest. */
function tableWeights(a: Proportion, b: Proportion): Map<number, number> {
  checkCount("passed", a.passed, a.n);
  checkCount("passed", b.passed, b.n);
  const passes = a.passed + b.passed;
  const ratioToNext = (k: number) => ((a.n - k) * (passes - k)) / ((k + 1) * (b.n - passes + k + 1));

  // Hypergeometric weights, walked outwards from the mode until they underflow or the support ends.
  const mode = Math.floor(((a.n + 1) * (passes + 1)) / (a.n + b.n + 2));
  const weights = new Map<number, number>();
  for (let k = mode, weight = 1; weight > 1e-305; weight *= ratioToNext(k++)) weights.set(k, weight);
  for (let k = mode, weight = 1; weight > 1e-305; weight /= ratioToNext(--k)) weights.set(k, weight);
  return weights;
}

function chanceOf(weights: Map<number, number>, isExtreme: (passed: number, weight: number) => boolean): number {
  let extreme = 0;
  let all = 0;
  for (const [passed, weight] of weights) {
    all += weight;
    if (isExtreme(passed, weight)) extreme += weight;
  }
  return extreme / all;
}

/** Fisher's exact two-sided p: the chance of any table with these margins that is no likelier than this one. */
export function fisherExact(a: Proportion, b: Proportion): number {
  const weights = tableWeights(a, b);
  const observed = (weights.get(a.passed) ?? 0) * TIE_TOLERANCE;
  return chanceOf(weights, (_passed, weight) => weight <= observed);
}

/** Fisher's exact one-sided p for `a` being the lower: the chance of as few passes in it, or fewer. */
export function fisherLower(a: Proportion, b: Proportion): number {
  return chanceOf(tableWeights(a, b), (passed) => passed <= a.passed);
}
