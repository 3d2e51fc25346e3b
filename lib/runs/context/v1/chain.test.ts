import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { buildContext } from "..";
import { solveContext } from "../solve";
import { loadTokenizer } from "../tokenizer";

const BASE = { generator: 1, tokenizer: "cl100k_base", composition: "diverse", evidence: "together", position: "end" };
const chain = (hops, more = {}) =>
  buildContext({
    ...BASE,
    probe: `A${hops}`,
    length: Math.max(2000, 1000 + 100 * hops),
    mode: "present",
    item: 9999,
    contentSeed: 3,
    ...more,
  });

test.each([4, 10, 57, 1000])("a chain of %i hops fits its least length, and needs every hop", async (hops) => {
  for (const more of [{}, { mode: "counterfactual", evidence: "spread", tokenizer: "o200k_base" }]) {
    const { system, prompt, text, gold, tokens, segments } = await chain(hops, more);
    expect(tokens).toBe((await loadTokenizer(more.tokenizer ?? BASE.tokenizer))(text));
    expect(tokens).toBeLessThanOrEqual(Math.max(2000, 1000 + 100 * hops));
    const solution = solveContext(system, prompt);
    expect(solution).toMatchObject({ probe: `A${hops}`, answer: gold });
    expect(solution.evidence).toHaveLength(hops);
    expect(solution.wrong[0].kind).toBe(more.mode ? "stale" : "decoy");
    const { start, end } = segments.filter(({ kind }) => kind === "needle")[hops >> 1];
    expect(solveContext("", text.slice(0, start) + text.slice(end)).answer).toBeNull();
  }
  const absent = await chain(hops, { mode: "absent" });
  expect(absent.text).not.toContain(absent.gold);
});

test("the gold is not always the last value, so a model cannot skip the hops", async () => {
  const contexts = await Promise.all(Array.from({ length: 30 }, (_, contentSeed) => chain(4, { contentSeed })));
  const places = contexts.map(({ text, gold }) =>
    text
      .match(/NX\w{10}/g)
      .toReversed()
      .indexOf(gold),
  );
  expect(new Set(places)).toEqual(new Set([0, 1, 2]));
});

// Stored recipes depend on this. If it moves, undo the change and make it in a new version.
test("chains keep their bytes", async () => {
  const all = createHash("sha256");
  for (const hops of [4, 25])
    for (const mode of ["present", "absent", "counterfactual"]) all.update((await chain(hops, { mode })).hash);
  expect(all.digest("hex")).toBe("05c684f3b11e64cd26182c2221e4aa33bbefcf2a96c39114710973ce129c85ca");
});
