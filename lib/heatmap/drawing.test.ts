import fc from "fast-check";
import { expect, it } from "vitest";
import { namerOf } from "@/lib/core/labels";
import { estimateOf } from "@/lib/core/stats/clopper-pearson";
import { DEFAULT_VIEW } from "@/lib/core/view";
import { cellText } from "./cell-text";
import { paintCell } from "./colour";
import { layOut } from "./grid-layout";
import { pivot } from "./pivot";
import { shortNames } from "./short-names";

function cell(passed, n, more = {}) {
  const counts = { passed, n, errors: 0, unscored: 0, flagged: 0, changed: 0, score: null };
  return { at: {}, ...counts, estimate: estimateOf(counts), ...more };
}
const isWarm = ({ fill }) => fill.slice(1, 3) > fill.slice(5, 7);

it.each(["light", "dark"])("is quiet from the target up, and tells 2 of 2 from 120 of 120, in %s", (theme) => {
  const paint = (of, target = 90) => paintCell(of, { ...DEFAULT_VIEW, target }, theme, null);
  expect([100, 95, 90, 89, 0].map((passed) => isWarm(paint(cell(passed, 100))))).toEqual([
    false,
    false,
    false,
    true,
    true,
  ]);
  expect(isWarm(paint(cell(95, 100), 99))).toBe(true);
  expect(isWarm(paint(cell(57, 100), 57))).toBe(false);
  expect(paint(cell(2, 2)).fill).not.toBe(paint(cell(120, 120)).fill);
  expect(paint(cell(0, 0, { errors: 3 }))).toBeNull();
});

it.each([
  [cell(996, 1000), "99.6", false],
  [cell(896, 1000), "89.6", true],
  [cell(904, 1000), "90", false],
  [cell(0, 24), "0", true],
  [cell(0, 0, { errors: 24 }), "err", false],
])("never rounds a figure across the target or to 100 (%#)", (of, figure, stressed) => {
  expect(cellText(of, DEFAULT_VIEW)).toMatchObject({ figure, stressed });
});

it("cuts long names where they do not differ", () => {
  const names = ["meta-llama/Meta-Llama-3.1-8B-Instruct", "meta-llama/Meta-Llama-3.1-70B-Instruct", "gpt-4o"];
  expect([...shortNames(names.slice(0, 2), 18).values()]).toEqual(["…3.1-8B-Instruct", "…3.1-70B-Instruct"]);
  expect([...shortNames(names, 18).values()]).toEqual(["Meta…8B-Instruct", "Meta…70B-Instruct", "gpt-4o"]);
  expect([...shortNames(["openai/gpt-4o-mini", "azure/gpt-4o-mini"], 12).values()]).toEqual([
    "openai…mini",
    "azure…mini",
  ]);
});

it("never gives two names one label", () => {
  const name = fc.array(fc.constantFrom("a", "bb", "-", "/", " ", "…", "longlonglong"), { maxLength: 12 });
  const names = fc.uniqueArray(name.map((parts) => parts.join("")));
  const distinct = (all, room) => new Set(shortNames(all, room).values()).size === all.length;
  fc.assert(fc.property(names, fc.integer({ min: 1, max: 20 }), distinct), { seed: 1, numRuns: 300 });
});

it("titles the axes with their units, and prints bounds where there is room or on request", () => {
  const gridOf = (size) => {
    const at = (index) => ({ length: String(1000 * (1 + (index % size))), position: String(Math.floor(index / size)) });
    const cells = Array.from({ length: size * size }, (_, index) => ({ at: at(index) }));
    return pivot(cells, { rows: ["position"], columns: ["length"] }, [], "words");
  };
  const layout = (size, detail = "where-room") => layOut(gridOf(size), namerOf([], {}), detail);
  expect(layout(3)).toMatchObject({ columnTitle: "length (words)", rowTitles: ["depth (%)"], detailed: true });
  expect(layout(15)).toMatchObject({ detailed: false, dense: false });
  expect(layout(35)).toMatchObject({ detailed: false, dense: true });
  expect(layout(35, "always")).toMatchObject({ detailed: true, dense: false });
});

it("leads with the main experiment, and widens only the columns under a cramped name", () => {
  const main = Array.from({ length: 900 }, (_, index) => ({
    at: { model: "main", variant: "", length: String(1000 + (index % 30)), position: String(Math.floor(index / 30)) },
  }));
  const extra = { at: { model: "other-model", variant: "3 needles", length: "1000", position: "5" } };
  const grid = pivot([extra, ...main], { rows: ["variant", "position"], columns: ["model", "length"] });
  expect(grid.rows.lines.findIndex(({ variant }) => variant === "3 needles")).toBe(30);
  const { cellWidth, wideColumns } = layOut(grid, namerOf([], {}), "where-room");
  expect([...wideColumns.keys()]).toEqual([30]);
  expect(wideColumns.get(30)).toBeGreaterThan(5 * cellWidth.min);
});
