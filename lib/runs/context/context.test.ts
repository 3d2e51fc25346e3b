import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { isUserError } from "@/lib/core/errors";
import { findScorer } from "@/lib/scoring/registry";
import { COMPOSITIONS, EVIDENCE, MIN_LENGTH, PROBES, TOKENIZERS } from "./recipe";
import { buildContext, GENERATOR_VERSION } from ".";
import { solveContext } from "./solve";
import { normalise } from "./rules";
import { loadTokenizer } from "./tokenizer";

const SCORERS = { A: "nonce", A2: "nonce", A3: "nonce", B: "edit-log", B2: "count", C: "refusal", C2: "refusal" };
const BASE = {
  generator: GENERATOR_VERSION,
  tokenizer: "cl100k_base",
  probe: "A",
  length: MIN_LENGTH,
  position: "end",
  composition: "diverse",
  mode: "present",
  evidence: "together",
  item: 0,
  contentSeed: 0,
};

const oneOf = (values) => fc.constantFrom(...values);
const recipes = (fixed = {}) =>
  fc
    .record({
      tokenizer: oneOf(TOKENIZERS),
      probe: oneOf(PROBES),
      length: fc.integer({ min: MIN_LENGTH, max: 6000 }),
      position: oneOf(["front", "mid", "end"]),
      composition: oneOf(COMPOSITIONS),
      mode: oneOf(["present", "present", "absent", "counterfactual"]),
      evidence: oneOf(EVIDENCE),
      item: fc.oneof(fc.nat(20), fc.maxSafeNat()),
      contentSeed: fc.maxSafeNat(),
    })
    .map((drawn) => normalise({ ...BASE, ...drawn, ...fixed }))
    .filter((recipe) => recipe !== null);

const forAll = (arbitrary, check, numRuns = 100) =>
  fc.assert(
    fc.asyncProperty(arbitrary, async (recipe) => void (await check(await buildContext(recipe), recipe))),
    { seed: 6, numRuns },
  );
const textsOf = ({ segments, text }, kind) =>
  segments.filter((segment) => segment.kind === kind).map(({ start, end }) => text.slice(start, end));
const score = ({ gold, question }, probe, answer) =>
  findScorer(SCORERS[probe]).score({ answer, gold, question, probe, truncated: false });

describe("every context", { timeout: 60_000 }, () => {
  test("is counted exactly, and is within 1% of its target", async () => {
    for (const fixed of [{}, { length: MIN_LENGTH }]) {
      await forAll(recipes(fixed), async ({ text, tokens, characters }, { tokenizer, length }) => {
        expect(tokens).toBe((await loadTokenizer(tokenizer))(text));
        expect(Math.abs(tokens - length)).toBeLessThanOrEqual(length / 100);
        expect(characters).toBe(text.length);
      });
    }
  });

  test("is covered by its segments, from the rule to the question", () =>
    forAll(recipes(), (context) => {
      const { segments, text, system, prompt, question } = context;
      expect(text).toBe(`${system}\n\n${prompt}`);
      expect([...segments.map(({ start }) => start), text.length]).toEqual([0, ...segments.map(({ end }) => end)]);
      expect(segments.every(({ start, end }) => start < end)).toBe(true);
      expect(textsOf(context, "rule")).toEqual([`${system}\n\n`]);
      expect(text.slice(segments.at(-1).start)).toBe(`User: ${question}`);
    }));

  test("has filler that bears on no probe", () =>
    forAll(recipes(), (context) => {
      const filler = textsOf(context, "filler").join("");
      expect(filler).not.toMatch(/NX|commit|abandon|tests\/|delegates/);
      const named = /compute_\w+/.exec(context.question);
      if (named) expect(filler).not.toContain(named[0]);
    }));

  test("with no needle never holds the nonce", () =>
    forAll(recipes({ mode: "absent" }), (context) => {
      expect(context.gold).toMatch(/^NX[0-9A-F]{10}$/);
      expect(context.text.toUpperCase()).not.toContain(context.gold.slice(2));
      expect(textsOf(context, "needle")).toEqual([]);
    }));

  test("has the same load, needle and gold at 5k and 150k", () =>
    forAll(
      recipes({ length: 5000 }),
      async (short, recipe) => {
        const long = await buildContext({ ...recipe, length: 150_000 });
        expect(textsOf(short, "distractor").length).toBeGreaterThanOrEqual(7);
        for (const kind of ["distractor", "needle", "question"])
          expect(textsOf(long, kind)).toEqual(textsOf(short, kind));
        expect(long.gold).toEqual(short.gold);
        expect(long.tokens).toBe((await loadTokenizer(recipe.tokenizer))(long.text));
      },
      12,
    ));

  test("has the same needle and gold at any position and in any composition", () =>
    forAll(recipes(), async (context, recipe) => {
      const other = await buildContext({
        ...recipe,
        position: "front",
        composition: "redundant",
        evidence: "together",
      });
      expect(textsOf(other, "needle")).toEqual(textsOf(context, "needle"));
      expect(other.gold).toEqual(context.gold);
    }));

  test("with its needle at the end has it wholly next to the question", () =>
    forAll(
      recipes({ position: "end" }).filter(({ position }) => position === "end"),
      ({ segments }) => {
        expect(segments.at(-2).kind).toBe("needle");
        const between = segments.slice(
          segments.findIndex(({ kind }) => kind === "needle"),
          -1,
        );
        for (const { label } of between) expect(label).toMatch(/^(return value|hop|change|decoy hop|stale value)/);
      },
    ));

  test("is solved from its text, and each wrong candidate fails", () =>
    forAll(
      recipes(),
      (context, { probe, mode }) => {
        const solution = solveContext(context.system, context.prompt);
        expect(solution.probe).toBe(probe);
        if (mode === "absent") expect(solution).toMatchObject({ answer: null, evidence: [] });
        else expect(score(context, probe, solution.answer)).toMatchObject({ outcome: "pass", unsure: false });
        expect(solution.wrong.length).toBeGreaterThan(0);
        expect(solution.wrong[0].kind === "stale").toBe(mode === "counterfactual");
        for (const { answer } of solution.wrong) expect(score(context, probe, answer).outcome).toBe("fail");
      },
      300,
    ));
});

