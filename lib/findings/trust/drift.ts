import normalCdf from "@stdlib/stats-base-dists-normal-cdf";
import { formatAccuracy, plural } from "@/lib/core/format";
import { coordinatesLabel } from "@/lib/core/labels";
import { estimateOf } from "@/lib/core/stats/clopper-pearson";
import type { Proportion } from "@/lib/core/stats/difference";
import type { Verdict } from "@/lib/core/trial";
import type { RunComparison } from "../regression/judge";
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

const MOST_RUNS_NAMED = 3;

/** A fall in one run among many is no trend over time, so the runs that regressed are named beside the trend's result. */
export function withFallenRuns(results: Result[], runs: RunComparison[], verdict: Verdict): Result[] {
  return results.map((result) => {
    const { model, probe } = result.at;
    const fallen = runs.flatMap(({ run, cells, regressions }) => {
      const ranProbe = cells.some(({ at }) => at.model === model && at.probe === probe);
      const ofModel = regressions.cells.filter(({ at }) => at.model === model);
      // Where the model fell and none of its cells did alone, any of its probes may have.
      const worst =
        ofModel.length > 0
          ? ofModel.find(({ at }) => at.probe === probe)
          : regressions.models.find(({ at }) => ranProbe && at.model === model);
      return worst ? [{ run, worst }] : [];
    });
    if (fallen.length === 0) return result;
    const named = fallen
      .slice(-MOST_RUNS_NAMED)
      .flatMap(({ run, worst }, index) => [
        index > 0 ? "; " : "",
        { text: `run "${run}"`, answers: { verdict, filters: { run: [run] }, cell: worst.at } },
        ` has ${coordinatesLabel(worst.at)} at ${accuracy(worst.current)}, down from ${accuracy(worst.baseline)}`,
      ]);
    const lead = `Accuracy fell against the runs before in ${plural(fallen.length, "run")}, which pooled figures include: `;
    const trend = result.status === "concern" ? [" ", ...result.phrase] : [];
    return { at: result.at, status: "concern", phrase: [lead, ...named, ".", ...trend] };
  });
}
