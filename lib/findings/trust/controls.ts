import type { Cell, Counts, Estimate } from "@/lib/core/cell";
import { compareCoordinates, type Coordinates, coordinatesKey, type Dimension, MISSING } from "@/lib/core/condition";
import { formatAccuracy, uncounted } from "@/lib/core/format";
import { groupBy } from "@/lib/core/group";
import { estimateOf } from "@/lib/core/stats/clopper-pearson";
import { mantelTrend, type Trend } from "@/lib/core/stats/trend";
import type { Verdict } from "@/lib/core/trial";
import { formatP } from "../sentences";
import { lengthScale, probeKey, seriesDimensions } from "../series";
import { ALPHA, type Phrase } from "../types";
import { isBroken, type Result } from "./types";

/** How far above chance the no-needle lower bound may be: a stray pass in a large control is no leak. */
export const LEAK_MARGIN = 0.01;
/** A model that follows a correction does so nearly always. */
export const COUNTERFACTUAL_FLOOR = 0.95;

export const CONTROL_MODES = ["absent", "counterfactual"] as const;
export type ControlMode = (typeof CONTROL_MODES)[number];

export type ControlCounts = Pick<Cell, "at" | "n" | "passed" | "errors" | "unscored">;
export type Accuracy = ControlCounts & { estimate: Estimate | null };

export interface Control extends Accuracy {
  mode: ControlMode;
  /** `not judged`: it was run, but has no scored trial, or neither a known chance nor two lengths. */
  status: "holds" | "leaks" | "fails" | "not run" | "not judged";
  /** Null where it is unknown, and for a counterfactual. */
  chance: number | null;
  trend: Trend | null;
  byLength: Accuracy[];
  byComposition: Accuracy[];
}

export type ProbeControls = { at: { model: string; probe: string } } & Record<ControlMode, Control>;

const PROBE: Dimension[] = ["model", "probe"];

function sum(at: Coordinates, cells: ControlCounts[]): Accuracy {
  const add = (name: keyof Counts & keyof ControlCounts) => cells.reduce((total, cell) => total + cell[name], 0);
  const counts = { n: add("n"), passed: add("passed"), errors: add("errors"), unscored: add("unscored") };
  return { at, ...counts, estimate: estimateOf(counts) };
}

function split(at: Coordinates, cells: ControlCounts[], by: Dimension[]): Accuracy[] {
  return [...groupBy(cells, (cell) => coordinatesKey(cell.at, by)).values()]
    .map((own) => sum({ ...at, ...Object.fromEntries(by.map((name) => [name, own[0]?.at[name]])) }, own))
    .sort((a, b) => compareCoordinates(by, a.at, b.at));
}

/** The strata in which length alone varies. */
function lengthStrata(cells: ControlCounts[]) {
  const placed = cells.filter(({ at, n }) => n > 0 && at.length !== MISSING);
  return [...groupBy(placed, ({ at }) => at.unit).values()].flatMap((own) => {
    const scale = lengthScale(own.map(({ at }) => at.length ?? MISSING));
    return [
      ...groupBy(own, ({ at }) => coordinatesKey(at, [...seriesDimensions(at), "composition", "position"])).values(),
    ]
      .filter((stratum) => stratum.length > 1)
      .map((stratum) => stratum.map(({ at, passed, n }) => ({ x: scale.get(at.length ?? MISSING) ?? 0, passed, n })));
  });
}

const rises = (trend: Trend | null): trend is Trend => trend !== null && trend.z > 0 && trend.p < ALPHA;

const aboveChance = ({ estimate, chance }: Pick<Control, "estimate" | "chance">) =>
  estimate !== null && chance !== null && estimate.lower > chance + LEAK_MARGIN;

