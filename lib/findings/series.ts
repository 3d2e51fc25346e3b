import {
  compareCoordinates,
  compareValues,
  type Condition,
  type Coordinates,
  coordinatesKey,
  type Dimension,
  entriesOf,
  isOwnFactor,
  isTrialDimension,
  numberIn,
} from "@/lib/core/condition";
import { groupBy } from "@/lib/core/group";
import { dimensionLabel } from "@/lib/core/labels";
import type { Proportion } from "@/lib/core/stats/difference";
import { type FactorValues, splittingFactors } from "@/lib/core/study";
import { type Filters, namesSeries, pickFilters, SERIES_DIMENSIONS, type View } from "@/lib/core/view";
import type { Arm } from "./types";

/** The scored trials of one condition and item. */
export interface Observation extends Proportion {
  condition: Condition;
  /** Null where the item does not recur across the series' lengths, and so is no stratum. */
  item: string | null;
}

/** The dimensions of `at` that name a series. */
export const seriesDimensions = (at: Coordinates) => [
  ...SERIES_DIMENSIONS,
  ...Object.keys(at).filter(isOwnFactor).sort(),
];
export const seriesKey = (at: Coordinates) => coordinatesKey(at, seriesDimensions(at));
export const compareSeries = (a: Coordinates, b: Coordinates) => compareCoordinates(seriesDimensions(a), a, b);
export const probeKey = (at: Coordinates) => coordinatesKey(at, ["model", "probe"]);

/** Groups by something of a condition, which is worked out once for all the parts that share that object. */
export function groupByCondition<Part extends { condition: Condition }, Key>(
  parts: readonly Part[],
  keyOf: (condition: Condition) => Key,
): Map<Key, Part[]> {
  const keys = new Map<Condition, Key>();
  return groupBy(parts, ({ condition }) => {
    const key = keys.get(condition) ?? keyOf(condition);
    keys.set(condition, key);
    return key;
  });
}

/** Of depths, only 100% has the needle next to the question. */
export function armOf(position: string): Arm | null {
  if (position === "front" || position === "mid" || position === "end") return position;
  const depth = numberIn(position);
  return depth === null ? null : depth === 100 ? "end" : depth <= 10 ? "front" : "mid";
}

export function pooled(parts: readonly Proportion[]): Proportion {
  return parts.reduce((sum, part) => ({ passed: sum.passed + part.passed, n: sum.n + part.n }), { passed: 0, n: 0 });
}

/** Each length's x: its log, or its rank where any of the lengths is 0 or a word. */
export function lengthScale(lengths: Iterable<string>): Map<string, number> {
  const sorted = [...new Set(lengths)].sort((a, b) => compareValues("length", a, b));
  const ranked = sorted.some((length) => !numberIn(length));
  return new Map(sorted.map((length, rank) => [length, ranked ? rank : Math.log2(Number(length))]));
}

/** Below this ratio of longest to shortest, what differs between trials is hardly their length. */
const LEAST_SPAN = 1.25;

/** Whether these are one length, or so close together that they count as one. */
export function countAsOne(lengths: Iterable<string>): boolean {
  const distinct = [...new Set(lengths)];
  const numbers = distinct.flatMap((length) => numberIn(length) ?? []).sort((a, b) => a - b);
  if (distinct.length < 2) return true;
  return numbers.length === distinct.length && (numbers.at(-1) ?? 0) < LEAST_SPAN * (numbers[0] ?? 0);
}

/** What a view says of findings. */
export type SeriesView = Pick<View, "verdict" | "filters" | "pool">;

/** Which trials are analysed, and how they fall into series. Tests are adjusted over all of them. */
export interface Basis {
  /** The own factors that split series. */
  own: Dimension[];
  /** The filters on what a series pools: run, item, seed and the other own factors. */
  among: Filters;
}

export function basisOf({ filters, pool }: SeriesView, values: FactorValues): Basis {
  const own = splittingFactors(values, pool);
  return {
    own,
    among: pickFilters(filters, (name) => isTrialDimension(name) || (isOwnFactor(name) && !own.includes(name))),
  };
}

/** Whether a filter chooses among series or narrows their trials. One on length, say, does neither. */
export const appliesToSeries = (name: Dimension) => namesSeries(name) || isTrialDimension(name);

export const seriesFilters = (filters: Filters) => pickFilters(filters, appliesToSeries);

/** A sentence for each of the other filters, which what is said of whole series cannot heed. */
export function idleFilterNotices(filters: Filters): string[] {
  return entriesOf(filters)
    .filter(([name]) => !appliesToSeries(name))
    .map(([name]) => `The filter on ${dimensionLabel(name)} does not apply here: this is about whole series.`);
}

/** A link from a finding, kept to the runs, items and own factors' values that the finding rests on. */
export function linkedView({ filters, pool }: SeriesView, link: Partial<View>): Partial<View> {
  const kept = pickFilters(filters, (name) => isTrialDimension(name) || isOwnFactor(name));
  return { pool, ...link, filters: { ...kept, ...link.filters } };
}
