import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll, expect, it } from "vitest";
import { configuredModel, configuredPlan, planNames, readConfiguration } from "./config";
import { callCost } from "./cost";
import { completePlan } from "./plan-file";
import { plannedTasks, windowNotes } from "./schedule";

const folder = realpathSync(mkdtempSync(path.join(os.tmpdir(), "rotmap-config-")));
afterAll(() => rmSync(folder, { recursive: true }));

function read(text) {
  writeFileSync(path.join(folder, "rotmap.yaml"), text);
  return readConfiguration(path.join(folder, "rotmap.yaml"));
}

const grid = { probes: ["A"], lengths: ["5k", "50k"], positions: ["end"], items: 1 };
const complete = (plan) => completePlan({ grid, ...plan }, { file: undefined, folders: null });

it("offers the simulated models and the presets when there is no file, or an empty one", async () => {
  for (const config of [await readConfiguration(""), await read("# nothing yet\n")]) {
    expect(config.models.map(({ provider }) => provider)).toEqual(Array(5).fill("simulated"));
    expect([planNames(config), config.haystacks]).toEqual([["quick", "paper", "strategies"], []]);
  }
});

it("finds plans and folders beside the file, and only by name", async () => {
  mkdirSync(path.join(folder, "docs"));
  writeFileSync(path.join(folder, "ours.yaml"), "grid: { probes: [A], lengths: [5k] }");
  const config = await read(
    "\uFEFFmodels:\r\n  - { name: m, variant: cold, baseUrl: 'http://127.0.0.1:1/v1', window: 8k }\r\nplans: [ours.yaml]\r\nhaystacks: [docs]\r\n",
  );
  expect(configuredModel(config, "m (cold)")).toMatchObject({ provider: "compatible", window: 8000 });
  expect(await configuredPlan(config, "ours")).toMatchObject({ origin: { folders: [path.join(folder, "docs")] } });
  expect(() => configuredModel(config, "gpt-4o")).toThrow(/has no model "gpt-4o"/);
  for (const name of ["ours.yaml", path.join(folder, "ours"), "constructor"])
    await expect(configuredPlan(config, name)).rejects.toThrow(/has no plan/);
});

it.each([
  ["models: [{ name: gpt-4o, apiKeyEnv: sk-secret-1 }]", /not a key/],
  ["models: [{ name: gpt-4o, apiKey: sk-secret-1 }]", /apiKey/],
  ["models: [gpt-4o\nkey: sk-secret-1: x", /is not YAML/],
  ["models: [gpt-4o, gpt-4o]", /listed twice/],
  ["plans: [a/quick.yaml]", /a plan "quick" already/],
  ["haystacks: [missing]", /haystack folder that cannot be read/],
])("refuses %s, and repeats no key", async (text, cause) => {
  const { message } = await read(text).catch((error) => error);
  expect(message).toMatch(cause);
  expect(message).not.toContain("sk-secret-1");
});

it("takes a hosted model's price from the list, tier by tier, and never for a server of one's own", async () => {
  const own = { name: "gpt-4o", variant: "local", baseUrl: "http://127.0.0.1:1/v1" };
  const given = { name: "gpt-4o", variant: "ours", price: { input: 1, output: 1 } };
  const { models } = await complete({ models: ["gpt-4o", own, given, "gpt-5.4"] });
  const costs = (inputTokens) => models.map((model) => callCost(model, { inputTokens, outputTokens: 0 }));
  expect(costs(100_000)).toEqual([0.25, null, 0.1, 0.25]);
  expect(costs(400_000)).toEqual([1, null, 0.4, 2]);
  await expect(complete({ models: ["gpt-4o"], budget: 5 })).resolves.toMatchObject({ budget: 5 });
  await expect(complete({ models: ["gpt-x"], budget: 5 })).rejects.toThrow(/a budget needs the price/);
});

it("leaves out, and names, the lengths past a model's window", async () => {
  const plan = await complete({ models: [{ name: "sim-steady", window: "8k" }, "sim-rotting"] });
  const asked = plannedTasks(plan).map(({ model, recipe }) => `${model.name} ${recipe.length}`);
  expect(asked.sort()).toEqual(["sim-rotting 5000", "sim-rotting 50000", "sim-steady 5000"]);
  expect(windowNotes(plan)).toEqual(["sim-steady has a window of 8,000 tokens, so it is not asked at 50,000."]);
});
