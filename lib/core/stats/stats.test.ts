import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { describeShared, sharedPath } from "@/test/shared";
import { clopperPearson, failureCeiling } from "./clopper-pearson";
import { detectableDrop, trialsToDetect } from "./detectable-drop";

interface Reference {
  clopperPearson: { passed: number; n: number; level: number; lower: number; upper: number }[];
  oneSidedFailureBound: { failures: number; n: number; level: number; bound: number }[];
  detectableDrop: { n: number; power: number; drop: number }[];
}

function expectClose(actual: number, expected: number): void {
  expect(Math.abs(actual - expected)).toBeLessThanOrEqual(expected * 1e-6);
}

describeShared("the reference values", () => {
  const reference: Reference = JSON.parse(readFileSync(sharedPath("expected/statistics.json"), "utf8"));

  it("match the two-sided bounds", () => {
    for (const { passed, n, level, lower, upper } of reference.clopperPearson) {
      const bounds = clopperPearson(passed, n, level);
      expectClose(bounds.lower, lower);
      expectClose(bounds.upper, upper);
    }
  });

  it("match the failure-rate ceilings", () => {
    for (const { failures, n, level, bound } of reference.oneSidedFailureBound)
      expectClose(failureCeiling(failures, n, level), bound);
  });

  it("match the detectable drops", () => {
    for (const { n, power, drop } of reference.detectableDrop) expectClose(detectableDrop(n, power), drop);
  });
});

describe("a cell's statistics", () => {
  const sizes = fc.integer({ min: 1, max: 10_000_000 });

  it("bound the accuracy, with a ceiling inside the two-sided interval", () => {
    const counts = sizes.chain((n) => fc.tuple(fc.nat(n), fc.constant(n)));
    const property = fc.property(counts, ([passed, n]) => {
      const { lower, upper } = clopperPearson(passed, n);
      expect(lower).toBeLessThanOrEqual(passed / n);
      expect(upper).toBeGreaterThanOrEqual(passed / n);
      expect(failureCeiling(n - passed, n)).toBeLessThanOrEqual(1 - lower);
    });
    fc.assert(property, { seed: 7 });
  });

  it("ask for just enough trials to detect a drop", () => {
    fc.assert(
      fc.property(sizes, (n) => trialsToDetect(detectableDrop(n)) === n),
      { seed: 7 },
    );
    expect([trialsToDetect(0.05), trialsToDetect(1)]).toEqual([32, 1]);
  });

  it.each([
    () => clopperPearson(0, 0),
    () => clopperPearson(3, 2),
    () => clopperPearson(0.5, 2),
    () => clopperPearson(1, 2, 95),
    () => failureCeiling(-1, 2),
    () => detectableDrop(0),
    () => detectableDrop(5, 1),
    () => trialsToDetect(0),
    () => trialsToDetect(NaN),
  ])("refuse undefined case %#", (compute) => {
    expect(compute).toThrow(RangeError);
  });
});
