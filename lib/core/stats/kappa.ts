/**
 * Cohen's kappa (1960) of two raters: their agreement beyond chance, as a share of the most that there could be. It is
 * null where chance alone would give full agreement, which is when both used one and the same category throughout.
 */
export function cohensKappa<Category>(pairs: readonly (readonly [Category, Category])[]): number | null {
  const n = pairs.length;
  const uses = (rater: 0 | 1, category: Category) => pairs.filter((pair) => pair[rater] === category).length;
  // Both are counted in n², so that they stay whole numbers.
  const observed = n * pairs.filter(([first, second]) => first === second).length;
  const expected = [...new Set(pairs.flat())].reduce((sum, each) => sum + uses(0, each) * uses(1, each), 0);
  return expected === n * n ? null : (observed - expected) / (n * n - expected);
}
