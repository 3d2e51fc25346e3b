import { describe, expect, it } from "vitest";
import { jsonLines, readAll } from "../testing";

const outcomes = ({ trials }) => trials.map((trial) => trial.outcome);
const LAYOUTS = {
  native: ({ reply, gold = "Oslo", right = false, ...rest }) => ({
    model: "m",
    answer: reply,
    gold,
    outcome: right,
    ...rest,
  }),
  table: ({ reply, gold = "Oslo", right = false, ...rest }) => ({
    llm: "m",
    prediction: reply,
    expected: gold,
    correct: right,
    ...rest,
  }),
};

describe.each(Object.entries(LAYOUTS))("in a %s file", (format, row) => {
  const read = (second, options = {}) => readAll(jsonLines(row({ reply: "Oslo", right: true }), row(second)), options);

  it.each([
    [{ reply: "Error generating response" }, "error"],
    [{ reply: "Failed to get a response: 503" }, "error"],
    [{ reply: "Request timed out." }, "error"],
    [{ reply: "Error: rate limit reached for gpt-4" }, "error"],
    [{ reply: "[ERROR]" }, "error"],
    [{ reply: null }, "error"],
    [{ reply: "", skipped: true, skip_reason: "too long" }, "error"],
    [{ reply: "", finish_reason: "content_filter" }, "error"],
    [{ reply: "Oslo", judge: { error: "timeout" } }, "unscored"],
    [{ reply: "Oslo", judge_reasoning: "Error: connection reset" }, "unscored"],
    [{ reply: "Bern", skipped: false, skip_reason: null, judge_error: null }, "fail"],
    [{ reply: "Error 404 is the code that the text gives." }, "fail"],
    [{ reply: "Error generating responses is what the report is about." }, "fail"],
    [{ reply: "An error occurred in the ferry's engine, in Bern." }, "fail"],
    [{ reply: "The request timed out in Bern." }, "fail"],
    [{ reply: "Error: connection refused", gold: "Error: disk full" }, "fail"],
    [{ reply: null, right: true }, "pass"],
  ])("%j is %s", async (second, outcome) => {
    const result = await read(second);
    expect(result.format).toBe(format);
    expect(outcomes(result)).toEqual(["pass", outcome]);
  });

  it("says how many rows it took out of the count, and can keep their verdicts", async () => {
    const skipped = { reply: null, skipped: true, skip_reason: "too long" };
    const { notes, trials } = await read(skipped);
    expect(notes.join()).toContain("1 of the rows were skipped");
    expect(trials[1]?.error).toBe("skipped: too long");
    expect(outcomes(await read(skipped, { set: { error: "" } }))).toEqual(["pass", "fail"]);
  });

  it("keeps the verdicts of a file that logs no replies", async () => {
    expect(outcomes(await readAll(jsonLines(row({ reply: null }), row({ reply: null }))))).toEqual(["fail", "fail"]);
  });

  it("points out one text that fails on many questions, and counts it as an error if told to", async () => {
    const rows = ["a", "b", "c", "d", "e"].map((gold) => row({ reply: "Service  is busy\n", gold }));
    const log = jsonLines(...rows, row({ reply: "Bern" }));
    expect((await readAll(log)).notes.join()).toContain('--set error_answer="Service is busy"');
    const told = await readAll(log, { set: { error_answer: "Service is busy" } });
    expect(outcomes(told)).toEqual([...rows.map(() => "error"), "fail"]);
    expect(told.notes.join()).not.toContain("error_answer");

    const alsoRight = jsonLines(...rows, row({ reply: "Service is busy", right: true }));
    const oneQuestion = jsonLines(...rows.map(() => rows[0]));
    for (const other of [alsoRight, oneQuestion])
      expect((await readAll(other)).notes.join()).not.toContain("error_answer");
  });
});

it("keeps a failure whose raw reply held no answer", async () => {
  const row = (pred, text) => ({ llm: "m", pred, response: text, correct: pred === "A" });
  expect(outcomes(await readAll(jsonLines(row("A", "It is A"), row(null, "Hard to say"))))).toEqual(["pass", "fail"]);
});
