import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { describeShared, sharedPath } from "@/test/shared";
import { mapping, noteText, offer, withChoice } from "./question";
import { openSource } from "./registry";
import { fileOf, jsonLines, readAll } from "./testing";

const NO_OPTIONS = { map: {}, set: {} };
const TYPED = { model: "m", length: "20", score_min: "0", score_max: "100" };

/** Makes every choice of the file's first question, and of each that follows from it, and gives how many were made. */
async function settle(file, options = NO_OPTIONS, answered: string[] = []) {
  const opened = await openSource(file, options);
  if (!("questions" in opened)) {
    const { skipped, problems, trials } = await readAll(file, options);
    expect({ skipped, problems, options }).toEqual({ skipped: undefined, problems: [], options });
    expect(trials.length).toBeGreaterThan(0);
    return 0;
  }
  const [{ text, choices }] = opened.questions;
  expect(answered).not.toContain(text);
  expect(`${text} ${choices.map(({ label }) => label).join(" ")}`).not.toContain("--");
  expect(choices.at(-1)).toMatchObject({ label: expect.stringMatching(/^None of these/), blanks: [] });
  let made = 0;
  for (const choice of choices) {
    const typed = Object.fromEntries(
      choice.blanks.map(({ field, kind }) => [field, kind === "column" ? opened.columns?.[0] : TYPED[field]]),
    );
    made += 1 + (await settle(file, withChoice(options, choice, typed), [...answered, text]));
  }
  return made;
}

const kamradt = { model: "m", context_length: 1000, depth_percent: 50, model_response: "x", needle: "n", score: 2.5 };

describe("every choice settles its question", () => {
  it.each([
    ["no model", "run.csv", "system,ctx,correct\na,8000,1\nb,8000,0"],
    ["a reply or a gold", "run.csv", "llm,ctx,answer,correct\nm,8000,Oslo,1\nm,8000,Rome,0"],
    ["failed calls", "run.csv", "llm,ctx,correct,failed\nm,8000,1,0\nm,8000,0,1"],
    ["two verdicts", "run.csv", "llm,ctx,correct,exact_match\nm,8000,1,0\nm,8000,0,0"],
    ["two scores", "run.csv", "llm,ctx,f1,recall\nm,8000,0.5,0.2\nm,8000,0.1,0.9"],
    ["only ones", "run.csv", "llm,ctx,score\nm,8000,1\nm,8000,1"],
    ["a scale", "run.csv", "llm,ctx,score\nm,8000,2\nm,8000,5"],
    ["an unnamed verdict", "run.csv", "llm,ctx,good one\nm,8000,True\nm,8000,False"],
    ["an odd verdict", "run.csv", "llm,ctx,result\nm,8000,Oslo\nm,8000,Rome"],
    ["a decimal mark", "run.csv", "llm,ctx,ok\nm,8.000,1\nm,16.000,0"],
    ["a small position", "run.csv", "llm,ctx,position,ok\nm,8000,1,1\nm,8000,7,0"],
    ["a large position", "run.csv", "llm,ctx,position,ok\nm,8000,0,1\nm,8000,700,0"],
    ["a position among documents", "run.csv", "llm,num_docs,position,ok\nm,20,1,1\nm,20,7,0"],
    ["dates", "run.csv", "model,outcome,collected_at\nm,pass,3/4/2026"],
    ["several things", "run.csv", "ctx,position,answer,score\n8000,1,a,2\n8000,7,b,4"],
    ["a tool's scale", "a_results.json", JSON.stringify(kamradt)],
    ["a benchmark's model", "qa1_4k.csv", "target,output,question\ngarden,garden,Where is Mary?"],
    [
      "a number of documents",
      "gpt-4/nq-open-gold_at_4-predictions.jsonl",
      jsonLines({ question: "where", answers: ["Oslo"], model_answer: "In Oslo." }),
    ],
  ])("about %s", async (_, path, content) => {
    expect(await settle(fileOf(content, { path }))).toBeGreaterThan(1);
  });
});

describeShared("the shared cases", () => {
  it("raise only questions that every choice settles", async () => {
    const cases = sharedPath("cases");
    let made = 0;
    for (const path of readdirSync(cases, { recursive: true, encoding: "utf8" })) {
      if (!/\/.*\.(csv|jsonl?)$/.test(path)) continue;
      const file = fileOf(readFileSync(join(cases, path)), { path });
      if ("questions" in (await openSource(file, NO_OPTIONS))) made += await settle(file);
    }
    expect(made).toBeGreaterThan(0);
  });
});

it("reads documents' numbers as depths where the length is in tokens", async () => {
  const file = fileOf("llm,ctx,position,ok\nm,8000,0,1\nm,8000,2,0\nm,8000,4,0", { path: "run.csv" });
  const depths = async (set) => (await readAll(file, { set })).trials.map(({ condition }) => condition.position);
  expect(await depths({ position_unit: "index" })).toEqual(["0", "50", "100"]);
  expect(await depths({ position_unit: "index", position_count: "9" })).toEqual(["0", "25", "50"]);
});

it("quotes a column's name for a shell", () => {
  const choices = ["a b", "$(id)'s"].map((column) => mapping("score", column));
  expect(noteText(offer("Which?", ...choices))).toBe(
    String.raw`Which? Add --map score="a b" or --map score='$(id)'\''s'.`,
  );
});

it("replaces an earlier option for the same field", () => {
  const options = { map: {}, set: { score: "", model: "m" } };
  expect(withChoice(options, mapping("score", "f1"))).toEqual({ map: { score: "f1" }, set: { model: "m" } });
});
