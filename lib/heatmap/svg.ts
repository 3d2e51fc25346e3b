import { formatAccuracy, points } from "@/lib/core/format";
import { coordinatesLabel, type ProbeTitles, titleOf, valueLabel, viewLabel } from "@/lib/core/labels";
import { type Attributes, element, fittedText, INK, MUTED, RULE, text, textWidth, tooltip } from "@/lib/core/svg";
import type { Colouring, View } from "@/lib/core/view";
import { cellText, type Paint, paintCell, paintChange, paintLevel, paintShare } from "./colour";
import { layOut } from "./grid-layout";
import type { MapCell } from "./heatmap";
import type { Grid, Header } from "./pivot";
import { isUsage, legendSteps, type Range, usageCellWidth, type UsageColouring, usageRange, USAGES } from "./usage";

const SHARES = [0, 0.25, 0.5, 0.75, 0.9, 0.99, 1];
const CHANGES = [-1, -0.5, -0.1, 0, 0.1, 0.5, 1];
const SWATCH = 32;

const LEGEND_HEIGHT = 52;

interface Scale {
  name: string;
  steps: (Paint & { label: string })[];
  swatch: number;
  /** What a cell holds. */
  contents: string;
}

function usageScale(color: UsageColouring, range: Range | null, dense: boolean): Scale {
  const { name, contents } = USAGES[color];
  return {
    name,
    steps: legendSteps(color, range).map(({ level, label }) => ({ label, ...paintLevel(level, "light") })),
    swatch: usageCellWidth(color, range),
    contents: `${dense ? "In a cell's tooltip" : "In a cell"}: ${contents}.`,
  };
}

function scaleOf({ color, verdict, against, level }: View, range: Range | null, dense: boolean): Scale {
  if (isUsage(color)) return usageScale(color, range, dense);
  const names = {
    accuracy: "Accuracy, %",
    lower: "Lower bound, %",
    score: "Mean score, % of its scale",
    change: `Points, ${verdict} less ${against}`,
  };
  const steps =
    color === "change"
      ? CHANGES.map((change) => ({ label: points(change, 0), ...paintChange(change, "light") }))
      : SHARES.map((share) => ({ label: String(share * 100), ...paintShare(share, 0, "light") }));
  const contents = dense
    ? "A cell's tooltip has its accuracy, bounds and n."
    : color === "score"
      ? "In a cell: mean score, n."
      : `In a cell: accuracy${color === "change" ? " or its change" : ""}, ${level}% bounds, n.`;
  return { name: names[color], steps, swatch: SWATCH, contents };
}

function legend({ name, steps, swatch, contents }: Scale, color: Colouring): string {
  const left = textWidth(name, 11) + 6;
  const swatches = steps.flatMap(({ label, fill, ink }, index) => [
    element("rect", { x: left + index * swatch, y: 0, width: swatch - 1, height: 16, fill }),
    text(label, { x: left + (index + 0.5) * swatch, y: 12, fill: ink, "font-size": 10, "text-anchor": "middle" }),
  ]);
  const dashed = isUsage(color) ? "unknown" : "none scored";
  return element(
    "g",
    { "font-size": 11, fill: MUTED },
    text(name, { y: 12 }),
    ...swatches,
    text(`${contents}${color === "accuracy" ? " Colour fades as the bounds widen." : ""}`, { y: 33 }),
    text(`Dot: not run. Dashed: ${dashed}. Ring: some not scored. Blue corner: flagged.`, { y: 48 }),
  );
}

export interface Figure {
  study: string;
  view: View;
  grid: Grid<MapCell>;
  titles: ProbeTitles;
  simulated: boolean;
}

interface Box {
  width: number;
  height: number;
}

const MARGIN = 16;
const TITLE_HEIGHT = 62;
const HEAD_HEIGHT = 20;
const UPRIGHT_HEAD_HEIGHT = 56;
const GROUP_GAP = 6;
/** What the legend needs. */
const LEAST_WIDTH = 600;

const at = (x: number, y: number) => ({ transform: `translate(${x} ${y})` });

/** Where each line starts, and last where they end. */
function edges(count: number, size: number, groups: Set<number>, start: number): (line: number) => number {
  let gaps = 0;
  const starts = Array.from({ length: count + 1 }, (_, line) => {
    if (groups.has(line)) gaps += GROUP_GAP;
    return start + line * size + gaps;
  });
  return (line) => starts[line] ?? start;
}

function cellMarks(
  cell: MapCell | null,
  { width, height }: Box,
  colouring: Colouring,
  range: Range | null,
  dense: boolean,
): string[] {
  const x = width / 2;
  if (!cell) return [text("·", { x, y: height / 2 + 3, fill: MUTED })];
  const paint = paintCell(cell, colouring, "light", range);
  const fill = paint?.ink ?? MUTED;
  const surface: Attributes = paint
    ? { fill: paint.fill }
    : { fill: "#ffffff", stroke: RULE, "stroke-dasharray": "2 2" };
  const { figure, below, n, stressed } = cellText(cell, colouring);
  const words = [
    text(figure, { x, y: 15, fill, "font-size": 12.5, "font-weight": stressed ? 700 : 400 }),
    text(below, { x, y: 26, fill }),
    text(n, { x, y: 37, fill }),
  ];
  const partly = cell.estimate !== null && cell.errors + cell.unscored > 0;
  const usage = isUsage(colouring) ? USAGES[colouring].describe(cell) : null;
  return [
    tooltip(`${coordinatesLabel(cell.at)}: ${formatAccuracy(cell)}${usage === null ? "" : `; ${usage}`}`),
    element("rect", { width: width - 1, height: height - 1, ...surface }),
    ...(dense ? [] : words),
    partly ? element("circle", { cx: 4.5, cy: 4.5, r: 2, fill: "none", stroke: fill }) : "",
    cell.flagged > 0 ? element("path", { d: `M${width - 9} 0h8v8z`, fill: "#2f56d0" }) : "",
  ];
}

