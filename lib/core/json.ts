import type { TrialSummary } from "./answer";
import { type Cell, costPerPass, totalCost } from "./cell";
import { coordinateEntries, type Coordinates, MISSING, numberIn } from "./condition";

export type FactorsJson = Record<string, string | number | null>;

/** Factor values as the API gives them: a length or depth is a number where it can be, and what is missing is null. */
export function factorsJson(at: Coordinates): FactorsJson {
  return Object.fromEntries(
    coordinateEntries(at).map(([dimension, value]) => {
      const number = dimension === "length" || dimension === "position" ? numberIn(value) : null;
      return [dimension, number ?? (value === MISSING ? null : value)];
    }),
  );
}

export function cellJson(cell: Cell) {
  const { at, n, passed, errors, unscored, estimate, score, spend, latency } = cell;
  const { accuracy = null, lower = null, upper = null } = estimate ?? {};
  const graded = score && { meanScore: score.mean, scoreMin: score.min, scoreMax: score.max };
  const usage = {
    cost: totalCost(cell),
    costPerPass: costPerPass(cell),
    ...(spend && { costEstimated: spend.estimated, costMissing: spend.missing }),
    latencyMedian: latency?.median ?? null,
  };
  return { ...factorsJson(at), n, passed, errors, unscored, accuracy, lower, upper, ...graded, ...usage };
}

export function trialJson<T extends TrialSummary>({ id, condition, ...rest }: T) {
  return { id, ...factorsJson(condition), ...rest };
}
