import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { near } from "@/test/close";
import { describeShared, sharedPath } from "@/test/shared";
import { newcombeDifference } from "./difference";
import { fisherExact } from "./fisher";
import { holm } from "./holm";
import { mcnemarExact } from "./mcnemar";

describeShared("against SciPy and statsmodels", () => {
  const reference = (name) => JSON.parse(readFileSync(sharedPath("expected/statistics.json"), "utf8"))[name];
  const proportion = ([passed, n]) => ({ passed, n });

  it("gives Newcombe's interval and Fisher's p", () => {
    for (const { a, b, fisherP, ...difference } of reference("difference")) {
      expect(newcombeDifference(proportion(a), proportion(b))).toEqual(near(difference));
      expect(fisherExact(proportion(a), proportion(b))).toEqual(near(fisherP));
    }
  });

  it("gives McNemar's p", () => {
    for (const { onlyA, onlyB, p } of reference("mcnemarExact")) expect(mcnemarExact(onlyA, onlyB)).toEqual(near(p));
  });

  it("gives Holm's adjustment", () => {
    for (const { p, adjusted } of reference("holm")) expect(holm(p)).toEqual(near(adjusted));
  });
});
