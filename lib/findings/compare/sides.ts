import {
  compareValues,
  type Coordinates,
  coordinatesKey,
  type Dimension,
  DIMENSIONS,
  MISSING,
} from "@/lib/core/condition";
import { groupBy } from "@/lib/core/group";
import { type FactorValues, NO_VALUES } from "@/lib/core/study";
import type { Axes, View } from "@/lib/core/view";
import { axesOf } from "@/lib/heatmap/axes";
import { within } from "@/lib/heatmap/grid-layout";
import { both, type Both, type Counted } from "./types";

export function valuesBy(of: (dimension: Dimension) => string[]): FactorValues {
  const each = (name: Dimension) => [...new Set(of(name))].sort((a, b) => compareValues(name, a, b));
  return {
    ...NO_VALUES,
    model: each("model"),
    probe: each("probe"),
    length: each("length"),
    position: each("position"),
    mode: each("mode"),
    composition: each("composition"),
    variant: each("variant"),
    unit: each("unit"),
  };
}

/** The values that cells take. A factor that they are not split by has none. */
export const valuesOf = (cells: Counted[]) => valuesBy((name) => cells.flatMap(({ at }) => at[name] ?? []));

/** What no figure may pool: controls, and lengths in different units. */
export function keptApart(values: FactorValues): Dimension[] {
  return (["mode", "unit"] as const).filter((name) => values[name].filter((value) => value !== MISSING).length > 1);
}

/** The heatmap's axes, less the factors that the sides fix. */
export function differenceAxes(view: View, values: FactorValues, free: Dimension[]): Axes {
  const keep = (axis: Dimension[] | null) => axis?.filter((name) => free.includes(name)) ?? null;
  const { rows, columns } = axesOf({ ...view, rows: keep(view.rows), columns: keep(view.columns) }, values);
  const lacking = keptApart(values).filter((name) => !rows.includes(name) && !columns.includes(name));
  return { rows: [...lacking, ...rows], columns };
}

/** The free factors that alone keep the sides from having any condition in common. */
export function disjointDimensions(counts: Both<Counted[]>): Dimension[] {
  const { a, b } = both((side) => valuesOf(counts[side]));
  return DIMENSIONS.filter(
    (name) => a[name].length > 0 && b[name].length > 0 && !a[name].some((value) => b[name].includes(value)),
  );
}

/** What to vary when the reader has not said, best first. */
const WORTH_VARYING: Dimension[] = ["model", "variant", "length", "position", "composition", "probe"];

/** Pairs of values are quadratic, so only those with the most trials are tried. */
const MOST_CANDIDATES = 20;

/** A factor that only one side fixes is fixed on both, so two sides in one study are either disjoint or the same. */
export const completeSides = ({ a, b }: Both<Coordinates>): Both<Coordinates> => ({
  a: { ...b, ...a },
  b: { ...a, ...b },
});

export const differingDimensions = ({ a, b }: Both<Coordinates>) => DIMENSIONS.filter((name) => a[name] !== b[name]);

function candidates(cells: Counted[], dimension: Dimension) {
  const others = DIMENSIONS.filter((name) => name !== dimension);
  return [...groupBy(cells, ({ at }) => at[dimension] ?? "")]
    .map(([value, group]) => ({
      value,
      n: group.reduce((sum, cell) => sum + cell.n, 0),
      sizes: new Map(group.map((cell) => [coordinatesKey(cell.at, others), cell.n])),
    }))
    .sort((one, other) => other.n - one.n || compareValues(dimension, one.value, other.value))
    .slice(0, MOST_CANDIDATES);
}

/** The two values of a factor that have the most trials under conditions that they share. */
function bestPair(cells: Both<Counted[]>, dimension: Dimension): Both<Coordinates> | null {
  const options = both((side) => candidates(cells[side], dimension));
  const [best] = options.a
    .flatMap((a) =>
      options.b.map((b) => {
        const shared = [...a.sizes].map(([key, n]) => Math.min(n, b.sizes.get(key) ?? 0)).filter(Boolean);
        return { a: a.value, b: b.value, conditions: shared.length, trials: shared.reduce((sum, n) => sum + n, 0) };
      }),
    )
    .filter(({ a, b, conditions }) => a !== b && conditions > 0)
    .sort((one, other) => other.trials - one.trials || other.conditions - one.conditions);
  return best ? both((side) => ({ [dimension]: best[side] })) : null;
}

/** Within one study: two values that overlap, or with `a` given, its nearest counterpart. */
export function suggestWithin(cells: Counted[], a: Coordinates): Both<Coordinates> {
  const matching = (at: Coordinates) => cells.filter((cell) => within(cell.at, at));
  for (const dimension of WORTH_VARYING) {
    const { [dimension]: _, ...rest } = a;
    const pair = bestPair({ a: matching(a), b: matching(rest) }, dimension);
    if (pair) return both((side) => ({ ...a, ...pair[side] }));
  }
  return { a, b: a };
}

/** Across studies: model against the same model, or where they have none in common, two that overlap. */
export function suggestAcross(cells: Both<Counted[]>): Both<Coordinates> {
  const models = new Set(cells.a.map(({ at }) => at.model));
  const common = cells.b.some(({ at }) => models.has(at.model));
  return (common ? null : bestPair(cells, "model")) ?? { a: {}, b: {} };
}
