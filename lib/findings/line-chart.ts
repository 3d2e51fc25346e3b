import type { Estimate } from "@/lib/core/cell";
import { element, fittedText, text, textWidth, tooltip } from "@/lib/core/svg";

export interface Axis {
  title: string;
  /** Those that matter most come first, as a tick that would collide with an earlier one is dropped. */
  ticks: { x: number; label: string }[];
}

export interface Line {
  name: string;
  /** Gives it the same look against any axis. */
  place: number;
  points: { x: number; estimate: Estimate; hint: string; href?: string }[];
}

export interface Plot extends Axis {
  lines: Line[];
  /** Where a point lies along the axis is the finding, so none is moved aside. */
  exact?: boolean;
}

/** `auto` follows the page's `color-scheme`. The others are plain colours, for a file. */
export type Theme = "light" | "dark" | "auto";

interface Options {
  /** What a screen reader says of it. */
  label: string;
  /** Written under a file, which travels without the page that says these things. */
  notes: string[];
  target?: { accuracy: number; words: string };
  width?: number;
  theme?: Theme;
}

/** Ticks at 1, 2 and 5 times the powers of ten, which reach just past `xs`. Those are logarithms already. */
export function logTicks(xs: number[], label: (value: number) => string): Axis["ticks"] {
  const low = Math.min(...xs);
  const high = Math.max(...xs);
  const values: number[] = [];
  for (let power = Math.floor(low); power <= Math.ceil(high); power++)
    values.push(...[1, 2, 5].map((step) => Number(`${step}e${power}`)));
  const first = values.findLastIndex((value) => Math.log10(value) <= low);
  const last = values.findIndex((value) => Math.log10(value) >= high);
  return values.slice(first, last + 1).map((value) => ({ x: Math.log10(value), label: label(value) }));
}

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
  { colour: ["#b3261e", "#ff8a80"], dash: "2 2", shape: "M-4-1.3H-1.3V-4H1.3V-1.3H4V1.3H1.3V4H-1.3V1.3H-4Z" },
];

/** For the lines beyond those that colours can tell apart. */
const CROWD: Look = { colour: ["#a9b0bc", "#565d6b"], dash: "none", shape: "M-2 0a2 2 0 1 0 4 0a2 2 0 1 0-4 0" };

const FONT = 12;
const LINE = 18;
const KEY = 30;
const LEFT = 52;
const TOP = 12;
const AXIS = 44;
/** Below this width the names go under the chart. */
const NARROW = 640;

const lookOf = ({ place }: Line) => LOOKS[place] ?? CROWD;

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

