import type { Level } from "@/lib/core/cell";
import {
  compareCoordinates,
  type Coordinates,
  coordinatesKey,
  type Dimension,
  pickCoordinates,
} from "@/lib/core/condition";
import { groupBy } from "@/lib/core/group";
import { estimateOf } from "@/lib/core/stats/clopper-pearson";
import { newcombeDifference } from "@/lib/core/stats/difference";
import { fisherExact } from "@/lib/core/stats/fisher";
import { holm } from "@/lib/core/stats/holm";
import { mcnemarExact } from "@/lib/core/stats/mcnemar";
import {
  both,
  type Both,
  type Contrast,
  type Counted,
  type Figures,
  type OutcomeCounts,
  type PairCounts,
  SIDES,
  type Stratum,
  type Test,
} from "./types";

/** The paired test speaks for a cell only where it has seen nearly all of both sides. */
const PAIRED_SHARE = 0.9;

/** The total variation between the sides' mixes of conditions, which is the most it can move their difference. */
const UNEVEN_FROM = 0.1;

export function strataOf(
  counts: Both<Counted[]>,
  free: Dimension[],
  pairs: Map<string, PairCounts>,
  unlikeAt: (at: Coordinates) => string[],
): Stratum[] {
  const strata = new Map<string, Stratum>();
  for (const side of SIDES) {
    for (const { at, ...tally } of counts[side]) {
      const key = coordinatesKey(at, free);
      const stratum = strata.get(key) ?? { at, a: null, b: null, pairs: pairs.get(key) ?? null, unlike: unlikeAt(at) };
      strata.set(key, { ...stratum, [side]: tally });
    }
  }
  return [...strata.values()];
}

function totals<Key extends string>(items: (Record<Key, number> | null)[]) {
  return (key: Key) => items.reduce((sum, item) => sum + (item?.[key] ?? 0), 0);
}

function figuresOf(tallies: (OutcomeCounts | null)[], level: Level): Figures {
  const sum = totals<keyof OutcomeCounts>(tallies);
  const tally = { n: sum("n"), passed: sum("passed"), errors: sum("errors"), unscored: sum("unscored") };
  return { ...tally, estimate: estimateOf(tally, level) };
}

function pairsOf(strata: Stratum[]): PairCounts {
  const sum = totals<keyof PairCounts>(strata.map(({ pairs }) => pairs));
  return {
    pairs: sum("pairs"),
    onlyA: sum("onlyA"),
    onlyB: sum("onlyB"),
    hashed: sum("hashed"),
    coveredA: sum("coveredA"),
    coveredB: sum("coveredB"),
    conflicts: sum("conflicts"),
  };
}

function testOf({ a, b }: Both<OutcomeCounts>, pairs: PairCounts, level: Level): Test {
  const fisher = fisherExact(a, b);
  const mcnemar = pairs.pairs > 0 ? mcnemarExact(pairs.onlyA, pairs.onlyB) : null;
  const paired = mcnemar !== null && Math.min(pairs.coveredA / a.n, pairs.coveredB / b.n) >= PAIRED_SHARE;
  return {
    difference: newcombeDifference(a, b, level / 100),
    fisher,
    mcnemar,
    method: paired ? "mcnemar" : "fisher",
    p: paired ? mcnemar : fisher,
    adjusted: null,
  };
}

const isShared = ({ a, b }: Stratum) => Boolean(a?.n && b?.n);

function contrastOf(strata: Stratum[], by: Dimension[], level: Level): Contrast {
  const shared = strata.filter(isShared);
  const comparable = shared.length > 0;
  const figures = both((side) =>
    figuresOf(
      (comparable ? shared : strata).map((each) => each[side]),
      level,
    ),
  );
  const others = comparable ? strata.filter((stratum) => !isShared(stratum)) : [];
  const gaps = shared.map(({ a, b }) => Math.abs((a?.n ?? 0) / figures.a.n - (b?.n ?? 0) / figures.b.n));
  const pairs = pairsOf(shared);
  return {
    at: pickCoordinates(strata[0]?.at ?? {}, by),
    ...figures,
    test: comparable ? testOf(figures, pairs, level) : null,
    pairs,
    leftOut: both((side) => {
      const sum = totals<keyof OutcomeCounts>(others.map((each) => each[side]));
      return sum("n") + sum("errors") + sum("unscored");
    }),
    uneven: gaps.reduce((sum, gap) => sum + gap, 0) / 2 > UNEVEN_FROM,
    unlike: [...new Set(shared.flatMap(({ unlike }) => unlike))],
  };
}

/** Pools only the conditions that both sides have, so that a length which one side never ran is not held against the other. */
export function contrastsOf(strata: Stratum[], by: Dimension[], level: Level, runs?: string[]): Contrast[] {
  return [...groupBy(strata, ({ at }) => coordinatesKey(at, by)).values()]
    .map((group) => contrastOf(group, by, level))
    .sort((one, other) => compareCoordinates(by, one.at, other.at, runs));
}

/** Holm's adjustment over the cells that have a test. */
export function adjust(cells: Contrast[]): Contrast[] {
  const adjusted = holm(cells.flatMap(({ test }) => test?.p ?? []));
  let next = 0;
  return cells.map((cell) => (cell.test ? { ...cell, test: { ...cell.test, adjusted: adjusted[next++] ?? 1 } } : cell));
}
