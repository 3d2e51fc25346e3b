import { formatAccuracy, points } from "@/lib/core/format";
import { factorsJson, trialJson } from "@/lib/core/json";
import { coordinatesLabel } from "@/lib/core/labels";
import type { Difference } from "@/lib/core/stats/difference";
import { displayLine } from "@/lib/core/text";
import type { View } from "@/lib/core/view";
import { both, type Both, type Comparison, type Contrast, type Figures, type Side } from "./types";

export const ALPHA = 0.05;

export const isSignificant = ({ test }: Contrast) => (test?.adjusted ?? 1) < ALPHA;

export const METHOD_NAMES = { fisher: "Fisher", mcnemar: "McNemar" };

export const pText = (p: number) =>
  p < 0.0001 ? "< 0.0001" : p === 1 ? "= 1" : `= ${p.toPrecision(p > 0.04 && p < 0.06 ? 3 : 2)}`;

export const intervalText = ({ lower, upper }: Difference) => `[${points(lower)}, ${points(upper)}]`;

export function sideLabels(sides: Both<Side>): Both<string> {
  return both((name) => {
    const { study, at } = sides[name];
    const parts = [sides.a.study !== sides.b.study && study, Object.keys(at).length > 0 && coordinatesLabel(at)];
    return displayLine(parts.filter(Boolean).join(" · ") || "All trials");
  });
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
  const evidence = `adjusted p ${pText(test.adjusted ?? 1)}${isSignificant(cell) ? ", significant" : ""}`;
  return `${points(test.difference.estimate)} points ${intervalText(test.difference)}, ${evidence}; ${sides}`;
}

function figuresJson({ estimate, ...tally }: Figures) {
  const { accuracy = null, lower = null, upper = null } = estimate ?? {};
  return { ...tally, accuracy, lower, upper };
}

function contrastJson(contrast: Contrast) {
  const { at, test, pairs, leftOut, uneven } = contrast;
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
