import { calcPrice } from "@pydantic/genai-prices";
import { expect, it } from "vitest";
import { DOLLAR, type Prices } from "./cost";
import { type Call, costsFor, PriceList } from "./price-list";

const JUNE = Date.UTC(2026, 5, 17);

async function priced(given: Partial<Call>, prices?: Prices) {
  const usage = { cost: null, latency: null, inputTokens: 1000, outputTokens: 100 };
  const call = { model: "gpt-4o", simulated: false, collectedAt: JUNE, ...usage, ...given };
  return (await costsFor([call], prices))(call);
}

it.each([
  ["gpt-5.5", 272_000, JUNE],
  ["gpt-5.5", 272_001, JUNE],
  ["gemini-2.5-pro", 500_000, JUNE],
  ["claude-sonnet-4-6", 300_000, Date.UTC(2026, 1, 20)],
  ["claude-sonnet-4-6", 300_000, JUNE],
  ["o3", 1000, Date.UTC(2025, 4, 1)],
  ["deepseek-chat", 1000, Date.UTC(2025, 4, 1, 0, 29)],
  ["deepseek-chat", 1000, Date.UTC(2025, 4, 1, 0, 31)],
  ["claude-sonnet-4-20250514", 1000, JUNE],
  ["claude-3-5-sonnet-latest", 1000, JUNE],
  ["gpt-4o-2024-05-13", 1000, JUNE],
  ["gemini-2.0-flash-001", 1000, JUNE],
  ["GPT-4.1", 1000, JUNE],
])("prices %s at %i tokens as the library does", async (model, inputTokens, collectedAt) => {
  const usage = { input_tokens: inputTokens, output_tokens: 100 };
  const dollars = calcPrice(usage, model, { timestamp: new Date(collectedAt) })?.total_price ?? NaN;
  const { cost, estimated } = await priced({ model, inputTokens, collectedAt });
  expect(estimated).toBe(true);
  expect(Number(cost) / DOLLAR).toBeCloseTo(dollars, 8);
});

it.each(["openai/gpt-4o", "openai:chat:gpt-4o"])("reads the provider in %s", async (model) => {
  expect(await priced({ model })).toEqual({ cost: 3_500_000, estimated: true });
});

it.each<Partial<Call>>([
  { model: "claude-opus-4-5-distill" },
  { model: "gemini-2.5-pro-ft" },
  { model: "claude-sonnet-4-60" },
  { model: "gpt-4o-mine" },
  { model: "ollama/deepseek-chat" },
  { model: "my-openai/gpt-4o" },
  { model: "constructor" },
  { simulated: true },
  { inputTokens: 0, outputTokens: 0 },
  { outputTokens: null },
])("leaves the cost of %j unknown", async (call) => {
  expect(await priced(call, {})).toEqual({ cost: null, estimated: false });
});

it("puts the log before the team's price, and that before the list's", async () => {
  const prices = { "gpt-4o": { input: 1, output: 2 } };
  expect(await priced({ cost: 0 }, prices)).toEqual({ cost: 0, estimated: false });
  expect(await priced({}, prices)).toEqual({ cost: 1_200_000, estimated: true });
});

it("knows a listed model's window, and not that of a name which only resembles it", async () => {
  const list = await PriceList.load();
  expect(["gpt-4o", "openai/gpt-4o", "gpt-4o-ours", "ours"].map((model) => list.windowOf(model))).toEqual([
    128_000,
    128_000,
    null,
    null,
  ]);
});
