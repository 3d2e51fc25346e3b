import { points } from "@/lib/core/format";
import type { Colouring, View } from "@/lib/core/view";
import { drawsInterval, isPartlyScored } from "./cell-text";
import { type Paint, paintCell, paintChange, paintLevel, paintShare, type Theme } from "./colour";
import type { MapCell } from "./heatmap";
import type { Grid } from "./pivot";
import { isUsage, legendSteps, type Range, usageRange, USAGES } from "./usage";

export interface Step {
  label: string;
  paint: (theme: Theme) => Paint;
}

export const CHANGE_STEPS: Step[] = [-1, -0.5, -0.1, 0, 0.1, 0.5, 1].map((change) => ({
  label: points(change, 0),
  paint: (theme) => paintChange(change, theme),
}));

const SHARE_NAMES = { accuracy: "Accuracy, %", lower: "Lower bound, %", score: "Mean score, % of full marks" };

/** Whole percents from 0 to just below the target, then the one colour of all that meets it. */
function shareSteps(target: number): Step[] {
  const below = new Set([0, 1 / 3, 2 / 3, 1].map((part) => Math.round(part * (Math.ceil(target) - 1))));
  return [...below, target].map((value) => ({
    label: value === target ? `≥ ${target}` : String(value),
    paint: (theme) => paintShare(value / 100, 0, target, theme),
  }));
}

function scaleOf(view: View, range: Range | null): { name: string; steps: Step[] } {
  const { color, verdict, against, target } = view;
  if (isUsage(color)) {
    const steps = legendSteps(color, range).map(({ level, label }): Step => ({
      label,
      paint: (theme) => paintLevel(level, theme),
    }));
    return { name: USAGES[color].name, steps };
  }
  if (color === "change") return { name: `Points, ${verdict} less ${against}`, steps: CHANGE_STEPS };
  return { name: SHARE_NAMES[color], steps: shareSteps(target) };
}

/** What a cell's figure is, where the scale's name does not say. */
const NOTES: Record<Colouring, string | null> = {
  accuracy: null,
  lower: "In a cell: accuracy",
  change: "In a cell: the change, or else accuracy",
  score: "In a cell: mean score, not accuracy",
  cost: `In a cell: ${USAGES.cost.contents}`,
  latency: `In a cell: ${USAGES.latency.contents}`,
};

/** What a grid's colours and marks mean, on a page and in a picture alike. It explains no mark that no cell bears. */
export function legendOf(view: View, grid: Grid<MapCell>) {
  const cells = grid.cells.flat();
  const range = usageRange(cells, view.color);
  const some = (bears: (cell: MapCell) => boolean) => cells.some((cell) => cell !== null && bears(cell));
  const blank = drawsInterval(view.color) ? "only errors or unscored" : "unknown";
  return {
    ...scaleOf(view, range),
    note: NOTES[view.color],
    marks: {
      notRun: cells.includes(null),
      /** What a cell with no colour stands for. */
      blank: some((cell) => paintCell(cell, view, "light", range) === null) ? blank : null,
      uncounted: some(isPartlyScored),
      flagged: some((cell) => cell.flagged > 0),
      unlike: some((cell) => cell.lacks !== undefined),
    },
  };
}
