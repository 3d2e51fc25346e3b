import type { Cell } from "@/lib/core/cell";
import { MISSING } from "@/lib/core/condition";
import { formatAccuracy, formatCount } from "@/lib/core/format";
import { groupBy } from "@/lib/core/group";
import { seriesLabel, valueLabel } from "@/lib/core/labels";
import { element, escapeXml, text, textWidth, tooltip } from "@/lib/core/svg";
import { DEFAULT_VIEW } from "@/lib/core/view";
import { KIND_NAMES, lengthLabel } from "@/lib/findings/sentences";
import { armOf, lengthScale, seriesKey } from "@/lib/findings/series";
import type { SeriesKey } from "@/lib/findings/types";
import { heatmapSvg } from "@/lib/heatmap/svg";
import type { Report } from "./model";
import { accuracyOf, splitBy } from "./tables";

const WIDTH = 300;
const HEIGHT = 176;
const PLOT = { left: 52, right: 278, top: 8, bottom: 140 };

/** Dashes tell the lines apart without colour, and a nudge keeps equal points from hiding each other. */
const LINES = {
  front: { name: "front", dashes: "5 3", nudge: -4 },
  mid: { name: "mid", dashes: "1.5 3", nudge: 4 },
  none: { name: "no position", dashes: "8 3 2 3", nudge: 0 },
  end: { name: "end (the anchor)", dashes: "none", nudge: 0 },
};
type Line = keyof typeof LINES;

const lineOf = ({ at }: Cell): Line => armOf(at.position ?? MISSING) ?? "none";

const stroke = (line: Line) => ({
  class: line,
  fill: "none",
  stroke: "currentColor",
  "stroke-width": line === "end" ? 2 : 1.4,
  "stroke-dasharray": LINES[line].dashes,
});

const y = (share: number) => PLOT.bottom - share * (PLOT.bottom - PLOT.top);

function lengthTicks(lengths: string[], x: (length: string) => number): string[] {
  let taken = -Infinity;
  return lengths.flatMap((length) => {
    const label = valueLabel("length", length);
    const half = textWidth(label, 10) / 2;
    if (x(length) - half < taken + 2) return [];
    taken = x(length) + half;
    return [text(label, { x: x(length), y: PLOT.bottom + 15, "text-anchor": "middle" })];
  });
}

/** Accuracy against length, a line for each arm. `cells` are one series', by length and position, of two lengths or more. */
function curveSvg(at: SeriesKey, cells: Cell[]): string {
  const scale = lengthScale(cells.map((cell) => cell.at.length ?? MISSING));
  const places = [...scale.values()];
  const [least = 0, most = 1] = [places[0], places.at(-1)];
  const x = (length: string) =>
    PLOT.left + (((scale.get(length) ?? least) - least) / (most - least)) * (PLOT.right - PLOT.left);
  const grid = [0, 0.25, 0.5, 0.75, 1].flatMap((share) => [
    element("line", { class: "rule", x1: PLOT.left - 12, x2: WIDTH - 8, y1: y(share), y2: y(share) }),
    text(`${share * 100}%`, { x: PLOT.left - 16, y: y(share) + 3, "text-anchor": "end" }),
  ]);
  const arms = [...groupBy(cells, lineOf)].sort(([a], [b]) => Number(a === "end") - Number(b === "end"));
  const lines = arms.map(([line, own]) => {
    const points = splitBy(own, ["length"]).flatMap(({ at: { length = MISSING }, cells: parts }) => {
      const accuracy = accuracyOf(parts);
      const label = `${lengthLabel(at, length)}, ${LINES[line].name}: ${formatAccuracy(accuracy)}`;
      return accuracy.estimate ? [{ ...accuracy.estimate, cx: x(length) + LINES[line].nudge, label }] : [];
    });
    const path = points.map(({ cx, accuracy }) => `${cx.toFixed(1)},${y(accuracy).toFixed(1)}`).join(" ");
    const marks = points.map(({ cx, accuracy, lower, upper, label }) =>
      element(
        "g",
        { class: line },
        tooltip(label),
        element("line", { x1: cx, x2: cx, y1: y(lower), y2: y(upper), stroke: "currentColor", opacity: 0.5 }),
        element("circle", { cx, cy: y(accuracy), r: 2.4, fill: "currentColor" }),
      ),
    );
    return element("polyline", { ...stroke(line), points: path }) + marks.join("");
  });
  const spacing = [...scale.keys()].every((length) => Number(length) > 0) ? "log scale" : "in order";
  const axis = `${at.unit === "label" ? "length" : at.unit}, ${spacing}`;
  return element(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": `${seriesLabel(at)}: accuracy against length` },
    ...grid,
    ...lengthTicks([...scale.keys()], x),
    text(axis, { x: (PLOT.left + PLOT.right) / 2, y: HEIGHT - 5, "text-anchor": "middle" }),
    ...lines,
  );
}

const MOST_CURVES = 60;

const note = (words: string) => element("p", {}, escapeXml(words));

function key(line: Line): string {
  const sample = element("line", { ...stroke(line), x1: 0, x2: 26, y1: 4, y2: 4 });
  return element("span", {}, element("svg", { width: 26, height: 8, "aria-hidden": "true" }, sample), LINES[line].name);
}

function curves({ findings, cells, simulated }: Report): string[] {
  const plotted = cells.filter(({ at, n }) => n > 0 && at.length !== MISSING);
  const bySeries = groupBy(plotted, ({ at }) => seriesKey(at));
  const drawable = findings.flatMap(({ at, finding, total }) =>
    finding ? [{ at, finding, total, own: bySeries.get(seriesKey(at)) ?? [] }] : [],
  );
  if (drawable.length === 0) return [];
  const drawn = drawable.slice(0, MOST_CURVES);
  const figures = drawn.map(({ at, finding, total, own }) => {
    const detail = `${KIND_NAMES[finding]} · n = ${formatCount(total.n)}${simulated ? " · simulated" : ""}`;
    const caption = element("figcaption", {}, escapeXml(seriesLabel(at)), element("small", {}, detail));
    return element("figure", {}, caption, curveSvg(at, own));
  });
  const cut =
    drawn.length < drawable.length ? ` The first ${drawn.length} of ${drawable.length} series are drawn.` : "";
  return [
    "<h2>Rot curves</h2>",
    note(`Accuracy against length for each needle position. Bars are bounds; a point's tooltip has its n.${cut}`),
    element("p", { class: "key" }, ...[...new Set(drawn.flatMap(({ own }) => own.map(lineOf)))].map(key)),
    element("div", { class: "curves" }, figures.join("\n")),
  ];
}

function heatmap({ study, grid, titles, simulated, verdict, filters }: Report): string {
  if ("tooLarge" in grid) return note("The heatmap is too large to draw. Narrow the report to a model or a probe.");
  const svg = heatmapSvg({ study: study.slug, view: { ...DEFAULT_VIEW, verdict, filters }, grid, titles, simulated });
  return element("div", { class: "scroll heatmap", role: "region", "aria-label": "Heatmap", tabindex: 0 }, svg);
}

export function figuresHtml(report: Report): string {
  return ["<h2>Heatmap</h2>", heatmap(report), ...curves(report)].join("\n");
}
