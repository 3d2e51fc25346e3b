import { UserError } from "@/lib/core/errors";
import { formatDollars } from "@/lib/core/format";
import { hasPrice, isHosted, worstCost } from "../cost";
import { modelTitle, type PlannedModel } from "../model";

export const needsBudget = (models: PlannedModel[]) => models.some((model) => (worstCost(model, 1e6) ?? 0) > 0);

/** Refuses a hosted model with no price, as no budget could hold it. Says which others are outside the budget. */
export function priceNotes(models: PlannedModel[]): string[] {
  return models.flatMap((model) => {
    const title = modelTitle(model);
    if (hasPrice(model)) return model.price ? [] : `${title} is priced from its maker’s list, with no discount.`;
    if (!isHosted(model)) return `${title} has no price, so what it costs is not counted.`;
    throw new UserError(
      "invalid",
      `${title} has no known price, so no budget could limit it. Give it a price in the configuration.`,
    );
  });
}

export function checkBudget(
  budget: number | null,
  limits: { needsBudget: boolean; highestBudget: number | null },
): void {
  if (!limits.needsBudget) return;
  if (budget === null) throw new UserError("invalid", "This job costs money, so it needs a budget.");
  if (limits.highestBudget !== null && budget > limits.highestBudget)
    throw new UserError("invalid", `The plan allows a budget of at most ${formatDollars(limits.highestBudget)}.`);
}
