import {
  compareValues,
  type Condition,
  type Coordinates,
  coordinatesKey,
  DIMENSIONS,
  numberIn,
} from "@/lib/core/condition";
import type { Proportion } from "@/lib/core/stats/difference";
import { type Filters, SERIES_DIMENSIONS } from "@/lib/core/view";
import type { Arm } from "./types";

/** The scored trials of one condition and item. */
export interface Observation extends Proportion {
  condition: Condition;
  /** Null where the item does not recur across the series' lengths, and so is no stratum. */
  item: string | null;
}

export const seriesKey = (at: Coordinates) => coordinatesKey(at, SERIES_DIMENSIONS);
export const probeKey = (at: Coordinates) => coordinatesKey(at, ["model", "probe"]);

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

/** The filters that choose among series. */
export const seriesFilters = (filters: Filters): Filters =>
  Object.fromEntries(SERIES_DIMENSIONS.map((name) => [name, filters[name]]));

/** A sentence for each of the other filters, which what is said of whole series cannot heed. */
export function idleFilterNotices(filters: Filters): string[] {
  const own = seriesFilters(filters);
  return DIMENSIONS.filter((name) => filters[name] && !own[name]).map(
    (name) => `The filter on ${name} does not apply here: this is about whole series.`,
  );
}
