import { and, eq, getTableName, sql } from "drizzle-orm";
import { UserError } from "@/lib/core/errors";
import type { ChangeKind } from "@/lib/core/study";
import { type Bucket, MEASURES, Tally } from "@/lib/core/tally";
import type { Db } from "../connection";
import { answerPacks } from "../schema/packs";
import { rollup, rollupChanges, runRollup } from "../schema/states";
import { changes, studies } from "../schema/studies";
import { among, insertMany } from "./bulk";
import { emptyDigests } from "./digests";

/** A change in progress. Whatever it does to counted trials goes into `tally`. */
export interface Change {
  tx: Db;
  studyId: number;
  sequence: number;
  tally: Tally;
}

export interface ChangeNote {
  kind: ChangeKind;
  summary: string;
  author: string | null;
}

/** Adds buckets to one of the two rollups, and drops those that it empties. */
async function addBuckets({ tx, studyId }: Change, table: typeof rollup | typeof runRollup, buckets: Bucket[]) {
  if (buckets.length === 0) return;
  const name = getTableName(table);
  const sums = MEASURES.map((measure) => `${measure} = ${name}.${measure} + excluded.${measure}`).join(", ");
  const rows = buckets.map((bucket) => ({ studyId, ...bucket }));
  await tx.execute(
    sql`${insertMany(table, rows)} ${sql.raw(`on conflict on constraint ${name}_pk do update set ${sums}`)}`,
  );
  const shrunk = rows.filter((row) => row.trials < 0).map((row) => row.conditionId);
  if (shrunk.length === 0) return;
  await tx.delete(table).where(and(eq(table.studyId, studyId), among(table.conditionId, shrunk), eq(table.trials, 0)));
}

async function applyTally(change: Change): Promise<void> {
  const { tx, studyId, sequence, tally } = change;
  const byRun = tally.runBuckets();
  await addBuckets(change, rollup, tally.buckets());
  await addBuckets(change, runRollup, byRun);
  const moved = byRun.filter((bucket) => bucket.trials !== 0).map((bucket) => ({ studyId, sequence, ...bucket }));
  if (moved.length > 0) await tx.execute(insertMany(rollupChanges, moved));
  await emptyDigests(tx, studyId, sequence, tally);
  if (tally.left.size === 0) return;
  await tx.delete(answerPacks).where(and(eq(answerPacks.studyId, studyId), among(answerPacks.bucket, [...tally.left])));
}

type Work<T> = (change: Change) => Promise<{ note: ChangeNote; result: T }>;

async function makeChange<T>(tx: Db, studyId: number, work: Work<T>, tally: Tally): Promise<T> {
  const [study] = await tx
    .update(studies)
    .set({ sequence: sql`${studies.sequence} + 1` })
    .where(eq(studies.id, studyId))
    .returning({ sequence: studies.sequence });
  if (!study) throw new UserError("not_found", "The study has been deleted, or replaced from a backup.");
  const change = { tx, studyId, sequence: study.sequence, tally };
  const { note, result } = await work(change);
  await applyTally(change);
  await tx.insert(changes).values({ studyId, sequence: study.sequence, ...note });
  return result;
}

function inTurn<T>(db: Db, studyId: number, work: () => Promise<T>): Promise<T> {
  return db.turns ? db.turns.exclusive(String(studyId), work) : work();
}

/**
 * A transaction that will lock the study. It begins once this process's earlier ones have ended, so those who wait
 * behind a long change leave the pool's connections to other studies.
 */
export function studyTransaction<T>(db: Db, studyId: number, work: (tx: Db) => Promise<T>): Promise<T> {
  return inTurn(db, studyId, () => db.transaction(work));
}

/**
 * The only way to change what a study shows. One transaction advances the sequence, does the work and moves the
 * rollup. Advancing locks the study's row, so changes run one at a time, and each sees all those before it.
 */
export function recordChange<T>(db: Db, studyId: number, work: Work<T>, tally = new Tally()): Promise<T> {
  return studyTransaction(db, studyId, (tx) => makeChange(tx, studyId, work, tally));
}

/** The part of a change that is done before it has its sequence. */
export type Step = Omit<Change, "sequence">;

/**
 * The same for a change to any number of trials, which lets others use the embedded database between its steps. `step`
 * may write only the states of the trials that it is given, and `work` none. Call with the study's import lock held.
 */
export function recordLongChange<T>(
  db: Db,
  studyId: number,
  trialIds: string[],
  step: (step: Step, trialIds: string[]) => Promise<void>,
  work: Work<T>,
): Promise<T> {
  const { stepped } = db;
  if (!stepped) return recordChange(db, studyId, (change) => step(change, trialIds).then(() => work(change)));
  const tally = new Tally();
  const run = () =>
    stepped.run(
      trialIds,
      (tx, ids) => step({ tx, studyId, tally }, ids),
      (tx) => makeChange(tx, studyId, work, tally),
    );
  return stepped.undisturbed(() => inTurn(db, studyId, run));
}
