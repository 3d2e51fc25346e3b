import type { Cost } from "./cost";
import type { State } from "./state";
import type { Outcomes } from "./trial";

export const MEASURES = [
  "trials",
  "flagged",
  "unsure",
  "empty",
  "graded",
  "credit",
  "costed",
  "estimated",
  "cost",
] as const;
export type Measure = (typeof MEASURES)[number];

const ZEROS: Record<Measure, number> = {
  trials: 0,
  flagged: 0,
  unsure: 0,
  empty: 0,
  graded: 0,
  credit: 0,
  costed: 0,
  estimated: 0,
  cost: 0,
};

export type Bucket = Outcomes & { conditionId: string } & Record<Measure, number>;
export type RunBucket = Bucket & { runId: number };

/** What the rollup needs to know of a trial. */
export type Tallied = Omit<State, "rule"> & Cost & { conditionId: string; runId: number };

const moves = (bucket: Bucket) => MEASURES.some((measure) => bucket[measure] !== 0);
const bucketKey = ({ conditionId, logged, rescored, reviewed }: Outcomes & { conditionId: string }) =>
  `${conditionId} ${logged} ${rescored} ${reviewed}`;

/** A change to the rollup, gathered in memory and written once. */
export class Tally {
  private readonly byKey = new Map<string, RunBucket>();
  /** The keys of the buckets that a trial was counted out of, even if it or another came in. */
  readonly left = new Set<string>();

  /**
   * Counts a trial in (`times` is 1) or out (-1). Any other multiple stands for that many trials that are alike but for
   * their costs, and `state.cost` is then the sum of those.
   */
  add(state: Tallied, times: number): void {
    const { runId, conditionId, logged, rescored, reviewed } = state;
    const key = `${runId} ${bucketKey(state)}`;
    let bucket = this.byKey.get(key);
    if (!bucket) {
      bucket = { runId, conditionId, logged, rescored, reviewed, ...ZEROS };
      this.byKey.set(key, bucket);
    }
    if (state.excluded) return;
    if (times < 0) this.left.add(bucketKey(state));
    bucket.trials += times;
    if (state.flag === "open" || state.flag === "upheld") bucket.flagged += times;
    if (state.unsure) bucket.unsure += times;
    if (state.empty) bucket.empty += times;
    if (state.credit !== null) {
      bucket.graded += times;
      bucket.credit += times * state.credit;
    }
    if (state.cost !== null) {
      bucket.costed += times;
      bucket.cost += Math.sign(times) * state.cost;
      if (state.estimated) bucket.estimated += times;
    }
  }

  /** Each bucket that a trial entered or left, even a trial that is not counted, or that came back. */
  touched(): RunBucket[] {
    return [...this.byKey.values()];
  }

  /** The buckets that move, run by run. */
  runBuckets(): RunBucket[] {
    return this.touched().filter(moves);
  }

  /** The buckets that move, with the runs pooled. */
  buckets(): Bucket[] {
    const pooled = new Map<string, Bucket>();
    for (const { runId, ...bucket } of this.byKey.values()) {
      const key = bucketKey(bucket);
      const sum = pooled.get(key);
      if (sum) for (const measure of MEASURES) sum[measure] += bucket[measure];
      else pooled.set(key, bucket);
    }
    return [...pooled.values()].filter(moves);
  }
}
