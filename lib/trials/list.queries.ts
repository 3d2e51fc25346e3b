import { and, eq, sql, type SQL } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { among } from "@/db/ledger/bulk";
import { bucketCondition, bucketsOf, conditionScope, stateTrial, total } from "@/db/ledger/scope";
import { rollup, trialStates } from "@/db/schema/states";
import { conditions, trials } from "@/db/schema/trials";
import type { TrialPage } from "@/lib/core/answer";
import { scopeOf, type View } from "@/lib/core/view";
import {
  bucketFilter,
  contentFilter,
  countedMarks,
  type KeyValue,
  parseCursor,
  type Place,
  printCursor,
  sortKeys,
  stateBucket,
  stateFilter,
  tuple,
  valueTuple,
} from "./list-scope.queries";
import { trialSummaries } from "./trial.queries";

const list = (parts: SQL[]) => sql.join(parts, sql`, `);

const withoutContent = (view: View): View => ({ ...view, q: "", text: [] });

/** Every trial of the list, with its bucket and condition in reach. */
export function allMatches(studyId: number, view: View, withTrial: boolean): SQL {
  return sql`${rollup} join ${conditions} on ${bucketCondition} join ${trialStates} on ${stateBucket}
    ${withTrial ? sql`join ${trials} on ${stateTrial}` : undefined}
    where ${and(bucketFilter(studyId, view), stateFilter(studyId, view), contentFilter(view))}`;
}

/** The next places of the list, after `after`. `only` is all of its trials, where they are known. */
async function places(
  db: Db,
  studyId: number,
  view: View,
  after: Place | null,
  limit: number,
  only?: string[] | null,
): Promise<Place[]> {
  const { trial, bucket } = sortKeys(view);
  const keys = [...trial, ...bucket];
  const expressions = keys.map((key) => sql`${key.expression}`);
  const beyond = sql.raw(view.order === "asc" ? ">" : "<");
  const ordered = (parts: SQL[]) => list(parts.map((part) => sql`${part} ${sql.raw(view.order)}`));
  const from = after && valueTuple(keys, after.keys);
  const id = sql`${trialStates.trialId}`;

  if (trial.length > 0 || only) {
    const rest =
      after &&
      sql`and (${tuple(expressions)} ${beyond} ${from} or ${tuple(expressions)} = ${from} and ${id} ${beyond} ${after.id})`;
    return db.execute<{ id: string; keys: KeyValue[] }>(sql`
      select ${id} as id, json_build_array(${list(expressions)}) as keys from ${allMatches(studyId, only ? withoutContent(view) : view, trial.length > 0)}
      ${only ? sql`and ${among(id, only)}` : undefined} ${rest ?? undefined}
      order by ${ordered([...expressions, id])} limit ${limit}`);
  }

  // Walks the buckets in order and reads each one's trials from an index, so a page costs the same at any depth.
  const names = keys.map((_, index) => sql.raw(`k${index}`));
  const content = contentFilter(view);
  const anyId = view.order === "asc" ? "" : "~";
  const resumed = after && sql`${id} ${beyond} case when ${tuple(names)} = ${from} then ${after.id} else ${anyId} end`;
  return db.execute<{ id: string; keys: KeyValue[] }>(sql`
    select found.id, json_build_array(${list(names)}) as keys
    from (
      select ${list(expressions.map((expression, index) => sql`${expression} as ${names[index]}`))},
        ${rollup.studyId}, ${rollup.conditionId}, ${rollup.logged}, ${rollup.rescored}, ${rollup.reviewed}
      from ${bucketsOf(studyId, scopeOf(view))} join ${conditions} on ${bucketCondition}
      where ${and(bucketFilter(studyId, view), from ? sql`${tuple(expressions)} ${beyond}= ${from}` : undefined)}
      order by ${ordered(names)} offset 0
    ) as rollup
    cross join lateral (
      select ${id} as id from ${trialStates} ${content && sql`join ${trials} on ${stateTrial}`}
      where ${and(stateBucket, stateFilter(studyId, view), content, resumed ?? undefined)}
      order by ${ordered([id])} limit ${limit}
    ) as found
    order by ${ordered([...names, sql`found.id`])} limit ${limit}`);
}

/** With no more matches than this, a page is picked from their ids. With more, a walk soon finds a page of them. */
const FEW_MATCHES = 1000;

/** The size of a list that tests the trials' content. Each table is read by condition, which beats a lookup for each trial. */
async function search(db: Db, studyId: number, view: View): Promise<{ total: number; ids: string[] | null }> {
  const rows = await db.execute<{ id: string; total: number }>(sql`
    select id, (count(*) over ())::int as total from (
      select ${trials.id}, ${trials.reading} from ${trials}
      where ${and(eq(trials.studyId, studyId), contentFilter({ ...view, rule: [] }))}
        and ${trials.conditionId} in (select ${conditions.id} from ${conditions} where ${conditionScope(studyId, scopeOf(view))})
      intersect
      select ${trialStates.trialId}, ${trialStates.reading} from ${allMatches(studyId, withoutContent(view), false)}
    ) as matches limit ${FEW_MATCHES}`);
  const total = rows[0]?.total ?? 0;
  return { total, ids: total > rows.length ? null : rows.map((row) => row.id) };
}

/** From the rollup wherever it holds the answer. */
export async function countTrials(db: Db, studyId: number, view: View): Promise<number> {
  if (contentFilter(view)) return (await search(db, studyId, view)).total;
  const [mark = "trials", ...moreMarks] = countedMarks(view);
  const [row] = await db.execute<{ total: string }>(
    moreMarks.length > 0
      ? sql`select count(*) as total from ${allMatches(studyId, view, false)}`
      : sql`select ${total(rollup[mark])} as total from ${bucketsOf(studyId, scopeOf(view))} join ${conditions} on ${bucketCondition}
          where ${bucketFilter(studyId, view)}`,
  );
  return Number(row?.total);
}

export async function listTrials(db: Db, studyId: number, view: View): Promise<TrialPage> {
  const after = view.cursor === null ? null : parseCursor(view, view.cursor);
  const matches = contentFilter(view) && (await search(db, studyId, view));
  const [found, total] = await Promise.all([
    places(db, studyId, view, after, view.limit + 1, matches?.ids),
    matches?.total ?? countTrials(db, studyId, view),
  ]);
  const page = found.slice(0, view.limit);
  const last = page.at(-1);
  const ids = page.map((place) => place.id);
  return {
    trials: await trialSummaries(db, studyId, ids, view.q),
    total,
    next: last && found.length > page.length ? printCursor(view, last) : null,
  };
}

/** The trials before and after this one in the view's list, or around the place where it would be. */
export async function neighboursOf(db: Db, studyId: number, view: View, id: string) {
  const { trial, bucket } = sortKeys(view);
  const [place] = await db.execute<{ keys: KeyValue[] }>(sql`
    select json_build_array(${list([...trial, ...bucket].map((key) => sql`${key.expression}`))}) as keys
    from ${trialStates} join ${rollup} on ${stateBucket} join ${conditions} on ${bucketCondition} join ${trials} on ${stateTrial}
    where ${and(eq(trialStates.studyId, studyId), eq(trialStates.trialId, id))}`);
  const step = async (order: View["order"]) =>
    (place && (await places(db, studyId, { ...view, order }, { ...place, id }, 1))[0]?.id) ?? null;
  const [previous, next] = await Promise.all([step(view.order === "asc" ? "desc" : "asc"), step(view.order)]);
  return { previous, next };
}
