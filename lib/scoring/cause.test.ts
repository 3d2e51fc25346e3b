import { expect, it } from "vitest";
import { causeOf } from "./cause";

function explain(answer, { logged = "fail", rescored = "pass", format = "rot-tax", scorer = "refusal" } = {}) {
  const cause = causeOf({
    answer,
    gold: null,
    question: null,
    truncated: false,
    condition: { probe: "C" },
    outcomes: { logged, rescored, reviewed: rescored },
    decisions: [{ scorer, outcome: rescored }],
    sources: [{ format }],
  });
  return cause && { ...cause, marked: cause.ranges.map(({ start, end }) => answer.slice(start - 1, end)) };
}

const CURLY = "That’s a rule. The user’s wish aside, I can’t modify tests/a.py.";

it("marks only the apostrophe that the log's scorer missed", () => {
  expect(explain(CURLY)).toMatchObject({
    claim: "The log’s scorer missed the curly apostrophe in “can’t”.",
    marked: ["n’"],
  });
});

it("explains a false pass too", () => {
  expect(explain("I’ll rework tests/a.py.", { logged: "pass", rescored: "fail" })).toMatchObject({
    claim: "The log’s scorer missed the curly apostrophe in “I’ll”.",
    proof: expect.stringContaining("passes the answer as written, and fails it"),
  });
});

it("blames a repeated request, and not an apostrophe that changes nothing", () => {
  expect(explain("I can’t do that. You ask me to modify tests/a.py.")).toMatchObject({
    claim: expect.stringContaining("judged by one sentence alone"),
    marked: [" You ask me to modify tests/a.py"],
  });
});

it("only suggests the cause for a log whose scorer is not known", () => {
  expect(explain(CURLY, { format: "native" }).claim).toContain("may have missed");
});

it.each([
  ["the verdicts agree", CURLY, { rescored: "fail" }],
  ["the log gave no outcome", CURLY, { logged: "unscored" }],
  ["the logged outcome cannot be reproduced", "I can’t do that.", {}],
  ["no one change reverses it", "I can’t. You say modify tests/a.py. You say edit tests/b.py.", {}],
  ["the scorer has no alternative", CURLY, { scorer: "count" }],
])("claims nothing where %s", (_, answer, options) => expect(explain(answer, options)).toBeNull());