/** A heatmap as a picture that needs nothing else: no style sheet, font file, script or id. */
export function heatmapSvg({ study, view, grid, titles, simulated }: Figure): string {
  const { dense, rowHeaders, columnHeaders, sideWidths, rowGroups, columnGroups, cellWidth } = layOut(grid, titles);
  const range = usageRange(grid.cells.flat(), view.color);
  const narrowest = isUsage(view.color) ? usageCellWidth(view.color, range) : 50;
  const label = ({ dimension, value }: Header) => valueLabel(dimension, value);
  const sideEdge = (depth: number) => sideWidths.slice(0, depth).reduce((sum, side) => sum + side, MARGIN);

  // Columns widen, within reason, until the names above them fit.
  const wanted = columnHeaders.flat().map((header) => (textWidth(label(header), 11) + 8) / header.span);
  const widest = Math.ceil(wanted.reduce((most, each) => Math.max(most, each), Math.max(narrowest, cellWidth.min)));
  const box = dense ? { width: 18, height: 17 } : { width: Math.min(180, widest), height: 43 };
  const top = TITLE_HEIGHT + columnHeaders.length * HEAD_HEIGHT + (dense ? UPRIGHT_HEAD_HEIGHT - HEAD_HEIGHT : 0);
  const x = edges(grid.columns.lines.length, box.width, columnGroups, sideEdge(sideWidths.length));
  const y = edges(grid.rows.lines.length, box.height, rowGroups, top);
  const width = Math.max(LEAST_WIDTH, x(grid.columns.lines.length) + MARGIN);
  const legendTop = y(grid.rows.lines.length) + MARGIN;
  const height = legendTop + LEGEND_HEIGHT + MARGIN;

  const style = (outer: boolean) => ({ fill: outer ? INK : MUTED, "font-weight": outer ? 600 : 400 });
  const above = columnHeaders.flatMap((headers, depth) =>
    headers.map((header) => {
      const outer = depth < columnHeaders.length - 1;
      const room = x(header.start + header.span - 1) + box.width - x(header.start);
      const middle = x(header.start) + room / 2;
      if (dense && !outer) {
        const transform = `translate(${middle + 3} ${top - 4}) rotate(-90)`;
        return fittedText(label(header), UPRIGHT_HEAD_HEIGHT - 6, 10, { transform, fill: MUTED });
      }
      const place = { x: middle, y: TITLE_HEIGHT + depth * HEAD_HEIGHT + 13, "text-anchor": "middle" };
      return fittedText(label(header), room, 11, { ...place, ...style(outer) });
    }),
  );
  const beside = rowHeaders.flatMap((headers, depth) =>
    headers.flatMap((header) => {
      const room = (sideWidths[depth] ?? 0) - 6;
      const title = dense ? undefined : titleOf(titles, header.dimension, header.value);
      const place = { x: sideEdge(depth), y: y(header.start) + (title ? 18 : box.height / 2 + 3) };
      const name = fittedText(label(header), room, 11, { ...place, ...style(depth < rowHeaders.length - 1) });
      return title ? [name, fittedText(title, room, 11, { ...place, y: place.y + 14, fill: MUTED })] : [name];
    }),
  );
  const cells = grid.cells.flatMap((line, row) =>
    line.map((cell, column) => element("g", at(x(column), y(row)), ...cellMarks(cell, box, view.color, range, dense))),
  );

  const title = `${simulated ? "Simulated data · " : ""}${study} · ${viewLabel(view)}`;
  const modes = view.cell?.mode ?? view.filters.mode?.join(" or ") ?? "present";
  const shown = isUsage(view.color)
    ? `${USAGES[view.color].name} under the ${view.verdict} verdict`
    : `Accuracy under the ${view.verdict} verdict, with exact ${view.level}% bounds`;
  const subtitle = `${shown}. Needle ${modes}.`;
  const font = "Inter, Helvetica, Arial, sans-serif";
  return element(
    "svg",
    {
      xmlns: "http://www.w3.org/2000/svg",
      width,
      height,
      viewBox: `0 0 ${width} ${height}`,
      role: "img",
      "font-family": font,
    },
    tooltip(title),
    element("rect", { width, height, fill: "#ffffff" }),
    fittedText(title, width - 2 * MARGIN, 15, { x: MARGIN, y: 28, fill: INK, "font-weight": 600 }),
    fittedText(subtitle, width - 2 * MARGIN, 11, { x: MARGIN, y: 46, fill: MUTED }),
    [...above, ...beside].join(""),
    element("g", { "font-size": 9.5, "text-anchor": "middle" }, cells.join("\n")),
    grid.cells.length === 0
      ? text("No trials match this view.", { x: MARGIN, y: top, "font-size": 12, fill: INK })
      : "",
    element("g", at(MARGIN, legendTop), legend(scaleOf(view, range, dense), view.color)),
  );
}
