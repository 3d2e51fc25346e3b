import { describe, expect, it } from "vitest";
import { fileOf, jsonLines, readAll } from "../testing";

const read = (content, path = "a.json", options = {}) =>
  readAll(fileOf(typeof content === "string" ? content : JSON.stringify(content), { path }), options);
const summary = ({ trials }) =>
  trials.map(({ condition, answer, outcome }) => [condition.model, condition.length, answer, outcome].join());

describe("trials under rows of means", () => {
  const attempts = [
    { response: "a", correct: true },
    { response: "b", correct: false },
  ];
  const rows = [1000, 2000].map((ctx) => ({ llm: "m", ctx, accuracy: 0.5, attempts }));
  const trials = ["m,1000,a,pass", "m,1000,b,fail", "m,2000,a,pass", "m,2000,b,fail"];

  it("are read in an array, a document and JSON Lines", async () => {
    expect(summary(await read(rows))).toEqual(trials);
    expect(summary(await read({ results: rows }))).toEqual(trials);
    expect(summary(await read(jsonLines(...rows), "a.jsonl"))).toEqual(trials);
  });

  it("are not looked for in a row that is a trial, or whose score is mapped", async () => {
    expect((await read(rows.map((row) => ({ ...row, passed: true })))).trials).toHaveLength(2);
    expect((await read(rows, "a.json", { map: { score: "accuracy" } })).trials).toHaveLength(2);
  });
});

it("reads records that are keyed by their number, but not by a length", async () => {
  const trial = (correct) => ({ prediction: "a", correct });
  const keyed = { model: "m", accuracy: 50, details: { type: "GEN", 1: trial(true), 2: trial(false) } };
  expect(summary(await read(keyed))).toEqual(["m,,a,pass", "m,,a,fail"]);
  expect((await read({ model: "m", details: { 4000: trial(true), 8000: trial(false) } })).trials).toEqual([]);
});

describe("a reply column for each model", () => {
  const text = "ctx,gt,big_pred,big_mini_pred,correct_big,correct_big_mini\n1000,a,a,b,1,0\n";

  it("gives a trial for each", async () => {
    expect(summary(await read(text, "a.csv"))).toEqual(["big,1000,a,pass", "big_mini,1000,b,fail"]);
  });

  it("gives one where the options choose it", async () => {
    const options = { set: { model: "big" }, map: { answer: "big_pred", outcome: "correct_big" } };
    expect(summary(await read(text, "a.csv", options))).toEqual(["big,1000,a,pass"]);
  });

  it("is not assumed beside one verdict for the whole row", async () => {
    expect((await read("gt,a_pred,b_pred,correct\nx,x,y,1\n", "a.csv")).question).toContain("Which model");
  });
});

it("keeps a structured reply as JSON text", async () => {
  const rows = [{ llm: "m", response: { city: "Oslo", lines: [4] }, correct: true }];
  expect((await read(rows)).trials[0]?.answer).toBe('{"city":"Oslo","lines":[4]}');
});

it("takes a round length over an uneven one, unless it is only the model's window", async () => {
  const lengths = async (nominal, first) => {
    const rows = Array.from({ length: 8 }, (_, at) => ({
      llm: "m",
      length: first + 301 * at,
      seq_len: nominal,
      ok: true,
    }));
    return (await read(rows)).trials.map(({ condition, measured }) => [condition.length, measured])[0];
  };
  expect(await lengths(8192, 5903)).toEqual(["8192", 5903]);
  expect(await lengths(128_000, 5903)).toEqual(["5000", 5903]);
});

it("takes no score of the input for a grade", async () => {
  const rows = [{ llm: "m", response: "a", needle_question_similarity: 0.4, config: { score: 0.2 } }];
  expect((await read(rows)).trials[0]).toMatchObject({ score: null, outcome: "unscored" });
});

it.each([
  [["gpt4-32k/quiz.csv"], "gpt4-32k", ""],
  [["llama-2-7b-32k/8k.csv"], "llama-2-7b-32k", "8000"],
  [["gpt-3.5-turbo-16k_results.csv"], "gpt-3.5-turbo-16k", ""],
  [["gpt-4o-32k/quiz.csv", "gpt-4o-8k/quiz.csv"], "gpt-4o", "32000"],
  [["gpt-4o-32k.csv"], "gpt-4o", "32000"],
  [["gpt-4o_32k/quiz.csv"], "gpt-4o", "32000"],
])("tells a model's window from a length in %j", async (paths, model, length) => {
  const neighbours = paths.map((path) => fileOf("question,correct\nq,1\n", { path }));
  const { trials } = await readAll({ ...fileOf(""), ...neighbours[0], neighbours });
  expect(trials[0]?.condition).toMatchObject({ model, length });
});

it("points out values that differ only in case or punctuation", async () => {
  const notesOf = async (...models) =>
    (await readAll(jsonLines(...models.map((model) => ({ model, outcome: "pass" }))))).notes.join();
  expect(await notesOf("gpt-4o", "GPT 4o", "other")).toContain('"gpt-4o", "GPT 4o". If');
  expect(await notesOf("gpt-4.1", "gpt-41", "C", "C#")).toBe("");
});
