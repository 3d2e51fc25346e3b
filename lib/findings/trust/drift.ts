import normalCdf from "@stdlib/stats-base-dists-normal-cdf";
import { formatAccuracy, plural } from "@/lib/core/format";
import { estimateOf } from "@/lib/core/stats/clopper-pearson";
import type { Proportion } from "@/lib/core/stats/difference";
import type { Verdict } from "@/lib/core/trial";
import { formatP } from "../sentences";
import { adjustAmong, CHECK_ALPHA, type Result } from "./types";

/** The fitted change from the first trial to the last must be this large to matter beside a margin of 5 points. */
export const LEAST_DRIFT = 0.03;
/** Like trials are "far apart" when this share of the run lies between the first and the last of them. */
export const FAR_APART = 1 / 3;
/** With fewer trials far apart, finding no drift says nothing. */
export const LEAST_FAR_APART = 10;

/** Mantel's sums for one model and probe, with x a trial's place in the run from 0 to 1, within conditions. */
export interface DriftSums {
  at: { model: string; probe: string };
  u: number;
  v: number;
  /** Σ(x − x̄)². */
  spread: number;
  farApart: number;
  anchors: number;
  /** The trials before and after the mean time of their own stratum. */
  early: Proportion;
  late: Proportion;
}

const accuracy = (part: Proportion) => formatAccuracy({ ...part, errors: 0, unscored: 0, estimate: estimateOf(part) });

export function checkDrift(probes: DriftSums["at"][], timed: DriftSums[], verdict: Verdict): Result[] {
  const adjusted = adjustAmong(
    timed.map(({ u, v }) => (v > 0 ? 2 * normalCdf(-Math.abs(u) / Math.sqrt(v), 0, 1) : undefined)),
  );
  return probes.map((at): Result => {
    const index = timed.findIndex((sums) => sums.at.model === at.model && sums.at.probe === at.probe);
    const [sums, p = 1] = [timed[index], adjusted[index]];
    if (!sums) return { at, status: "unchecked", phrase: ["No scored trial with the needle has a collection time."] };
    const { u, spread, early, late, anchors, farApart } = sums;
    const halves = [
      { text: "earlier trials", answers: { verdict, cell: at } },
      ` score ${accuracy(early)}, and later ones ${accuracy(late)}`,
      anchors > 0 ? `, with ${plural(anchors, "drift anchor")} included` : "",
    ];
    if (p < CHECK_ALPHA && Math.abs(u) / spread >= LEAST_DRIFT) {
      const lead = `Accuracy ${u < 0 ? "falls" : "rises"} over collection time (adjusted p ${formatP(p)}): within the same conditions, `;
      return { at, status: "concern", phrase: [lead, ...halves, "."] };
    }
    if (farApart < LEAST_FAR_APART) {
      const phrase = ["Too few trials of the same condition were collected far apart in time."];
      return { at, status: "unchecked", phrase };
    }
    return { at, status: "clear", phrase: ["No drift was shown: within the same conditions, ", ...halves, "."] };
  });
}
