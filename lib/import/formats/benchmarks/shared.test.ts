import { readdirSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { scoreTrial } from "@/lib/scoring/registry";
import { describeShared, sharedPath } from "@/test/shared";
import { fileOf, readAll } from "../testing";

async function readSource(source) {
  const entries = readdirSync(sharedPath(`data/${source}`), { recursive: true, withFileTypes: true });
  const root = sharedPath(`data/${source}`).length + 1;
  const files = entries
    .filter((entry) => entry.isFile())
    .map((entry) => {
      const path = `${entry.parentPath}/${entry.name}`;
      const bytes = path.endsWith(".gz") ? gunzipSync(readFileSync(path)) : readFileSync(path);
      return {
        name: path.slice(root),
        file: fileOf(bytes, { path: `in/${path.slice(root).replace(/\.gz$/, "")}`, named: false }),
      };
    });
  const neighbours = files.map(({ file }) => file);
  const reads = [];
  for (const { name, file } of files) reads.push({ name, ...(await readAll({ ...file, neighbours })) });
  return reads;
}

const outcomeOf = (trial) => scoreTrial(trial, trial.condition.probe)?.outcome ?? trial.outcome;
const distinct = (trials, factor) => [...new Set(trials.map((trial) => trial.condition[factor]))].sort();

function counts(trials) {
  const graded = trials.map(outcomeOf).filter((outcome) => outcome !== "unscored");
  const passes = graded.length > 0 ? graded.filter((outcome) => outcome === "pass").length : null;
  return { rows: trials.length, graded_rows: graded.length, passes };
}

describeShared("the benchmarks' real files", () => {
  const imports = JSON.parse(readFileSync(sharedPath("expected/imports.json"), "utf8"));

  it.each([
    [
      "babilong/booydar",
      "babilong",
      { length: ["0", "1000000", "128000", "32000", "4000"], variant: ["bare prompt", "full prompt"] },
      { "settings of a BABILong run": 39 },
    ],
    [
      "lost_in_the_middle/chenbm4-qa",
      "lost-in-the-middle",
      { probe: ["closedbook", "qa"], unit: ["", "documents"], position: ["0", "100", "44.4", "47.4", "na"] },
      {},
    ],
    ["longbench_v2/l3gaunt", "longbench", { length: ["long", "medium", "short"], variant: [""] }, {}],
    [
      "ruler/montehoover-submission",
      "ruler",
      { length: ["16384", "4096", "65536"], variant: [""] },
      { "RULER’s summary": 3, "Git LFS pointer": 1 },
    ],
  ])("%s gives its counts", { timeout: 60_000 }, async (source, format, factors, skips) => {
    const { rows, graded_rows, passes, models, per_file = {} } = imports[source];
    const reads = await readSource(source);
    const trials = reads.flatMap((read) => read.trials);
    expect(reads.flatMap((read) => [...read.problems, ...(read.question ? [read.question] : [])])).toEqual([]);
    expect(new Set(reads.flatMap((read) => read.format ?? []))).toEqual(new Set([format]));
    expect(counts(trials)).toEqual({ rows, graded_rows, passes });
    expect(Object.fromEntries(reads.map((read) => [read.name, counts(read.trials)]))).toMatchObject(per_file);
    expect(new Set(trials.map((trial) => trial.slot?.key ?? trial.id)).size).toBe(rows);
    expect(new Set(trials.map((trial) => trial.id)).size).toBe(rows);
    expect(trials.some((trial) => trial.truncated)).toBe(false);
    for (const [factor, values] of Object.entries({ ...factors, model: models })) {
      expect(distinct(trials, factor)).toEqual(values);
    }
    for (const [words, files] of Object.entries(skips)) {
      expect(reads.filter((read) => read.skipped?.includes(words))).toHaveLength(files);
    }
  });

  it("scores every LongBench answer as its log does", async () => {
    const trials = (await readSource("longbench_v2/l3gaunt")).flatMap((read) => read.trials);
    expect(trials.map((trial) => scoreTrial(trial, "")?.outcome)).toEqual(trials.map((trial) => trial.outcome));
  });

  it("leaves home-made tables to the table format", { timeout: 60_000 }, async () => {
    const said = (await readSource("homemade")).map((read) => read.format ?? read.question ?? read.skipped);
    expect(said.join("\n")).not.toMatch(/ruler|babilong|longbench|nolima|lost.in.the.middle/i);
  });
});
