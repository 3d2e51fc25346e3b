import { type Counts, trialsIn } from "@/lib/core/cell";
import { coordinatesKey } from "@/lib/core/condition";
import { formatAccuracy, formatCount, plural } from "@/lib/core/format";
import { coordinatesLabel } from "@/lib/core/labels";
import { type Attributes, element, escapeXml } from "@/lib/core/svg";
import { DEFAULT_VIEW } from "@/lib/core/view";
import { cellText } from "@/lib/heatmap/cell-text";
import { paintCell } from "@/lib/heatmap/colour";
import { type LabelledHeader, layOut } from "@/lib/heatmap/grid-layout";
import type { MapCell } from "@/lib/heatmap/heatmap";
import { passMarksText } from "@/lib/heatmap/pass-marks";
import type { Grid } from "@/lib/heatmap/pivot";
import { BUNDLE_LIMITS, type BundledAnswers } from "./bundle-answer";
import type { Report } from "./model";

export const BUNDLE_STYLE = `
.map { font-size: 12px; border-collapse: separate; border-spacing: 1px; }
.map th, .map td { padding: 0; border: 0; min-width: 0; vertical-align: middle; }
.map thead th { padding: 2px 4px; font-size: 12px; text-align: center; }
.map thead th[colspan] { color: var(--ink); font-weight: 600; border-bottom: 1px solid var(--rule); }
.map tbody th { padding: 0 10px 0 0; line-height: 1.3; white-space: nowrap; }
.map tbody th[rowspan] { vertical-align: top; }
.map .group > * { padding-top: 6px; }
.map caption, .map thead td { color: var(--muted); font-style: italic; }
.map thead td { padding-right: 10px; text-align: left; vertical-align: bottom; white-space: nowrap; }
.map td { color: var(--muted); text-align: center; }
.map td > button { display: block; width: 100%; min-width: 44px; padding: 3px 4px; border: 0; border-radius: 2px;
  background: var(--wash); color: inherit; font: inherit; line-height: 1.25; cursor: pointer; white-space: nowrap; }
.map td > button small { color: inherit; font-size: 9.5px; }
.map td > button:is(:hover, :focus-visible), .map td:has(:popover-open) > button { outline: 2px solid var(--ink); }
.dense td > button { min-width: 16px; height: 16px; padding: 0; }
.dense td { line-height: 1; }
.dense thead tr:last-child th { padding: 2px 0; line-height: 1; writing-mode: vertical-rl; }
[popover] { inset: 0 0 0 auto; box-sizing: border-box; width: min(30rem, 100vw); height: 100%; padding: 0 16px 16px;
  border: 0; border-left: 1px solid var(--rule); outline: 0; box-shadow: 0 0 24px #0003; background: var(--page);
  color: var(--ink); font-size: 14px; text-align: left; overflow-wrap: anywhere; overscroll-behavior: contain; }
[popover] header { position: sticky; top: 0; padding: 12px 0 4px; border-bottom: 1px solid var(--rule); background: var(--page); }
[popover] h3 { margin: 0; }
[popover] button { float: right; margin-left: 8px; padding: 3px 10px; font: inherit; }
[popover] ol { margin: 0; padding: 0; list-style: none; }
[popover] li { margin: 0; padding: 10px 0; border-bottom: 1px solid var(--rule); }
[popover] blockquote { margin: 4px 0; border-color: var(--rule); }
.fail { color: var(--alarm); }
mark { background: light-dark(#fbeeb4, #4d4215); color: inherit; }
`;

/** The panels are popovers, which need no script. This only makes the map one stop for Tab, with arrows inside it. */
export const BUNDLE_SCRIPT = `
const rows = [...document.querySelectorAll(".map tbody tr")].map((row) =>
  [...row.querySelectorAll("td")].map((cell) => cell.querySelector("button")));
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
let stop;
rows.forEach((buttons, row) => buttons.forEach((button, column) => {
  if (!button) return;
  stop ??= button;
  button.tabIndex = button === stop ? 0 : -1;
  button.addEventListener("focus", () => {
    stop.tabIndex = -1;
    stop = button;
    stop.tabIndex = 0;
  });
  button.addEventListener("keydown", (event) => {
    if (!STEPS[event.key] || event.altKey || event.metaKey) return;
    event.preventDefault();
    const [down, right] = STEPS[event.key];
    let far = 1;
    const next = () => rows[row + far * down]?.[column + far * right];
    while (next() === null) far++;
    next()?.focus();
  });
}));
`;

type Held = NonNullable<ReturnType<BundledAnswers["get"]>>;

const failuresIn = ({ n, passed }: Pick<Counts, "n" | "passed">) => n - passed;

