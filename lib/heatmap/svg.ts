import type { Estimate } from "@/lib/core/cell";
import { coordinatesLabel, namedView, type Namer, viewLabel } from "@/lib/core/labels";
import { type Attributes, element, fittedText, INK, MUTED, text, textWidth, tooltip } from "@/lib/core/svg";
import type { View } from "@/lib/core/view";
import { cellText, describeCell, detailOf, drawsInterval, isPartlyScored } from "./cell-text";
import { type Look, paintCell } from "./colour";
import { type GridLayout, layOut } from "./grid-layout";
import type { MapCell } from "./heatmap";
import { legendOf } from "./legend";
import { passMarksText } from "./pass-marks";
import type { Grid } from "./pivot";
import { isUsage, type Range, usageCellWidth, usageRange, USAGES } from "./usage";

const LINE_HEIGHT = 15;

/** The scale, then a line for each thing to say. */
function legend(
  view: View,
  grid: Grid<MapCell>,
  dense: boolean,
  cautions: string[],
): { markup: string; height: number } {
  const { name, steps, note, marks } = legendOf(view, grid);
  const left = textWidth(name, 11) + 6;
  const swatch = Math.max(32, ...steps.map(({ label }) => textWidth(label, 10) + 10));
  const swatches = steps.flatMap(({ label, paint }, index) => {
    const { fill, ink } = paint("light");
    return [
      element("rect", { x: left + index * swatch, y: 0, width: swatch - 1, height: 16, fill }),
      text(label, { x: left + (index + 0.5) * swatch, y: 12, fill: ink, "font-size": 10, "text-anchor": "middle" }),
    ];
  });
  const lines = [
    [
      !dense && note,
      !dense && drawsInterval(view.color) && `Bar: ${view.level}% bounds, from 0 to 100`,
      view.color === "accuracy" && "Paler: fewer trials",
    ],
    [
      marks.notRun && "Dot: not run",
      marks.blank && `Dashed: ${marks.blank}`,
      marks.uncounted && "Ring: some not scored",
      marks.flagged && "Blue corner: flagged",
    ],
    [marks.unlike && "* Not comparable: these numbers pool different probes for different models"],
  ]
    .map((line) => line.filter(Boolean).join(". "))
    .filter(Boolean)
    .map((line) => `${line}.`)
    .concat(cautions);
  const words = lines.map((line, index) => text(line, { y: 33 + index * LINE_HEIGHT }));
  return {
    markup: element("g", { "font-size": 11, fill: MUTED }, text(name, { y: 12 }), ...swatches, ...words),
    height: 22 + lines.length * LINE_HEIGHT,
  };
}

function subtitleOf(view: View, cells: (MapCell | null)[]): string {
  const { color, verdict, level, target } = view;
  const shown = isUsage(color)
    ? `${USAGES[color].name} under the ${verdict} verdict`
    : color === "score"
      ? "Mean score, not accuracy"
      : `Accuracy under the ${verdict} verdict, with exact ${level}% bounds`;
  const modes = view.cell?.mode ?? view.filters.mode?.join(" or ") ?? "present";
  const aimed = !isUsage(color) && color !== "change";
  const marks = passMarksText(cells.filter((cell) => cell !== null));
  return `${[shown, marks && `Judged by ${marks}`, aimed && `Target ${target}%`, `Needle ${modes}`].filter(Boolean).join(". ")}.`;
}

export interface Figure {
  study: string;
  view: View;
  grid: Grid<MapCell>;
  namer: Namer;
  simulated: boolean;
  /** Sentences for under the legend. */
  cautions?: string[];
}

interface Box {
  width: number;
  height: number;
}

const MARGIN = 16;
/** The title, the subtitle and the columns' axis title. */
const TITLE_HEIGHT = 78;
const HEAD_HEIGHT = 20;
const UPRIGHT_HEAD_HEIGHT = 56;
const GROUP_GAP = 6;
/** What the legend needs. */
const LEAST_WIDTH = 600;
const NARROWEST_CELL = 42;
const WIDEST_FILLING_CELL = 120;

const at = (x: number, y: number) => ({ transform: `translate(${x} ${y})` });

/** Where each line starts, and last where they end. */
function edges(
  count: number,
  sizeOf: (line: number) => number,
  groups: Set<number>,
  start: number,
): (line: number) => number {
  let next = start;
  const starts = Array.from({ length: count + 1 }, (_, line) => {
    const edge = next + (groups.has(line) ? GROUP_GAP : 0);
    next = edge + sizeOf(line);
    return edge;
  });
  return (line) => starts[line] ?? start;
}

function intervalMarks({ lower, upper }: Estimate, width: number, y: number, fill: string): string[] {
  const left = width * 0.11;
  const track = width - 1 - 2 * left;
  const length = Math.max(1.5, (upper - lower) * track);
  const start = Math.min(lower * track, track - length);
  return [
    element("rect", { x: left, y, width: track, height: 3, fill, opacity: "0.13" }),
    element("rect", { x: left + start, y, width: length, height: 3, fill, opacity: "0.62" }),
  ];
}

