import { z } from "zod";
import type { Coordinates } from "@/lib/core/condition";
import { isEpisodeProbe } from "@/lib/core/episode";
import { percent, plural } from "@/lib/core/format";
import { factorsJson } from "@/lib/core/json";
import { coordinatesLabel } from "@/lib/core/labels";
import { heatmapLink, pageLink } from "@/lib/core/links";
import { DEPENDENT_TURNS } from "@/lib/core/notices";
import * as param from "@/lib/core/params";
import { LATEST_RUN } from "@/lib/core/run";
import { estimateOf } from "@/lib/core/stats/clopper-pearson";
import type { Proportion } from "@/lib/core/stats/difference";
import { DEFAULT_VERDICT, type Verdict, VERDICTS } from "@/lib/core/trial";
import { type Change, DEFAULT_MAX_DROP, type RunComparison, sumOf } from "@/lib/findings/regression/judge";

/** The two limits are shares. */
export interface CheckRequest {
  run: string;
  against: string | null;
  maxDrop: number;
  minAccuracy: number | null;
  verdict: Verdict;
}

export const DEFAULT_CHECK: CheckRequest = {
  run: LATEST_RUN,
  against: null,
  maxDrop: DEFAULT_MAX_DROP,
  minAccuracy: null,
  verdict: DEFAULT_VERDICT,
};

const label = param.single(param.checkName, String);

const percentage = param.single(
  (text) => {
    const value = /^(\d+\.?\d*|\.\d+)%?$/.test(text.trim()) ? parseFloat(text) : NaN;
    return value <= 100 ? value / 100 : param.refuse(`"${text}" is not a number from 0 to 100`);
  },
  (share) => String(share * 100),
  { type: "number", minimum: 0, maximum: 100 },
);

const params = param.ownParams<CheckRequest>({
  run: [label, DEFAULT_CHECK.run],
  against: [param.optional(label), null],
  maxDrop: [percentage, DEFAULT_CHECK.maxDrop],
  minAccuracy: [param.optional(percentage), null],
  verdict: [param.oneOf(VERDICTS), DEFAULT_CHECK.verdict],
});

export const CHECK_PARAMETERS = params.parameters;

/** A misspelt limit is refused, since a gate that ignored it would pass. */
export function checkRequest(query: URLSearchParams): CheckRequest {
  const stray = [...query.keys()].find((name) => !params.names.some((known) => known === name));
  if (stray !== undefined) param.refuse(`A check takes ${params.names.join(", ")}, not "${stray}".`);
  return {
    run: params.require(query, "run"),
    against: params.require(query, "against"),
    maxDrop: params.require(query, "maxDrop"),
    minAccuracy: params.require(query, "minAccuracy"),
    verdict: params.require(query, "verdict"),
  };
}

const scoredSchema = z.object({
  n: z.int(),
  passed: z.int(),
  accuracy: z.number().nullable(),
  lower: z.number().nullable(),
  upper: z.number().nullable(),
});
export type Scored = z.infer<typeof scoredSchema>;

/** Also has the cell's factors by name, so its other names are unlike a column's. */
const placeSchema = z.looseObject({ cellName: z.string(), cellLink: z.string() });

const regressionSchema = placeSchema.extend({
  drop: z.number(),
  adjusted: z.number(),
  inBaseline: scoredSchema,
  inRun: scoredSchema,
});

export const checkSchema = z.object({
  study: z.string(),
  run: z.string(),
  /** The labels of the runs that were pooled. */
  baseline: z.array(z.string()),
  /** `unchecked`: no cell could be compared, and none is below the floor. */
  status: z.enum(["passed", "failed", "unchecked"]),
  sentence: z.string(),
  notes: z.array(z.string()),
  /** How many cells were compared, and their mean drop. */
  compared: z.int(),
  drop: z.number().nullable(),
  regressions: z.array(regressionSchema),
  belowFloor: z.array(placeSchema.extend(scoredSchema.shape)),
  verdict: z.enum(VERDICTS),
  simulated: z.boolean(),
  link: z.string(),
});
export type Check = z.infer<typeof checkSchema>;

function scored({ n, passed }: Proportion): Scored {
  return { n, passed, accuracy: null, lower: null, upper: null, ...estimateOf({ n, passed }) };
}

const inPoints = (share: number) => `${percent(Math.abs(share))} points`;

/** Why nothing was compared. */
function obstacle({ cells, baseline }: RunComparison, against: string): string {
  if (cells.length === 0) return "it has no trials with the needle present";
  const { n, errors, unscored } = sumOf(cells);
  if (n === 0) return `none of its trials was scored (${plural(errors, "error")}, ${unscored} unscored)`;
  return baseline.length === 0
    ? "there is no earlier run to be its baseline"
    : `it shares no scored cell with ${against}`;
}

