import { type Dimension, MISSING } from "@/lib/core/condition";
import type { FactorValues } from "@/lib/core/study";
import { type Axes, type Filters, scopeOf, type View } from "@/lib/core/view";

function valuesInScope(dimension: Dimension, scope: Filters, values: FactorValues): string[] {
  return values[dimension].filter((value) => scope[dimension]?.includes(value) ?? true);
}

/** Adds the splits that no view may leave out: controls are never pooled, and units never share an axis. */
export function withRequiredSplits(by: Dimension[], scope: Filters, values: FactorValues, others: Dimension[] = []) {
  const lacks = (dimension: Dimension) => !by.includes(dimension) && !others.includes(dimension);
  const units = valuesInScope("unit", scope, values).filter((unit) => unit !== MISSING);
  const split = by.flatMap((dimension): Dimension[] =>
    dimension === "length" && units.length > 1 && lacks("unit") ? ["unit", "length"] : [dimension],
  );
  const modes: Dimension[] = valuesInScope("mode", scope, values).length > 1 && lacks("mode") ? ["mode"] : [];
  return [...modes, ...split];
}

/** The axes that the view names, or else probe and position against model and length, with variants kept apart. */
export function axesOf(view: View, values: FactorValues): Axes {
  const scope = scopeOf({ filters: view.filters, cell: null });
  const named = [...(view.rows ?? []), ...(view.columns ?? [])];
  const usual = (dimensions: Dimension[]) =>
    dimensions.filter((dimension) => {
      const given = values[dimension].filter((value) => value !== MISSING && value !== "na");
      const worthShowing = dimension === "variant" ? values.variant.length > 1 : given.length > 0;
      return worthShowing && !named.includes(dimension);
    });
  const chosenRows = view.rows ?? usual(["probe", "variant", "position"]);
  const chosenColumns = (view.columns ?? usual(["model", "length"])).filter((name) => !chosenRows.includes(name));
  const rows = withRequiredSplits(chosenRows, scope, values, chosenColumns);
  return { rows, columns: withRequiredSplits(chosenColumns, scope, values, rows) };
}
