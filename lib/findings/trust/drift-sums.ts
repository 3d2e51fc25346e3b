import type { TrialGroup } from "@/lib/core/digest";
import { groupBy } from "@/lib/core/group";
import type { Verdict } from "@/lib/core/trial";
import { type DriftSums, FAR_APART } from "./drift";

/** A group's timed trials. A trial's rank is the number of the probe's trials that were collected before it. */
interface Ranked {
  item: string | null;
  anchor: boolean;
  passed: boolean;
  ranks: number[];
}

/** Finds a time's rank. A table of where each equal stretch of time begins spares most of the binary search. */
function rankerOf(sorted: Float64Array): (time: number) => number {
  const earliest = sorted[0] ?? 0;
  const span = (sorted.at(-1) ?? 0) - earliest || 1;
  const stretchOf = (time: number) => Math.floor(((time - earliest) / span) * sorted.length);
  const starts = new Uint32Array(sorted.length + 2).fill(sorted.length);
  for (let rank = 0, next = 0; rank < sorted.length; rank++) {
    for (const own = stretchOf(sorted[rank] ?? 0); next <= own; next++) starts[next] = rank;
  }
  return (time) => {
    const stretch = stretchOf(time);
    let low = starts[stretch] ?? 0;
    for (let high = starts[stretch + 1] ?? 0; low < high && sorted[low] !== time;) {
      const middle = (low + high) >>> 1;
      if ((sorted[middle] ?? time) < time) low = middle + 1;
      else high = middle;
    }
    return low;
  };
}

function sortedTimes(groups: TrialGroup[]): Float64Array {
  const all = new Float64Array(groups.reduce((count, { times }) => count + times.length, 0));
  let end = 0;
  for (const { times } of groups) {
    all.set(times, end);
    end += times.length;
  }
  return all.sort();
}

function totalsOf(stratum: Ranked[]) {
  let [n, passes, rankSum, first, last] = [0, 0, 0, Infinity, -Infinity];
  for (const { passed, ranks } of stratum) {
    n += ranks.length;
    if (passed) passes += ranks.length;
    for (const rank of ranks) {
      rankSum += rank;
      if (rank < first) first = rank;
      if (rank > last) last = rank;
    }
  }
  return { n, passes, rankSum, first, last };
}

/**
 * Mantel's test of outcome against collection order, over one model and probe's scored trials, drift anchors included.
 * Trials are compared only within their condition, so running long lengths last is no drift. An item that was asked
 * again much later is its own stratum. The other items share one, whose variance is clustered by item, so running a
 * hard item last is no drift either. Null where no trial has a time.
 */
export function driftSums(at: DriftSums["at"], groups: TrialGroup[], verdict: Verdict): DriftSums | null {
  const timed = groups.filter(({ times }) => times.length > 0);
  if (timed.length === 0) return null;
  const sorted = sortedTimes(timed);
  const rankOf = rankerOf(sorted);
  const lastRank = Math.max(1, sorted.length - 1);
  const isFar = ({ first, last }: { first: number; last: number }) => (last - first) / lastRank >= FAR_APART;
  const early = { passed: 0, n: 0 };
  const late = { passed: 0, n: 0 };
  const sums = { at, u: 0, v: 0, spread: 0, farApart: 0, anchors: 0, early, late };
  const shared = { v: 0, uByItem: new Map<string, number>() };

  function add(stratum: Ranked[], alone: boolean): void {
    const totals = totalsOf(stratum);
    const { n, passes, rankSum } = totals;
    const mean = rankSum / n;
    const variance = n > 1 ? (passes * (n - passes)) / n / (n - 1) : 0;
    if (isFar(totals)) sums.farApart += n;
    for (const { item, anchor, passed, ranks } of stratum) {
      let offsets = 0;
      let squares = 0;
      for (const rank of ranks) {
        if (rank === mean) continue;
        const offset = (rank - mean) / lastRank;
        offsets += offset;
        squares += offset * offset;
        const half = offset < 0 ? early : late;
        half.n++;
        if (passed) half.passed++;
        if (anchor) sums.anchors++;
      }
      const u = offsets * (Number(passed) - passes / n);
      sums.u += u;
      sums.spread += squares;
      (alone ? sums : shared).v += squares * variance;
      if (!alone && item !== null) shared.uByItem.set(item, (shared.uByItem.get(item) ?? 0) + u);
    }
  }

  for (const own of groupBy(timed, ({ condition }) => condition).values()) {
    const ranked = own.map(({ item, anchor, times, [verdict]: outcome }) => ({
      item,
      anchor,
      passed: outcome === "pass",
      ranks: times.map(rankOf),
    }));
    const others: Ranked[][] = [];
    for (const [item, stratum] of groupBy(ranked, (each) => each.item)) {
      if (item !== null && isFar(totalsOf(stratum))) add(stratum, true);
      else others.push(stratum);
    }
    if (others.length > 0) add(others.flat(), false);
  }
  const clustered = [...shared.uByItem.values()].reduce((sum, u) => sum + u * u, 0);
  return { ...sums, v: sums.v + Math.max(shared.v, clustered) };
}
