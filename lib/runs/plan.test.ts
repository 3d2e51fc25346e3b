import { describe, expect, it } from "vitest";
import { validate } from "@/lib/core/validate";
import { driftWarnings } from "./drift";
import { planSchema, PRESETS } from "./plan";
import { plannedTasks } from "./schedule";

const planOf = (more = {}) => validate(planSchema, { ...PRESETS.quick, models: ["sim-steady"], ...more }, "The plan");
const slots = (more) => plannedTasks(planOf(more)).map((task) => task.slot);

it.each([
  [{ models: ["llama3"] }, /name the provider of "llama3"/],
  [{ models: [{ name: "gpt-x", id: "sim-steady" }] }, /must start with "sim-"/],
  [{ models: [{ name: "gpt-x", apiKeyEnv: "sk-abc" }] }, /not a key/],
  [{ models: ["sim-steady", "sim-steady"] }, /listed twice/],
  [{ grid: { probes: ["Z"], lengths: ["5k"] } }, /grid.probes.0/],
  [{ repeat: 2 }, /repeat/],
])("refuses %j", (more, message) => expect(() => planOf(more)).toThrow(message));

describe("the schedule", () => {
  it("asks a no-needle context once, not once for each position", () => {
    const grid = { probes: ["A"], lengths: ["5k"], modes: ["absent"], items: 1 };
    expect(plannedTasks(planOf({ grid, repeats: 1 }))).toHaveLength(1);
  });

  it("starts with the smaller plan when the repeats are raised", () => {
    expect(slots({ repeats: 3 }).slice(0, slots().length)).toEqual(slots());
  });

  it("interleaves models and lengths", () => {
    const first = plannedTasks(planOf({ models: ["sim-steady", "sim-rotting"] })).slice(0, 30);
    expect(new Set(first.map(({ model, recipe }) => `${model.name} ${recipe.length}`)).size).toBe(6);
  });

  it("changes order with the sampling seed, and contexts with the content seed", () => {
    expect(slots({ samplingSeed: 1 })).not.toEqual(slots());
    expect(slots({ samplingSeed: 1 }).sort()).toEqual(slots().sort());
    expect(slots({ contentSeed: 7 }).filter((slot) => slots().includes(slot))).toEqual([]);
  });
});

it("warns of an anchor that starts to fail, but not of one slip", () => {
  const anchors = (outcomes) =>
    [...outcomes].map((mark, index) => ({
      model: "m",
      context_hash: "h",
      measured: 9,
      model_version: "v",
      outcome: mark === "+" ? "pass" : "fail",
      collected_at: String(100 + index),
    }));
  expect(driftWarnings(anchors("++++++-+++")).size).toBe(0);
  expect([...driftWarnings(anchors("++++++++---")).values()]).toEqual([expect.stringContaining("0 of the last 3")]);
});
