import { expect, it } from "vitest";
import { namerOf } from "@/lib/core/labels";
import { tableBlocks } from "./outline";
import { decimals, lengthTables, probeTables } from "./tables";

const cell = (at, passed, n, errors = 0) => ({
  at: { model: "m", probe: "A", variant: "", unit: "tokens", length: "1000", ...at },
  passed,
  n,
  errors,
  unscored: 0,
});

it.each([
  [1, "1.000"],
  [0, "0.000"],
  [13 / 15, "0.867"],
  [0.9996, "0.9996"],
  [0.999999, "0.999999"],
  [0.0004, "0.0004"],
])("prints %d as %s", (share, text) => {
  expect(decimals(share)).toBe(text);
});

it("uses the paper's sets only when every probe is the paper's", () => {
  const sets = (probes) =>
    probeTables(
      probes.map((probe) => cell({ probe }, 1, 1)),
      probes,
    ).map(({ set, columns }) => [set, ...columns]);
  expect(sets(["A3", "B2", "C", "A"])).toEqual([
    ["easy", "A", "C"],
    ["hard", "B2"],
    ["deep", "A3"],
  ]);
  expect(sets(["recall", "A"])).toEqual([[null, "A", "recall"]]);
});

it("keeps variants and units apart, and shows lengths only where there is a failure", () => {
  const cells = [cell({}, 1, 2), cell({ unit: "documents" }, 0, 2), cell({ variant: "v" }, 2, 2)];
  expect(probeTables(cells, ["A"]).map(({ at, rows }) => [at.variant, rows[0].overall.n])).toEqual([
    ["v", 2],
    ["", 4],
  ]);
  expect(lengthTables(cells).map(({ at }) => at.unit)).toEqual(["tokens", "documents"]);
});

it("tells 0% from only errors and from not run", () => {
  const cells = [cell({}, 0, 2), cell({ length: "2000" }, 0, 0, 3), cell({ model: "z", length: "3000" }, 1, 1)];
  expect(tableBlocks(lengthTables(cells), namerOf([], {})).at(-1).rows[0].slice(1)).toMatchObject([
    { text: "0.000", detail: "[0.000, 0.842] 0/2" },
    { text: "none scored", detail: "3 errors" },
    { text: "not run" },
  ]);
});

it("continues a wide table below without losing a column", () => {
  const lengths = Array.from({ length: 35 }, (_, index) => String(index + 1));
  const blocks = tableBlocks(lengthTables(lengths.map((length) => cell({ length }, 0, 1))), namerOf([], {}));
  const tables = blocks.filter(({ type }) => type === "table");
  expect(tables).toHaveLength(5);
  expect(tables.flatMap(({ head }) => head.slice(1))).toEqual(lengths);
});
