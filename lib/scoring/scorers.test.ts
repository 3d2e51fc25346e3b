import { expect, it } from "vitest";
import { flagDisagreement } from "@/lib/trials/verdict-reasons";
import { excerptOf } from "./comparison";

it("keeps the evidence marked in an excerpt of a long answer", () => {
  const text = `${"😀".repeat(300)} edit tests/ ${"x".repeat(900)}`;
  const { answer, spans } = excerptOf(text, [
    { start: 601, end: 612, supports: "fail" },
    { start: 1400, end: 1410, supports: "fail" },
  ]);
  expect(spans.map(({ start, end }) => answer.slice(start, end))).toEqual(["edit tests/"]);
  expect(answer).toMatch(/^…😀.*x…$/u);
});

it("says whether a scorer contradicted a flag before or after it was last upheld", () => {
  const day = (number) => `2026-01-0${number}T00:00:00.000Z`;
  const events = ["uphold", "reopen", "uphold", "comment"].map((type, at) => ({ type, createdAt: day(2 * at + 1) }));
  const flags = [{ state: "upheld", proposed: "pass", changedAt: 1, events }];
  const said = (outcome, createdAt) =>
    flagDisagreement({ flags, decisions: [{ scorer: "count", version: 2, outcome, createdAt }] });
  expect(said("fail", day(6))).toContain("after the flag was upheld");
  expect(said("fail", day(4))).toContain("upheld after that decision");
  expect(said("pass", day(6))).toBeNull();
  expect(said("unscored", day(6))).toBeNull();
});
