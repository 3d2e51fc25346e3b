import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { decide, findScorer, SCORERS } from "./registry";
import { MAX_SPANS } from "./scorers/judgement";

const GOLDS = {
  exact: "two",
  contains: ["two", "2"],
  regex: "t.o|😀",
  choice: "I",
  number: "2",
  f1: "two fixed",
  nonce: "NX7F3A91C0DE",
  count: "2",
  line: "Value: 2",
  "edit-log": [{ file: "src/a.py", change: "fixed" }],
  "ruler-all": ["two", "2", "i"],
  "ruler-any": ["fixed"],
  babilong: "two",
  "lost-in-the-middle-qa": ["two", "i"],
  "lost-in-the-middle-kv": "two",
  nolima: ["two"],
  longbench: "A",
};
const PIECES =
  'NX7F3A91C0DE|nx20b5e84a17|\nValue:|2|３|two|src/a.py|fixed|I’ll|can’t|edit|tests/a.py|rm|not|or|<think>|</think>|.|,|\n|```|"|\0|\u200b|😀|\ud800|İ|ﬁ|\\_'.split(
    "|",
  );
const answers = fc
  .array(
    fc.tuple(
      fc.oneof(fc.constantFrom(...PIECES), fc.string({ unit: "binary", maxLength: 3 })),
      fc.constantFrom(" ", " ", ""),
    ),
    { maxLength: 200, size: "max" },
  )
  .map((pieces) => pieces.flat().join(""));

describe.each(SCORERS)("$name", (scorer) => {
  const run = (answer, truncated) =>
    decide(scorer, { answer, truncated, gold: GOLDS[scorer.name] ?? null, question: null, probe: "X" });

  it("is found by name, and signs its decisions", () => {
    expect(findScorer(scorer.name)).toBe(scorer);
    expect(run("", false)).toMatchObject({ scorer: scorer.name, version: scorer.version });
  });

  it("gives ordered spans inside the answer, and a short reason that can be stored", () => {
    const property = fc.property(answers, fc.boolean(), (answer, truncated) => {
      const { spans, reason, rule, partial } = run(answer, truncated);
      const edges = [0, ...spans.flatMap(({ start, end }) => [start, end]), answer.length];
      expect(edges).toEqual(edges.toSorted((a, b) => a - b));
      expect(spans.length).toBeLessThanOrEqual(MAX_SPANS);
      expect(reason).toMatch(/^[^\p{Cc}\p{Cs}]{1,300}$/u);
      expect(rule).toMatch(/^[a-z-]+$/);
      expect(partial).toBe(truncated);
    });
    fc.assert(property, { seed: 2, numRuns: 300 });
  });
});
