import { describe, expect, it } from "vitest";
import { fileOf, jsonLines, readAll } from "../testing";

const read = (row: object, options = {}) =>
  readAll(jsonLines({ model: "m", length: 1000, outcome: "pass", ...row }), options);
const readCsv = (text: string, options = {}) => readAll(fileOf(text, { path: "a.csv" }), options);

describe("usage and a run's label", () => {
  it.each<[object, object]>([
    [{}, { cost: null, latency: null, inputTokens: null, outputTokens: null, runLabel: null }],
    [
      { cost: 0, latency: 1.5, input_tokens: 10, output_tokens: 0 },
      { cost: 0, latency: 1.5, inputTokens: 10, outputTokens: 0 },
    ],
    [
      { cost: "$0.012", input_tokens: "1,200" },
      { cost: 0.012, inputTokens: 1200 },
    ],
    [
      { cost: "$1,200", latency: "1.250 s" },
      { cost: 1200, latency: 1.25 },
    ],
    [
      { cost: "0,5 USD", latency: "850ms" },
      { cost: 0.5, latency: 0.85 },
    ],
    [
      { cost_usd: "1.2e-05", latencyMs: 850 },
      { cost: 0.000012, latency: 0.85 },
    ],
    [{ "Latency (ms)": "1,200" }, { latency: 1.2 }],
    [{ usage: { prompt_tokens: 9, completion_tokens: 2 } }, { inputTokens: 9, outputTokens: 2 }],
    [{ run_label: " night 7 " }, { runLabel: "night 7", condition: { variant: "" } }],
  ])("reads %j", async (row, trial) => {
    expect(await read(row)).toMatchObject({ format: "native", trials: [trial], notes: [] });
  });

  it.each<[string, unknown, string]>([
    ["cost", "n/a", "cost"],
    ["cost", { total: 1 }, "cost"],
    ["cost", "€0.50", "cost"],
    ["cost", -1, "cost"],
    ["latency", "slow", "latency"],
    ["latency", "1,200", "latency"],
    ["input_tokens", 1.5, "inputTokens"],
    ["run_label", "latest", "runLabel"],
  ])("leaves the %s %j unknown, and says so", async (field, value, property) => {
    expect(await read({ [field]: value })).toMatchObject({
      trials: [{ [property]: null }],
      notes: [expect.stringContaining(`The ${field} of 1 row is left unknown`)],
    });
  });

  it("refuses an unreadable value in a column that was mapped", async () => {
    const { problems } = await read({ paid: "a lot" }, { map: { cost: "paid" } });
    expect(problems).toEqual(['1: cost is "a lot", but must be a number']);
  });

  it("converts a mapped column that says milliseconds, once", async () => {
    expect((await read({ took_ms: 1500 }, { map: { latency: "took_ms" } })).trials).toMatchObject([{ latency: 1.5 }]);
    const table = await readCsv("llm,passed,latency_ms\nm,true,1500\n", { map: { latency: "latency_ms" } });
    expect(table).toMatchObject({ format: "table", trials: [{ latency: 1.5 }] });
  });

  it("reads a column named run as the variant, unless it is mapped to the run", async () => {
    const csv = "model,length,outcome,run\nm,1000,pass,a\nm,1000,fail,a\n";
    expect((await readCsv(csv)).trials[0]).toMatchObject({ runLabel: null, condition: { variant: "a" } });
    const mapped = await readCsv(csv, { map: { run: "run" } });
    expect(mapped.trials[0]).toMatchObject({ runLabel: "a", condition: { variant: "" } });
  });

  it("still takes input_tokens for the length of a table that has no other", async () => {
    const { trials } = await readCsv("model,outcome,input_tokens\nm,pass,1000\nm,fail,2000\n");
    expect(trials[1]).toMatchObject({ inputTokens: 2000, condition: { length: "2000" } });
  });

  it("takes no billing log for trials", async () => {
    const log = jsonLines({ model: "m", cost: 1, input_tokens: 5, output_tokens: 2 });
    expect(await readAll(log)).toMatchObject({ skipped: expect.any(String), trials: [] });
  });
});
