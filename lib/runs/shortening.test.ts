import { expect, test } from "vitest";
import { Calls } from "./caller";
import { buildContext, GENERATOR_VERSION } from "./context";
import { loadTokenizer } from "./context/tokenizer";
import { Budget } from "./cost";
import { modelsSchema } from "./model";
import { unsent } from "./providers/failure";

const count = await loadTokenizer("cl100k_base");
const [model] = modelsSchema.parse([{ name: "m", provider: "compatible", price: { input: 1e6, output: 0 } }]);
const never = new AbortController().signal;
const RECIPE = {
  generator: GENERATOR_VERSION,
  tokenizer: "cl100k_base",
  probe: "A",
  position: "mid",
  composition: "diverse",
  mode: "present",
  evidence: "together",
  contentSeed: 0,
};

/** Asks all the lengths at once, of a server that counts by `counting`, or fails where that gives null. */
async function ask(lengths, counting, ratios = []) {
  const counts = [];
  async function provider({ system, prompt }) {
    const inputTokens = counting(count(system + prompt));
    if (inputTokens === null) return unsent("transient", "busy");
    counts.push(Math.round(inputTokens));
    return { reply: { answer: "", cut: false, usage: { inputTokens: counts.at(-1), outputTokens: 1 } } };
  }
  const budget = new Budget(Infinity, 0);
  const calls = new Calls(new Map([[model, provider]]), budget, 0, { interrupt: never, abandon: never }, ratios);
  const contexts = await Promise.all(lengths.map((length, item) => buildContext({ ...RECIPE, length, item })));
  const called = await Promise.all(contexts.map((context) => calls.ask(model, { ...context, kind: "k", seed: 0 })));
  const failures = called.map(({ ending }) => ending.failure);
  const shortened = lengths.filter((_, index) => failures[index]?.kind === "shortened");
  return { called, failures, shortened, counts, calls };
}

const cutTo =
  (window, ratio = 1) =>
  (tokens) =>
    Math.min(window, tokens * ratio);

test.each([
  ["counts as we do", (tokens) => tokens + 20, 0],
  ["counts more", (tokens) => tokens * 1.4, 0],
  ["counts fewer", (tokens) => tokens * 0.7, 2],
  ["counts under half", (tokens) => tokens * 0.4, 2],
  ["adds a long prompt of its own", (tokens) => tokens + 900, 2],
])("a server that %s has shortened nothing", async (_name, counting, samples) => {
  const { shortened, counts } = await ask([9000, 2000, 9000, 5000], counting);
  expect([shortened, counts.length]).toEqual([[], 4 + samples]);
});

test.each([
  ["the long ones, asked first", [9000, 6000, 2000], cutTo(3000), [9000, 6000]],
  ["every prompt, to one size", [5000, 5000, 9000], cutTo(2000), [5000, 5000, 9000]],
  ["a tokenizer that counts fewer", [9000, 5000, 2000], cutTo(3500, 0.6), [9000]],
  ["a tokenizer that counts more", [6000, 2000], cutTo(6100, 1.3), [6000]],
  ["the only length, to a window that our count fits", [4000, 4000], cutTo(4096, 1.25), [4000, 4000]],
  ["a twentieth, at a window's size", [2000, 4350], cutTo(4096), [4350]],
  ["to half the window, as Ollama does", [9000, 2000], (tokens) => (tokens > 4096 ? 2050 : tokens), [9000]],
  ["by a share", [2000, 6000, 9000], (tokens) => (tokens > 5000 ? tokens * 0.75 : tokens), [6000, 9000]],
  ["with the same count for anything", [2000], () => 100, [2000]],
])("notices the cutting of %s", async (_name, lengths, counting, expected) => {
  expect((await ask(lengths, counting)).shortened).toEqual(expected);
});

test("a stored ratio raises a doubt, and never settles one", async () => {
  const stored = (ratio) => [{ model: "m", kind: "k", ratio }];
  expect((await ask([6000], cutTo(6100, 1.3), stored(1.3))).shortened).toEqual([6000]);
  expect((await ask([6000], cutTo(Infinity), stored(1.3))).shortened).toEqual([]);
  expect((await ask([6000], cutTo(3000), stored(0.5))).shortened).toEqual([6000]);
});

test("a doubt that cannot be settled is an error", async () => {
  const { failures } = await ask([6000], (tokens) => (tokens < 5000 ? null : 3000));
  expect(failures[0].message).toContain("may have been shortened");
});

test("samples are paid for, one serves every prompt cut to its size, and the run goes on", async () => {
  const { called, counts, calls } = await ask(Array(30).fill(3000), cutTo(2000));
  expect(counts).toHaveLength(32);
  expect(called.reduce((sum, { cost }) => sum + cost, 0)).toBe(counts.reduce((sum, tokens) => sum + tokens));
  expect(calls.stopped()).toBeNull();
});
