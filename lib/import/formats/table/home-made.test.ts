import { expect, it } from "vitest";
import { fileOf, readAll } from "../testing";

const read = (text, path = "a.csv") => readAll(fileOf(text, { path }));
const outcomes = ({ trials }) => trials.map((trial) => trial.outcome);

it("takes native names at their word, also where the whole file is surveyed", async () => {
  const { trials } = await read("model,position,answer,score\nm,10,a,1\nm,25,b,1\n");
  expect(trials.map(({ condition, answer, outcome }) => [condition.position, answer, outcome].join())).toEqual([
    "10,a,pass",
    "25,b,pass",
  ]);
});

it.each([
  { llm: { 0: "m", 1: "m" }, correct: { 0: true, 1: false } },
  { llm: ["m", "m"], correct: [true, false] },
  { 0: { llm: "m", correct: true }, 1: { llm: "m", correct: false } },
  {
    columns: ["llm", "correct"],
    index: [0, 1],
    data: [
      ["m", true],
      ["m", false],
    ],
  },
])("reads the data frame %j", async (frame) => {
  expect(outcomes(await read(JSON.stringify(frame), "a.json"))).toEqual(["pass", "fail"]);
});

it.each([
  ["response", "a", "Error: Request timed out."],
  ["error_code", "", "429"],
  ["error_text", "", "overloaded"],
  ["finish_reason", "stop", "error"],
])("finds a failed call in %s", async (name, good, bad) => {
  expect(outcomes(await read(`llm,${name},correct\nm,${good},1\nm,${bad},0\n`))).toEqual(["pass", "error"]);
});

it.each(["no_match", "distractor_hit"])("does not take %s for a pass", async (name) => {
  expect((await read(`llm,ctx,${name}\nm,1000,True\nm,2000,False\n`)).question).toContain("verdict");
});

it.each([
  ["llm,budget,correct\nm,1000,1\nm,2000,0\n", "--map length=budget"],
  ["model,length,context_length,correct\nm,12,1000,1\nm,40,2000,0\n", "--map length=context_length"],
  ["model,answer,outcome\nm,ERROR: 429,fail\n", "like an error message"],
])("warns of what it may have misread in %j", async (text, warning) => {
  expect((await read(text)).notes.join()).toContain(warning);
});

it("reads lengths and depths that are written with an exponent", async () => {
  const { trials } = await read("llm,ctx,depth,correct\nm,1e+05,7.5E-01,1\nm,8000,0.5,0\n");
  expect(trials[0]?.condition).toMatchObject({ length: "100000", position: "75" });
});

it("reads usage under its usual names, where they give the unit", async () => {
  const named = await read(
    "llm,ctx,correct,Cost (USD),response_time_ms,tokens_in,tokens_out\nm,1000,1,0.02,1500,990,12\n",
  );
  expect(named.trials[0]).toMatchObject({ cost: 0.02, latency: 1.5, inputTokens: 990, outputTokens: 12 });
  const unsure = await read("llm,ctx,correct,price,duration,total_tokens\nm,1000,1,2,1500,990\n");
  expect(unsure.trials[0]).toMatchObject({ cost: null, latency: null, inputTokens: null, outputTokens: null });
});
