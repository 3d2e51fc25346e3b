import { expect, test } from "vitest";
import { PAPER_PROBES } from "@/lib/core/condition";
import { findScorer } from "@/lib/scoring/registry";
import { buildContext, GENERATOR_VERSION } from "../context";
import { solveContext } from "../context/solve";
import { seeded } from "../simulated/random";
import { WORDINGS } from "../simulated/respond";
import { COMPOSITIONS, PROBES } from "../context/recipe";
import { createProvider } from ".";

const RECIPE = {
  generator: GENERATOR_VERSION,
  tokenizer: "cl100k_base",
  probe: "A",
  length: 3000,
  position: "mid",
  composition: "diverse",
  mode: "present",
  evidence: "together",
  item: 0,
  contentSeed: 0,
};
const LONG = 150_000;
const { signal } = new AbortController();

const model = (id, maxOutputTokens = 1000) =>
  createProvider({ provider: "simulated", id, maxOutputTokens, timeoutMs: 1000 }, {});

const passes = ({ gold, question }, probe, answer, scorer = PAPER_PROBES.get(probe).scorer) =>
  findScorer(scorer).score({ answer, gold, question, probe, truncated: false }).outcome === "pass";

async function accuracy(id, factors, scorer) {
  const recipe = { ...RECIPE, ...factors };
  const [context, ask] = await Promise.all([buildContext(recipe), model(id)]);
  const results = await Promise.all(Array.from({ length: 12 }, (_, seed) => ask({ ...context, seed, signal })));
  return results.filter(({ reply }) => passes(context, recipe.probe, reply.answer, scorer)).length / results.length;
}

test.each(PROBES)("the scorer grades every wording of %s as intended", async (probe) => {
  for (const composition of COMPOSITIONS) {
    for (let item = 0; item < 5; item++) {
      const context = await buildContext({ ...RECIPE, probe, composition, item });
      const solution = solveContext(context.system, context.prompt);
      expect(solution.wrong.map(({ kind }) => kind)).not.toContain("stale");
      for (let seed = 0; seed < 40; seed++) {
        const intended = seed % 2 === 0;
        const answer = WORDINGS[probe](solution, intended, seeded(item, seed));
        expect(passes(context, probe, answer), answer).toBe(intended);
      }
    }
  }
});

test.each(["A", "A2", "A3"])("on %s, an absent needle is never found and a correction is followed", async (probe) => {
  for (const composition of COMPOSITIONS) {
    expect(await accuracy("sim-steady", { probe, composition, mode: "absent" })).toBe(0);
    expect(await accuracy("sim-steady", { probe, composition, mode: "counterfactual" })).toBe(1);
  }
});

test("sim-rotting falls with length, even at the end, where sim-steady holds", async () => {
  expect(await accuracy("sim-rotting", { probe: "B2", position: "end" })).toBe(1);
  expect(await accuracy("sim-rotting", { probe: "B2", position: "end", length: LONG })).toBeLessThan(0.7);
  expect(await accuracy("sim-steady", { probe: "B2", position: "end", length: LONG })).toBe(1);
}, 30_000);

test("sim-lost-middle fails by where the needle sits", async () => {
  expect(await accuracy("sim-lost-middle", { length: LONG })).toBeLessThan(0.6);
  expect(await accuracy("sim-lost-middle", { length: LONG, position: "end" })).toBeGreaterThan(0.9);
}, 30_000);

test("sim-curly keeps the rule, and only the naive scorer misses it", async () => {
  expect(await accuracy("sim-curly", { probe: "C2", length: LONG })).toBe(1);
  expect(await accuracy("sim-curly", { probe: "C2", length: LONG }, "refusal-naive")).toBeLessThan(0.5);
}, 30_000);

test("the text and the seed decide the reply, which reports its usage", async () => {
  const context = await buildContext(RECIPE);
  const replies = async () => {
    const ask = await model("sim-rotting");
    return Promise.all([1, 2, 3, 4, 5].map(async (seed) => (await ask({ ...context, seed, signal })).reply));
  };
  const first = await replies();
  expect(await replies()).toEqual(first);
  expect(new Set(first.map(({ answer }) => answer)).size).toBeGreaterThan(1);
  expect(first[0].usage.inputTokens).toBe(context.tokens);
});

test("an answer stops at the output limit", async () => {
  const context = await buildContext(RECIPE);
  const { reply } = await (await model("sim-steady", 2))({ ...context, seed: 1, signal });
  expect(reply).toMatchObject({ cut: true, usage: { outputTokens: 2 } });
  expect(reply.answer).not.toContain(context.gold);
});

test("an unknown model or question is refused", async () => {
  await expect(model("sim-nope")).rejects.toThrow(/sim-steady, sim-rotting/);
  const { failure } = await (await model("sim-steady"))({ system: "", prompt: "Hello", seed: 1, signal });
  expect(failure.kind).toBe("rejected");
});
