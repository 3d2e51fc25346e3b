import normalQuantile from "@stdlib/stats-base-dists-normal-quantile";
import { checkCount, checkProbability } from "./checks";
import type { Bounds } from "./clopper-pearson";

export interface Proportion {
  passed: number;
  n: number;
}

export interface Difference extends Bounds {
  estimate: number;
}

function wilson({ passed, n }: Proportion, z: number): Bounds {
  checkCount("passed", passed, n);
  const centre = (passed + z ** 2 / 2) / (n + z ** 2);
  const reach = (z * Math.sqrt((passed * (n - passed)) / n + z ** 2 / 4)) / (n + z ** 2);
  return { lower: passed === 0 ? 0 : centre - reach, upper: passed === n ? 1 : centre + reach };
}

/** The first proportion less the second, with the hybrid score interval (Newcombe, 1998, method 10). */
export function newcombeDifference(a: Proportion, b: Proportion, level = 0.95): Difference {
  checkProbability("level", level);
  const z = normalQuantile((1 + level) / 2, 0, 1);
  const boundsA = wilson(a, z);
  const boundsB = wilson(b, z);
  const shareA = a.passed / a.n;
  const shareB = b.passed / b.n;
  const estimate = shareA - shareB;
  return {
    estimate,
    lower: estimate - Math.hypot(shareA - boundsA.lower, boundsB.upper - shareB),
    upper: estimate + Math.hypot(boundsA.upper - shareA, shareB - boundsB.lower),
  };
}
