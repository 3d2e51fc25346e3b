import { and, sql, type SQL } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { stateTrial } from "@/db/ledger/scope";
import { toStoredText } from "@/db/schema/columns";
import { answerPacks } from "@/db/schema/packs";
import { rollup, trialStates } from "@/db/schema/states";
import { trials } from "@/db/schema/trials";
import { TRIAL_DIMENSIONS } from "@/lib/core/condition";
import { scopeOf, type View } from "@/lib/core/view";
import {
  contentFilter,
  countedMarks,
  type KeyValue,
  type Place,
  sortKeys,
  stateBucket,
  stateFilter,
  tuple,
  valueTuple,
} from "./list-scope.queries";
import { isPacked, keyedBuckets, ownPacks, rollupKey } from "./packing.queries";
import { soughtOf } from "./packs";
import { phrasePattern } from "./phrase";
import { beyond, bucketsFrom, expressionsOf, list, ordered } from "./search.queries";

function mayHold(phrase: string): SQL {
  const { grams } = answerPacks;
  const bits = soughtOf(toStoredText(phrase)).grams.map(
    (gram) => sql`get_bit(${grams}, ${gram}::int % (8 * octet_length(${grams}))) = 1`,
  );
  return and(...bits) ?? sql`true`;
}

export type SearchedBucket = {
  key: string;
  keys: KeyValue[];
  /** Those that the view's filters on runs, items and seeds keep. */
  trials: number;
  /** The list resumes within it. */
  resumed: boolean;
  /** How many trials are in its packs that may hold the phrase. Null unless it is packed. */
  suspects: number | null;
};

/** The list's buckets in order, from the one that holds `after`. */
export function searchedBuckets(db: Db, studyId: number, view: View, after: Place | null) {
  const { bucket } = sortKeys(view);
  const keys = expressionsOf(bucket);
  return db.execute<SearchedBucket>(sql`
    select ${rollupKey} as key, json_build_array(${list(keys)}) as keys, ${rollup.trials}::int as trials,
      ${after ? sql`${tuple(keys)} = ${valueTuple(bucket, after.keys)}` : sql`false`} as resumed,
      (select (coalesce(sum(${answerPacks.trials}) filter (where ${mayHold(view.q)}), 0))::int
        from ${answerPacks} where ${ownPacks} having sum(${answerPacks.trials}) = (
          select whole.trials from rollup as whole
          where (whole.study_id, whole.condition_id, whole.logged, whole.rescored, whole.reviewed)
            = (${rollup.studyId}, ${rollup.conditionId}, ${rollup.logged}, ${rollup.rescored}, ${rollup.reviewed}))) as suspects
    from ${bucketsFrom(studyId, view, after)} order by ${ordered(view, keys)}`);
}

/** The view's tests that a packed trial's bucket and text do not settle, if it has any. */
function otherTests(studyId: number, view: View): SQL | undefined {
  const scope = scopeOf(view);
  const content = contentFilter({ ...view, q: "" });
  if (!content && countedMarks(view).length === 0 && TRIAL_DIMENSIONS.every((name) => !scope[name])) return undefined;
  return sql`exists (select from ${trialStates} ${content && sql`join ${trials} on ${stateTrial}`}
    where ${and(sql`${trialStates.trialId} = packed.id`, stateFilter(studyId, view), content)} offset 0)`;
}

interface Wanted {
  keys: string[];
  /** The id to go on from in the first of the buckets. */
  after: string | null;
  /** How many matches to name. */
  named: number;
}

/** A bucket that is not packed just now is read trial by trial. */
async function matchesIn(db: Db, studyId: number, view: View, { keys, after, named }: Wanted) {
  const { plain } = soughtOf(toStoredText(view.q));
  const texts = plain === null ? answerPacks.texts : sql`lower(${answerPacks.texts} collate "C")`;
  const holds =
    plain === null
      ? sql`packed.line ~* ${toStoredText(phrasePattern(view.q))}`
      : sql`strpos(packed.line, ${plain}) > 0`;
  const others = otherTests(studyId, view);
  // Merely counting needs no ids, which weigh nearly as much as short answers do.
  const ids =
    named > 0 || after !== null || others ? sql`string_to_table(${answerPacks.ids}, chr(10))` : sql`null::text`;
  const matches = sql`
    with buckets as materialized (select keyed.place, rollup.*, ${isPacked} as is_packed from ${keyedBuckets(studyId, keys)}),
    matches as (
      select rollup.place, packed.id from buckets as rollup cross join lateral (
        select ${ids} as id, string_to_table(${texts}, chr(10)) as line
        from ${answerPacks} where is_packed and ${ownPacks} and ${mayHold(view.q)}
      ) as packed where ${and(holds, others)}
      union all
      select rollup.place, found.id from buckets as rollup cross join lateral (
        select ${trialStates.trialId} as id from ${trialStates}
        where not is_packed and ${and(stateBucket, stateFilter(studyId, view))}
          and exists (select from ${trials} where ${and(stateTrial, contentFilter(view))} offset 0) offset 0
      ) as found
    )`;
  const rest = sql`from matches ${after === null ? undefined : sql`where place > 1 or id ${beyond(view)} ${after}`}`;
  const rows = await db.execute<{ id?: string; count: number }>(
    named === 0
      ? sql`${matches} select count(*)::int as count ${rest}`
      : sql`${matches} select id, (count(*) over ())::int as count ${rest}
          order by place, ${ordered(view, [sql`id collate "C"`])} limit ${Number.isFinite(named) ? named : null}`,
  );
  return { count: rows[0]?.count ?? 0, matches: rows.flatMap(({ id }) => id ?? []) };
}

/** Counts the matches in some buckets, and names the first. A mere count takes two connections, as a scan takes workers. */
export async function searchBuckets(db: Db, studyId: number, view: View, wanted: Wanted) {
  const { keys, after, named } = wanted;
  if (named > 0 || after !== null || keys.length < 2) return matchesIn(db, studyId, view, wanted);
  const halves = [0, 1].map((half) => keys.filter((_, place) => place % 2 === half));
  const found = await Promise.all(halves.map((some) => matchesIn(db, studyId, view, { ...wanted, keys: some })));
  return { count: found.reduce((sum, { count }) => sum + count, 0), matches: [] };
}
