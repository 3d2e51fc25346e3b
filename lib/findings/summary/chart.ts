import type { Estimate } from "@/lib/core/cell";
import { formatAccuracy } from "@/lib/core/format";
import { element, fittedText, text, textWidth, tooltip } from "@/lib/core/svg";
import { lengthText, targetText } from "./figures";
import { type Against, type Panel, panelsOf, type Trace } from "./panels";
import type { ModelRow, Point, Summary } from "./types";

export interface ChartOptions extends Against {
  width?: number;
  /** `auto` follows the page's `color-scheme`. The others are plain colours, for a file. */
  theme?: Theme;
  /** Where a point leads. */
  linkTo?: (row: ModelRow, point: Point) => string;
}

type Theme = "light" | "dark" | "auto";
type Colour = readonly [light: string, dark: string];

const PAPER: Colour = ["#ffffff", "#111317"];
const INK: Colour = ["#1a1d23", "#e7e9ee"];
const MUTED: Colour = ["#596170", "#9ea6b4"];
const GRID: Colour = ["#e2e5ea", "#282c34"];

const paint = ([light, dark]: Colour, theme: Theme) => ({ light, dark, auto: `light-dark(${light}, ${dark})` })[theme];

interface Look {
  colour: Colour;
  dash: string;
  shape: string;
}

/** Hues after Okabe and Ito. The dash and the marker tell the lines apart without them. */
const LOOKS: Look[] = [
  { colour: ["#0072b2", "#56b4e9"], dash: "none", shape: "M-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0" },
  { colour: ["#00805d", "#3cc9a0"], dash: "7 4", shape: "M0-4.5L4.5 0L0 4.5L-4.5 0Z" },
  { colour: ["#c45500", "#f0a23c"], dash: "none", shape: "M-3-3H3V3H-3Z" },
  { colour: ["#a8508a", "#e3a0c8"], dash: "2 4", shape: "M0-4.5L4.2 3H-4.2Z" },
  { colour: INK, dash: "9 3 2 3", shape: "M0 4.5L4.2-3H-4.2Z" },
  { colour: ["#8f7400", "#e6d750"], dash: "4 3", shape: "M-3-4.2L4.5 0L-3 4.2Z" },
  { colour: ["#5b3fc4", "#a99bff"], dash: "12 3", shape: "M3-4.2L-4.5 0L3 4.2Z" },
];

/** For the rows beyond those that colours can tell apart. */
const CROWD: Look = { colour: ["#a9b0bc", "#565d6b"], dash: "none", shape: "M-2 0a2 2 0 1 0 4 0a2 2 0 1 0-4 0" };

const FONT = 12;
const LINE = 18;
const KEY = 30;
const LEFT = 52;
const TOP = 12;
const AXIS = 44;
/** Below this width the names go under the chart. */
const NARROW = 640;

const lookOf = ({ place }: Trace) => LOOKS[place] ?? CROWD;

/** The plot's edges, and where values fall in it. */
interface Frame {
  right: number;
  bottom: number;
  /** The accuracies that get a grid line, in percent. */
  levels: number[];
  x: (value: number) => number;
  y: (accuracy: number) => number;
  theme: Theme;
}

function frameOf({ traces, ticks }: Panel, target: number, right: number, bottom: number, theme: Theme): Frame {
  const points = traces.flatMap((trace) => trace.points);
  const lowest = 100 * points.reduce((least, { point }) => Math.min(least, point.estimate.lower), target);
  const step = lowest > 75 ? 5 : lowest > 40 ? 10 : 20;
  // At least 20 points are shown, so that noise does not look like a cliff.
  const floor = Math.max(0, Math.min(80, step * Math.floor((lowest - 1) / step)));
  const low = ticks.reduce((least, { x }) => Math.min(least, x), Infinity);
  const high = ticks.reduce((most, { x }) => Math.max(most, x), -Infinity);
  const inset = 18;
  return {
    right,
    bottom,
    theme,
    levels: Array.from({ length: (100 - floor) / step + 1 }, (_, index) => floor + index * step),
    x: (value) => LEFT + inset + (high > low ? (value - low) / (high - low) : 0.5) * (right - LEFT - 2 * inset),
    y: (accuracy) => TOP + ((100 - 100 * accuracy) / (100 - floor)) * (bottom - TOP),
  };
}

