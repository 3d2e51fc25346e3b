import { sql, type SQL } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { counted, inScope, isScored, stateCondition, stateTrial, stateValue } from "@/db/ledger/scope";
import { trialStates } from "@/db/schema/states";
import { conditions, trials } from "@/db/schema/trials";
import type { Dimension } from "@/lib/core/condition";
import type { Verdict } from "@/lib/core/trial";
import type { Filters } from "@/lib/core/view";
import type { Both, PairCounts, SideName } from "./types";

export interface PairQuery extends Both<{ studyId: number; filters: Filters }> {
  /** The dimensions on which a pair's trials agree. */
  free: Dimension[];
  verdict: Verdict;
  /**
   * What makes a pair. `context`: an item and a seed name it, unless hashes disagree. `hash`: only equal hashes show
   * that the contexts are the same. `item`: the contexts differ in length, and a pair is one item at both.
   */
  pairBy: "context" | "hash" | "item";
}

function scoredTrials(query: PairQuery, side: SideName): SQL {
  const { studyId, filters } = query[side];
  const outcome = trialStates[query.verdict];
  const values = query.free.map(stateValue);
  const hash = query.pairBy === "item" ? sql`null::text` : trials.contextHash;
  return sql`
    select ${side === "a"}::boolean as is_a, array_to_string(array[${sql.join(values, sql`, `)}]::text[], chr(10)) collate "C" as stratum,
      ${trials.item} as item, ${trials.seed} collate "C" as seed, ${hash} collate "C" as hash,
      ${trials.expected} collate "C" as expected, ${trialStates.trialId} || ' ' || ${outcome} as trial
    from ${trialStates} join ${conditions} on ${stateCondition} join ${trials} on ${stateTrial}
    where ${counted(studyId)} and ${inScope(studyId, filters)} and ${isScored(outcome)}`;
}

/**
 * One row for each context. Of its repeats, which are not independent, each side gives the one with the lowest id: a
 * hash, and so blind to the outcome. Without hashes an item and a seed must name the context. An item alone will do
 * only within one study and where each side has it once, since its repeats could be different contexts.
 */
function contexts(query: PairQuery): SQL {
  const oneStudy = query.a.studyId === query.b.studyId;
  const all = sql`(${scoredTrials(query, "a")} union all ${scoredTrials(query, "b")}) as scored`;
  // Another length may be built from another seed. Where each side has an item once, it is a pair whatever the seeds.
  const byItem = sql`(
    select is_a, stratum, item, hash, expected, trial,
      case when count(*) over same = 2 and bool_or(is_a) over same and bool_or(not is_a) over same then '' else seed end as seed
    from ${all} window same as (partition by stratum, item)) as scored`;
  return sql`
    select *, coalesce(in_a > 0 and in_b > 0 and one_gold and (hash is not null or (
        ${query.pairBy !== "hash"}::boolean and not mixed and item is not null
        and (seed is not null or (${oneStudy}::boolean and in_a = 1 and in_b = 1)))), false) as paired,
      split_part(a, ' ', 2) = 'pass' as a_passed, split_part(b, ' ', 2) = 'pass' as b_passed
    from (
      select stratum, item, seed, mixed, on_both, case when hashed or mixed then hash end as hash,
        count(*) filter (where is_a) as in_a, count(*) filter (where not is_a) as in_b,
        min(trial) filter (where is_a) as a, min(trial) filter (where not is_a) as b,
        coalesce(min(expected) = max(expected), true) as one_gold
      from (
        select *, bool_and(hash is not null) over named as hashed,
          coalesce(min(hash) over named <> max(hash) over named, false) as mixed,
          bool_or(is_a) over named and bool_or(not is_a) over named as on_both
        from ${query.pairBy === "item" ? byItem : all}
        window named as (partition by stratum, item, seed)
      ) as marked
      group by 1, 2, 3, 4, 5, 6
    ) as grouped`;
}

/** By the `coordinatesKey` of the free dimensions. */
export async function countPairs(db: Db, query: PairQuery): Promise<Map<string, PairCounts>> {
  const rows = await db.execute<{ stratum: string } & Record<keyof PairCounts, number>>(sql`
    select stratum, count(*) filter (where paired)::int as pairs,
      count(*) filter (where paired and a_passed and not b_passed)::int as "onlyA",
      count(*) filter (where paired and b_passed and not a_passed)::int as "onlyB",
      count(*) filter (where paired and hash is not null)::int as hashed,
      coalesce(sum(in_a) filter (where paired), 0)::int as "coveredA",
      coalesce(sum(in_b) filter (where paired), 0)::int as "coveredB",
      coalesce(sum(in_a + in_b) filter (
        where not paired and on_both and item is not null and (mixed or not one_gold)), 0)::int as conflicts
    from (${contexts(query)}) as contexts group by stratum`);
  return new Map(rows.map(({ stratum, ...counts }) => [stratum, counts]));
}

/** The trial ids of pairs that only one side passed, taking from each direction in turn so that a limit hides neither. */
export async function differingPairs(db: Db, query: PairQuery, limit: number): Promise<Both<string>[]> {
  const rows = await db.execute<Both<string>>(sql`
    select split_part(a, ' ', 1) as a, split_part(b, ' ', 1) as b
    from (${contexts(query)}) as contexts where paired and a_passed <> b_passed
    order by row_number() over (partition by a_passed order by stratum, item, contexts.a), a_passed limit ${limit}`);
  return [...rows];
}
