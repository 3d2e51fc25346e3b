import { formatAccuracy } from "@/lib/core/format";
import { type Line, lineChart, type Theme } from "../line-chart";
import { lengthText, targetText } from "./figures";
import { type Against, panelsOf, type Trace } from "./panels";
import type { ModelRow, Point, Summary } from "./types";

export interface ChartOptions extends Against {
  width?: number;
  theme?: Theme;
  /** Where a point leads. */
  linkTo?: (row: ModelRow, point: Point) => string;
}

/** A line and band for each model, as SVG text. Each unit of length has a panel. Null where no row can be drawn. */
export function summaryChart(summary: Summary, options: ChartOptions = {}): string | null {
  const { width, theme, linkTo } = options;
  const lineOf = ({ row, place, points }: Trace): Line => ({
    name: row.name,
    place,
    points: points.map(({ x, point }) => ({
      x,
      estimate: point.estimate,
      hint: `${row.name}, ${lengthText({ length: point.length, unit: row.at.unit })}: ${formatAccuracy(point)}`,
      href: linkTo?.(row, point),
    })),
  });
  const plots = panelsOf(summary, options)
    .filter(({ traces }) => traces.length > 0)
    .map(({ traces, ...axis }) => ({ ...axis, lines: traces.map(lineOf) }));
  if (plots.length === 0) return null;
  return lineChart(plots, {
    width,
    theme,
    label: `Accuracy of each model. ${summary.sentence}`,
    notes: [`${summary.simulated ? "Simulated data. " : ""}Verdict: ${summary.verdict}.`, ...summary.cautions],
    target: { accuracy: summary.target, words: `Target ${targetText(summary.target)}` },
  });
}
