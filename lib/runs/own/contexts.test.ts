import { createHash } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { findScorer } from "@/lib/scoring/registry";
import { ITEM, project, prose } from "@/test/own-probes";
import { buildContext } from "../context";
import { TOKENIZERS } from "../context/recipe";
import { solveContext } from "../context/solve";
import { loadTokenizer } from "../context/tokenizer";
import { plannedTasks } from "../schedule";
import { sentFiles } from "./sent";

const MODES = ["present", "absent", "counterfactual"];
const built = (plan) =>
  Promise.all(
    plannedTasks(plan).map(async ({ recipe }) => ({ recipe, ...(await buildContext(recipe, () => plan.own.texts)) })),
  );
const textsOf = ({ segments, text }, kind) =>
  segments.filter((segment) => segment.kind === kind).map(({ start, end }) => text.slice(start, end));
const code = (count) =>
  Array.from({ length: count }, (_, n) => `/** Step ${n}. */\nfunction step${n}(x) {\n  return x + ${n};\n}\n`).join(
    "\n",
  );

async function expectExact({ text, tokens, recipe }) {
  expect(tokens).toBe((await loadTokenizer(recipe.tokenizer))(text));
  expect(tokens).toBeLessThanOrEqual(recipe.length);
  expect(tokens).toBeGreaterThanOrEqual(recipe.length * 0.99);
  expect(text.isWellFormed()).toBe(true);
}

test.each([
  ["prose", prose(200), /\.\n\n$/],
  ["code", code(600), /\}\n\n$/],
  ["one long line", prose(200).replaceAll("\n\n", " "), /\.\n\n$/],
  ["Chinese", "河边的石头很多，灯笼挂在窗前。".repeat(700), /。\n\n$/],
  ["a text with no boundary", "😀a1".repeat(4000), /\]\n\n$/],
])("in %s, lengths and positions are exact and a needle follows a boundary", async (_, text, boundary) => {
  const plan = await project({ "docs/a.txt": text }).plan({}, { lengths: [2000, 7000], modes: MODES });
  const count = await loadTokenizer("cl100k_base");
  for (const context of await built(plan)) {
    const { recipe, segments, gold } = context;
    await expectExact(context);
    expect(context.text.split(gold).length - 1).toBe(recipe.mode === "absent" ? 0 : 1);
    expect(textsOf(context, "distractor")).toHaveLength(recipe.mode === "counterfactual" ? 2 : 1);
    if (recipe.mode !== "present") continue;
    const place = segments.findIndex(({ kind }) => kind === "needle");
    const fillerIn = (some) => count(textsOf({ ...context, segments: some }, "filler").join(""));
    const share = { front: 0, mid: 0.5, end: 1 }[recipe.position];
    const distance = Math.abs(fillerIn(segments.slice(0, place)) - share * fillerIn(segments));
    expect(distance).toBeLessThanOrEqual(recipe.position === "mid" ? 80 : 0);
    if (recipe.position === "mid") expect(context.text.slice(0, segments[place].start)).toMatch(boundary);
  }
});

test("any text is counted exactly, under either tokenizer", async () => {
  const pieces = ["\n", "\n\n", " ", "  ", "\t", "/", "// ", ".", "word", " Word", "12", "é", "😀", "\u0085", "'s"];
  const unit = fc.array(fc.constantFrom(...pieces, "<|endoftext|>", "\r", "\ufeff", "\u00a0"), { size: "medium" });
  const { write, plan } = project({});
  const items = [{ ...ITEM, needle: ["// The deploy code", "/ for staging is {nonce}"] }];
  await fc.assert(
    fc.asyncProperty(unit, fc.constantFrom(...TOKENIZERS), async (drawn, tokenizer) => {
      write("docs/a.txt", `x${drawn.join("")}7`.repeat(Math.ceil(12_000 / (drawn.length + 2))));
      const grid = { positions: ["mid"], evidence: ["together", "spread"] };
      for (const context of await built(await plan({ items }, grid, { tokenizer }))) await expectExact(context);
    }),
    { seed: 17, numRuns: 25 },
  );
}, 60_000);

test("models get the same contexts, and each context has a nonce of its own", async () => {
  const contexts = await built(await project().plan({}, { modes: MODES }, { models: ["sim-steady", "sim-rotting"] }));
  expect(contexts).toHaveLength(14);
  expect(new Set(contexts.map(({ hash }) => hash)).size).toBe(7);
  expect(new Set(contexts.map(({ gold }) => gold)).size).toBe(7);
});

