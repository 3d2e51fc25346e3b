import { expect, it } from "vitest";
import { estimateOf } from "@/lib/core/stats/clopper-pearson";
import { cellsIn, foldGrid } from "./fold";
import { pivot } from "./pivot";

const COUNTS = { n: 41, passed: 30, errors: 0, unscored: 0, flagged: 0, changed: 0, score: null };
const estimate = estimateOf(COUNTS);
const range = (length) => Array.from({ length }, (_, at) => String(at + 1));

function gridOf(models, lengths, depths) {
  const cells = range(models).flatMap((model) =>
    range(lengths).flatMap((length) =>
      range(depths).map((position) => ({
        at: { model: `model-${model}`, length: `${length}000`, position },
        ...COUNTS,
        estimate,
      })),
    ),
  );
  return pivot(cells, { rows: ["position"], columns: ["model", "length"] });
}

it("leaves one model's 35 × 35 map whole, and folds four to the first", () => {
  expect(foldGrid(gridOf(1, 35, 35))).toBeNull();
  expect(foldGrid(gridOf(4, 35, 35))).toEqual(gridOf(1, 35, 35));
});

it("keeps every row of a wide map, and no model by half", () => {
  const part = foldGrid(gridOf(300, 7, 3));
  expect([part.rows.lines.length, part.columns.lines.length % 7]).toEqual([3, 0]);
  expect(cellsIn(part).length).toBeLessThan(1500);
});
