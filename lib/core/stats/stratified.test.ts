import { expect, it } from "vitest";
import { stratifiedTest } from "./stratified";

const stratum = (passed, n, otherPassed, otherN) => ({
  group: { passed, n },
  all: { passed: passed + otherPassed, n: n + otherN },
});

it("is Fisher's test in one stratum", () => {
  expect(stratifiedTest([stratum(5, 5, 0, 5)])).toEqual({
    excess: 2.5,
    difference: 1,
    p: expect.closeTo(2 / 252, 12),
    leastP: expect.closeTo(2 / 252, 12),
  });
});

// R: mantelhaen.test(Rabbits, exact = TRUE, alternative = "greater") gives 0.01997.
it("gives twice the exact tail over several strata", () => {
  const rabbits = [
    stratum(0, 6, 0, 5),
    stratum(3, 6, 0, 6),
    stratum(6, 6, 2, 6),
    stratum(5, 6, 6, 6),
    stratum(2, 2, 5, 5),
  ];
  expect(stratifiedTest(rabbits).p / 2).toBeCloseTo(0.01997, 5);
});

// R: mantelhaen.test(UCBAdmissions) gives 0.2323, though men are admitted far more often overall.
it("is not misled by strata that differ", () => {
  const departments = [
    stratum(512, 825, 89, 108),
    stratum(353, 560, 17, 25),
    stratum(120, 325, 202, 593),
    stratum(138, 417, 131, 375),
    stratum(53, 191, 94, 393),
    stratum(22, 373, 24, 341),
  ];
  expect(stratifiedTest(departments).p).toBeCloseTo(0.2323, 4);
});

it("has nothing to say where outcomes or groups do not vary", () => {
  expect(stratifiedTest([stratum(5, 5, 5, 5), stratum(2, 5, 0, 0)])).toBeNull();
});
