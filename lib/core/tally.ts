import type { State } from "./state";
import type { Outcomes } from "./trial";

export const MEASURES = ["trials", "flagged", "unsure", "empty", "graded", "credit"] as const;
export type Measure = (typeof MEASURES)[number];

export type Bucket = Outcomes & { conditionId: string } & Record<Measure, number>;

/** A change to the rollup, gathered in memory and written once. */
export class Tally {
  private readonly byKey = new Map<string, Bucket>();

  /** Counts a trial in (`times` is 1) or out (-1); any other multiple stands for that many trials alike. */
  add(state: Omit<State, "rule"> & { conditionId: string }, times: number): void {
    if (state.excluded) return;
    const { conditionId, logged, rescored, reviewed } = state;
    const key = `${conditionId} ${logged} ${rescored} ${reviewed}`;
    let bucket = this.byKey.get(key);
    if (!bucket) {
      const zeros = { trials: 0, flagged: 0, unsure: 0, empty: 0, graded: 0, credit: 0 };
      bucket = { conditionId, logged, rescored, reviewed, ...zeros };
      this.byKey.set(key, bucket);
    }
    bucket.trials += times;
    if (state.flag === "open" || state.flag === "upheld") bucket.flagged += times;
    if (state.unsure) bucket.unsure += times;
    if (state.empty) bucket.empty += times;
    if (state.credit !== null) {
      bucket.graded += times;
      bucket.credit += times * state.credit;
    }
  }

  /** The buckets that move. */
  buckets(): Bucket[] {
    return [...this.byKey.values()].filter((bucket) => MEASURES.some((measure) => bucket[measure] !== 0));
  }
}
