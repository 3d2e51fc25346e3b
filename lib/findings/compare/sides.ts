import { BANDS, isBand } from "@/lib/core/bands";
import {
  compareValues,
  type Coordinates,
  coordinatesKey,
  type Dimension,
  DIMENSIONS,
  entriesOf,
  MISSING,
} from "@/lib/core/condition";
import { groupBy } from "@/lib/core/group";
import { type FactorValues, NO_VALUES, valuesIn } from "@/lib/core/study";
import type { Axes, View } from "@/lib/core/view";
import { axesOf } from "@/lib/heatmap/axes";
import { within } from "@/lib/heatmap/grid-layout";
import { pooled } from "../series";
import { both, type Both, type Counted } from "./types";

export function valuesBy(
  dimensions: Dimension[],
  of: (dimension: Dimension) => string[],
  runs?: string[],
): FactorValues {
  const each = (name: Dimension) => [...new Set(of(name))].sort((a, b) => compareValues(name, a, b, runs));
  return { ...NO_VALUES, ...Object.fromEntries(dimensions.map((name) => [name, each(name)])) };
}

/** The values that cells take. A factor that they are not split by has none. */
export const valuesOf = (cells: Counted[]) =>
  valuesBy(Object.keys(cells[0]?.at ?? {}), (name) => cells.flatMap(({ at }) => at[name] ?? []));

/**
 * The dimensions on which trials must agree to be compared: all of a condition's that the sides do not fix, and any
 * other that the view draws. Where the view or the sides go by bands, being in one band is agreement enough.
 */
export function freeDimensions(view: View, sides: Both<Coordinates>, own: Dimension[]): Dimension[] {
  const drawn = view.by ?? [...(view.rows ?? []), ...(view.columns ?? [])];
  const banded: Dimension[] = [...drawn, ...Object.keys(sides.a)].filter(isBand).map((band) => BANDS[band].of);
  const conditions = [...DIMENSIONS, ...own].filter((name) => !banded.includes(name));
  return [...new Set([...conditions, ...drawn])].filter((name) => sides.a[name] === undefined);
}

export const isLength = (name: Dimension) => name === "length" || name === "length_band";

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
  return entriesOf(a)
    .filter(
      ([name, own]) =>
        own.length > 0 && valuesIn(b, name).length > 0 && !own.some((value) => valuesIn(b, name).includes(value)),
    )
    .map(([name]) => name);
}

/** What to vary when the reader has not said, best first. */
const worthVarying = (own: Dimension[]) => ["model", "variant", ...own, "length", "position", "composition", "probe"];

/** Pairs of values are quadratic, so only those with the most trials are tried. */
const MOST_CANDIDATES = 20;

/** A factor that only one side fixes is fixed on both, so two sides in one study are either disjoint or the same. */
export const completeSides = ({ a, b }: Both<Coordinates>): Both<Coordinates> => ({
  a: { ...b, ...a },
  b: { ...a, ...b },
});

export const differingDimensions = ({ a, b }: Both<Coordinates>) =>
  Object.keys(a).filter((name) => a[name] !== b[name]);

function candidates(cells: Counted[], dimension: Dimension) {
  const others = Object.keys(cells[0]?.at ?? {}).filter((name) => name !== dimension);
  return [...groupBy(cells, ({ at }) => at[dimension] ?? "")]
    .map(([value, group]) => ({
      value,
      n: group.reduce((sum, cell) => sum + cell.n, 0),
      sizes: new Map(
        [...groupBy(group, ({ at }) => coordinatesKey(at, others))].map(([key, same]) => [key, pooled(same).n]),
      ),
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

/** Within one study: two values that overlap, or with `a` given, its nearest counterpart. Failing that, at any lengths. */
export function suggestWithin(cells: Counted[], a: Coordinates, own: Dimension[]): Both<Coordinates> | null {
  const anyLength = cells.map(({ at: { length: _, ...at }, ...counts }) => ({ at, ...counts }));
  for (const among of [cells, anyLength]) {
    const matching = (at: Coordinates) => among.filter((cell) => within(cell.at, at));
    for (const dimension of worthVarying(own)) {
      const { [dimension]: _, ...rest } = a;
      const pair = bestPair({ a: matching(a), b: matching(rest) }, dimension);
      if (pair) return both((side) => ({ ...a, ...pair[side] }));
    }
  }
  return null;
}

/** The run of `a`, or else the latest, against the one before it. */
export function suggestRuns(a: Coordinates, runs: string[]): Both<Coordinates> | null {
  const place = a.run === undefined ? runs.length - 1 : runs.indexOf(a.run);
  const other = runs[place - 1] ?? runs[place + 1];
  return place < 0 || other === undefined ? null : { a: { ...a, run: runs[place] }, b: { ...a, run: other } };
}

/** Across studies: model against the same model, or where they have none in common, two that overlap. */
export function suggestAcross(cells: Both<Counted[]>): Both<Coordinates> {
  const models = new Set(cells.a.map(({ at }) => at.model));
  const common = cells.b.some(({ at }) => models.has(at.model));
  return (common ? null : bestPair(cells, "model")) ?? { a: {}, b: {} };
}