function frameOf({ lines, ticks }: Plot, target: number, right: number, bottom: number, theme: Theme): Frame {
  const points = lines.flatMap((line) => line.points);
  const lowest = 100 * points.reduce((least, { estimate }) => Math.min(least, estimate.lower), target);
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

function drawAxes({ title, ticks }: Axis, { right, bottom, levels, x, y, theme }: Frame): string {
  const grid = levels.flatMap((level) => [
    element("path", { d: `M${LEFT} ${y(level / 100).toFixed(1)}H${right}`, stroke: paint(GRID, theme) }),
    text(`${level}%`, { x: LEFT - 6, y: y(level / 100) + 4, "text-anchor": "end" }),
  ]);
  const kept: Axis["ticks"] = [];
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
function drawLine(line: Line, frame: Frame, shift: number): string {
  const { name, points } = line;
  const look = lookOf(line);
  const along = (figure: keyof Estimate) =>
    points.map(({ x, estimate }) => `${(frame.x(x) + shift).toFixed(1)} ${frame.y(estimate[figure]).toFixed(1)}`);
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
  const markers = points.map(({ x, estimate, hint, href }) => {
    const at = { cx: frame.x(x) + shift, cy: frame.y(estimate.accuracy) };
    const parts = [
      tooltip(hint),
      element("circle", { ...at, r: 6, "fill-opacity": 0 }),
      marker(look, at.cx, at.cy, points.length > 15 ? 0.7 : 1),
    ];
    return href ? element("a", { href, tabindex: -1 }, ...parts) : element("g", {}, ...parts);
  });
  const path = stroke(look, `M${along("accuracy").join("L")}`);
  return element("g", { class: "trace", ...inColour(look, frame.theme) }, tooltip(name), band, path, ...markers);
}

interface Label {
  words: string;
  /** Null for the target. */
  look: Look | null;
  accuracy: number;
}

function labelsOf({ lines }: Plot, target: Options["target"]): Label[] {
  const end = ({ points }: Line) => points.at(-1)?.estimate.accuracy ?? 0;
  const crowd = lines.filter((line) => lookOf(line) === CROWD);
  const named = crowd.length > 1 ? lines.filter((line) => lookOf(line) !== CROWD) : lines;
  const labels: Label[] = named.map((line) => ({ words: line.name, look: lookOf(line), accuracy: end(line) }));
  if (crowd.length > 1)
    labels.push({ words: `${crowd.length} others`, look: CROWD, accuracy: Math.min(...crowd.map(end)) });
  if (target) labels.push({ ...target, look: null });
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

function drawPlot(plot: Plot, width: number, { theme = "light", target }: Options) {
  const labels = labelsOf(plot, target);
  const narrow = width < NARROW;
  const widest = Math.max(...labels.map(({ words }) => textWidth(words, FONT)));
  const room = narrow ? width - LEFT - KEY : Math.min(widest, width / 4);
  const right = Math.floor(narrow ? width - 4 : width - room - KEY - 14);
  const bottom = narrow ? 220 : 280;
  const frame = frameOf(plot, target?.accuracy ?? 1, right, bottom, theme);
  const heights = narrow
    ? labels.map((_, index) => bottom + AXIS + 12 + index * LINE)
    : spread(
        labels.map(({ accuracy }) => frame.y(accuracy)),
        bottom,
      );
  const coloured = plot.lines.filter((line) => lookOf(line) !== CROWD).length;
  const gap = plot.exact || plot.ticks.length > 15 ? 0 : plot.ticks.length === 1 ? 16 : 5;
  const lines = plot.lines.map((line, index) =>
    drawLine(line, frame, lookOf(line) === CROWD ? 0 : (index - (coloured - 1) / 2) * gap),
  );
  const markup = [
    drawAxes(plot, frame),
    target ? rule(`M${LEFT} ${frame.y(target.accuracy).toFixed(1)}H${right}`, theme) : "",
    ...lines.reverse(),
    ...labels.map((label, index) => drawLabel(label, narrow ? LEFT : right + 10, heights[index] ?? 0, room, theme)),
  ];
  return { markup, height: bottom + AXIS + (narrow ? labels.length * LINE + 8 : 0) };
}

/** Accuracies as lines with bands, in plots one under another, as SVG text. */
export function lineChart(plots: Plot[], options: Options): string {
  const { width = 960, theme = "light", label, notes } = options;
  let height = 0;
  const parts = plots.map((plot) => {
    const drawn = drawPlot(plot, width, options);
    const group = element("g", { transform: `translate(0 ${height})` }, ...drawn.markup);
    height += drawn.height;
    return group;
  });
  for (const note of theme === "auto" ? [] : notes) {
    parts.push(fittedText(note, width - LEFT, FONT - 1, { x: LEFT, y: height + 10, fill: paint(MUTED, theme) }));
    height += LINE;
  }
  const linked = plots.some(({ lines }) => lines.some(({ points }) => points.some(({ href }) => href)));
  return element(
    "svg",
    {
      xmlns: "http://www.w3.org/2000/svg",
      viewBox: `0 0 ${width} ${height}`,
      width,
      height,
      role: linked ? "group" : "img",
      "aria-label": label,
      "font-family": "Inter, system-ui, sans-serif",
      "font-size": FONT,
    },
    theme === "auto" ? "" : element("rect", { width, height, fill: paint(PAPER, theme) }),
    ...parts,
  );
}
