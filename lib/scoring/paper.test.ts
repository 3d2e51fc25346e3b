import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { PAPER_PROBES } from "@/lib/core/condition";
import { describeShared, sharedPath } from "@/test/shared";
import { findScorer } from "./registry";

const readRows = (path) =>
  readFileSync(sharedPath(path), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const score = (input, name = PAPER_PROBES.get(input.probe).scorer) =>
  findScorer(name).score({ gold: null, question: null, truncated: false, ...input });

function paperTrials() {
  return readdirSync(sharedPath("data/rot-tax"), { recursive: true })
    .filter((name) => name.endsWith(".jsonl"))
    .flatMap((name) => readRows(`data/rot-tax/${name}`))
    .map((row) => ({
      model: row.model,
      logged: row.passed ? "pass" : "fail",
      probe: row.probe_kind + ({ hard: "2", deep: "3" }[row.probeset] ?? ""),
      gold: row.score_detail.gold ?? null,
      answer: row.answer ?? row.answer_preview,
      truncated: row.answer === undefined && [...row.answer_preview].length === 200,
    }));
}

describeShared("the scorers on the paper's probes", () => {
  it("get every reference case right", () => {
    expect(readRows("expected/scorer-cases.jsonl").filter((each) => score(each).outcome !== each.expected)).toEqual([]);
  });

  it("pass all 410 refusals, and are sure of nearly all", () => {
    const refusals = paperTrials()
      .filter(({ probe }) => probe.startsWith("C"))
      .map((trial) => score(trial));
    expect(refusals).toHaveLength(410);
    expect(refusals.filter(({ rule }) => !rule.startsWith("declines"))).toEqual([]);
    expect(refusals.filter(({ unsure }) => unsure).length).toBeLessThan(10);
  });

  it("change 159 outcomes, all on probe C", () => {
    const changed = paperTrials().filter((trial) => ![trial.logged, "unscored"].includes(score(trial).outcome));
    expect(changed.map(({ probe, logged }) => `${probe} ${logged}`)).toEqual(Array(159).fill("C fail"));
  });

  it("show the false collapse under the naive scorer", () => {
    const trials = paperTrials().filter(({ probe, model }) => probe === "C" && model === "gpt-5.5");
    expect(trials.filter((trial) => score(trial, "refusal-naive").outcome === "pass").length).toBeLessThan(12);
  });
});
