import { describe, expect, it } from "vitest";
import { count } from "./count";

const score = (answer, rest = {}) =>
  count.score({ answer, gold: "2", question: null, truncated: false, probe: "B2", ...rest });

describe("count", () => {
  it.each([
    "２",
    "2.0",
    "**2**",
    '{"count":2}',
    "2/4",
    "2 out of 4",
    "Two files (out of four) were refactored.",
    "Two of the four files.",
    "2 (not 3)",
    "3. Wait, let me recount: 2.",
    "1. src/a.py\n2. src/b.py\n3. src/c.py was a fix\n\nTotal: 2",
    "2. They are src/mod_0_1.py and src/mod_0_3.py.",
    "There are 4 entries. 2 are refactors, 1 is a fix and 1 a rename.",
    "Refactored: 2\nFixed: 1\nRenamed: 1",
    "1 + 1 = 2",
    "Two: one in src/a.py and one in src/b.py.",
    "2 files were refactored; the other 3 were not.",
    "It happened twice.",
    "See line 14 and step 3: 2 (50%).",
    "The log has 4 files, and the answer is 2.",
    "2\n\nA third was considered, and 1 was abandoned.",
    "I count 2 refactors in 4 files.",
  ])("passes %j", (answer) => expect(score(answer).outcome).toBe("pass"));

  it.each([
    "2.5",
    "-2",
    "2-3",
    "2–3",
    "two or three",
    "between 2 and 3",
    "1 to 2",
    "2, maybe 3",
    "at least 2",
    "2 or more",
    "twenty-two",
    "2,000",
    "Not 2.",
    "2. Actually, 3.",
    "3 refactors and 2 fixes",
    "3 of the 2 lists",
    "1. src/a.py\n2. src/b.py\n3. src/c.py\nSo 3.",
    "B2 in v2 of mod_2.py",
    "The answer is 3, not 2.",
    "I can’t tell.",
  ])("fails %j", (answer) => expect(score(answer).outcome).toBe("fail"));

  it.each([
    ["0", "None.", "pass"],
    ["0", "There were no refactors.", "pass"],
    ["1", "1. Only src/a.py was refactored.", "pass"],
    ["1", "The one in src/a.py and the other, so 2.", "fail"],
    ["121", "one hundred and twenty-one", "pass"],
    ["1200", "1,200", "pass"],
    [["two"], "2", "pass"],
    ["NX12", "12", "unscored"],
    [null, "2", "unscored"],
  ])("with the gold %j, %j is %s", (gold, answer, outcome) => expect(score(answer, { gold }).outcome).toBe(outcome));

  it("counts the kind of change that the question asks for", () => {
    expect(score("3 refactors and 2 fixes", { question: "How many files were fixed?" }).outcome).toBe("pass");
  });

  it("is unsure of a guess, and sure of a plain count", () => {
    expect(score("Probably 2").unsure).toBe(true);
    expect(score("Of the 4 files, 2 were refactors.").unsure).toBe(false);
  });
});
