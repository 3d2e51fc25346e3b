import betainc from "@stdlib/math-base-special-betainc";

/** McNemar's exact two-sided p, from the pairs that only one side passed: a binomial test at one half. */
export function mcnemarExact(onlyA: number, onlyB: number): number {
  if (![onlyA, onlyB].every((count) => Number.isInteger(count) && count >= 0)) {
    throw new RangeError("Pairs are counted in whole numbers");
  }
  if (onlyA === onlyB) return 1;
  return Math.min(1, 2 * betainc(0.5, Math.max(onlyA, onlyB), Math.min(onlyA, onlyB) + 1));
}
