import { groupBy } from "@/lib/core/group";
import { clopperPearson } from "@/lib/core/stats/clopper-pearson";
import { newcombeDifference, type Proportion } from "@/lib/core/stats/difference";
import { fisherExact } from "@/lib/core/stats/fisher";
import { holm } from "@/lib/core/stats/holm";
import { mantelTrend, type Trend } from "@/lib/core/stats/trend";
import { armOf, compareSeries, lengthScale, type Observation, pooled, seriesKey } from "./series";
import {
  type Adjusted,
  ALPHA,
  DEFAULT_MARGIN,
  type Finding,
  type FindingKind,
  type Scored,
  type SeriesKey,
} from "./types";

/** The trend with length, within each item, composition and position. */
function lengthTrend(observations: readonly Observation[], scale: Map<string, number>): Trend | null {
  const strata = groupBy(observations, ({ item, condition }) =>
    JSON.stringify([item, condition.composition, condition.position]),
  );
  return mantelTrend(
    [...strata.values()].map((stratum) =>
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

/** The drop with the highest upper bound, and the longest of those that tie. */
function worstDrop([shortest, ...longer]: Finding["lengths"]): Finding["drop"] {
  let worst: Finding["drop"] = null;
  for (const point of longer) {
    const drop = shortest && { length: point.length, ...newcombeDifference(shortest, point) };
    if (drop && (!worst || drop.upper >= worst.upper - ROUNDING)) worst = drop;
  }
  return worst;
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
function measureSeries(at: SeriesKey, all: readonly Observation[]): Finding {
  const observations = all.filter(({ n }) => n > 0);
  const byLength = groupBy(observations, ({ condition }) => condition.length);
  const byArm = groupBy(observations, ({ condition }) => armOf(condition.position));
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
  return {
    at,
    finding: null,
    total: pooled(observations),
    lengths,
    arms,
    endTrend: trendOf(byArm.get("end") ?? []),
    pooledTrend: trendOf(observations),
    drop: worstDrop(lengths),
    againstEnd: testsAgainstEnd(arms),
    positionEffect: false,
    effectiveLength: longestKeeping(lengths, "accuracy"),
    assuredLength: longestKeeping(lengths, "lower"),
  };
}

function adjustTogether(tests: (Adjusted<{ p: number }> | null)[]): void {
  const run = tests.filter((test) => test !== null);
  const adjusted = holm(run.map((test) => test.p));
  run.forEach((test, index) => (test.adjusted = adjusted[index] ?? test.p));
}

/** Every series of a study, with each of the three kinds of test adjusted over the whole study. */
export function measureStudy(observations: readonly Observation[]): Finding[] {
  const groups = groupBy(observations, ({ condition }) => seriesKey(condition));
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

function kindOf({ endTrend, pooledTrend, lengths: [shortest], drop }: Finding, margin: number): FindingKind | null {
  if (!shortest || !drop) return null;
  if (falls(endTrend)) return "rot";
  if (falls(pooledTrend)) return "declines";
  if (shortest.estimate.upper < 0.5) return "floor";
  if (drop.upper <= margin) return "flat";
  return drop.lower > 0 ? "dip" : "underpowered";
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

const IMPORTANCE: (FindingKind | null)[] = ["rot", "declines", "floor", "dip", "flat", "underpowered", null];

/** Most important first: by kind, then with a position effect, then by the size of the drop. */
export function byImportance(a: Finding, b: Finding): number {
  return (
    IMPORTANCE.indexOf(a.finding) - IMPORTANCE.indexOf(b.finding) ||
    Number(b.positionEffect) - Number(a.positionEffect) ||
    (b.drop?.estimate ?? 0) - (a.drop?.estimate ?? 0) ||
    compareSeries(a.at, b.at)
  );
}
