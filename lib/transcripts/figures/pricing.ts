import { type Cost, DOLLAR } from "@/lib/core/cost";
import type { PriceList } from "@/lib/core/price-list";
import type { Call, Transcript } from "../types";

export type Pricing = Pick<PriceList, "costOfTokens" | "windowOf">;

/** As logged, or else at the list price of its day. A simulated model has no list price. */
export function costOfCall({ simulated }: Transcript, call: Call, prices: Pricing): Cost {
  if (call.cost !== null) return { cost: Math.round(call.cost * DOLLAR), estimated: false };
  const cost = simulated || call.model === null ? null : prices.costOfTokens(call.model, call, call.at);
  return { cost, estimated: cost !== null };
}

/** The log's window, or else the listed one, unless a call of this model went past it and so shows it to be wrong. */
export function windowOf(transcript: Transcript, model: string, prices: Pricing): number | null {
  if (transcript.window !== null) return transcript.window;
  const listed = transcript.simulated || !model ? null : prices.windowOf(model);
  if (listed === null) return null;
  return transcript.calls.some((call) => call.model === model && call.context > listed) ? null : listed;
}
