import { expect, it } from "vitest";
import { cohensKappa } from "./kappa";

const pairsIn = (table) =>
  table.flatMap((row, first) => row.flatMap((count, second) => Array(count).fill([first, second])));

// From statsmodels 0.15: `inter_rater.cohens_kappa(table, return_results=False)`.
it.each([
  [20, 5, 10, 15, 0.4],
  [45, 15, 25, 15, 0.13043478260869554],
  [19, 1, 0, 20, 0.95],
  [0, 7, 3, 0, -0.7241379310344827],
  [9, 3, 0, 0, 0],
  [4, 0, 0, 1, 1],
  [1, 0, 2, 37, 0.48051948051948035],
])("agrees with statsmodels on %i %i / %i %i", (a, b, c, d, kappa) => {
  expect(
    cohensKappa(
      pairsIn([
        [a, b],
        [c, d],
      ]),
    ),
  ).toBeCloseTo(kappa, 12);
});

it("is undefined with one category, where statsmodels gives NaN, and with no pairs", () => {
  expect(cohensKappa(pairsIn([[12]]))).toBeNull();
  expect(cohensKappa([])).toBeNull();
});
