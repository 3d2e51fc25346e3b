import { coordinateEntries } from "@/lib/core/condition";
import { formatAccuracy, points } from "@/lib/core/format";
import { factorsJson, trialJson } from "@/lib/core/json";
import { coordinatesLabel, type Namer } from "@/lib/core/labels";
import type { Difference } from "@/lib/core/stats/difference";
import { displayLine } from "@/lib/core/text";
import type { View } from "@/lib/core/view";
import { pointsText } from "../sentences";
import { DEFAULT_MARGIN } from "../types";
import { differingDimensions } from "./sides";
import { both, type Both, type Comparison, type Contrast, type Figures, type Side } from "./types";

export const ALPHA = 0.05;

export const isSignificant = ({ test, unlike }: Contrast) => unlike.length === 0 && (test?.adjusted ?? 1) < ALPHA;

export const METHOD_NAMES = { fisher: "Fisher", mcnemar: "McNemar" };

export const pText = (p: number) =>
  p < 0.0001 ? "< 0.0001" : p === 1 ? "= 1" : `= ${p.toPrecision(p > 0.04 && p < 0.06 ? 3 : 2)}`;

export const intervalText = ({ lower, upper }: Difference) => `[${points(lower)}, ${points(upper)}]`;

export function sideLabels(sides: Both<Pick<Side, "study" | "at">>, named: Namer["named"]): Both<string> {
  return both((name) => {
    const { study, at } = sides[name];
    const parts = [sides.a.study !== sides.b.study && study, Object.keys(at).length > 0 && coordinatesLabel(named(at))];
    return displayLine(parts.filter(Boolean).join(" · ") || "All trials");
  });
}

/** Each side by what sets it apart from the other. */
export function shortLabels(sides: Both<Side>, named: Namer["named"]): Both<string> {
  const differing = differingDimensions(both((name) => sides[name].at));
  const apart = ({ study, at }: Side) => ({
    study,
    at: Object.fromEntries(coordinateEntries(at).filter(([name]) => differing.includes(name))),
  });
  return sideLabels(
    both((name) => apart(sides[name])),
    named,
  );
}

const ran = ({ n, errors, unscored }: Figures) => n + errors + unscored > 0;

/** Why a cell has no difference. */
export function gapOf({ a, b }: Contrast): "A only" | "B only" | "no match" {
  return !ran(b) ? "A only" : !ran(a) ? "B only" : "no match";
}

export function describeContrast(cell: Contrast): string {
  const { test } = cell;
  const sides = `A ${formatAccuracy(cell.a)}; B ${formatAccuracy(cell.b)}`;
  if (!test) return `${gapOf(cell)}, not compared; ${sides}`;
  const evidence =
    cell.unlike.length > 0
      ? "not like for like"
      : `adjusted p ${pText(test.adjusted ?? 1)}${isSignificant(cell) ? ", significant" : ""}`;
  return `${points(test.difference.estimate)} points ${intervalText(test.difference)}, ${evidence}; ${sides}`;
}

/** Whether the sides' trials overlap so little, or are spread so differently, that this alone could part them. */
const isMixedUp = ({ test, pairs, uneven }: Contrast) => uneven || (pairs.pairs > 0 && test?.method === "fisher");

/** Whether the difference is real and, where the trials cannot tell, how large it could be. */
export function conclusionOf(contrast: Contrast, names: Both<string> = { a: "A", b: "B" }): string {
  const { test, unlike } = contrast;
  if (!test) return "Not compared: no condition here has scored trials on both sides.";
  if (unlike.length > 0) return "The sides are not like for like, so this does not show which is better.";
  const { estimate, lower, upper } = test.difference;
  if ((test.adjusted ?? test.p) < ALPHA) {
    const [ahead, behind] = estimate > 0 ? [names.a, names.b] : [names.b, names.a];
    const lead = `${ahead} is ${pointsText(Math.abs(estimate))} better than ${behind}`;
    return isMixedUp(contrast)
      ? `${lead}. That is more than chance, but it may come from the different trials that each side was given.`
      : `The difference is real: ${lead}.`;
  }
  const reach = Math.max(upper, -lower);
  if (reach <= DEFAULT_MARGIN)
    return `There is no difference that matters: the sides are within ${pointsText(reach)} of each other.`;
  const could = [upper > 0 && `up to ${pointsText(upper)} better`, lower < 0 && `up to ${pointsText(-lower)} worse`];
  const why = test.p < ALPHA ? "Among this many cells it may be chance" : "Too few trials to tell";
  return `${why}: ${names.a} could be ${could.filter(Boolean).join(" or ")} than ${names.b}.`;
}

function figuresJson({ estimate, ...tally }: Figures) {
  const { accuracy = null, lower = null, upper = null } = estimate ?? {};
  return { ...tally, accuracy, lower, upper };
}

function contrastJson(contrast: Contrast) {
  const { at, test, pairs, leftOut, uneven, unlike } = contrast;
  const { estimate = null, lower = null, upper = null } = test?.difference ?? {};
  const { fisher = null, mcnemar = null, method = null, p = null, adjusted = null } = test ?? {};
  return {
    ...factorsJson(at),
    ...both((side) => figuresJson(contrast[side])),
    difference: estimate,
    lower,
    upper,
    fisher,
    mcnemar,
    method,
    p,
    adjusted,
    significant: adjusted === null ? null : isSignificant(contrast),
    paired: pairs,
    leftOut,
    uneven,
    unlike,
    sentence: conclusionOf(contrast),
  };
}

export function comparisonJson(comparison: Comparison, { verdict, level }: View) {
  const { axes, cells, overall, chosen, pairedBy, notices } = comparison;
  return {
    ...both((side) => {
      const { study, at, simulated } = comparison[side];
      return { study, ...factorsJson(at), simulated };
    }),
    by: [...axes.rows, ...axes.columns],
    verdict,
    level,
    pairedBy,
    simulated: comparison.a.simulated || comparison.b.simulated,
    overall: overall.map(contrastJson),
    cells: cells.map(contrastJson),
    chosen: chosen && {
      figures: chosen.contrasts.map(contrastJson),
      differing: chosen.differing.map((pair) => both((side) => trialJson(pair[side]))),
      failures: both((side) => chosen.failures[side].trials.map(trialJson)),
    },
    notices,
  };
}
