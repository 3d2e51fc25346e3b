import type { Proportion } from "./difference";

/** The standard error of an accuracy whose trials cluster by item, with no small-sample correction (Miller, 2024). */
export function clusteredStandardError(clusters: readonly Proportion[]): number {
  const n = clusters.reduce((sum, cluster) => sum + cluster.n, 0);
  if (n === 0) throw new RangeError("There are no trials");
  const accuracy = clusters.reduce((sum, cluster) => sum + cluster.passed, 0) / n;
  return Math.sqrt(clusters.reduce((sum, cluster) => sum + (cluster.passed - accuracy * cluster.n) ** 2, 0)) / n;
}
