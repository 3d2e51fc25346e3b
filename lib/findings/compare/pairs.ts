import { groupBy } from "@/lib/core/group";
import { type Both, both, type PairCounts, type SideName } from "./types";

/**
 * What makes a pair. `context`: an item and a seed name it, unless hashes disagree. `hash`: only equal hashes show
 * that the contexts are the same. `item`: the contexts differ in length, and a pair is one item at both.
 */
export type PairBy = "context" | "hash" | "item";

export interface ScoredTrial {
  side: SideName;
  id: string;
  item: string | null;
  seed: string | null;
  /** Null for all where they are paired by item. */
  hash: string | null;
  expected: string | null;
  passed: boolean;
}

/** Of a context's repeats, which are not independent, the one with the lowest id: a hash, and so blind to the outcome. */
const firstOf = (repeats: ScoredTrial[]) =>
  repeats.reduce<ScoredTrial | undefined>((first, next) => (first && first.id < next.id ? first : next), undefined);

const isOnBoth = (trials: ScoredTrial[]) => trials.some(({ side }) => side !== trials[0]?.side);

function differ(trials: ScoredTrial[], field: "hash" | "expected"): boolean {
  const first = trials.find((trial) => trial[field] !== null)?.[field];
  return trials.some((trial) => trial[field] !== null && trial[field] !== first);
}

/** The trials of each item and seed. */
function* byName(trials: ScoredTrial[], pairBy: PairBy) {
  for (const [item, own] of groupBy(trials, (trial) => trial.item)) {
    // Another length may be built from another seed. Where each side has an item once, it is a pair whatever the seeds.
    if (pairBy === "item" && own.length === 2 && isOnBoth(own)) yield { item, seed: "", named: own };
    else for (const [seed, named] of groupBy(own, (trial) => trial.seed)) yield { item, seed, named };
  }
}

/**
 * Pairs one stratum's trials, one pair for each context, and lists the pairs that only one side passed. Without hashes
 * an item and a seed must name the context. An item alone will do only within one study and where each side has it
 * once, since its repeats could be different contexts.
 */
export function pairUp(trials: ScoredTrial[], pairBy: PairBy, oneStudy: boolean) {
  const counts: PairCounts = { pairs: 0, onlyA: 0, onlyB: 0, hashed: 0, coveredA: 0, coveredB: 0, conflicts: 0 };
  const differing: Both<ScoredTrial>[] = [];
  for (const { item, seed, named } of byName(trials, pairBy)) {
    if (!isOnBoth(named)) continue;
    const mixed = differ(named, "hash");
    const byHash = mixed || named.every(({ hash }) => hash !== null);
    const isNamed = pairBy !== "hash" && !mixed && item !== null && (seed !== null || (oneStudy && named.length === 2));
    for (const [hash, context] of groupBy(named, (trial) => (byHash ? trial.hash : null))) {
      const repeats = both((side) => context.filter((trial) => trial.side === side));
      const { a, b } = both((side) => firstOf(repeats[side]));
      const oneGold = !differ(context, "expected");
      if (!a || !b || !oneGold || (hash === null && !isNamed)) {
        if (item !== null && (mixed || !oneGold)) counts.conflicts += context.length;
        continue;
      }
      counts.pairs++;
      counts.coveredA += repeats.a.length;
      counts.coveredB += repeats.b.length;
      if (hash !== null) counts.hashed++;
      if (a.passed === b.passed) continue;
      counts[a.passed ? "onlyA" : "onlyB"]++;
      differing.push({ a, b });
    }
  }
  return { counts, differing };
}
