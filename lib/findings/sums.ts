import { coordinatesKey, type Coordinates, type Dimension, pickCoordinates } from "@/lib/core/condition";
import type { TrialGroup } from "@/lib/core/digest";
import { groupBy } from "@/lib/core/group";
import type { Verdict } from "@/lib/core/trial";
import { groupByCondition, type Observation, seriesKey } from "./series";
import type { DriftSums } from "./trust/drift";
import { driftSums } from "./trust/drift-sums";
import type { ItemCount, ItemSums } from "./trust/items";
import type { MeasuredTokens } from "./trust/measured-length";
import type { Contexts } from "./trust/repeats";

/** All that findings and checks need of one model and probe's trials, and cannot have from the rollup. */
export interface ProbeSums {
  observations: Record<Verdict, Observation[]>;
  /** The keys of the series in which some trial was judged twice. */
  judgedTwice: string[];
  lengths: MeasuredTokens[];
  /** These three are under one verdict. */
  items: ItemSums[];
  contexts: Contexts[];
  drift: DriftSums | null;
}

const sum = <T>(parts: T[], term: (part: T) => number) => parts.reduce((total, part) => total + term(part), 0);
const isScored = (group: TrialGroup, verdict: Verdict) => group[verdict] === "pass" || group[verdict] === "fail";

/** Splits groups by some of their conditions' values. */
function split(groups: TrialGroup[], by: Dimension[]): { at: Coordinates; groups: TrialGroup[] }[] {
  return [...groupByCondition(groups, (condition) => coordinatesKey(condition, by)).values()].map((own) => ({
    at: pickCoordinates(own[0]?.condition ?? {}, by),
    groups: own,
  }));
}

/** One series' trials by condition and item. Items that do not recur across its lengths are pooled. */
function placesOf(series: TrialGroup[]) {
  const firstLength = new Map<string | null, string>();
  const recurring = new Set<string | null>();
  for (const { item, condition } of series) {
    if (!firstLength.has(item)) firstLength.set(item, condition.length);
    else if (firstLength.get(item) !== condition.length) recurring.add(item);
  }
  return [...groupBy(series, ({ condition }) => condition)].flatMap(([condition, own]) =>
    [...groupBy(own, ({ item }) => (recurring.has(item) ? item : null))].map(([item, groups]) => ({
      condition,
      item,
      groups,
    })),
  );
}

const MOST_LISTED = 20;

/** How the failures among these counted trials fall among their items. */
export function itemSums(at: Coordinates, groups: TrialGroup[], verdict: Verdict): ItemSums {
  const counts = new Map<string, ItemCount>();
  let withoutItem = 0;
  for (const group of groups.filter((each) => isScored(each, verdict))) {
    const { item, trials } = group;
    if (item === null) {
      withoutItem += trials;
      continue;
    }
    const count = counts.get(item) ?? { item, failed: 0, n: 0 };
    counts.set(item, count);
    count.n += trials;
    if (group[verdict] === "fail") count.failed += trials;
  }
  const items = [...counts.values()].sort((a, b) => b.failed - a.failed || a.n - b.n || (a.item < b.item ? -1 : 1));
  const n = sum(items, (each) => each.n);
  const failed = sum(items, (each) => each.failed);
  const squares = sum(items, (each) => (each.failed - (failed / n) * each.n) ** 2);
  return { at, items: items.length, n, failed, withoutItem, squares, worst: items.slice(0, MOST_LISTED) };
}

/** Contexts are hashes, so their low bits place them in a table. Sorting them takes longer. */
function distinctContexts(groups: TrialGroup[]): number {
  const size = 2 ** Math.ceil(Math.log2(2 * sum(groups, ({ contexts }) => contexts.length) + 1));
  const table = new Float64Array(size).fill(Infinity);
  let distinct = 0;
  for (const { contexts } of groups) {
    for (const context of contexts) {
      let slot = context & (size - 1);
      while (table[slot] !== Infinity && table[slot] !== context) slot = (slot + 1) & (size - 1);
      if (table[slot] === Infinity) distinct++;
      table[slot] = context;
    }
  }
  return distinct;
}

/** Another variant or own factor makes a context another. */
function contextCounts(at: Contexts["at"], scored: TrialGroup[], own: Dimension[]): Contexts[] {
  return [...groupBy(scored, ({ condition }) => condition.mode)].map(([mode, groups]) => ({
    at,
    mode,
    trials: sum(groups, ({ trials }) => trials),
    hashed: sum(groups, ({ contexts }) => contexts.length),
    distinct: sum(split(groups, ["variant", ...own]), (variant) => distinctContexts(variant.groups)),
  }));
}

export function sumProbe(at: Contexts["at"], all: TrialGroup[], own: Dimension[], verdict: Verdict): ProbeSums {
  const isPresent = ({ condition }: TrialGroup) => condition.mode === "present";
  const counted = all.filter(({ anchor }) => !anchor);
  const scored = all.filter((group) => isScored(group, verdict));
  const series = split(counted.filter(isPresent), ["model", "probe", "variant", "unit", ...own]);
  const places = series.flatMap(({ groups }) => placesOf(groups));
  const under = (name: Verdict) =>
    places.map(({ condition, item, groups }) => ({
      condition,
      item,
      passed: sum(groups, (group) => (group[name] === "pass" ? group.trials : 0)),
      n: sum(groups, (group) => (isScored(group, name) ? group.trials : 0)),
    }));
  return {
    observations: { logged: under("logged"), rescored: under("rescored"), reviewed: under("reviewed") },
    judgedTwice: series
      .filter(({ groups }) => groups.some((group) => group.judgedTwice))
      .map((each) => seriesKey(each.at)),
    lengths: [...groupBy(counted, ({ condition }) => condition)].map(([{ model, length, unit }, groups]) => ({
      model,
      length,
      unit,
      measured: sum(groups, ({ measured }) => measured),
      tokens: sum(groups, ({ tokens }) => tokens),
    })),
    items: series
      .map((each) => itemSums(each.at, each.groups, verdict))
      .filter(({ n, withoutItem }) => n + withoutItem > 0),
    contexts: contextCounts(
      at,
      scored.filter(({ anchor }) => !anchor),
      own,
    ),
    drift: driftSums(at, scored.filter(isPresent), verdict),
  };
}