// Stored recipes depend on this. If it moves, undo the change and make it in a new version.
test("contexts keep their bytes", async () => {
  const items = [ITEM, { ...ITEM, needle: ["Staging has a code.", "It is {nonce}."], distractors: ["Not {nonce}."] }];
  const grid = { lengths: [2000, 9000], modes: MODES, evidence: ["together", "spread"] };
  const contexts = await built(await project({ "docs/a.md": prose(99), "docs/b.js": code(300) }).plan({ items }, grid));
  const hashes = contexts.map(({ hash }) => hash).sort();
  expect(createHash("sha256").update(hashes.join()).digest("hex")).toBe(
    "3140204a25f8ec4f4780780f9d878675ea20ede9da991d2164e9c80f8aaddb98",
  );
});

test.each([
  ["contains", ITEM],
  ["nonce", ITEM],
  ["regex", { ...ITEM, gold: "^{nonce}$" }],
  ["contains", { needle: "Ticket {nonce} is Ana's.", question: "Whose is ticket {nonce}?", gold: "Ana" }],
  ["exact", { needle: "Hello. Ana Lopez owns billing.", question: "Who owns billing?", gold: "Ana Lopez" }],
  ["number", { needle: "The retry limit is 73.", question: "What is the retry limit?", gold: 73 }],
  ["f1", { document: "A memo.\n\nThe mascot is a red panda.", question: "What is the mascot?", gold: "red panda" }],
  [
    "choice",
    {
      needle: "The mascot is a panda.",
      stale: "The mascot is a heron.",
      question: "What is the mascot?\nA) heron\nB) panda",
      gold: "B",
    },
  ],
])("under %s, the answer is read from the text, and not where the needle is absent", async (scorer, item) => {
  for (const context of await built(await project().plan({ scorer, items: [item] }, { modes: MODES }))) {
    const { recipe, question, gold } = context;
    const passes = (answer) =>
      findScorer(scorer).score({ answer, gold, question, truncated: false }).outcome === "pass";
    const solution = solveContext(context.system, context.prompt);
    expect(passes(solution.answer ?? "")).toBe(recipe.mode !== "absent");
    const stale = solution.wrong.filter(({ kind }) => kind === "stale");
    expect(stale.map(({ answer }) => passes(answer))).toEqual(recipe.mode === "counterfactual" ? [false] : []);
  }
});

test("ready documents are padded with the others, but never with one that holds the gold", async () => {
  const items = [0, 1, 2, 3].map((n) => ({
    document: `${prose(25, n)}\n\nThe keeper of gate ${n} is ${n < 2 ? "Odile" : `Guard${n}`}. Braces stay: {nonce}`,
    question: `Who is the keeper of gate ${n}?`,
    gold: n < 2 ? "Odile" : `Guard${n}`,
  }));
  const plan = await project({}).plan(
    { haystack: undefined, items },
    { lengths: [2500], modes: ["present", "absent"] },
  );
  const contexts = await built(plan);
  expect(contexts).toHaveLength(16);
  for (const context of contexts) {
    await expectExact(context);
    const { item, mode } = context.recipe;
    expect(textsOf(context, "needle")).toEqual(mode === "absent" ? [] : [`${items[item].document}\n\n`]);
    expect(textsOf(context, "filler").join("")).not.toContain(context.gold);
  }
});

test("the estimate lists every file that a context holds, and few others", async () => {
  const files = Object.fromEntries(Array.from({ length: 60 }, (_, n) => [`docs/${n}.md`, prose(10, n)]));
  const items = [ITEM, { file: "docs/7.md", question: "What grows?", gold: "nothing at all" }];
  const plan = await project(files).plan({ items }, {}, { repeats: 2 });
  const contexts = await built(plan);
  const held = new Set(contexts.flatMap(({ text }) => text.match(/(?<=^File: )docs\/\d+\.md/gm)));
  const [sent] = sentFiles(plan, plannedTasks(plan));
  expect(sent.files.map(({ file }) => file)).toEqual(expect.arrayContaining([...held]));
  expect(sent.files.length).toBeLessThanOrEqual(held.size + 4);
  expect(sent.unused).toBe(60 - sent.files.length);
});
