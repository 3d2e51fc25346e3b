import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { near } from "@/test/close";
import { describeShared, sharedPath } from "@/test/shared";
import { judgePairs, withBaseline } from "./judge";

const proportion = ([passed, n]) => ({ passed, n });
const pair = (baseline, current, length = "1", model = "m") => ({
  at: { model, length },
  baseline: proportion(baseline),
  current: proportion(current),
});

describeShared("a run against its baseline", () => {
  const { regression } = JSON.parse(readFileSync(sharedPath("expected/decisions.json"), "utf8"));
  it.each(regression)("matches the reference for $run", ({ baseline, run, cells, model }) => {
    const pairs = run.map((counts, place) => pair(baseline[place], counts, String(place)));
    expect(judgePairs(pairs, 0.05)).toMatchObject({ cells: near(cells), models: [near(model)] });
  });
});

it("takes a drop of exactly the limit for a regression, and a smaller one for none", () => {
  const pairs = [pair([9500, 10_000], [1800, 2000])];
  expect(judgePairs(pairs, 0.05).cells[0].regressed).toBe(true);
  expect(judgePairs(pairs, 0.051).cells[0].regressed).toBe(false);
});

it("takes neither a rise nor a larger share of hard cells for a fall", () => {
  const rise = judgePairs([pair([150, 300], [60, 60])], 0);
  expect([...rise.cells, ...rise.models].map(({ regressed }) => regressed)).toEqual([false, false]);
  const harder = judgePairs([pair([900, 1000], [9, 10], "1"), pair([5, 10], [500, 1000], "2")], 0);
  expect(harder.models).toMatchObject([{ drop: 0, regressed: false }]);
});

it("makes no test of a model that never fails", () => {
  expect(judgePairs([pair([50, 50], [10, 10])], 0.05)).toMatchObject({ cells: [{ p: 1 }], models: [] });
});

it("takes the five runs before as the baseline", () => {
  expect(withBaseline([..."abcdefgh"], "g").baseline).toEqual([..."bcdef"]);
  expect(withBaseline([..."abc"], "a").baseline).toEqual([]);
});
