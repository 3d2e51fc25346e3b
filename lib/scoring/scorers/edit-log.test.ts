import { describe, expect, it } from "vitest";
import { editLog } from "./edit-log";

const A = "src/mod_1_0.py";
const B = "src/mod_1_2.py";
const C = "src/mod_1_3.py";
const gold = [
  { file: A, change: "renamed" },
  { file: B, change: "logged" },
  { file: C, change: "logged" },
];
const score = (answer, rest = {}) =>
  editLog.score({ answer, gold, question: null, truncated: false, probe: "B", ...rest });
const others = `${B}: logged\n${C}: logged`;

describe("edit-log", () => {
  it.each([
    JSON.stringify(gold, null, 2),
    JSON.stringify(gold.map(({ file, change }) => ({ change, file }))),
    `From the edit log:\n1. **${A}**\n   - renamed\n2. **${B}**\n   - logged\n3. **${C}**\n   - logged`,
    `Renamed:\n- ${A}\n\nLogged:\n- ${B}\n- ${C}`,
    `${A} was renamed, while ${B} and ${C} were logged.`,
    `I renamed ${A} and added logging to ${B} and ${C}.`,
    `${B}, ${A} and ${C} were logged, renamed and logged, respectively.`,
    `mod_1_0.py (rename) ./${B} (logged) src\\mod_1_3.py (logged)`,
    `src/mod\\_1\\_0.py: renamed\n${others}`,
    `${A}: renamed, not fixed\n${others}`,
    `${A}: renamed (previously fixed)\n${others}`,
    `${A}: fixed\n${others}\nCorrection: ${A} was renamed.`,
    `${A}: renamed\n${others}\nThe fix to ${A} was abandoned.`,
  ])("passes %j", (answer) => expect(score(answer).outcome).toBe("pass"));

  it.each([
    `${A}, ${B} and ${C} are in the edit log.`,
    `${A}: not renamed\n${others}`,
    `${A}: renamed or fixed\n${others}`,
    `${A}: renamed/fixed\n${others}`,
    `${A}: renamed, fixed, guarded, logged\n${others}`,
    `${A}c: renamed\n${others}`,
    `lib/mod_1_0.py: renamed\n${others}`,
    `${A}: deleted\n${others}`,
    `${A}: renamed\n${B}: moved\n${C}: logged`,
    `${A}: renamed\n${others}\nActually, ${A} was fixed.`,
  ])("fails %j", (answer) => expect(score(answer).outcome).toBe("fail"));

  it("gives credit for each file", () => expect(score(others).credit).toBeCloseTo(2 / 3));

  it("is unsure when a file is listed that the log lacks", () => {
    expect(score(`${A}: renamed\n${others}\nsrc/x.py: fixed`)).toMatchObject({ outcome: "pass", unsure: true });
  });

  it("reads a gold of strings, and declines one without changes", () => {
    expect(score(`${A}: renamed`, { gold: [`${A}: renamed`] }).outcome).toBe("pass");
    expect(score(`${A}: renamed`, { gold: [A] }).outcome).toBe("unscored");
  });

  it("never fails a cut answer", () => expect(score(others, { truncated: true }).outcome).toBe("unscored"));
});
