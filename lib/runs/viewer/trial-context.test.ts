import { describe, expect, test } from "vitest";
import { buildContext } from "../context";
import { MAX_MARKS } from "./locate";
import { contextOf } from "./trial-context";

const of = (record, rest = {}) =>
  contextOf({ record, contextHash: null, question: null, gold: null, measured: null, condition: {}, ...rest });
const marked = ({ text, segments }) =>
  segments.filter(({ kind }) => kind !== "filler").map(({ kind, start, end }) => [kind, text.slice(start, end)]);

describe("a recipe", async () => {
  const recipe = {
    generator: 1,
    tokenizer: "cl100k_base",
    probe: "A",
    length: 5000,
    position: "mid",
    composition: "diverse",
    mode: "present",
    evidence: "together",
    item: 0,
    contentSeed: 1,
  };
  const { text, hash, tokens } = await buildContext(recipe);

  test("is verified by the stored hash, also from a CSV cell", async () => {
    for (const stored of [recipe, JSON.stringify(recipe)])
      expect(await of({ recipe: stored }, { contextHash: hash })).toMatchObject({ status: "verified", text, tokens });
  });

  test("says why it has no needle", async () => {
    const notes = async (change) => (await of({ recipe: { ...recipe, ...change } })).notes.join();
    expect(await notes({})).toBe("");
    expect(await notes({ mode: "absent" })).toContain("control");
    expect(await notes({ probe: "C" })).toContain("tests the rule");
  });

  test("is not called verified without a hash", async () => {
    expect(await of({ recipe })).toMatchObject({ status: "unverified", text });
  });

  test.each([
    ["mismatch", { ...recipe, item: 1 }, hash.slice(0, 12)],
    ["damaged_recipe", { ...recipe, length: "long" }, "length"],
    ["damaged_recipe", '{"generator": 1, "tok', "not a JSON object"],
    ["unknown_generator", { ...recipe, generator: 99, probe: "Z" }, "generator 99"],
  ])("gives %s and no text", async (status, stored, cause) => {
    const message = expect.stringContaining(cause);
    expect(await of({ recipe: stored }, { contextHash: hash })).toEqual({ status, message });
  });
});

describe("a logged prompt", () => {
  const hay = "The grass is green. ".repeat(10);
  const user = { role: "user", content: hay };

  test.each([
    ["RULER", { input: hay, outputs: ["x"] }],
    ["Inspect's input", { epoch: 1, target: "", input: [user] }],
    [
      "Inspect's messages, less the answer",
      {
        epoch: 1,
        target: "",
        input: "before the template",
        attachments: { a1: hay },
        messages: [
          { role: "user", content: [{ type: "text", text: "attachment://a1" }] },
          { role: "assistant", content: "green" },
        ],
      },
    ],
    ["lm-eval", { arguments: { gen_args_0: { arg_0: hay } } }],
    ["older lm-eval", { arguments: [[hay, {}]] }],
    ["promptfoo", { prompt: { raw: JSON.stringify([user]), label: "p" } }],
    ["Lost in the Middle", { model_prompt: hay }],
    ["a column beside another tool's recipe", { Prompt: hay, recipe: "baseline" }],
  ])("is found in %s", async (_name, record) => {
    expect(await of(record)).toMatchObject({ status: "logged", text: hay });
  });

  test.each([[{}], [{ prompt: "v2", context: "128k" }], [{ context: 8000, messages: [] }], [{ recipe: "baseline" }]])(
    "is not found in %j",
    async (record) => expect((await of(record)).status).toBe("none"),
  );

  test("is only the opening in LongBench, with no claim about the rest", async () => {
    const known = { gold: "absent", measured: 90_000, condition: { unit: "tokens" } };
    const context = await of({ _id: "1", sub_domain: "x", context: hay }, known);
    expect(context).toMatchObject({ status: "partial", tokens: null, notes: [] });
    expect(context.message).toContain("only the opening");
  });

  test("has RULER's own needle marked, and not a decoy", async () => {
    const line = (key, value) => `One of the special magic numbers for ${key} is: ${value}.`;
    const input = `${hay}${line("a", 111)} ${line("b", 222)} ${hay}What is b?`;
    const context = await of({ input }, { gold: ["222"], question: "What is b?" });
    expect(marked(context)).toEqual([
      ["needle", line("b", 222)],
      ["question", "What is b?"],
    ]);
    expect(context.segments.map(({ start, end }) => input.slice(start, end)).join("")).toBe(input);
  });

  test("has the gold marked as whole words in any case, even inside a stand-in question", async () => {
    const prompt = `İ ${hay} Parisian (PARIS) c++`;
    const context = await of({ prompt }, { gold: ["Paris", "c++"], question: `…${prompt.slice(-40)}` });
    expect(marked(context).map(([, text]) => text)).toEqual(["PARIS", "c++"]);
  });

  test.each([
    ["B", "too short", 0],
    ["purple", "does not occur", 0],
    ["green", "more often", MAX_MARKS],
  ])("says of the gold %s: %s", async (gold, note, count) => {
    const context = await of({ prompt: hay.repeat(20) }, { gold });
    expect(context.notes).toEqual([expect.stringContaining(note)]);
    expect(marked(context)).toHaveLength(count);
  });
});
