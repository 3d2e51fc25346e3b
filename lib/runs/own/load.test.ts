import { symlinkSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { isUserError } from "@/lib/core/errors";
import { ITEM, project, prose } from "@/test/own-probes";
import { completePlan, readPlanFile } from "../plan-file";
import { plannedTasks } from "../schedule";
import { secretIn } from "./secrets";

const loaded = (plan) => plan.own.probes.get("deploy");
const filesOf = (plan) => [...new Set(loaded(plan).probe.haystack.map(({ file }) => file))];
const fixed = (gold, more = {}) => ({ items: [{ needle: `It is ${gold}.`, question: "What is it?", gold, ...more }] });
// Put together here, so that no scanner takes this file for a leak.
const AWS_KEY = `AKIA${"Q7".repeat(8)}`;

test.each([
  [{}, { lengths: ["2k", "50k"] }, /haystack is [\d,]+ tokens, too short for the longest length, 50,000/],
  [{ haystack: ["docs/**", "src/**/*.ts"] }, {}, /glob src\/\*\*\/\*\.ts matches no file/],
  [{ haystack: ["docs/**", "build/*"] }, {}, /build\/\* matches only files that \.gitignore/],
  [fixed("Blue  HERON"), {}, /item 0: Its gold “Blue HERON” already occurs in the haystack, in docs\/c\.md/],
  [{ ...fixed("blue\\s+h"), scorer: "regex" }, {}, /already occurs in the haystack/],
  [fixed("teal", { distractors: ["Not teal."] }), {}, /already occurs in a distractor/],
  [fixed("teal", { needle: "It is blue-green." }), { modes: ["counterfactual"] }, /needs a `stale` statement/],
  [{ ...fixed("teal"), scorer: "number" }, {}, /scorer number cannot use its gold/],
  [{ items: [{ ...ITEM, needle: "No token." }] }, {}, /no needle states the \{nonce\}/],
  [{ items: [{ ...ITEM, question: "Is it {nonce}?" }] }, {}, /gives away/],
  [{ items: [{ ...ITEM, document: "Both." }] }, {}, /give one of needle, document and file/],
  [{ items: [{ ...ITEM, distractor: "x" }] }, {}, /distractor/],
  [{ items: [{ document: prose(50), question: "Why?", gold: "teal" }] }, {}, /more than the shortest length/],
  [{ items: [{ file: "keys.txt", question: "Why?", gold: "teal" }] }, {}, /keys\.txt is not sent.*AWS key/],
  [{ items: "lost.jsonl" }, {}, /lost\.jsonl cannot be read/],
  [{ items: "bad.jsonl" }, {}, /bad\.jsonl cannot be read\. Line 2/],
  [{ haystack: undefined }, {}, /needs a haystack/],
  [{ scorer: "fuzzy" }, {}, /must be one of exact, contains/],
  [{ name: "A7" }, {}, /name of a built-in probe/],
  [{}, { probes: ["deplo"] }, /"deplo" is none of A, .*deploy/],
  [{}, { probes: ["A20"] }, /A20 needs a length of at least 3000/],
  [{}, { probes: ["A1001"] }, /at most 1000 hops/],
])("refusal %# names its cause", async (probe, grid, cause) => {
  const { plan } = project({
    "docs/a.md": prose(80),
    "docs/c.md": "A blue\nheron stands.",
    ".gitignore": "build/",
    "build/out.js": "x",
    "keys.txt": AWS_KEY,
    "bad.jsonl": "{}\n{",
  });
  const error = await plan(probe, grid).catch((thrown) => thrown);
  expect(isUserError(error)).toBe(true);
  expect(error.message).toMatch(cause);
});

test("a gold is not refused for being inside a word or number, or for being a worked-out count", async () => {
  const { plan } = project({ "docs/a.md": `${prose(80)} An import of 1.73 and 730, in 4 parts. Yes.` });
  for (const probe of [fixed("port"), fixed("73"), fixed("yes"), fixed("4", { needle: "Two and two." })])
    expect(filesOf(await plan(probe))).toEqual(["docs/a.md"]);
});

describe("a haystack", () => {
  const files = {
    ".gitignore": "*.log\n/docs/drafts/\n",
    "docs/a.md": prose(80),
    "docs/run.log": "x",
    "docs/drafts/b.md": "x",
    "docs/deep/.gitignore": "private*\n!kept.log\n",
    "docs/deep/private.md": "x",
    "docs/deep/kept.log": "x",
    "docs/private.md": "x",
    "docs/skip.test.md": "x",
    "docs/logo.png": Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 13]),
    "docs/server.pem": "x",
    "docs/setup.md": `Use ${AWS_KEY}.`,
  };

  test.each([
    ["beside the plan", "plan.yaml", ""],
    ["above the plan", "evals/plan.yaml", "../"],
  ])("%s follows .gitignore, and leaves out binary files, secrets and links", async (_, at, up) => {
    const { plan, folder } = project(files);
    symlinkSync(path.join(folder, "docs/run.log"), path.join(folder, "docs/link.md"));
    const read = await plan({ haystack: [`${up}docs`, `${up}docs/a.md`, `!${up}docs/*.test.md`] }, {}, { at });
    expect(filesOf(read)).toEqual(["docs/a.md", "docs/deep/kept.log", "docs/private.md"]);
    expect(loaded(read).leftOut).toEqual([
      { file: "docs/link.md", reason: "it is a symbolic link" },
      { file: "docs/logo.png", reason: "it is binary" },
      { file: "docs/server.pem", reason: "it is named like a file of secrets" },
      { file: "docs/setup.md", reason: "it seems to hold an AWS key" },
    ]);
  });

  test("follows a .gitignore above the plan, within its repository, and leaves the plan out", async () => {
    const { plan } = project({ ...files, ".git/HEAD": "" });
    const read = await plan({ haystack: ["*.{log,yaml}", "a.md"] }, {}, { at: "docs/plan.yaml" });
    expect(filesOf(read)).toEqual(["a.md"]);
  });

  test("is the same under an absolute glob", async () => {
    const { plan, folder } = project(files);
    expect(filesOf(await plan({ haystack: [`${folder}/docs/**`] }))).toEqual(filesOf(await plan()));
  });

  test("is the same however its files were saved", async () => {
    const text = `Café ${prose(80)}`;
    const windows = text.replaceAll("\n", "\r\n");
    const saved = [text, `\ufeff${windows}`, Buffer.from(`\ufeff${windows}`, "utf16le"), Buffer.from(text, "latin1")];
    const plans = await Promise.all(saved.map((content) => project({ "docs/a.md": content }).plan()));
    expect(new Set(plans.map((plan) => loaded(plan).material)).size).toBe(1);
  });

  test("is confined to the given folders, through links too", async () => {
    const { plan, folder } = project({ "docs/a.md": prose(80), "docs-private/b.md": prose(80), "items.json": "[]" });
    symlinkSync(path.join(folder, "docs-private"), path.join(folder, "docs/more"));
    const confined = (probe, folders = [path.join(folder, "docs")]) => plan(probe, {}, { folders });
    expect(filesOf(await confined({}))).toEqual(["docs/a.md"]);
    for (const probe of [
      { haystack: ["docs/more/*.md"] },
      { haystack: ["docs/../docs-private/*"] },
      { haystack: [path.join(folder, "docs-private/*")] },
      { items: "items.json" },
      { items: [{ file: "docs/more/b.md", question: "Why?", gold: "teal" }] },
    ])
      await expect(confined(probe)).rejects.toThrow(/outside the folders/);
    await expect(confined({}, [])).rejects.toThrow(/there are no folders/);
  });
});