function drawAxes({ title, ticks }: Panel, { right, bottom, levels, x, y, theme }: Frame): string {
  const grid = levels.flatMap((level) => [
    element("path", { d: `M${LEFT} ${y(level / 100).toFixed(1)}H${right}`, stroke: paint(GRID, theme) }),
    text(`${level}%`, { x: LEFT - 6, y: y(level / 100) + 4, "text-anchor": "end" }),
  ]);
  const kept: Panel["ticks"] = [];
  for (const tick of ticks) {
    const clears = (other: typeof tick) =>
      Math.abs(x(tick.x) - x(other.x)) > textWidth(tick.label + other.label, FONT) / 2 + 12;
    if (kept.every(clears)) kept.push(tick);
  }
  const middle = { "text-anchor": "middle" };
  return element(
    "g",
    { fill: paint(MUTED, theme) },
    ...grid,
    ...kept.map((tick) => text(tick.label, { ...middle, x: x(tick.x), y: bottom + 17 })),
    text(title, { ...middle, x: right < NARROW / 1.5 ? right / 2 : (LEFT + right) / 2, y: bottom + 36 }),
    text("Accuracy, with 95% bounds", { ...middle, transform: `translate(11 ${(TOP + bottom) / 2}) rotate(-90)` }),
  );
}

function marker({ shape }: Look, x: number, y: number, size = 1): string {
  return element("path", { d: shape, transform: `translate(${x.toFixed(1)} ${y.toFixed(1)}) scale(${size})` });
}

function stroke(look: Look, d: string): string {
  const width = look === CROWD ? 1 : 2;
  return element("path", {
    d,
    fill: "none",
    stroke: "currentColor",
    "stroke-width": width,
    "stroke-dasharray": look.dash,
  });
}

const inColour = ({ colour }: Look, theme: Theme) => ({ color: paint(colour, theme), fill: "currentColor" });

/** `shift` moves it sideways by a few pixels, so that equal lines do not hide each other's markers. */
function drawTrace(trace: Trace, frame: Frame, shift: number, linkTo: ChartOptions["linkTo"]): string {
  const { row, points } = trace;
  const look = lookOf(trace);
  const along = (figure: keyof Estimate) =>
    points.map(({ x, point }) => `${(frame.x(x) + shift).toFixed(1)} ${frame.y(point.estimate[figure]).toFixed(1)}`);
  const outline = `M${[...along("upper"), ...along("lower").reverse()].join("L")}Z`;
  const band =
    points.length > 1
      ? element("path", {
          class: "band",
          d: outline,
          "fill-opacity": look === CROWD ? "0.04" : "0.1",
          "pointer-events": "none",
        })
      : element("path", { d: outline, stroke: "currentColor", "stroke-width": 1.5 });
  const markers = points.map(({ x, point }) => {
    const at = { cx: frame.x(x) + shift, cy: frame.y(point.estimate.accuracy) };
    const parts = [
      tooltip(`${row.name}, ${lengthText({ length: point.length, unit: row.at.unit })}: ${formatAccuracy(point)}`),
      element("circle", { ...at, r: 6, "fill-opacity": 0 }),
      marker(look, at.cx, at.cy, points.length > 15 ? 0.7 : 1),
    ];
    return linkTo ? element("a", { href: linkTo(row, point), tabindex: -1 }, ...parts) : element("g", {}, ...parts);
  });
  const line = stroke(look, `M${along("accuracy").join("L")}`);
  return element("g", { class: "trace", ...inColour(look, frame.theme) }, tooltip(row.name), band, line, ...markers);
}

interface Label {
  words: string;
  /** Null for the target. */
  look: Look | null;
  accuracy: number;
}

function labelsOf({ traces }: Panel, target: number): Label[] {
  const end = ({ points }: Trace) => points.at(-1)?.point.estimate.accuracy ?? 0;
  const crowd = traces.filter((trace) => lookOf(trace) === CROWD);
  const named = crowd.length > 1 ? traces.filter((trace) => lookOf(trace) !== CROWD) : traces;
  const labels: Label[] = named.map((trace) => ({ words: trace.row.name, look: lookOf(trace), accuracy: end(trace) }));
  if (crowd.length > 1)
    labels.push({ words: `${crowd.length} others`, look: CROWD, accuracy: Math.min(...crowd.map(end)) });
  labels.push({ words: `Target ${targetText(target)}`, look: null, accuracy: target });
  return labels.sort((a, b) => b.accuracy - a.accuracy);
}

