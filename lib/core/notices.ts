import { entriesOf } from "./condition";
import { dimensionLabel, valueLabel } from "./labels";
import { LATEST_RUN } from "./run";
import { type FactorValues, valuesIn } from "./study";
import type { View } from "./view";

const MOST_VALUES_NAMED = 8;

/** A sentence for each value that the view names and the study lacks. Such a value matches nothing. */
export function unknownValueNotices({ filters, cell }: View, values: FactorValues): string[] {
  return entriesOf({ ...filters, ...cell }).flatMap(([dimension]) => {
    const known = valuesIn(values, dimension);
    const asked = new Set([...(filters[dimension] ?? []), cell?.[dimension]]);
    const named = known.slice(0, MOST_VALUES_NAMED).map((value) => valueLabel(dimension, value));
    const choices = named.length === 0 ? "" : ` It has ${named.join(", ")}${known.length > named.length ? ", …" : "."}`;
    return [...asked]
      .filter((value) => value !== undefined)
      .filter((value) => !known.includes(value) && !(dimension === "run" && value === LATEST_RUN))
      .map((value) => `This study has no ${dimensionLabel(dimension)} "${value}".${choices}`);
  });
}

const LIST_FILTERS = ["outcome", "logged", "rescored", "reviewed", "only", "rule", "text", "q"] as const;

/** A sentence for each filter that narrows only a list of answers, where counts are asked for. */
export function listFilterNotices(view: View): string[] {
  return LIST_FILTERS.filter((name) => view[name].length > 0).map(
    (name) => `"${name}" narrows only a list of answers, and does not apply to these counts.`,
  );
}