test.each([
  [`DB_PASSWORD=${"hunter2".repeat(2)}`, true],
  [`{"apiKey": "${"a1b2".repeat(5)}"}`, true],
  [`postgres://app:${"s3cret"}@db.internal/app`, true],
  [`ghp_${"a".repeat(36)}`, true],
  ["const password = readPassword(options2);", false],
  ["postgres://app:${PASSWORD}@db/app and http://localhost:3000/a@b", false],
  ["token: process.env.ROTMAP_TOKEN, risk-assessment-for-the-year-2024", false],
])("secret %# is told from code that only names one", (text, isSecret) => {
  expect(secretIn(text) !== null).toBe(isSecret);
});

test.each([
  ["items.jsonl", '{"id":1,"document":"Bond is 007.","question":"Who?","gold":"007"}\r\n\r\n'],
  ["items.csv", "\ufeffdocument,question,gold,stale\r\nBond is 007.,Who?,007,\r\n"],
  ["items.yaml", "- document: Bond is 007.\n  question: Who?\n  gold: 007\n"],
])("items are read from %s as they were typed", async (name, text) => {
  const { plan, write } = project();
  write(name, text);
  expect(loaded(await plan({ items: name })).probe.items).toMatchObject([{ gold: "007", stale: "Bond is 118." }]);
});

test("the example runs on this repository, and a plan can be passed to a thread", async () => {
  const file = "examples/this-repository.yaml";
  const plan = structuredClone(await completePlan(await readPlanFile(file), { file, folders: null }));
  expect(plannedTasks(plan)).toHaveLength(210);
}, 60_000);