/** Heights as near as can be to those wanted, which are in order, a line apart and above `bottom`. */
function spread(wanted: number[], bottom: number): number[] {
  let above = -Infinity;
  const pushed = wanted.map((y) => (above = Math.max(y, above + LINE)));
  return pushed.map((y, index) => Math.min(y, bottom - (pushed.length - 1 - index) * LINE));
}

const rule = (d: string, theme: Theme) =>
  element("path", { d, stroke: paint(MUTED, theme), "stroke-dasharray": "3 3" });

/** Cut in the middle, as long names tend to differ at their ends. */
function shortened(words: string, room: number): string {
  const letters = Array.from(words);
  let short = words;
  for (let kept = Math.min(letters.length, room) >> 1; kept > 1 && textWidth(short, FONT) > room; kept--)
    short = `${letters.slice(0, kept).join("")}…${letters.slice(-kept).join("")}`;
  return short;
}

function drawLabel({ words, look }: Label, x: number, y: number, room: number, theme: Theme): string {
  const sample = `M${x} ${y.toFixed(1)}h${KEY - 6}`;
  return element(
    "g",
    {},
    tooltip(words),
    look
      ? element("g", inColour(look, theme), stroke(look, sample), marker(look, x + KEY / 2 - 3, y))
      : rule(sample, theme),
    text(shortened(words, room), { x: x + KEY, y: y + 4, fill: paint(look ? INK : MUTED, theme) }),
  );
}

function drawPanel(panel: Panel, target: number, width: number, { theme = "light", linkTo }: ChartOptions) {
  const labels = labelsOf(panel, target);
  const narrow = width < NARROW;
  const widest = Math.max(...labels.map(({ words }) => textWidth(words, FONT)));
  const room = narrow ? width - LEFT - KEY : Math.min(widest, width / 4);
  const right = Math.floor(narrow ? width - 4 : width - room - KEY - 14);
  const bottom = narrow ? 220 : 280;
  const frame = frameOf(panel, target, right, bottom, theme);
  const heights = narrow
    ? labels.map((_, index) => bottom + AXIS + 12 + index * LINE)
    : spread(
        labels.map(({ accuracy }) => frame.y(accuracy)),
        bottom,
      );
  const coloured = panel.traces.filter((trace) => lookOf(trace) !== CROWD).length;
  const gap = panel.ticks.length === 1 ? 16 : panel.ticks.length > 15 ? 0 : 5;
  const traces = panel.traces.map((trace, index) =>
    drawTrace(trace, frame, lookOf(trace) === CROWD ? 0 : (index - (coloured - 1) / 2) * gap, linkTo),
  );
  const markup = [
    drawAxes(panel, frame),
    rule(`M${LEFT} ${frame.y(target).toFixed(1)}H${right}`, theme),
    ...traces.reverse(),
    ...labels.map((label, index) => drawLabel(label, narrow ? LEFT : right + 10, heights[index] ?? 0, room, theme)),
  ];
  return { markup, height: bottom + AXIS + (narrow ? labels.length * LINE + 8 : 0) };
}

/** A line and band for each model, as SVG text. Each unit of length has a panel. Null where no row can be drawn. */
export function summaryChart(summary: Summary, options: ChartOptions = {}): string | null {
  const { width = 960, theme = "light" } = options;
  const panels = panelsOf(summary, options).filter(({ traces }) => traces.length > 0);
  if (panels.length === 0) return null;
  let height = 0;
  const parts = panels.map((panel) => {
    const drawn = drawPanel(panel, summary.target, width, options);
    const group = element("g", { transform: `translate(0 ${height})` }, ...drawn.markup);
    height += drawn.height;
    return group;
  });
  // A file travels without the page that says these things.
  const notes =
    theme === "auto"
      ? []
      : [`${summary.simulated ? "Simulated data. " : ""}Verdict: ${summary.verdict}.`, ...summary.cautions];
  for (const note of notes) {
    parts.push(fittedText(note, width - LEFT, FONT - 1, { x: LEFT, y: height + 10, fill: paint(MUTED, theme) }));
    height += LINE;
  }
  return element(
    "svg",
    {
      xmlns: "http://www.w3.org/2000/svg",
      viewBox: `0 0 ${width} ${height}`,
      width,
      height,
      role: options.linkTo ? "group" : "img",
      "aria-label": `Accuracy of each model. ${summary.sentence}`,
      "font-family": "Inter, system-ui, sans-serif",
      "font-size": FONT,
    },
    theme === "auto" ? "" : element("rect", { width, height, fill: paint(PAPER, theme) }),
    ...parts,
  );
}
