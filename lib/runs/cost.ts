import { groupBy } from "@/lib/core/group";
import type { PlannedModel } from "./plan";
import type { Usage } from "./providers/types";
import type { Task } from "./schedule";

/** Another tokenizer can count more than ours: Claude's counted 23% more in the paper's logs. */
export const TOKENIZER_MARGIN = 1.5;

/** What an answer is taken to cost in an estimate, before any reasoning. */
const USUAL_OUTPUT_TOKENS = 150;

export function costOf({ price }: PlannedModel, { inputTokens, outputTokens }: Usage): number | null {
  return price ? (inputTokens * price.input + outputTokens * price.output) / 1e6 : null;
}

/** The most that one call can cost. */
export function worstCost(model: PlannedModel, tokens: number, margin = TOKENIZER_MARGIN): number | null {
  return costOf(model, { inputTokens: tokens * margin, outputTokens: model.maxOutputTokens });
}

export function estimateTasks(tasks: Task[]) {
  return [...groupBy(tasks, (task) => task.model)].map(([model, own]) => {
    const tokens = own.reduce((sum, { recipe }) => sum + recipe.length, 0);
    const anchors = own.filter((task) => task.anchor).length;
    return {
      model: model.name,
      variant: model.variant ?? null,
      trials: own.length - anchors,
      anchors,
      tokens,
      cost: costOf(model, {
        inputTokens: tokens,
        outputTokens: own.length * Math.min(USUAL_OUTPUT_TOKENS, model.maxOutputTokens),
      }),
      costAtMost: costOf(model, {
        inputTokens: tokens * TOKENIZER_MARGIN,
        outputTokens: own.length * model.maxOutputTokens,
      }),
    };
  });
}

/** A hard stop on spending. A call holds the most that it could cost until it is known what it did cost. */
export class Budget {
  private readonly held = new Set<{ amount: number }>();
  private readonly waiting: (() => void)[] = [];

  constructor(
    readonly limit: number,
    public spent: number,
  ) {}

  /** Waits for room, and gives the function that settles the call; null when there will never be room. */
  async reserve(amount: number): Promise<((cost: number) => void) | null> {
    while ([...this.held].reduce((sum, hold) => sum + hold.amount, this.spent + amount) > this.limit) {
      if (this.held.size === 0) return null;
      await new Promise<void>((resolve) => this.waiting.push(resolve));
    }
    const hold = { amount };
    this.held.add(hold);
    return (cost) => {
      this.held.delete(hold);
      this.spent += cost;
      for (const wake of this.waiting.splice(0)) wake();
    };
  }
}
