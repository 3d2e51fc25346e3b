import { numberIn } from "@/lib/core/condition";
import { groupBy } from "@/lib/core/group";
import { mixedLogit } from "@/lib/core/stats/mixed-logit";
import { armOf, countAsOne, type Observation } from "./series";
import type { ItemModel } from "./types";

const FEWEST_ITEMS = 3;
/** A sweep of more depths than this has too few trials at each to give each a term, so they go by arm. */
const MOST_POSITIONS = 12;

const byText = (a: string, b: string) => Number(a > b) - Number(a < b);

function inFixedOrder(a: Observation, b: Observation): number {
  return (
    byText(a.item ?? "", b.item ?? "") ||
    byText(a.condition.length, b.condition.length) ||
    byText(a.condition.position, b.condition.position) ||
    a.n - b.n ||
    a.passed - b.passed
  );
}

/**
 * The mixed-effects logistic regression of one series (Jagtap 2026, section 2.6): pass on log2(length) and position,
 * with an intercept for each recurring item. A length of 0, or a word, cannot be doubled and is left out.
 */
export function fitItemModel(series: readonly Observation[]): ItemModel | null {
  const usable = series.filter(({ item, n, condition }) => item !== null && n > 0 && numberIn(condition.length));
  // Sums of fractions depend on their order, and two databases give rows in different ones.
  usable.sort(inFixedOrder);
  const items = [...groupBy(usable, ({ item }) => item).values()];
  const recurring = items.filter((own) => !countAsOne(own.map(({ condition }) => condition.length)));
  if (recurring.length < FEWEST_ITEMS) return null;
  const positions = new Set(usable.map(({ condition }) => condition.position));
  const termOf = (position: string) => (positions.size > MOST_POSITIONS ? armOf(position) : position);
  const terms = [...new Set([...positions].map(termOf))];
  const fit = mixedLogit(
    items.map((own) =>
      own.map(({ condition, passed, n }) => ({
        x: Math.log2(Number(condition.length)),
        level: terms.indexOf(termOf(condition.position)),
        passed,
        n,
      })),
    ),
  );
  return (
    fit && { slope: fit.slope, standardError: fit.standardError, itemDeviation: fit.deviation, items: items.length }
  );
}