function cellMarks(
  cell: MapCell | null,
  { width, height }: Box,
  look: Look,
  range: Range | null,
  { dense, detailed }: GridLayout,
  namer: Namer,
): string[] {
  const x = width / 2;
  if (!cell) return [text("·", { x, y: height / 2 + 3, fill: MUTED })];
  const paint = paintCell(cell, look, "light", range);
  const fill = paint?.ink ?? MUTED;
  const surface: Attributes = paint
    ? { fill: paint.fill }
    : { fill: "#ffffff", stroke: MUTED, "stroke-dasharray": "2 2", "stroke-width": 0.5 };
  const { figure, below, n, stressed } = cellText(cell, look);
  const words = [
    text(figure, { x, y: 17, fill, "font-size": 12.5, "font-weight": stressed ? 700 : 400 }),
    ...(cell.estimate && drawsInterval(look.color) ? intervalMarks(cell.estimate, width, 22, fill) : []),
    ...(detailed ? [text(below, { x, y: 36, fill }), text(n, { x, y: 47, fill })] : []),
  ];
  return [
    tooltip(`${coordinatesLabel(namer.named(cell.at))}: ${describeCell(cell, look.color)}`),
    element("rect", { width: width - 1, height: height - 1, ...surface }),
    ...(dense ? [] : words),
    isPartlyScored(cell) ? element("circle", { cx: 4.5, cy: 4.5, r: 2, fill: "none", stroke: fill }) : "",
    cell.flagged > 0 ? element("path", { d: `M${width - 9} 0h8v8z`, fill: "#2f56d0" }) : "",
  ];
}

/** A heatmap as a picture that needs nothing else: no style sheet, font file, script or id. */
export function heatmapSvg({ study, view, grid, namer, simulated, cautions = [] }: Figure): string {
  const range = usageRange(grid.cells.flat(), view.color);
  const narrowest = isUsage(view.color) ? usageCellWidth(view.color, range) : NARROWEST_CELL;
  const layout = layOut(grid, namer, detailOf(view), narrowest);
  const { dense, rowHeaders, columnHeaders, sideWidths, rowGroups, columnGroups, cellWidth } = layout;
  const columns = grid.columns.lines.length;
  const sideEdge = (depth: number) => sideWidths.slice(0, depth).reduce((sum, side) => sum + side, MARGIN);
  const left = sideEdge(sideWidths.length);

  const subtitle = subtitleOf(view, grid.cells.flat());
  const lineWidths = [subtitle, ...cautions].map((line) => Math.ceil(textWidth(line, 11)) + 2 * MARGIN);
  const leastWidth = Math.max(LEAST_WIDTH, ...lineWidths);
  const filling = Math.min(WIDEST_FILLING_CELL, Math.floor((leastWidth - left - MARGIN) / columns));
  const box = dense
    ? { width: Math.max(18, cellWidth.min), height: 17 }
    : { width: Math.max(cellWidth.min, filling), height: layout.detailed ? 54 : 32 };
  const top =
    TITLE_HEIGHT + Math.max(1, columnHeaders.length) * HEAD_HEIGHT + (dense ? UPRIGHT_HEAD_HEIGHT - HEAD_HEIGHT : 0);
  const widthOf = (column: number) => Math.max(box.width, layout.wideColumns.get(column) ?? 0);
  const x = edges(columns, widthOf, columnGroups, left);
  const y = edges(grid.rows.lines.length, () => box.height, rowGroups, top);
  const width = Math.max(leastWidth, x(columns) + MARGIN);
  const legendTop = y(grid.rows.lines.length) + MARGIN;
  const key = legend(view, grid, dense, cautions);
  const height = legendTop + key.height + MARGIN;

  const axisTitle = { "font-size": 11, "font-style": "italic", fill: MUTED };
  const axisTitles = [
    text(layout.columnTitle, {
      x: (left + x(columns)) / 2,
      y: TITLE_HEIGHT - 6,
      "text-anchor": "middle",
      ...axisTitle,
    }),
    ...layout.rowTitles.map((name, depth) => text(name, { x: sideEdge(depth), y: top - 7, ...axisTitle })),
  ];
  const style = (outer: boolean) => ({ fill: outer ? INK : MUTED, "font-weight": outer ? 600 : 400 });
  const above = columnHeaders.flatMap((headers, depth) =>
    headers.map((header) => {
      const outer = depth < columnHeaders.length - 1;
      const last = header.start + header.span - 1;
      const room = x(last) + widthOf(last) - x(header.start);
      const middle = x(header.start) + room / 2;
      if (dense && !outer) {
        const transform = `translate(${middle + 3} ${top - 4}) rotate(-90)`;
        return fittedText(header.label, UPRIGHT_HEAD_HEIGHT - 6, 10, { transform, fill: MUTED });
      }
      const place = { x: middle, y: TITLE_HEIGHT + depth * HEAD_HEIGHT + 13, "text-anchor": "middle" };
      return fittedText(header.label, room, 11, { ...place, ...style(outer) });
    }),
  );
  const beside = rowHeaders.flatMap((headers, depth) =>
    headers.flatMap((header) => {
      const room = (sideWidths[depth] ?? 0) - 6;
      const title = dense ? undefined : header.title;
      const place = { x: sideEdge(depth), y: y(header.start) + box.height / 2 + (title ? -3 : 3) };
      const name = fittedText(header.label, room, 11, { ...place, ...style(depth < rowHeaders.length - 1) });
      return title ? [name, fittedText(title, room, 11, { ...place, y: place.y + 13, fill: MUTED })] : [name];
    }),
  );
  const cells = grid.cells.flatMap((line, row) =>
    line.map((cell, column) =>
      element(
        "g",
        at(x(column), y(row)),
        ...cellMarks(cell, { ...box, width: widthOf(column) }, view, range, layout, namer),
      ),
    ),
  );

  const title = `${simulated ? "Simulated data · " : ""}${study} · ${viewLabel(namedView(view, namer))}`;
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
    [...axisTitles, ...above, ...beside].join(""),
    element("g", { "font-size": 9.5, "text-anchor": "middle" }, cells.join("\n")),
    grid.cells.length === 0
      ? text("No trials match this view.", { x: MARGIN, y: top, "font-size": 12, fill: INK })
      : "",
    element("g", at(MARGIN, legendTop), key.markup),
  );
}
