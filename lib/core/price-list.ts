import type * as Library from "@pydantic/genai-prices";
import { type Cost, costOf, DOLLAR, ownPrice, type Price, type Prices, type PriceTier } from "./cost";
import type { Usage } from "./trial";

// The makers' list prices, from the data that comes inside @pydantic/genai-prices. It has no code that makes a request.
// It is a megabyte, so it is loaded only once a trial needs it, and no component may import this file.

/** What may follow a model's name and leave it that model: a snapshot's date or number. */
const SNAPSHOT = /(-preview)?([-@](latest|20\d\d(-?\d\d){0,2}|\d\d-\d\d|\d{3,4}))?$/;
/** How Inspect, promptfoo and LiteLLM put the provider first: `openai/gpt-4o`, `anthropic:messages:claude-…`. */
const PROVIDED = /^([a-z-]+)[:/](?:(?:chat|messages|responses|completion):)?(.+)$/;
/** Prices change at midnight UTC, and off-peak ones on the half hour. */
const HALF_HOUR = 30 * 60 * 1000;
const DAY = 24 * 60 * 60 * 1000;

function spellingsIn(match: Library.MatchLogic): string[] {
  if ("or" in match) return match.or.flatMap(spellingsIn);
  if ("and" in match) return match.and.flatMap(spellingsIn);
  return "regex" in match ? [] : Object.values(match);
}

const stemOf = (name: string) => name.toLowerCase().replace(SNAPSHOT, "").replace(/-$/, "");

/** The library takes any name that starts with or contains a model's, such as a fine-tune's. We take only its own. */
function isNameOf(name: string, { id, match }: Library.ModelInfo): boolean {
  return [id, ...spellingsIn(match)].some((spelling) => stemOf(spelling) === stemOf(name));
}

/** As in the library, the whole call is billed at the highest tier that its prompt exceeds. */
function rateAt(rate: Library.ModelPrice[string], inputTokens: number): number | undefined {
  if (typeof rate !== "object") return rate;
  return rate.tiers.findLast(({ start }) => inputTokens > start)?.price ?? rate.base;
}

/** Whether two logs name one model: with or without its provider or snapshot, but never as two different snapshots. */
export function sameModel(first: string, second: string): boolean {
  const bare = (model: string) => model.trim().toLowerCase().replace(PROVIDED, "$2").replaceAll(".", "-");
  const a = bare(first);
  const b = bare(second);
  return a === b || stemOf(a) === b || a === stemOf(b);
}

/** A call's tokens. `context` is the whole prompt, of which some was read from a cache and some written to one. */
interface Tokens {
  context: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
}

export class PriceList {
  private readonly found = new Map<string, Library.ModelPrice | null>();

  private constructor(private readonly library: typeof Library) {}

  static async load(): Promise<PriceList> {
    return new PriceList(await import("@pydantic/genai-prices"));
  }

  /** The price at a time, in milliseconds since 1970. With none it is today's, at noon UTC. */
  priceOf(model: string, inputTokens: number, time: number | null): Price | null {
    const rates = this.ratesOf(model, time);
    const input = rateAt(rates?.input_mtok, inputTokens);
    const output = rateAt(rates?.output_mtok, inputTokens);
    return input === undefined || output === undefined ? null : { input, output };
  }

  /** What a call cost, in billionths of a dollar. Where the list has no price for the cache, its tokens are plain input. */
  costOfTokens(model: string, { context, cacheRead, cacheWrite, output }: Tokens, time: number | null): number | null {
    const price = this.priceOf(model, context, time);
    if (!price) return null;
    const rates = this.ratesOf(model, time);
    const millionths =
      Math.max(0, context - cacheRead - cacheWrite) * price.input +
      cacheRead * (rateAt(rates?.cache_read_mtok, context) ?? price.input) +
      cacheWrite * (rateAt(rates?.cache_write_mtok, context) ?? price.input) +
      output * price.output;
    return Math.round(millionths * (DOLLAR / 1e6));
  }

  /** The model's context window in tokens, where the list has it. */
  windowOf(model: string): number | null {
    return this.lookUp(model, new Date())?.model.context_window ?? null;
  }

  /** Today's prices for prompts of any length, shortest first. None if the model is not listed. */
  tiersOf(model: string): PriceTier[] {
    const rates = this.lookUp(model, new Date())?.model_price;
    const starts = [rates?.input_mtok, rates?.output_mtok].flatMap((rate) =>
      typeof rate === "object" ? rate.tiers.map(({ start }) => start) : [],
    );
    return [...new Set([0, ...starts])]
      .sort((a, b) => a - b)
      .flatMap((above) => {
        const price = this.priceOf(model, above + 1, null);
        return price ? { above, ...price } : [];
      });
  }

  private ratesOf(model: string, time: number | null): Library.ModelPrice | null {
    const at = time ?? Math.floor(Date.now() / DAY) * DAY + DAY / 2;
    const key = `${Math.floor(at / HALF_HOUR)} ${model}`;
    if (!this.found.has(key)) this.found.set(key, this.lookUp(model, new Date(at))?.model_price ?? null);
    return this.found.get(key) ?? null;
  }

  private lookUp(model: string, timestamp: Date): Library.PriceCalculationResult {
    const whole = model.trim().toLowerCase();
    const [, providerId, name = whole] = PROVIDED.exec(whole) ?? [];
    const listed = this.library.calcPrice({}, name, { providerId, timestamp });
    if (!listed || (providerId !== undefined && listed.provider.id !== providerId)) return null;
    return isNameOf(name, listed.model) ? listed : null;
  }
}

export interface Call extends Usage {
  model: string;
  simulated: boolean;
  collectedAt: number | null;
}

/** Gives what each of these calls cost: as logged, or else at the team's price, or else at the list price. */
export async function costsFor(calls: Usage[], prices: Prices | undefined): Promise<(call: Call) => Cost> {
  const list = calls.some(({ cost, inputTokens }) => cost === null && inputTokens) ? await PriceList.load() : null;
  return (call) =>
    costOf(call, (inputTokens) => {
      if (call.simulated) return null;
      return ownPrice(prices, call.model) ?? list?.priceOf(call.model, inputTokens, call.collectedAt) ?? null;
    });
}
