import { and, eq, sql, type SQL } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { among, chunks } from "@/db/ledger/bulk";
import { counted, stateTrial } from "@/db/ledger/scope";
import { bySize, textBytes } from "@/db/ledger/sized";
import { answerPacks } from "@/db/schema/packs";
import { rollup, trialStates } from "@/db/schema/states";
import { studies } from "@/db/schema/studies";
import { trials } from "@/db/schema/trials";
import { messageOf } from "@/lib/core/errors";
import { log } from "@/lib/core/log";
import { stateBucket } from "./list-scope.queries";
import { type Packable, packsOf } from "./packs";

/** The key of a row of `rollup`, as a `Tally` spells it. */
export const rollupKey = sql<string>`concat_ws(' ', ${rollup.conditionId}, ${rollup.logged}, ${rollup.rescored}, ${rollup.reviewed}) collate "C"`;

/** The packs of a row of `rollup`. */
export const ownPacks = sql`${answerPacks.studyId} = ${rollup.studyId} and ${answerPacks.bucket} = ${rollupKey}`;

/** Whether they hold all its trials. */
export const isPacked = sql`${rollup.trials} = (select coalesce(sum(${answerPacks.trials}), 0) from ${answerPacks} where ${ownPacks})`;

/** The rows of `rollup` with these keys, each with its `place` among them. */
export function keyedBuckets(studyId: number, keys: string[]): SQL {
  return sql`unnest(${sql.param(keys)}::text[]) with ordinality as keyed (bucket, place) cross join lateral (
    select * from ${rollup} where ${rollup.studyId} = ${studyId}
      and ${rollup.conditionId} = split_part(keyed.bucket, ' ', 1) and ${rollupKey} = keyed.bucket offset 0) as rollup`;
}

// On the embedded database, every page waits for a query.
const LISTED_AT_ONCE = 100_000;
const GROUP_TRIALS = 10_000;
const BATCH_ROWS = 2000;

/** While this stays the same, no trial has moved and nobody else has packed these buckets. */
function standing(db: Db, studyId: number, keys: string[]) {
  const packed = sql`(select coalesce(sum(trials), 0) from ${answerPacks} where study_id = ${studyId} and ${among(sql`bucket`, keys)})`;
  return db
    .select({ sequence: studies.sequence, packed: packed.mapWith(Number) })
    .from(studies)
    .where(eq(studies.id, studyId));
}

function unpacked(db: Db, studyId: number, keys: string[]) {
  return db.execute<{ id: string }>(sql`
    select missing.id from ${keyedBuckets(studyId, keys)} cross join lateral (
      select ${trialStates.trialId} as id from ${trialStates} where ${and(stateBucket, counted(studyId))}
      except select string_to_table(${answerPacks.ids}, chr(10)) from ${answerPacks} where ${ownPacks}
    ) as missing limit ${LISTED_AT_ONCE}`);
}

/** Some columns of trials, in the order of `ids`. `offset 0` keeps it a look-up for each. */
function lookUp<Row extends Record<string, unknown>>(db: Db, studyId: number, ids: string[], columns: SQL) {
  return db.execute<Row & { id: string }>(sql`
    select given.id, found.* from unnest(${sql.param(ids)}::text[]) with ordinality as given (id, place) cross join lateral (
      select ${columns} from ${trialStates} join ${trials} on ${stateTrial}
      where ${trialStates.studyId} = ${studyId} and ${trialStates.trialId} = given.id offset 0
    ) as found order by given.place`);
}

const SIZE = sql`${textBytes([trials.answer, trials.error])} as bytes`;
const TEXTS = sql`concat_ws(' ', ${trialStates.conditionId}, logged, rescored, reviewed) as bucket, answer, error`;

/** Packs what these buckets' packs lack. It gives way to any change, and says whether it finished. */
async function pack(db: Db, studyId: number, keys: string[], signal?: AbortSignal): Promise<boolean> {
  const [seen] = await standing(db, studyId, keys);
  if (!seen) return false;
  const ids = (await unpacked(db, studyId, keys)).map(({ id }) => id);
  for (const some of chunks(ids, BATCH_ROWS)) {
    for (const batch of bySize(await lookUp<{ bytes: number }>(db, studyId, some, SIZE))) {
      if (signal?.aborted) return false;
      const packs = packsOf(
        await lookUp<Packable>(
          db,
          studyId,
          batch.map(({ id }) => id),
          TEXTS,
        ),
      );
      const stored = await db.transaction(async (tx) => {
        const study = tx.select({ id: studies.id }).from(studies).where(eq(studies.id, studyId));
        if ((await study.for("no key update", { skipLocked: true })).length === 0) return false;
        const [now] = await standing(tx, studyId, keys);
        if (now?.sequence !== seen.sequence || now.packed !== seen.packed || packs.length === 0) return false;
        await tx.insert(answerPacks).values(packs.map((each) => ({ studyId, ...each })));
        return true;
      });
      if (!stored) return false;
      seen.packed += batch.length;
    }
  }
  return ids.length < LISTED_AT_ONCE || pack(db, studyId, keys, signal);
}

/** Packs only make a search faster, so a failure, as on a full disk, fails neither a search nor an import. */
export function packBuckets(db: Db, studyId: number, keys: string[], signal?: AbortSignal): Promise<boolean> {
  return pack(db, studyId, keys, signal).catch((error: unknown) => {
    log("warn", "Answers could not be packed for search", { cause: messageOf(error) });
    return false;
  });
}

export async function packStudy(db: Db, studyId: number): Promise<void> {
  const groups = await db.execute<{ keys: string[] }>(sql`
    select json_agg(key) as keys from (
      select ${rollupKey} as key, sum(${rollup.trials}) over (order by ${rollupKey}) as reached
      from ${rollup} where ${rollup.studyId} = ${studyId} and not ${isPacked}
    ) as wanting group by reached / ${GROUP_TRIALS}::int`);
  for (const { keys } of groups) await packBuckets(db, studyId, keys);
}

/** How many of a study's trials are in no pack. */
export async function countUnpacked(db: Db, studyId: number): Promise<number> {
  const [row] = await db.execute<{ trials: number }>(sql`
    select ((select coalesce(sum(trials), 0) from ${rollup} where study_id = ${studyId})
      - (select coalesce(sum(trials), 0) from ${answerPacks} where study_id = ${studyId}))::int as trials`);
  return row?.trials ?? 0;
}
