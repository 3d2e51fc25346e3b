import { expect, test } from "vitest";
import { curveOf } from "./curves";

const cell = (length, position) => ({
  at: { length, position, unit: "tokens" },
  n: 4,
  passed: 3,
  errors: 0,
  unscored: 0,
});
const xs = (...lengths) =>
  curveOf(
    "length",
    lengths.map((length) => cell(length, "na")),
    95,
  ).ticks.map(({ x }) => x);

test("lengths lie on a log axis, or by rank where one is 0 or a word", () => {
  expect(xs("1024", "4")).toEqual([2, 10]);
  expect(xs("0", "4", "1024")).toEqual([0, 1, 2]);
  expect(xs("long", "short")).toEqual([0, 1]);
});

test("many depths pool into arms, with the end stressed", () => {
  const { lines } = curveOf(
    "length",
    ["0", "10", "25", "50", "99", "100"].map((depth) => cell("1000", depth)),
    95,
  );
  expect(lines.map(({ look, points: [{ n, positions }] }) => [look, n, positions])).toEqual([
    [0, 8, ["0", "10"]],
    [1, 12, ["25", "50", "99"]],
    ["stressed", 4, ["100"]],
  ]);
});
