import { coordinatesKey } from "@/lib/core/condition";
import { groupBy } from "@/lib/core/group";
import { clopperPearson, estimateOf } from "@/lib/core/stats/clopper-pearson";
import { newcombeDifference, type Proportion } from "@/lib/core/stats/difference";
import { fisherExact } from "@/lib/core/stats/fisher";
import { holm } from "@/lib/core/stats/holm";
import { mantelTrend, type Trend } from "@/lib/core/stats/trend";
import {
  armOf,
  compareSeries,
  countAsOne,
  groupByCondition,
  lengthScale,
  type Observation,
  pooled,
  seriesKey,
} from "./series";
import {
  type Adjusted,
  ALPHA,
  type Arm,
  DEFAULT_MARGIN,
  type Drop,
  type Finding,
  FINDING_KINDS,
  type FindingKind,
  type Scored,
  type SeriesKey,
} from "./types";

/** The trend with length, within each probe, item, composition and position. */
function lengthTrend(observations: readonly Observation[], scale: Map<string, number>): Trend | null {
  const arms = groupByCondition(observations, (condition) =>
    coordinatesKey(condition, ["probe", "composition", "position"]),
  );
  const strata = [...arms.values()].flatMap((arm) => [...groupBy(arm, ({ item }) => item).values()]);
  if (strata.every((stratum) => countAsOne(stratum.map(({ condition }) => condition.length)))) return null;
  return mantelTrend(
    strata.map((stratum) =>
      stratum.map(({ condition, passed, n }) => ({ x: scale.get(condition.length) ?? 0, passed, n })),
    ),
  );
}

/** The share of the shortest length's accuracy that a length must keep (after NoLiMa, arXiv:2502.05167). */
export const KEPT_SHARE = 0.85;

/** So that rounding cannot decide a tie, or whether 85 of 100 is 85%. */
const ROUNDING = 1e-12;

function scored(parts: readonly Proportion[]): Scored {
  const { passed, n } = pooled(parts);
  return { passed, n, estimate: { accuracy: passed / n, ...clopperPearson(passed, n) } };
}

/** The drop with the highest such bound, and the longest of those that tie. */
function highestDrop([shortest, ...longer]: Finding["lengths"], bound: "lower" | "upper"): Drop | null {
  let highest: Drop | null = null;
  for (const point of longer) {
    const drop = shortest && { length: point.length, ...newcombeDifference(shortest, point) };
    if (drop && (!highest || drop[bound] >= highest[bound] - ROUNDING)) highest = drop;
  }
  return highest;
}

/** Whether, between two lengths, the end arm falls less than half as far as the other arms, and finishes above them. */
function fallsWhenFar(ends: Observation[][]): boolean {
  const courseOf = (arms: (Arm | null)[]) => {
    const [short, long] = ends.map((own) =>
      pooled(own.filter(({ condition }) => arms.includes(armOf(condition.position)))),
    );
    if (!short?.n || !long?.n) return null;
    const last = long.passed / long.n;
    return { last, fall: short.passed / short.n - last };
  };
  const near = courseOf(["end"]);
  const far = courseOf(["front", "mid"]);
  return near !== null && far !== null && far.fall > 0 && near.fall < far.fall / 2 && near.last > far.last;
}

function longestKeeping(lengths: Finding["lengths"], figure: "accuracy" | "lower"): string | null {
  const needed = KEPT_SHARE * (lengths[0]?.estimate.accuracy ?? 0) - ROUNDING;
  const miss = lengths.findIndex((point) => point.estimate[figure] < needed);
  return lengths.length < 2 || lengths[0]?.passed === 0
    ? null
    : (lengths[(miss < 0 ? lengths.length : miss) - 1]?.length ?? null);
}

function testsAgainstEnd(arms: Finding["arms"]): Finding["againstEnd"] {
  const end = arms.find(({ arm }) => arm === "end");
  const tests: Finding["againstEnd"] = {};
  for (const other of arms) {
    if (!end || other === end) continue;
    const both = pooled([other, end]);
    if (both.passed === 0 || both.passed === both.n) continue;
    const p = fisherExact(other, end);
    tests[other.arm] = { p, adjusted: p };
  }
  return tests;
}

