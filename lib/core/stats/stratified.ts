import normalCdf from "@stdlib/stats-base-dists-normal-cdf";
import type { Proportion } from "./difference";

/** One stratum: a group of its trials, and all of them. */
export interface Stratum {
  group: Proportion;
  all: Proportion;
}

export interface StratifiedTest {
  /** The group's passes beyond those expected by chance. */
  excess: number;
  /** The Mantel-Haenszel difference in accuracy between the group and the rest. */
  difference: number;
  p: number;
  /** The least p that tables with these margins could give. */
  leastP: number;
}

/** Up to this many possible totals the exact distribution is cheap. */
const FEW_TOTALS = 60;
/** Below this variance the normal curve is too thin in the tails, so a small p is worked out exactly. */
const SMALL_VARIANCE = 50;
const SMALL_P = 0.05;

const fewest = ({ group, all }: Stratum) => Math.max(0, group.n + all.passed - all.n);
const most = ({ group, all }: Stratum) => Math.min(group.n, all.passed);

/** The chance of each number of passes in the group, from the fewest that the margins allow. */
function hypergeometric(stratum: Stratum): number[] {
  const { group, all } = stratum;
  const logs = [0];
  for (let k = fewest(stratum), log = 0; k < most(stratum); k++) {
    log += Math.log(((group.n - k) * (all.passed - k)) / ((k + 1) * (all.n - group.n - all.passed + k + 1)));
    logs.push(log);
  }
  const peak = Math.max(...logs);
  const weights = logs.map((log) => Math.exp(log - peak));
  const total = sum(weights);
  return weights.map((weight) => weight / total);
}

function convolve(a: number[], b: number[]): number[] {
  const both = new Array<number>(a.length + b.length - 1).fill(0);
  a.forEach((first, i) => b.forEach((second, j) => (both[i + j] = (both[i + j] ?? 0) + first * second)));
  return both;
}

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/**
 * Whether a group passes more or less often than the rest of its strata: the Cochran-Mantel-Haenszel test, in its exact
 * form (Birch, 1964) where counts are small. `p` is twice the smaller tail. Null where no stratum can tell.
 */
export function stratifiedTest(given: Stratum[]): StratifiedTest | null {
  const strata = given.filter((stratum) => most(stratum) > fewest(stratum));
  if (strata.length === 0) return null;
  const over = (term: (stratum: Stratum) => number) => sum(strata.map(term));
  const weight = ({ group, all }: Stratum) => (group.n * (all.n - group.n)) / all.n;
  const excess = over(({ group, all }) => group.passed - (group.n * all.passed) / all.n);
  const variance = over((stratum) => {
    const { passed, n } = stratum.all;
    return (weight(stratum) * passed * (n - passed)) / (n * (n - 1));
  });
  const difference = excess / over(weight);
  const rough = 2 * normalCdf(-Math.max(0, Math.abs(excess) - 0.5) / Math.sqrt(variance), 0, 1);
  const few = over((stratum) => most(stratum) - fewest(stratum)) <= FEW_TOTALS;
  if (!few && !(rough < SMALL_P && variance < SMALL_VARIANCE)) return { excess, difference, p: rough, leastP: 0 };

  const chances = strata.map(hypergeometric).reduce(convolve);
  const tails = (at: number) => Math.min(1, 2 * sum(chances.slice(0, at + 1)), 2 * sum(chances.slice(at)));
  const p = tails(over((stratum) => stratum.group.passed - fewest(stratum)));
  return { excess, difference, p, leastP: Math.min(tails(0), tails(chances.length - 1)) };
}
