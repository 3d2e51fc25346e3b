import type { Usage } from "./trial";

/** Costs are kept in whole billionths of a dollar, so that a running sum equals a recount exactly. */
export const DOLLAR = 1e9;

export interface Cost {
  /** In billionths of a dollar; null where it is unknown. */
  cost: number | null;
  /** Priced from its tokens, as the log gave no cost. */
  estimated: boolean;
}

/** What a trial cost. */
export function costOf({ cost }: Usage): Cost {
  return { cost: cost === null ? null : Math.round(cost * DOLLAR), estimated: false };
}