/** Every figure of one series, before its tests are adjusted and its finding is named. */
export function measureSeries(at: SeriesKey, all: readonly Observation[]): Finding {
  const observations = all.filter(({ n }) => n > 0);
  const byLength = groupBy(observations, ({ condition }) => condition.length);
  const byArm = groupByCondition(observations, ({ position }) => armOf(position));
  const scale = lengthScale(byLength.keys());
  const lengths = [...scale.keys()].map((length) => ({ length, ...scored(byLength.get(length) ?? []) }));
  const arms = (["front", "mid", "end"] as const).flatMap((arm) => {
    const own = byArm.get(arm);
    return own
      ? [{ arm, positions: [...new Set(own.map(({ condition }) => condition.position))], ...scored(own) }]
      : [];
  });
  const trendOf = (part: readonly Observation[]) => {
    const trend = lengthTrend(part, scale);
    return trend && { ...trend, adjusted: trend.p };
  };
  const compared = countAsOne(byLength.keys()) ? [] : lengths;
  const fall = highestDrop(compared, "lower");
  const ends = [lengths[0], fall].map((point) => (point && byLength.get(point.length)) ?? []);
  return {
    at,
    finding: null,
    total: pooled(observations),
    estimate: estimateOf(pooled(observations)),
    lengths,
    arms,
    endTrend: trendOf(byArm.get("end") ?? []),
    pooledTrend: trendOf(observations),
    drop: highestDrop(compared, "upper"),
    fall,
    fallsWhenFar: fallsWhenFar(ends),
    againstEnd: testsAgainstEnd(arms),
    positionEffect: false,
    effectiveLength: longestKeeping(compared, "accuracy"),
    assuredLength: longestKeeping(compared, "lower"),
  };
}

export function adjustTogether(tests: (Adjusted<{ p: number }> | null)[]): void {
  const run = tests.filter((test) => test !== null);
  const adjusted = holm(run.map((test) => test.p));
  run.forEach((test, index) => (test.adjusted = adjusted[index] ?? test.p));
}

/** Every series of a study, with each of the three kinds of test adjusted over the whole study. */
export function measureStudy(observations: readonly Observation[]): Finding[] {
  const groups = groupByCondition(observations, seriesKey);
  const series = [...groups.values()].flatMap((own) => {
    if (!own[0]) return [];
    const { length, position, mode, composition, ...at } = own[0].condition;
    return [measureSeries(at, own)];
  });
  adjustTogether(series.map((each) => each.endTrend));
  adjustTogether(series.map((each) => each.pooledTrend));
  adjustTogether(series.flatMap((each) => Object.values(each.againstEnd)));
  return series;
}

const falls = (trend: Finding["pooledTrend"]) => trend !== null && trend.z < 0 && trend.adjusted < ALPHA;

/** A series is at the floor when even its upper bound at the shortest length is below this. */
const FLOOR = 0.25;

function kindOf(
  { endTrend, pooledTrend, lengths: [shortest], drop, fall }: Finding,
  margin: number,
): FindingKind | null {
  if (!shortest || !drop || !fall) return null;
  if (falls(endTrend)) return "rot";
  if (falls(pooledTrend)) return "declines";
  if (shortest.estimate.upper < FLOOR) return "floor";
  if (drop.upper <= margin) return "flat";
  return fall.lower > 0 ? "dip" : "underpowered";
}

/** Names a measured series' finding. `margin` is the largest drop that still counts as flat. */
export function conclude(series: Finding, margin = DEFAULT_MARGIN): Finding {
  const finding = kindOf(series, margin);
  return {
    ...series,
    finding,
    positionEffect: Object.values(series.againstEnd).some((test) => test.adjusted < ALPHA),
    ...(finding === "floor" && { effectiveLength: null, assuredLength: null }),
  };
}

const IMPORTANCE: Record<FindingKind, number> = { rot: 0, declines: 0, floor: 1, dip: 2, flat: 3, underpowered: 4 };

const importance = ({ finding }: Finding) => (finding ? IMPORTANCE[finding] : FINDING_KINDS.length);

/** Most important first: by kind, with all that get worse together, and then by the size of the fall. */
export function byImportance(a: Finding, b: Finding): number {
  return (
    importance(a) - importance(b) ||
    (b.fall?.estimate ?? 0) - (a.fall?.estimate ?? 0) ||
    Number(b.positionEffect) - Number(a.positionEffect) ||
    compareSeries(a.at, b.at)
  );
}
