import { and, count, eq, inArray, isNull, sql, type SQL, type SQLWrapper } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { type Change, type ChangeNote, recordChange } from "@/db/ledger/record-change";
import { restate } from "@/db/ledger/restate";
import { visible } from "@/db/ledger/scope";
import { imports, importTrials } from "@/db/schema/imports";
import { jobs } from "@/db/schema/jobs";
import { trialStates } from "@/db/schema/states";
import { UserError } from "@/lib/core/errors";
import type { OwnFactor } from "@/lib/core/factors";
import { ACTIVE_STATES } from "@/lib/core/job";
import { Tally } from "@/lib/core/tally";
import { recountTranscripts } from "@/lib/transcripts/store.queries";
import { splitBySettings } from "./factors/factors.queries";
import type { Settled } from "./factors/settings";
import { type ImportKey, type ImportTotals, theImport } from "./imports.queries";
import { describeRun, type RunOptions } from "./runs.queries";
import { publishFlags, publishLabels } from "./stage.queries";

/** Imports that become visible, or hidden, together. */
interface ImportSet {
  studyId: number;
  importIds: number[];
}

const inSet = (column: SQLWrapper, { importIds }: ImportSet): SQL =>
  sql`${column} = any(${sql.param(importIds.map(String))}::text[]::int[])`;

const theImports = (set: ImportSet) => and(eq(imports.studyId, set.studyId), inSet(imports.id, set));

const ownStates = (set: ImportSet) => and(eq(trialStates.studyId, set.studyId), inSet(trialStates.importId, set));

/** Counts in (1) or out (-1) the trials whose visibility hangs on these imports, and says how many they are. */
async function tallyOwnTrials(db: Db, set: ImportSet, tally: Tally, sign: 1 | -1): Promise<number> {
  const { runId, conditionId, logged, rescored, reviewed, excluded, flag, unsure, empty, credit, estimated } =
    trialStates;
  const state = { runId, conditionId, logged, rescored, reviewed, excluded, flag, unsure, empty, credit, estimated };
  const groups = await db
    .select({ ...state, trials: count(), cost: sql`sum(${trialStates.cost})`.mapWith(trialStates.cost) })
    .from(trialStates)
    .where(ownStates(set))
    .groupBy(...Object.values(state), isNull(trialStates.cost));
  for (const group of groups) tally.add(group, sign * group.trials);
  return groups.reduce((sum, group) => sum + group.trials, 0);
}

/** The trials of these imports that the study had before, but hidden or read another way. */
function trialsTakenOver(db: Db, set: ImportSet) {
  const { studyId } = set;
  return db
    .select({ id: trialStates.trialId })
    .from(importTrials)
    .innerJoin(trialStates, and(eq(trialStates.studyId, studyId), eq(trialStates.trialId, importTrials.trialId)))
    .where(
      and(
        eq(importTrials.studyId, studyId),
        inSet(importTrials.importId, set),
        sql`${trialStates.importId} <> ${importTrials.importId}`,
        sql`(${trialStates.reading} <> ${importTrials.reading} or not (${visible(studyId)}))`,
      ),
    );
}

/** The trials that hung on these withdrawn imports, and that a published one holds too. */
function trialsHeldElsewhere(db: Db, set: ImportSet) {
  const { studyId } = set;
  return db
    .selectDistinct({ id: trialStates.trialId })
    .from(trialStates)
    .innerJoin(importTrials, and(eq(importTrials.studyId, studyId), eq(importTrials.trialId, trialStates.trialId)))
    .innerJoin(imports, and(eq(imports.studyId, studyId), eq(imports.id, importTrials.importId)))
    .where(and(ownStates(set), eq(imports.status, "published")));
}

/** Every trial that shares a slot with another, where one of the two is in these imports. */
async function slotRivals(db: Db, set: ImportSet): Promise<string[]> {
  const rows = await db.execute<{ id: string }>(sql`
    select distinct unnest(array[own.id, rival.id]) as id
    from trials own
    join trials rival on (rival.study_id, rival.slot) = (own.study_id, own.slot) and rival.id <> own.id
    join import_trials holder on (holder.study_id, holder.trial_id) = (own.study_id, own.id)
    where own.study_id = ${set.studyId} and own.slot is not null and ${inSet(sql`holder.import_id`, set)}`);
  return rows.map((row) => row.id);
}

const lostLock = () => new UserError("conflict", "The import lost its lock. Run it again.");

export interface Publication {
  totals: ImportTotals;
  /** The imports that it corrects, which are withdrawn in the same commit. */
  replaced: number[];
  run: RunOptions;
  /** The own factors that the command asks for. */
  factors: OwnFactor[];
  note: ChangeNote;
}

/**
 * Makes a pending import visible, rollup included, in one commit. Call with the study's import lock held: its rows
 * cannot change then, so they are counted before the commit begins, which keeps it short.
 */
