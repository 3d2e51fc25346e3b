import { expect, it } from "vitest";
import { BLANK_CONDITION } from "@/lib/core/condition";
import { newcombeDifference } from "@/lib/core/stats/difference";
import { seeded } from "@/lib/runs/simulated/random";
import { conclude, measureStudy } from "./analyse";
import { precisionRows, trialsNeeded, trialsToExclude } from "./precision";

const seriesOf = (counts) => {
  const observations = Object.entries(counts).map(([length, [passed, n]]) => ({
    condition: { ...BLANK_CONDITION, length, unit: "tokens" },
    item: null,
    passed,
    n,
  }));
  return conclude(measureStudy(observations)[0]);
};

it("plans exactly the trials that turn a wall of 100% flat", () => {
  const plan = trialsNeeded(seriesOf({ 1000: [24, 24], 9000: [10, 10] }), 0.05);
  expect(plan).toEqual({ perLength: 73, trials: 49 + 63, tokens: 49 * 1000 + 63 * 9000 });
  expect(seriesOf({ 1000: [73, 73], 9000: [73, 73] }).finding).toBe("flat");
  expect(seriesOf({ 1000: [72, 72], 9000: [72, 72] }).finding).toBe("underpowered");
});

it("gives about an 80% chance below 100%", () => {
  const n = trialsToExclude(0.1, 0.8);
  const random = seeded("plan");
  const draw = () => ({ n, passed: Array.from({ length: n }).filter(() => random.chance(0.8)).length });
  const excluded = Array.from({ length: 1000 }).filter(() => newcombeDifference(draw(), draw()).upper <= 0.1);
  expect(excluded.length / 1000).toBeCloseTo(0.8, 1);
});

it("does not plan to exclude a fall that it has found", () => {
  expect(trialsNeeded(seriesOf({ 1000: [50, 50], 9000: [20, 50] }), 0.05)).toBeNull();
});

it("gives a number of trials to a series that has many and is still unsettled", () => {
  const series = seriesOf({ 1000: [900, 1000], 2000: [875, 1000], 4000: [905, 1000], 8000: [900, 1000] });
  expect(series.finding).toBe("underpowered");
  const { perLength, trials } = trialsNeeded(series, 0.05);
  expect(trials).toBe(4 * (perLength - 1000));
  const again = (share) => [Math.round(share * perLength), perLength];
  expect(seriesOf({ 1000: again(0.9), 2000: again(0.875), 4000: again(0.905), 8000: again(0.9) }).finding).toBe("flat");
});

it("gives a detectable drop only near 100%", () => {
  expect(precisionRows([{ at: { model: "m" }, passed: 43, n: 100 }])[0].smallest.detectableDrop).toBeNull();
});

it("gives the paper's figures for its smallest and largest cells", () => {
  const [{ smallest, median, largest }] = precisionRows(
    [2, 24, 432].map((n) => ({ at: { model: "m" }, passed: n, n })),
  );
  expect([smallest, median, largest].map((cell) => cell.detectableDrop.toFixed(3))).toEqual([
    "0.553",
    "0.065",
    "0.004",
  ]);
  expect((1 - largest.estimate.lower).toFixed(4)).toBe("0.0085");
});