function sentenceOf(comparison: RunComparison): string {
  const { run, baseline, compared, regressions } = comparison;
  const against = baseline.length === 1 ? `run "${baseline.join()}"` : `the ${baseline.length} runs before it`;
  if (compared === 0) return `Run "${run}" was not compared: ${obstacle(comparison, against)}.`;
  const [worst, ...others] = regressions.cells.length > 0 ? regressions.cells : regressions.models;
  if (!worst) return `Run "${run}" shows no regression against ${against}.`;
  const kind = regressions.cells.length > 0 ? "other cell" : "other model";
  const more = others.length > 0 ? `, and ${plural(others.length, kind)} fell too` : "";
  return `Run "${run}" is worse than ${against}: ${coordinatesLabel(worst.at)} fell by ${inPoints(worst.drop)}${more}.`;
}

/** What the sentence leaves unsaid. */
function notesOf({ cells, compared, drop, regressions }: RunComparison, { maxDrop, minAccuracy }: CheckRequest) {
  const unscored = cells.filter(({ n }) => n === 0).length;
  const unshared = cells.length - unscored - compared;
  const { errors } = sumOf(cells);
  const silent = regressions.cells.length + regressions.models.length === 0;
  const notes = [
    compared > 0 && unshared > 0 && `Not compared: ${plural(unshared, "cell")} with no scored trial in the baseline.`,
    unscored > 0 &&
      unscored < cells.length &&
      `Not checked: ${plural(unscored, "cell")} with no scored trial in this run.`,
    errors > 0 &&
      unscored < cells.length &&
      `The run has ${plural(errors, "error")}, and an error is not a wrong answer.`,
    silent &&
      drop !== null &&
      drop > 0 &&
      drop >= maxDrop &&
      `It is ${inPoints(drop)} lower on average, but has too few trials to tell that from chance.`,
    minAccuracy !== null &&
      minAccuracy > 0 &&
      minAccuracy <= 0.01 &&
      `The floor is ${percent(minAccuracy)}%. It is given in percent, so 90% is 90.`,
    compared > 0 && cells.some(({ at }) => isEpisodeProbe(at.probe)) && DEPENDENT_TURNS,
  ];
  return notes.filter((note) => note !== false);
}

interface CheckedStudy {
  slug: string;
  simulated: boolean;
}

export function checkOf({ slug, simulated }: CheckedStudy, comparison: RunComparison, request: CheckRequest): Check {
  const { run, baseline, cells, compared, drop } = comparison;
  const { verdict, minAccuracy } = request;
  const nulls = Object.fromEntries(Object.keys(cells[0]?.at ?? {}).map((name) => [name, null]));
  const place = (at: Coordinates, cellName = coordinatesLabel(at)) => ({
    ...nulls,
    ...factorsJson(at),
    cellName,
    cellLink: heatmapLink(slug, { verdict, filters: { run: [run] }, cell: at }),
  });
  const regression = (change: Change, cellName?: string) => ({
    ...place(change.at, cellName),
    drop: change.drop,
    adjusted: change.adjusted,
    inBaseline: scored(change.baseline),
    inRun: scored(change.current),
  });
  const regressions = [
    ...comparison.regressions.models.map((change) => regression(change, `${coordinatesLabel(change.at)}, all cells`)),
    ...comparison.regressions.cells.map((change) => regression(change)),
  ];
  const belowFloor = cells
    .filter((cell) => minAccuracy !== null && (estimateOf(cell)?.upper ?? 1) < minAccuracy)
    .map(({ at, ...counts }) => ({ ...place(at), ...counts, ...scored(counts) }));
  const floor =
    belowFloor.length > 0
      ? ` It has ${plural(belowFloor.length, "cell")} below the floor of ${percent(minAccuracy ?? 0)}%.`
      : "";
  return {
    study: slug,
    run,
    baseline,
    status: regressions.length + belowFloor.length > 0 ? "failed" : compared > 0 ? "passed" : "unchecked",
    sentence: sentenceOf(comparison) + floor,
    notes: notesOf(comparison, request),
    compared,
    drop,
    regressions,
    belowFloor,
    verdict,
    simulated,
    link: pageLink(slug, "runs"),
  };
}

/** The check with links that work away from the server. With no origin they stay paths. */
export function linkedFrom(origin: string | null | undefined, check: Check): Check {
  const base = origin?.replace(/\/$/, "") ?? "";
  const absolute = <T extends { cellLink: string }>(cell: T) => ({ ...cell, cellLink: base + cell.cellLink });
  return {
    ...check,
    regressions: check.regressions.map(absolute),
    belowFloor: check.belowFloor.map(absolute),
    link: base + check.link,
  };
}
