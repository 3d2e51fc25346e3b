import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { describeShared, sharedPath } from "@/test/shared";
import { loggedOf, readFolder } from "./testing";

async function read(source: string, only = /./, set = {}) {
  const names = readdirSync(sharedPath(`data/${source}`), { recursive: true, encoding: "utf8" });
  const files = names.filter((name) => /\.(jsonl?|csv|eval)$/.test(name) && only.test(name)).sort();
  const contents = files.map((name) => [`${source}/${name}`, readFileSync(sharedPath(`data/${source}/${name}`))]);
  const folder = await readFolder(Object.fromEntries(contents), { set });
  expect(folder.files.flatMap(({ problems }) => problems)).toEqual([]);
  expect(new Set(folder.trials.map(({ id }) => id)).size).toBe(folder.trials.length);
  const values = (factor) => [...new Set(folder.trials.map(({ condition }) => condition[factor]))].sort();
  return { ...folder, values };
}

function expectCounts(trials, expected) {
  const outcomes = trials.map(loggedOf);
  const passes = outcomes.filter((outcome) => outcome === "pass").length;
  const graded = passes + outcomes.filter((outcome) => outcome === "fail").length;
  expect([trials.length, graded, passes]).toEqual([expected.rows, expected.graded_rows, expected.passes]);
  const total = trials.reduce((sum, { score, outcome }) => sum + (score?.value ?? Number(outcome === "pass")), 0);
  if ("mean_score" in expected) expect(total / graded).toBeCloseTo(expected.mean_score, 5);
}

describeShared("the tools' real files", () => {
  const expected = JSON.parse(readFileSync(sharedPath("expected/imports.json"), "utf8"));

  it("reads Kamradt's originals, and asks for the model of the arrays", { timeout: 60_000 }, async () => {
    const source = "kamradt/gkamradt-original";
    const claude = await read(source);
    expectCounts(claude.trials, expected[source].parts.Anthropic_Original_Results);
    expect(claude.files.flatMap(({ question }) => question ?? [])).toEqual(
      Array(2).fill(expect.stringContaining("--set model=")),
    );
    expect(["length", "position", "variant"].map((factor) => claude.values(factor).length)).toEqual([35, 35, 1]);
    expect(claude.values("position")).toContain("0.896");
    const gpt = await read(source, /OpenAI/, { model: "gpt-4" });
    const all = [...claude.trials, ...gpt.trials];
    expectCounts(all, expected[source]);
    expect(new Set(all.map(({ score }) => `${score.min}-${score.max}`))).toEqual(new Set(["1-10"]));
  });

  it("keeps a fork's runs apart, on one scale", async () => {
    const { trials, values } = await read("kamradt/sumcache-rouge");
    expectCounts(trials, expected["kamradt/sumcache-rouge"]);
    expect(values("variant")).toEqual(expected["kamradt/sumcache-rouge"].probes);
    expect(new Set(trials.map(({ score }) => `${score.min}-${score.max}`))).toEqual(new Set(["0-10"]));
    const alone = await read("kamradt/sumcache-rouge", /h2o/);
    expect(alone.trials.map(({ id }) => id)).toEqual(trials.slice(0, 20).map(({ id }) => id));
  });

  it("counts multi-needle trials once, and each needle when that file is alone", async () => {
    const source = "kamradt/gkamradt-multi-needle";
    const both = await read(source);
    expectCounts(both.trials, expected[source]);
    expect(both.files[1].skipped).toContain("one row per needle");
    expect(both.trials.every(({ gold }) => Array.isArray(gold))).toBe(true);
    const needles = await read(source, /per_needle/);
    expectCounts(needles.trials, expected[source].per_needle_file);
    expect(needles.values("model")).toEqual(expected[source].models);
  });

  it("reads Chroma's graded files, with the true token counts", async () => {
    const source = "chroma/chroma-core";
    const { files, trials, values } = await read(source);
    expectCounts(trials, expected[source]);
    expect(files.filter(({ skipped }) => skipped?.includes("_evaluated.csv"))).toHaveLength(3);
    expect([values("model"), values("probe")]).toEqual([["gpt_4_1"], expected[source].probes]);
    expect(Math.max(...trials.map(({ measured }) => measured))).toBe(900_001);
    expect(files[2].trials.every(({ condition }) => condition.length === "100000")).toBe(true);
    const ungraded = await read(source, /_results\.csv/);
    expect(ungraded.trials.map(({ slot }) => slot)).toEqual(trials.map(({ slot }) => ({ key: slot.key, rank: 0 })));
    expect(new Set(trials.map(({ slot }) => slot.rank > 0 && slot.key)).size).toBe(700);
    const alone = await read(source, /niah_evaluated/);
    expect(alone.trials[0]).toMatchObject({ measured: null, condition: { length: "500" } });
  });

  it("reads Inspect's logs", async () => {
    const source = "inspect/inspect-ai-popularity";
    const { trials, values } = await read(source);
    expectCounts(trials, expected[source]);
    expect([values("model"), values("probe")]).toEqual([expected[source].models, expected[source].probes]);
    expect(trials.every(({ answer }) => /^(Yes|No)/.test(answer))).toBe(true);
  });

  it("reads lm-evaluation-harness's samples with the model of their results file", async () => {
    const source = "lm_eval/every-eval-ever";
    const { files, trials, values } = await read(source);
    expectCounts(trials, expected[source]);
    expect(files[0].skipped).toContain("totals");
    expect([values("model")[0], values("probe")]).toEqual([
      expect.stringContaining("RylanSchaeffer/"),
      expected[source].probes,
    ]);
    expect((await read(source, /samples/)).files[0].question).toContain("--set model=");
  });

  it("reads promptfoo's results", async () => {
    const { trials, values } = await read("promptfoo");
    expectCounts(trials, { rows: 26, graded_rows: 24, passes: 20 });
    expect(trials.filter(({ outcome }) => outcome === "error")).toHaveLength(2);
    expect(trials.filter(({ outcome }) => outcome === "fail").map(({ condition }) => condition.mode)).toEqual(
      Array(4).fill("absent"),
    );
    expect([values("model"), values("position")]).toEqual([
      ["gpt-5.4-mini", "gpt-5.5"],
      ["0", "100"],
    ]);
    expect(trials[0]).toMatchObject({ gold: "NX4DDD76EA18", condition: { probe: "A_retrieval", length: "150000" } });
  });
});
