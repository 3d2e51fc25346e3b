import { BANDS, isBand } from "@/lib/core/bands";
import { type Dimension, MISSING } from "@/lib/core/condition";
import { type FactorValues, splittingFactors, valuesIn } from "@/lib/core/study";
import { type Axes, type Filters, scopeOf, type View } from "@/lib/core/view";

function valuesInScope(dimension: Dimension, scope: Filters, values: FactorValues): string[] {
  return valuesIn(values, dimension).filter((value) => scope[dimension]?.includes(value) ?? true);
}

/** The one unit of the lengths that the filters keep, if they have one. */
export function unitOf(filters: Filters, { unit: units }: Pick<FactorValues, "unit">): string | undefined {
  const [unit, ...others] = units.filter((value) => value !== MISSING && (filters.unit?.includes(value) ?? true));
  return others.length === 0 && unit !== "label" ? unit : undefined;
}

/** Adds the splits that no view may leave out: controls are never pooled, and units never share an axis. */
export function withRequiredSplits(by: Dimension[], scope: Filters, values: FactorValues, others: Dimension[] = []) {
  const lacks = (dimension: Dimension) => !by.includes(dimension) && !others.includes(dimension);
  const units = valuesInScope("unit", scope, values).filter((unit) => unit !== MISSING);
  const firstLength = by.find((dimension) => dimension === "length" || dimension === "length_band");
  const split = by.flatMap((dimension): Dimension[] =>
    dimension === firstLength && units.length > 1 && lacks("unit") ? ["unit", dimension] : [dimension],
  );
  const modes: Dimension[] = valuesInScope("mode", scope, values).length > 1 && lacks("mode") ? ["mode"] : [];
  return [...modes, ...split];
}

/** The axes that the view names, or else probe and position against model and length, with variants and own factors kept apart. */
export function axesOf(view: View, values: FactorValues): Axes {
  const scope = scopeOf({ filters: view.filters, cell: null });
  const named = [...(view.rows ?? []), ...(view.columns ?? [])].map((name) => (isBand(name) ? BANDS[name].of : name));
  const variants = ["variant", ...splittingFactors(values, view.pool)];
  const usual = (dimensions: Dimension[]) =>
    dimensions.filter((dimension) => {
      const all = valuesIn(values, dimension);
      const given = all.some((value) => value !== MISSING && value !== "na");
      const worthShowing = variants.includes(dimension) ? all.length > 1 : given;
      return worthShowing && !named.includes(dimension);
    });
  const chosenRows = view.rows ?? usual(["probe", ...variants, "position"]);
  const chosenColumns = (view.columns ?? usual(["model", "length"])).filter((name) => !chosenRows.includes(name));
  const rows = withRequiredSplits(chosenRows, scope, values, chosenColumns);
  return { rows, columns: withRequiredSplits(chosenColumns, scope, values, rows) };
}

/** The axes with lengths and depths grouped into bands, or ungrouped if they are. Null where bands would merge nothing. */
export function toggleBands(axes: Axes, values: FactorValues): { banded: boolean; toggled: Axes } | null {
  const all = [...axes.rows, ...axes.columns];
  const banded = all.some(isBand);
  const swaps = new Map(
    Object.entries(BANDS).flatMap(([band, { of }]): [Dimension, Dimension][] => {
      if (banded) return [[band, of]];
      return all.includes(of) && valuesIn(values, band).length < values[of].length ? [[of, band]] : [];
    }),
  );
  const swapped = (axis: Dimension[]) => [...new Set(axis.map((name) => swaps.get(name) ?? name))];
  return swaps.size === 0 ? null : { banded, toggled: { rows: swapped(axes.rows), columns: swapped(axes.columns) } };
}