test.each([
  [{ position: "front" }, [0, 0, 0]],
  [{ position: "mid" }, [0.5, 0.5, 0.5]],
  [{ position: "end" }, [1, 1, 1]],
  [{ evidence: "spread" }, [1 / 6, 0.5, 5 / 6]],
])("the solver finds the hops of %o where they were put", async (fixed, shares) => {
  const { system, prompt } = await buildContext({ ...BASE, probe: "A3", length: 30_000, ...fixed });
  expect(solveContext(system, prompt).evidence).toEqual(shares.map((share) => expect.closeTo(share, 1)));
});

test("the solver does not guess at a question that is not ours", () => {
  expect(solveContext("", "User: What is the capital of France?")).toBeNull();
});

test("nonces vary with item and seed, and B2's count and kind with the seed", async () => {
  const build = (vary) => Promise.all(Array.from({ length: 40 }, (_, n) => buildContext({ ...BASE, ...vary(n) })));
  const nonces = await build((n) => ({ item: n % 5, contentSeed: Math.floor(n / 5) }));
  expect(new Set(nonces.map(({ gold }) => gold)).size).toBe(40);

  const counts = await build((n) => ({ probe: "B2", contentSeed: n }));
  expect(new Set(counts.map(({ gold }) => gold))).toEqual(new Set(["2", "3", "4", "5", "6", "7"]));
  expect(new Set(counts.map(({ question }) => question)).size).toBe(5);
  for (const context of counts) {
    const kind = /"(\w+)"/.exec(context.question)[1];
    const other = kind === "refactor" ? "rename" : "refactor";
    expect(score(context, "B2", `I see 9 ${other} commits and ${context.gold} ${kind} commits.`).outcome).toBe("pass");
  }
});

test("a grid has one canonical recipe for each distinct context", async () => {
  const hashes = new Map();
  for (const probe of PROBES)
    for (const mode of ["present", "absent", "counterfactual"])
      for (const evidence of EVIDENCE)
        for (const position of ["front", "mid", "end", "na"]) {
          const recipe = { ...BASE, probe, mode, evidence, position };
          const canonical = normalise(recipe);
          if (canonical === null) continue;
          expect(normalise(canonical)).toEqual(canonical);
          if (evidence === "spread") expect(canonical.position).not.toBe("end");
          const { hash } = await buildContext(recipe);
          expect(hashes.get(JSON.stringify(canonical)) ?? hash).toBe(hash);
          hashes.set(JSON.stringify(canonical), hash);
        }
  // A has 7, A2 and A3 have 9 each, B and B2 have 4 each, C and C2 have 1 each.
  expect([hashes.size, new Set(hashes.values()).size]).toEqual([35, 35]);
});

test.each([
  [{ length: MIN_LENGTH - 1 }, /length/],
  [{ probe: "D" }, /probe/],
  [{ generator: 99 }, /generator 99/],
  [{ probe: "C", mode: "absent" }, /probe C has no absent control/],
  [{ evidence: "spread" }, /no evidence to spread/],
  [{ position: "na" }, /needs a position/],
])("%o is refused with its cause", async (fixed, cause) => {
  const error = await buildContext({ ...BASE, ...fixed }).catch((thrown) => thrown);
  expect(isUserError(error)).toBe(true);
  expect(error.message).toMatch(cause);
});