export async function publishImport(
  db: Db,
  key: ImportKey,
  { totals, replaced, run, factors, note }: Publication,
): Promise<Settled> {
  const { studyId } = key;
  const tally = new Tally();
  const set = { studyId, importIds: [key.importId] };
  const own = await tallyOwnTrials(db, set, tally, 1);
  const takenOver = own === totals.rows ? [] : await trialsTakenOver(db, set);
  const rivals = await slotRivals(db, set);

  async function publish(change: Change) {
    const published = await change.tx
      .update(imports)
      .set({ status: "published", publishedAt: change.sequence, ...totals })
      .where(and(theImport(key), eq(imports.status, "pending")))
      .returning({ id: imports.id });
    if (published.length === 0) throw lostLock();
    const flagged = await publishFlags(change, key);
    await publishLabels(change, key);
    await restate(change, [...takenOver.map((trial) => trial.id), ...rivals, ...flagged]);
    if (replaced.length > 0) await withdrawImports(change, replaced);
    if (totals.runId !== null) await describeRun(change.tx, studyId, totals.runId, run);
    return { note, result: await splitBySettings(change, factors) };
  }
  return recordChange(db, studyId, publish, tally);
}

/**
 * The same for pending imports whose totals are stored, and whose trials are all new, carry no history and are in no
 * other import. `runIds` are the runs that the command describes.
 */
export async function publishPlainImports(
  db: Db,
  set: ImportSet,
  { runIds, run, factors, note }: Pick<Publication, "run" | "factors" | "note"> & { runIds: number[] },
): Promise<Settled> {
  const tally = new Tally();
  await tallyOwnTrials(db, set, tally, 1);
  const rivals = await slotRivals(db, set);

  async function publish(change: Change) {
    const published = await change.tx
      .update(imports)
      .set({ status: "published", publishedAt: change.sequence })
      .where(and(theImports(set), eq(imports.status, "pending")))
      .returning({ id: imports.id });
    if (published.length < set.importIds.length) throw lostLock();
    await restate(change, rivals);
    for (const runId of runIds) await describeRun(change.tx, set.studyId, runId, run);
    return { note, result: await splitBySettings(change, factors) };
  }
  return recordChange(db, set.studyId, publish, tally);
}

// Both count in bulk the trials that hang on the imports, and restate only those that another import has a say in.
// They count inside the change, because a flag can be ruled on at any time. Call with the import lock held.

/** A job would go on paying for a run that is hidden, and show only its later half. */
async function refuseIfGrowing(tx: Db, set: ImportSet): Promise<void> {
  const [job] = await tx
    .select({ id: jobs.id })
    .from(jobs)
    .innerJoin(imports, and(eq(imports.studyId, jobs.studyId), eq(imports.path, jobs.path)))
    .where(and(theImports(set), inArray(jobs.state, ACTIVE_STATES)))
    .limit(1);
  if (job) throw new UserError("conflict", `Job ${job.id} is still adding to this run. Stop it first.`);
}

/** Hides published imports. A trial that another published import holds stays, as that one reads it. */
export async function withdrawImports(change: Change, importIds: number[]): Promise<void> {
  const { tx, studyId, tally } = change;
  const set = { studyId, importIds };
  await refuseIfGrowing(tx, set);
  await tallyOwnTrials(tx, set, tally, -1);
  await tx.update(imports).set({ status: "withdrawn", withdrawnAt: change.sequence }).where(theImports(set));
  const staying = await trialsHeldElsewhere(tx, set);
  await restate(change, [...staying.map(({ id }) => id), ...(await slotRivals(tx, set))]);
  await recountTranscripts(change, importIds);
}

/**
 * Publishes withdrawn imports again, as the latest readings of their trials. Readings are ordered by the study's
 * sequence, so the imports take one of its numbers each, and the sequence skips past them.
 */
export async function restoreImports(change: Change, importIds: number[]): Promise<void> {
  const { tx, studyId, sequence, tally } = change;
  const set = { studyId, importIds };
  await tallyOwnTrials(tx, set, tally, 1);
  await tx.execute(sql`
    update imports set status = 'published', published_at = ${sequence}::int + turn.place - 1
    from (
      select id, row_number() over (order by id) as place from imports
      where study_id = ${studyId} and ${inSet(sql`id`, set)}
    ) turn
    where imports.study_id = ${studyId} and imports.id = turn.id`);
  await tx.execute(sql`update studies set sequence = ${sequence + importIds.length - 1} where id = ${studyId}`);
  const changed = await trialsTakenOver(tx, set);
  await restate(change, [...changed.map(({ id }) => id), ...(await slotRivals(tx, set))]);
  await splitBySettings(change);
  await recountTranscripts(change, importIds);
}
