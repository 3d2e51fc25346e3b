import { z } from "zod";
import type { Usage } from "./trial";

/** Costs are kept in whole billionths of a dollar, so that a running sum equals a recount exactly. */
export const DOLLAR = 1e9;

/** Far above any model's price, and low enough for sums to stay exact. */
export const MAX_PRICE = 10_000;

const dollars = z.number().min(0).max(MAX_PRICE);

/** Dollars for a million tokens. */
export const priceSchema = z.object({ input: dollars, output: dollars });
export type Price = z.infer<typeof priceSchema>;

/** The price of a call whose prompt has more than `above` tokens. */
export interface PriceTier extends Price {
  above: number;
}

/** A team's own prices, by model. */
export type Prices = Record<string, Price>;

export function ownPrice(prices: Prices | undefined, model: string): Price | null {
  return prices && Object.hasOwn(prices, model) ? (prices[model] ?? null) : null;
}

export interface Cost {
  /** In billionths of a dollar; null where it is unknown. */
  cost: number | null;
  /** Priced from its tokens, as the log gave no cost. */
  estimated: boolean;
}

/** What a trial cost. `priceAt` gives the price for a prompt of so many tokens, and is asked only where the log gave no cost. */
export function costOf(usage: Usage, priceAt: (inputTokens: number) => Price | null): Cost {
  const { cost, inputTokens, outputTokens } = usage;
  if (cost !== null) return { cost: Math.round(cost * DOLLAR), estimated: false };
  // No prompt has 0 tokens: that is how scripts log a failed call.
  const price = inputTokens && outputTokens !== null ? priceAt(inputTokens) : null;
  if (!price) return { cost: null, estimated: false };
  const millionths = (inputTokens ?? 0) * price.input + (outputTokens ?? 0) * price.output;
  return { cost: Math.round(millionths * (DOLLAR / 1e6)), estimated: true };
}

/** A model whose log leaves some costs out, and the prices that could fill them. */
export interface PricedModel {
  model: string;
  /** The trials whose cost is an estimate, and those whose cost is unknown. */
  estimated: number;
  unknown: number;
  /** Today's list price, for a short prompt. */
  listed: Price | null;
  own: Price | null;
}