function judge(probe: Coordinates, mode: ControlMode, all: ControlCounts[], chance: number | null): Control {
  const at = { ...probe, mode };
  const cells = all.filter((cell) => cell.at.mode === mode);
  const total = sum(at, cells);
  const strata = lengthStrata(cells);
  const trend = mantelTrend(strata);
  function status(): Control["status"] {
    if (cells.length === 0) return "not run";
    if (!total.estimate) return "not judged";
    if (mode === "counterfactual") return total.estimate.upper < COUNTERFACTUAL_FLOOR ? "fails" : "holds";
    if (aboveChance({ ...total, chance }) || rises(trend)) return "leaks";
    return chance === null && strata.length === 0 ? "not judged" : "holds";
  }
  const byLength = split(at, cells, ["unit", "length"]);
  const byComposition = split(at, cells, ["composition"]);
  return { ...total, mode, status: status(), chance, trend, byLength, byComposition };
}

/** `cells` has one entry for each condition. `nonces` has the `probeKey`s whose no-needle trials ask for a nonce. */
export function judgeControls(cells: ControlCounts[], nonces: ReadonlySet<string>): ProbeControls[] {
  return [...groupBy(cells, ({ at }) => probeKey(at))]
    .map(([key, own]) => {
      const at = { model: own[0]?.at.model ?? MISSING, probe: own[0]?.at.probe ?? MISSING };
      const absent = judge(at, "absent", own, nonces.has(key) ? 0 : null);
      return { at, absent, counterfactual: judge(at, "counterfactual", own, null) };
    })
    .sort((a, b) => compareCoordinates(PROBE, a.at, b.at));
}

export const CONTROL_NAMES: Record<ControlMode, string> = { absent: "no-needle", counterfactual: "counterfactual" };

export type BrokenControl = Pick<Control, "at" | "status">;

export function brokenControls(controls: ProbeControls[]): BrokenControl[] {
  return controls.flatMap((probe) =>
    [probe.absent, probe.counterfactual].filter(isBroken).map(({ status }) => ({ at: probe.at, status })),
  );
}

const MOST_BROKEN_NAMED = 3;

/** For a warning: the first few that are broken in each way, and how many more are. */
export function brokenInBrief(broken: BrokenControl[]) {
  return (["leaks", "fails"] as const).flatMap((status) => {
    const own = broken.filter((control) => control.status === status).map(({ at }) => at);
    const first = own.slice(0, MOST_BROKEN_NAMED);
    return own.length > 0 ? [{ status, first, more: own.length - first.length }] : [];
  });
}

function reason(control: Control): string {
  const { status, mode, chance, trend } = control;
  if (status === "fails") return ". The model does not reliably follow a correction in its context.";
  if (status === "not judged") return ". Chance is unknown, and one length can show no trend.";
  if (status === "holds") {
    return mode === "absent" && chance === null ? ". Chance is unknown, so only the trend was judged." : ".";
  }
  const signs = [
    aboveChance(control) && "is above chance",
    rises(trend) && `rises with length (p ${formatP(trend.p)})`,
  ].filter(Boolean);
  return `, which ${signs.join(" and ")}. A pass need not mean that the needle was read.`;
}

export function controlSentence(control: Control, verdict: Verdict): Phrase {
  const { status, mode, at } = control;
  const name = `The ${CONTROL_NAMES[mode]} control`;
  const answers = { verdict, cell: at };
  if (status === "not run") return [`${name} was not run.`];
  if (!control.estimate) return [`${name} has no scored trial: `, { text: uncounted(control), answers }, "."];
  const verb = status === "not judged" ? "could not be judged" : status;
  return [`${name} ${verb}: `, { text: formatAccuracy(control), answers }, reason(control)];
}

const RESULTS: Record<Control["status"], Result["status"]> = {
  holds: "clear",
  leaks: "concern",
  fails: "concern",
  "not run": "not run",
  "not judged": "unchecked",
};

export function checkControl(controls: ProbeControls[], mode: ControlMode, verdict: Verdict): Result[] {
  return controls.map(({ at, [mode]: control }) => ({
    at,
    status: RESULTS[control.status],
    phrase: controlSentence(control, verdict),
  }));
}
