import { readFileSync } from "node:fs";
import normalQuantile from "@stdlib/stats-base-dists-normal-quantile";
import { expect, it } from "vitest";
import { BLANK_CONDITION } from "@/lib/core/condition";
import { seeded } from "@/lib/runs/simulated/random";
import { describeShared, sharedPath } from "@/test/shared";
import { byImportance, conclude, measureStudy } from "./analyse";
import { fitItemModel } from "./item-model";
import { findingSentence, headline } from "./sentences";
import { phraseText } from "./types";

const observation = ([item, length, position, passed, n]) => ({
  condition: { ...BLANK_CONDITION, length: String(length), unit: "tokens", position },
  item: item === null ? null : String(item),
  passed,
  n,
});
const arm = (position, counts) =>
  Object.entries(counts).map(([length, [passed, n]]) => observation([null, length, position, passed, n]));
const seriesOf = (...arms) => conclude(measureStudy(arms.flat())[0]);
const said = (series) => phraseText(findingSentence(series, "reviewed"));

it("counts lengths as one while the longest is under 1.25 times the shortest", () => {
  const close = seriesOf(arm("end", { 8000: [95, 100], 9999: [40, 100] }));
  expect(close).toMatchObject({ finding: null, endTrend: null, pooledTrend: null, drop: null, effectiveLength: null });
  expect(said(close)).toBe("Lengths from 8k to 9,999 count as one, and can show no trend: 68% over all.");
  expect(seriesOf(arm("end", { 8000: [95, 100], 10_000: [40, 100] })).finding).toBe("rot");
});

it("takes no trend from an end arm whose own lengths count as one", () => {
  const end = arm("end", { 90_000: [95, 100], 90_100: [40, 100] });
  expect(seriesOf(end, arm("mid", { 1000: [90, 100], 90_000: [90, 100] })).endTrend).toBeNull();
});

it("does not let a stray trial hide a dip", () => {
  const series = seriesOf(arm("end", { 1000: [200, 200], 2000: [100, 200], 4000: [200, 200], 8000: [1, 1] }));
  expect(series).toMatchObject({ finding: "dip", drop: { length: "8000" } });
  expect(said(series)).toBe("It dips from 100% at 1k to 50% at 2k, with no trend: a place to look.");
});

it("puts the floor at an upper bound of 25%", () => {
  const level = (passed) => seriesOf(arm("end", { 1000: [passed, 1000], 9000: [passed, 1000] })).finding;
  expect([430, 230, 220].map(level)).toEqual(["flat", "flat", "floor"]);
});

it("sizes a fall in words, and puts the largest first", () => {
  const small = seriesOf(arm("end", { 1000: [930, 1000], 9000: [830, 1000] }));
  const large = seriesOf(arm("na", { 1000: [97, 100], 4000: [0, 1], 9000: [1, 100] }));
  expect(said(small)).toBe(
    "It gets worse with length, from 93% at 1k to 83% at 9k, even when the fact is next to the question.",
  );
  expect(said(large)).toBe("It collapses with length, from 97% at 1k to 1% at 9k.");
  expect([small, large].sort(byImportance)).toEqual([large, small]);
});

it("blames distance only where the end does better", () => {
  const mid = arm("mid", { 1000: [50, 50], 9000: [0, 50] });
  const endAt = (passed) => said(seriesOf(mid, arm("end", { 1000: [passed, 5], 9000: [passed, 5] })));
  expect(endAt(5)).toContain("mostly when the fact is far from the question");
  expect(endAt(0)).not.toContain("far from the question");
});

it("tells series that never failed from others with too few trials", () => {
  const level = (passed) => seriesOf(arm("end", { 5000: [passed, 24], 150_000: [passed, 24] }));
  expect(headline([level(20), level(24), level(24)])).toBe(
    "Nothing is shown to get worse. Of 3 pairs of model and probe, 1 needs more trials and 2 never failed, though each has few trials.",
  );
});

it("says how much worse a series with too few trials could be", () => {
  expect(said(seriesOf(arm("end", { 5000: [24, 24], 150_000: [24, 24] })))).toBe(
    "Too few trials: it could be up to 14 points worse at 150k.",
  );
});

describeShared("the item model", () => {
  it("matches lme4", () => {
    const { itemModel } = JSON.parse(readFileSync(sharedPath("expected/decisions.json"), "utf8"));
    for (const { counts, ...expected } of itemModel) {
      const fit = fitItemModel(counts.map(observation));
      for (const name of ["slope", "standardError", "itemDeviation"]) {
        expect(Math.abs(fit[name] / expected[name] - 1)).toBeLessThan(1e-3);
      }
    }
  });
});

const LENGTHS = [1000, 4000, 16_000, 64_000];
const itemsOf = (items, passes, n = 4, position = "end") =>
  Array.from({ length: items }, (_, item) =>
    LENGTHS.map((length, step) => observation([item, length, position, passes(item, step), n])),
  ).flat();

it("has no item model with two items, or where the fit has no finite maximum", () => {
  const falling = (item, step) => 3 - ((item + step) % 2) - (step >> 1);
  expect(fitItemModel(itemsOf(3, falling)).slope).toBeLessThan(0);
  expect(fitItemModel(itemsOf(2, falling))).toBeNull();
  expect(fitItemModel(itemsOf(9, () => 4))).toBeNull();
  expect(fitItemModel(itemsOf(9, (item) => (item % 2) * 4))).toBeNull();
  expect(fitItemModel(itemsOf(9, (item, step) => (step < 3 ? 4 : item % 4)))).toBeNull();
  expect(fitItemModel([...itemsOf(9, falling), ...itemsOf(9, () => 4, 4, "mid")])).toBeNull();
});

it.each([0, 1, 3])("recovers a planted slope from single trials of items that differ by %d", (deviation) => {
  const random = seeded("items");
  const ease = (item) => deviation * normalQuantile((item + 0.5) / 2000, 0, 1);
  const passes = (item, step) => Number(random.chance(1 / (1 + Math.exp(0.4 * 2 * step - 1.5 - ease(item)))));
  const fit = fitItemModel(itemsOf(2000, passes, 1));
  expect(Math.abs(fit.slope + 0.4)).toBeLessThan(3 * fit.standardError);
  expect(fit.standardError).toBeLessThan(0.03);
  expect(Math.abs(fit.itemDeviation - deviation)).toBeLessThan(0.5);
});
