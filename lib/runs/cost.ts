import { costOf, DOLLAR } from "@/lib/core/cost";
import { groupBy } from "@/lib/core/group";
import { PriceList } from "@/lib/core/price-list";
import type { PlannedModel } from "./model";
import type { Usage } from "./providers/types";
import type { Task } from "./schedule";

/** Another tokenizer can count more than ours: Claude's counted 23% more in the paper's logs. */
export const TOKENIZER_MARGIN = 1.5;

/** What an answer is taken to cost in an estimate, before any reasoning. */
const USUAL_OUTPUT_TOKENS = 150;

/** Gives its maker's list prices to each hosted model that has no price. A server of one's own has no list. */
export async function withListPrices(models: PlannedModel[]): Promise<PlannedModel[]> {
  const lacks = (model: PlannedModel) => !model.price && isHosted(model);
  if (!models.some(lacks)) return models;
  const list = await PriceList.load();
  return models.map((model) => (lacks(model) ? { ...model, listPrices: list.tiersOf(model.id) } : model));
}

export const isHosted = ({ provider }: PlannedModel) => provider === "openai" || provider === "anthropic";

/** In dollars; null where the model has no price. */
export function callCost({ price, listPrices }: PlannedModel, usage: Usage): number | null {
  const priceAt = (tokens: number) => price ?? listPrices?.findLast(({ above }) => tokens > above) ?? null;
  const { cost } = costOf({ ...usage, cost: null, latency: null }, priceAt);
  return cost === null ? null : cost / DOLLAR;
}

/** The most that one call can cost. */
export function worstCost(model: PlannedModel, tokens: number, margin = TOKENIZER_MARGIN): number | null {
  return callCost(model, { inputTokens: tokens * margin, outputTokens: model.maxOutputTokens });
}

export const hasPrice = (model: PlannedModel) => worstCost(model, 1) !== null;

/** What calls with prompts of these lengths are likely to cost, and the most that they could. */
export function estimateCalls(model: PlannedModel, lengths: number[]) {
  const outputTokens = Math.min(USUAL_OUTPUT_TOKENS, model.maxOutputTokens);
  const sum = (each: (tokens: number) => number | null) =>
    lengths.reduce((all, tokens) => all + (each(tokens) ?? 0), 0);
  return {
    tokens: sum((tokens) => tokens),
    cost: hasPrice(model) ? sum((inputTokens) => callCost(model, { inputTokens, outputTokens })) : null,
    costAtMost: hasPrice(model) ? sum((tokens) => worstCost(model, tokens)) : null,
  };
}

export function estimateTasks(tasks: Task[]) {
  return [...groupBy(tasks, (task) => task.model)].map(([model, own]) => {
    const anchors = own.filter((task) => task.anchor).length;
    return {
      model: model.name,
      variant: model.variant ?? null,
      trials: own.length - anchors,
      anchors,
      ...estimateCalls(
        model,
        own.map(({ recipe }) => recipe.length),
      ),
    };
  });
}

/** In dollars. */
export interface Spending {
  spent: number;
  /** The most that the calls under way could cost. */
  held: number;
}

/** A hard stop on spending. A call holds the most that it could cost until it is known what it did cost. */
export class Budget {
  private readonly holds = new Set<{ amount: number }>();
  private readonly waiting: (() => void)[] = [];

  /** `record` is told of each change, and no call starts until it has resolved. It must not reject. */
  constructor(
    readonly limit: number,
    public spent: number,
    private readonly record?: (spending: Spending) => Promise<void>,
  ) {}

  private get held(): number {
    return [...this.holds].reduce((sum, hold) => sum + hold.amount, 0);
  }

  /** Waits for room, and gives the function that settles the call; null when there will never be room. */
  async reserve(amount: number): Promise<((cost: number) => void) | null> {
    while (this.spent + this.held + amount > this.limit) {
      if (this.holds.size === 0) return null;
      await new Promise<void>((resolve) => this.waiting.push(resolve));
    }
    const hold = { amount };
    this.holds.add(hold);
    await this.record?.({ spent: this.spent, held: this.held });
    return (cost) => {
      this.holds.delete(hold);
      this.spent += cost;
      void this.record?.({ spent: this.spent, held: this.held });
      for (const wake of this.waiting.splice(0)) wake();
    };
  }
}
