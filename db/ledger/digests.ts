import { and, eq, isNull, sql, type SQL } from "drizzle-orm";
import { type DigestedTrial, packDigest } from "@/lib/core/digest";
import { messageOf } from "@/lib/core/errors";
import { groupBy } from "@/lib/core/group";
import { log } from "@/lib/core/log";
import type { Tally } from "@/lib/core/tally";
import type { Filters } from "@/lib/core/view";
import type { Db } from "../connection";
import { digests, trialStates } from "../schema/states";
import { conditions, trials } from "../schema/trials";
import { inRuns, isScored, trialScope, visible } from "./scope";
import { batchesOf, lookedUpTrials, readInSteps, stepTrials } from "./steps";

/** Names a condition's model, probe and length. A hash, as their values can be too long for an index. */
export const sliceOf = sql<string>`left(encode(sha256(convert_to(
  concat_ws(chr(10), ${conditions.model}, ${conditions.probe}, ${conditions.length}), 'UTF8')), 'hex'), 24)`;

const list = (values: (string | number)[], type: "int" | "text") =>
  sql`${sql.param(values.map(String))}::text[]::${sql.raw(type)}[]`;

/** Empties the digests of the trials that a change has touched, in that change's transaction. */
export async function emptyDigests(tx: Db, studyId: number, sequence: number, tally: Tally): Promise<void> {
  const touched = tally.touched();
  if (touched.length === 0) return;
  const runIds = touched.map(({ runId }) => runId);
  const conditionIds = touched.map(({ conditionId }) => conditionId);
  const gains = touched.map((each) => each.trials);
  await tx.execute(sql`
    insert into ${digests} (study_id, run_id, slice, sequence, conditions, trials)
    select ${studyId}::int, run_id, slice, ${sequence}::int, array_agg(distinct condition_id), sum(gain)
    from unnest(${list(runIds, "int")}, ${list(conditionIds, "text")}, ${list(gains, "int")})
        as touched (run_id, condition_id, gain),
      lateral (
        select ${sliceOf} as slice from ${conditions}
        where ${conditions.studyId} = ${studyId} and ${conditions.id} = condition_id offset 0) as known
    group by run_id, slice
    on conflict (study_id, run_id, slice) do update
    set sequence = excluded.sequence, packed = null, trials = digests.trials + excluded.trials,
      conditions = array(select distinct unnest(digests.conditions || excluded.conditions))`);
}

export interface DigestEntry {
  runId: number;
  slice: string;
  sequence: number;
  trials: number;
}

function entriesWhere(db: Db, studyId: number, where: SQL | undefined): Promise<DigestEntry[]> {
  return db
    .select({ runId: digests.runId, slice: digests.slice, sequence: digests.sequence, trials: digests.trials })
    .from(digests)
    .where(and(eq(digests.studyId, studyId), where))
    .orderBy(digests.runId, digests.slice);
}

/** The study's digests, in the runs with these labels if any are given. */
export const listDigests = (db: Db, studyId: number, runs: string[] | undefined) =>
  entriesWhere(db, studyId, runs && inRuns(studyId, digests.runId, runs));

/** For a `from`: each entry's place among these, from 0, and its row. */
function rowsOf(studyId: number, entries: DigestEntry[]): SQL {
  const runIds = entries.map(({ runId }) => runId);
  const slices = entries.map(({ slice }) => slice);
  return sql`(
      select run_id, slice, (turn - 1)::int as place
      from unnest(${list(runIds, "int")}, ${list(slices, "text")}) with ordinality as given (run_id, slice, turn)) as wanted,
    lateral (
      select * from ${digests} where ${digests.studyId} = ${studyId}
        and ${digests.runId} = wanted.run_id and ${digests.slice} = wanted.slice offset 0) as ${digests}`;
}

type Placed = { [Name in keyof DigestedTrial]: DigestedTrial[Name] } & { place: number };

