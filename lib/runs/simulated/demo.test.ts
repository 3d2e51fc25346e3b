import { describe, expect, it } from "vitest";
import { coordinateEntries, type Coordinates } from "@/lib/core/condition";
import { clopperPearson } from "@/lib/core/stats/clopper-pearson";
import type { Trial } from "@/lib/core/trial";
import { jsonLines, readAll } from "@/lib/import/formats/testing";
import { findScorer } from "@/lib/scoring/registry";
import { buildContext } from "../context";
import { solveContext } from "../context/solve";
import { demoRows } from "./demo";
import { DEPTHS, problemOf } from "./trial";

const text = jsonLines(...demoRows());
const { trials, problems, notes } = await readAll(text);
const answered = trials.filter((trial) => trial.outcome !== "error");
const LENGTHS = ["5000", "20000", "50000", "150000"];

function cell(at: Coordinates) {
  const entries = coordinateEntries({ mode: "present", ...at });
  const inside = answered.filter((trial) =>
    entries.every(([dimension, value]) => trial.condition[dimension] === value),
  );
  const passed = inside.filter((trial) => trial.outcome === "pass").length;
  return { n: inside.length, passed, ...clopperPearson(passed, inside.length) };
}

function expectFall(at: Coordinates): void {
  expect(cell({ ...at, length: "150000" }).upper).toBeLessThan(cell({ ...at, length: "5000" }).lower);
}

function grade({ answer, gold, question, condition }: Trial, scorer: string | null) {
  return findScorer(scorer ?? "")?.score({
    answer: answer ?? "",
    gold,
    question,
    truncated: false,
    probe: condition.probe,
  }).outcome;
}

/** The lower end of Wilson's 95% interval, which caps Newcombe's upper bound on a drop from any accuracy. */
function wilsonLower({ passed, n }: { passed: number; n: number }): number {
  const z = 1.959964;
  return (passed + z ** 2 / 2 - z * Math.sqrt((passed * (n - passed)) / n + z ** 2 / 4)) / (n + z ** 2);
}

describe("the demo study", () => {
  it("is the same 8,000 simulated trials every time, a few of them errors", () => {
    expect([...problems, ...notes]).toEqual([]);
    expect(new Set(trials.map((trial) => trial.id)).size).toBe(8_000);
    expect(jsonLines(...demoRows()) === text).toBe(true);
    expect(trials.every((trial) => trial.simulated && trial.condition.model.startsWith("sim-"))).toBe(true);
    expect(trials.length - answered.length).toBeGreaterThan(10);
  });

  it("claims no measured length and no hash, since no context was built", () => {
    expect(trials.filter(({ measured, contextHash }) => measured !== null || contextHash !== null)).toEqual([]);
  });

  it("stores recipes whose whole contexts hold what the models were shown", async () => {
    const sample = trials.filter(({ condition, item }) => condition.model === "sim-steady" && item === "4");
    const short = sample.filter(({ condition }) => condition.length === "5000");
    expect(short).toHaveLength(25);
    for (const { record, condition, question, gold } of [...short, sample.at(-1)]) {
      const context = await buildContext(record.recipe);
      const { probe, length, position, mode } = record.recipe;
      expect(condition).toMatchObject({ probe, length: String(length), position, mode });
      expect(context).toMatchObject({ question, gold });
      const { evidence, ...solved } = solveContext(context.system, context.prompt);
      expect(problemOf(record.recipe).solution).toMatchObject(solved);
      for (const depth of evidence) expect(Math.abs(depth - DEPTHS[position])).toBeLessThan(0.2);
    }
  }, 30_000);

  it("has answers that our scorers grade as planted", () => {
    const isCurly = ({ condition }: Trial) => condition.model === "sim-curly" && condition.probe === "C";
    const misgraded = answered.filter((trial) =>
      isCurly(trial)
        ? grade(trial, trial.scorer) !== "pass" || grade(trial, "refusal-naive") !== trial.outcome
        : grade(trial, trial.scorer) !== trial.outcome,
    );
    expect(misgraded.slice(0, 10).map((trial) => [trial.outcome, trial.gold, trial.answer])).toEqual([]);
  });

  it.each(["A", "B", "B2", "C"])("keeps sim-steady within five points, and rots sim-rotting, on %s", (probe) => {
    for (const length of LENGTHS)
      expect(wilsonLower(cell({ model: "sim-steady", probe, length }))).toBeGreaterThan(0.95);
    expectFall({ model: "sim-rotting", probe, position: probe === "C" ? "na" : "end" });
  });

  it.each(["A", "B", "B2"])("loses sim-lost-middle's middle, and not its end, on %s", (probe) => {
    expectFall({ model: "sim-lost-middle", probe, position: "mid" });
    expect(cell({ model: "sim-lost-middle", probe, position: "end" }).lower).toBeGreaterThan(0.96);
  });

  it("logs sim-curly as falling on C", () => expectFall({ model: "sim-curly", probe: "C" }));

  it("has controls that hold", () => {
    expect(cell({ mode: "absent" }).passed).toBe(0);
    const { n, passed } = cell({ mode: "counterfactual" });
    expect(n).toBeGreaterThan(300);
    expect(passed).toBe(n);
  });
});