/** Nothing, where all of the cells' answers are held. */
function leftOut(cells: Counts[], held: Held): string {
  const missing = cells.reduce((sum, cell) => sum + trialsIn(cell), 0) - held.length;
  const failures =
    cells.reduce((sum, cell) => sum + failuresIn(cell), 0) - held.filter(({ outcome }) => outcome === "fail").length;
  if (missing === 0) return "";
  return `Left out of this file: ${plural(missing, "answer")}, with ${failures === 0 ? "no failure" : plural(failures, "failure")} among them.`;
}

function cellHtml(cell: MapCell, id: string, held: Held, report: Report, dense: boolean): string {
  const name = coordinatesLabel(report.namer.named(cell.at));
  const figures = [formatAccuracy(cell), passMarksText([cell])].filter(Boolean).join(", ");
  const look = { ...DEFAULT_VIEW, target: report.target };
  const [light, dark] = (["light", "dark"] as const).map((theme) => paintCell(cell, look, theme, null));
  const style: Attributes =
    light && dark
      ? { style: `background:light-dark(${light.fill},${dark.fill});color:light-dark(${light.ink},${dark.ink})` }
      : {};
  const face = cell.estimate
    ? cellText(cell, look).figure + element("small", {}, `${cell.passed}/${cell.n}`)
    : `–${element("small", {}, "no score")}`;
  const label = `${name}: ${figures}`;
  const omitted = leftOut([cell], held);
  const panel = element(
    "div",
    { id, popover: "auto", role: "dialog", "aria-label": name, tabindex: -1, autofocus: "" },
    element(
      "header",
      {},
      element("button", { popovertarget: id, popovertargetaction: "hide" }, "Close"),
      element("h3", {}, escapeXml(name)),
      element("p", {}, escapeXml(figures), omitted && element("small", {}, omitted)),
    ),
    element("ol", {}, held.map(({ html }) => html).join("\n")),
  );
  const button = element(
    "button",
    { popovertarget: id, title: label, "aria-label": label, ...style },
    dense ? "" : face,
  );
  return element("td", {}, button, panel);
}

function gridHtml(grid: Grid<MapCell>, answers: BundledAnswers, report: Report): string {
  const { namer } = report;
  const by = [...grid.rows.dimensions, ...grid.columns.dimensions];
  const { dense, rowHeaders, columnHeaders, rowTitles, columnTitle, rowGroups } = layOut(grid, namer, "where-room");
  function header({ name, label, title, span }: LabelledHeader, scope: "row" | "col"): string {
    const words = escapeXml(label) + (title ? ` ${element("small", {}, escapeXml(title))}` : "");
    return element("th", { scope, title: name, ...(span > 1 && { [`${scope}span`]: span }) }, words);
  }
  const sides = rowHeaders.map((level) => new Map(level.map((each) => [each.start, header(each, "row")])));
  const head = columnHeaders.map((level, depth) => {
    const last = depth === columnHeaders.length - 1;
    const corner = rowTitles.map((title) => element("td", {}, last ? escapeXml(title) : ""));
    return element("tr", {}, ...corner, ...level.map((each) => header(each, "col")));
  });
  const rows = grid.cells.map((line, row) => {
    const cells = line.map((cell, column) =>
      cell
        ? cellHtml(cell, `cell-${row}-${column}`, answers.get(coordinatesKey(cell.at, by)) ?? [], report, dense)
        : '<td title="not run">·</td>',
    );
    return element(
      "tr",
      rowGroups.has(row) ? { class: "group" } : {},
      ...sides.map((level) => level.get(row) ?? ""),
      cells.join("\n"),
    );
  });
  return element(
    "table",
    { class: dense ? "map dense" : "map" },
    element("caption", {}, escapeXml(columnTitle)),
    element("thead", {}, ...head),
    element("tbody", {}, rows.join("\n")),
  );
}

/** The heatmap as a table whose cells open their answers, with what the file holds and what it leaves out. */
export function bundleHtml(grid: Grid<MapCell>, answers: BundledAnswers, report: Report): string {
  const held = [...answers.values()].flat();
  const omitted = leftOut(
    grid.cells.flat().filter((cell) => cell !== null),
    held,
  );
  const { inCell, inAll, megabytes } = BUNDLE_LIMITS;
  const limits = `A bundle takes up to ${inCell} a cell, and ${formatCount(inAll)} or ${megabytes} MB in all.`;
  const guide = `Accuracy in percent. Cells below the ${report.target}% target are orange or red, and a dot was not run. Choose a cell to read its answers, failures first: arrows move, Enter opens, Escape closes.`;
  const contents = `This file holds ${plural(held.length, "logged answer")}, and none of a control. ${omitted && `${omitted} ${limits}`}`;
  return [
    element("p", {}, escapeXml(guide)),
    element("div", { class: "scroll" }, gridHtml(grid, answers, report)),
    element("p", { class: "note" }, escapeXml(contents)),
  ].join("\n");
}