function trialsOf(db: Db, studyId: number, entries: DigestEntry[], narrowed: SQL | undefined): Promise<Placed[]> {
  const { runId, conditionId, item, logged, rescored, reviewed, rule, excluded } = trialStates;
  const where = and(
    visible(studyId),
    eq(runId, digests.runId),
    sql`${conditionId} = held.id and ${excluded} is distinct from 'superseded'`,
    narrowed,
  );
  // A count of 0 tokens is what a failed call logs. A number holds 53 bits, among which a million contexts hardly collide.
  return db.execute<Placed>(sql`
    select place, ${conditionId} as "conditionId", ${item}, ${logged}, ${rescored}, ${reviewed}, ${trials.anchor},
      (${isScored(logged)} and ${rule} is not null) or ${rescored} <> ${reviewed} as "judgedTwice",
      nullif(${trials.measured}, 0) as measured, date_part('epoch', ${trials.collectedAt}) as time,
      (hashtextextended(${trials.contextHash}, hashtextextended(coalesce(${trials.question}, ''), 0)) >> 11)::float8 as context
    from ${rowsOf(studyId, entries)}, unnest(${digests.conditions}) as held (id), ${lookedUpTrials(where)}`);
}

type Packed = [entry: DigestEntry, packed: string];

async function* makeDigests(db: Db, studyId: number, entries: DigestEntry[], narrowed?: SQL): AsyncGenerator<Packed[]> {
  const steps = readInSteps(db, entries, (tx, some, piece) => trialsOf(tx, studyId, some, and(narrowed, piece)));
  for await (const { parts, rows } of steps) {
    const byPlace = groupBy(rows, ({ place }) => place);
    yield parts.map((entry, place) => [entry, packDigest(byPlace.get(place) ?? [])]);
  }
}

/**
 * A change since an entry was listed has given its row another sequence, or holds its lock, and then nothing is stored.
 * Nor does it matter if the write fails, as on a full disk: the next reader makes the digest again.
 */
async function storeDigests(db: Db, studyId: number, made: Packed[]): Promise<void> {
  const column = (name: keyof DigestEntry) => made.map(([entry]) => entry[name]);
  const stored = db.execute(sql`
    update ${digests} set packed = made.packed
    from (
      select given.*
      from unnest(${list(column("runId"), "int")}, ${list(column("slice"), "text")}, ${list(column("sequence"), "int")},
          string_to_array(${made.map(([, packed]) => packed).join("\t")}, chr(9))) as given (run_id, slice, sequence, packed),
        lateral (
          select from ${digests} as own
          where (own.study_id, own.run_id, own.slice, own.sequence) = (${studyId}, given.run_id, given.slice, given.sequence)
          for update skip locked) as unchanged) as made
    where (${digests.studyId}, ${digests.runId}, ${digests.slice}) = (${studyId}, made.run_id, made.slice)`);
  await stored.catch((error: unknown) => {
    log("warn", "Digests could not be stored", { cause: messageOf(error instanceof Error ? error.cause : error) });
  });
}

/** Fills the study's empty digests now, so that no reader has to. */
export async function fillDigests(db: Db, studyId: number): Promise<void> {
  const empty = await entriesWhere(db, studyId, isNull(digests.packed));
  for await (const made of makeDigests(db, studyId, empty)) await storeDigests(db, studyId, made);
}

/** A stored digest is read about this many times as fast as its trials. */
const DIGEST_GAIN = 10;

/** The most trials whose digests one statement may read. */
export const digestStep = (db: Db) => DIGEST_GAIN * stepTrials(db);

/** Gives these digests, and fills those that are empty. Under a filter on item or seed, all are made for this once. */
export async function readDigests(db: Db, studyId: number, entries: DigestEntry[], { item, seed }: Filters) {
  const narrowed = trialScope(studyId, { item, seed });
  const found = new Map<DigestEntry, string>();
  for (const batch of narrowed ? [] : batchesOf(entries, digestStep(db))) {
    const rows = await db.execute<{ place: number; packed: string }>(
      sql`select place, packed from ${rowsOf(studyId, batch)} where packed is not null`,
    );
    for (const { place, packed } of rows) if (batch[place]) found.set(batch[place], packed);
  }
  const missing = entries.filter((entry) => !found.has(entry));
  for await (const made of makeDigests(db, studyId, missing, narrowed)) {
    if (!narrowed) await storeDigests(db, studyId, made);
    for (const [entry, packed] of made) found.set(entry, packed);
  }
  return found;
}
