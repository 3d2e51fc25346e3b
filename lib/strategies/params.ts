import { anyString, optional, ownParams, wholeNumber } from "@/lib/core/params";

/** The set-up that the page shows, and the page of its episodes. */
export const STRATEGY_PARAMS = ownParams<{ setUp: string | null; page: number }>({
  setUp: [optional(anyString), null],
  page: [wholeNumber(1, 1e6), 1],
});
