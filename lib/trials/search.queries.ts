import { and, gt, sql, type SQL } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { among } from "@/db/ledger/bulk";
import { bucketCondition, bucketsOf, counted, stateTrial, total, trialScope } from "@/db/ledger/scope";
import { rollup, trialStates } from "@/db/schema/states";
import { conditions, trials } from "@/db/schema/trials";
import { scopeOf, type View } from "@/lib/core/view";
import {
  bucketFilter,
  contentFilter,
  type KeyValue,
  type Place,
  type SortKey,
  sortKeys,
  stateBucket,
  stateFilter,
  tuple,
  valueTuple,
} from "./list-scope.queries";

export const list = (parts: SQL[]) => sql.join(parts, sql`, `);
export const expressionsOf = (keys: SortKey[]) => keys.map((key) => sql`${key.expression}`);
export const beyond = ({ order }: View) => sql.raw(order === "asc" ? ">" : "<");
export const ordered = ({ order }: View, parts: SQL[]) => list(parts.map((part) => sql`${part} ${sql.raw(order)}`));

/** The buckets of the list, from the one that holds `after`, whose keys are a bucket's alone. */
export function bucketsFrom(studyId: number, view: View, after: Place | null): SQL {
  const { bucket } = sortKeys(view);
  const rest = after && sql`${tuple(expressionsOf(bucket))} ${beyond(view)}= ${valueTuple(bucket, after.keys)}`;
  return sql`${bucketsOf(studyId, scopeOf(view))} join ${conditions} on ${bucketCondition}
    where ${and(bucketFilter(studyId, view), gt(rollup.trials, 0), rest ?? undefined)}`;
}

/** How many trials a search has to read. The bucket that holds `after` counts whole. */
export async function countSearchable(db: Db, studyId: number, view: View, after: Place | null): Promise<number> {
  const [row] = await db.execute<{ total: string }>(
    sql`select ${total(rollup.trials)} as total from ${bucketsFrom(studyId, view, after)}`,
  );
  return Number(row?.total);
}

export interface SearchStep {
  searched: number;
  /** The ids that match, in the order read. */
  matches: string[];
  /** The last trial read. */
  last: Place;
}

/** Tests the next `size` trials after `after`, bucket by bucket. Undefined when there are none. */
export async function searchStep(
  db: Db,
  studyId: number,
  view: View,
  after: Place | null,
  size: number,
): Promise<SearchStep | undefined> {
  const { bucket } = sortKeys(view);
  const names = bucket.map((_, index) => sql.raw(`k${index}`));
  const id = sql`${trialStates.trialId}`;
  const resumed = after ? sql`${tuple(names)} = ${valueTuple(bucket, after.keys)}` : sql`false`;
  const anyId = view.order === "asc" ? "" : "~";
  const content = contentFilter(view);
  // The rollup's counts say which buckets fill the step, and `offset 0` keeps the test a look-up for each trial, so no
  // plan reads beyond the step.
  const [row] = await db.execute<{ searched: number; matches: string[]; id: string; keys: KeyValue[] }>(sql`
    with buckets as materialized (
      select *, row_number() over walk as place,
        sum(case when ${resumed} then 0 else trials end) over walk - trials as before,
        case when ${resumed} then ${after?.id ?? anyId} else ${anyId} end as start
      from (
        select ${list(expressionsOf(bucket).map((expression, index) => sql`${expression} as ${names[index]}`))},
          ${rollup.studyId}, ${rollup.conditionId}, ${rollup.logged}, ${rollup.rescored}, ${rollup.reviewed}, ${rollup.trials}
        from ${bucketsFrom(studyId, view, after)} order by ${ordered(view, names)} limit ${size + 1}
      ) as nearest
      window walk as (order by ${ordered(view, names)} rows unbounded preceding)
    ), step as materialized (
      select place, state.* from buckets as rollup
      cross join lateral (
        select * from ${trialStates} where ${and(stateBucket, counted(studyId), trialScope(studyId, scopeOf(view)))} and ${id} ${beyond(view)} start
        order by ${ordered(view, [id])} limit ${size}
      ) as state
      where before < ${size} order by place, ${ordered(view, [sql`state.trial_id`])} limit ${size}
    )
    select (select count(*)::int from step) as searched, last.trial_id as id, json_build_array(${list(names)}) as keys,
      (select coalesce(json_agg(${id} order by place, ${ordered(view, [id])}), '[]') from step as ${trialStates}
        where ${stateFilter(studyId, view)}
        ${content && sql`and exists (select from ${trials} where ${and(stateTrial, content)} offset 0)`}) as matches
    from (
      select place, trial_id from step order by place desc, trial_id ${sql.raw(view.order === "asc" ? "desc" : "asc")} limit 1
    ) as last join buckets using (place)`);
  return row && { searched: row.searched, matches: row.matches, last: { id: row.id, keys: row.keys } };
}

/** Of these trials, how many come after `after` in the list, and the places of the first `limit` that do. */
export async function placesAmong(
  db: Db,
  studyId: number,
  view: View,
  { ids, after, limit }: { ids: string[]; after: Place | null; limit: number },
): Promise<{ count: number; places: Place[] }> {
  const { trial, bucket } = sortKeys(view);
  const keys = [...trial, ...bucket];
  const expressions = expressionsOf(keys);
  const id = sql`${trialStates.trialId}`;
  const own = tuple(expressions);
  const from = after && valueTuple(keys, after.keys);
  const rest = after && sql`(${own} ${beyond(view)} ${from} or ${own} = ${from} and ${id} ${beyond(view)} ${after.id})`;
  const rows = await db.execute<{ id: string; keys: KeyValue[]; count: string }>(sql`
    select ${id} as id, json_build_array(${list(expressions)}) as keys, count(*) over () as count
    from ${trialStates} join ${rollup} on ${stateBucket} join ${conditions} on ${bucketCondition} join ${trials} on ${stateTrial}
    where ${and(counted(studyId), among(trialStates.trialId, ids), rest ?? undefined)}
    order by ${ordered(view, [...expressions, id])} limit ${limit}`);
  return { count: Number(rows[0]?.count ?? 0), places: rows.map((row) => ({ id: row.id, keys: row.keys })) };
}
