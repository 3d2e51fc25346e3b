import { and, eq, sql, type SQL } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { insertMany } from "@/db/ledger/bulk";
import type { Change } from "@/db/ledger/record-change";
import {
  conditionKey,
  conditionRow,
  type ConditionRow,
  decisionRow,
  trialRow,
  type TrialRow,
} from "@/db/ledger/stored-trial";
import { importTrials, stagedFlagEvents, stagedFlags, stagedLabels } from "@/db/schema/imports";
import { trialStates } from "@/db/schema/states";
import { conditions, decisions, trials } from "@/db/schema/trials";
import type { CarriedFlag } from "@/lib/core/flag";
import type { Grading } from "@/lib/core/grading";
import { costsFor } from "@/lib/core/price-list";
import { deriveState } from "@/lib/core/state";
import { storeTexts } from "@/lib/studies/texts.queries";
import type { ImportKey } from "./imports.queries";
import type { ScoredTrial } from "./preview";

async function stageFlags(tx: Db, key: ImportKey, carried: (CarriedFlag & { trialId: string })[]) {
  if (carried.length === 0) return;
  const flags = carried.map((flag, place) => ({ ...key, ...flag, place, createdAt: new Date(flag.createdAt) }));
  await tx.execute(insertMany(stagedFlags, flags));
  const events = carried.flatMap(({ id, events }) =>
    events.map((event, index) => ({
      ...key,
      ...event,
      flagId: id,
      number: index + 1,
      createdAt: new Date(event.createdAt),
    })),
  );
  if (events.length > 0) await tx.execute(insertMany(stagedFlagEvents, events));
}

/** How many of an import's flags the study has already, in another state or with a shorter thread. */
export async function countDivergedFlags(db: Db, { studyId, importId }: ImportKey): Promise<number> {
  const [row] = await db.execute<{ flags: number }>(sql`
    select count(*)::int as flags from staged_flags staged join flags own using (study_id, id)
    where staged.study_id = ${studyId} and staged.import_id = ${importId} and (staged.state <> own.state or exists (
      select number from staged_flag_events where (study_id, import_id, flag_id) = (${studyId}, ${importId}, own.id)
      except select number from flag_events where (study_id, flag_id) = (${studyId}, own.id)))`);
  return row?.flags ?? 0;
}

/**
 * Adds an import's flags that the study lacks, and gives their trials, which must then be restated. Flags are ordered
 * by the study's sequence, so they take as many of its numbers as their order needs, and the sequence skips past them.
 */
export async function publishFlags({ tx, sequence }: Change, { studyId, importId }: ImportKey): Promise<string[]> {
  const flagged = await tx.execute<{ id: string }>(sql`
    with added as (
      insert into flags (study_id, id, trial_id, proposed, reason, author, state, created_at, raised_at, changed_at)
      select study_id, id, trial_id, proposed, reason, author, state, created_at,
        ${sequence}::int + row_number() over (order by created_at, trial_id, place),
        ${sequence}::int + count(*) over () + coalesce(precedence, 0)
      from staged_flags where study_id = ${studyId} and import_id = ${importId}
      on conflict do nothing
      returning id, trial_id, changed_at
    ), threads as (
      insert into flag_events (study_id, flag_id, number, type, author, note, created_at)
      select study_id, flag_id, number, type, author, note, created_at
      from staged_flag_events where study_id = ${studyId} and import_id = ${importId} and flag_id in (select id from added)
    ), skipped as (
      update studies set sequence = greatest(sequence, (select max(changed_at) from added)) where id = ${studyId}
    )
    select distinct trial_id as id from added`);
  await tx.delete(stagedFlags).where(and(eq(stagedFlags.studyId, studyId), eq(stagedFlags.importId, importId)));
  return flagged.map(({ id }) => id);
}

async function stageLabels(db: Db, key: ImportKey, batch: ScoredTrial[]): Promise<void> {
  const rows = batch.flatMap(({ trial, history }) =>
    (history?.labels ?? []).map((label) => ({
      ...key,
      ...label,
      trialId: trial.id,
      createdAt: new Date(label.createdAt),
      withdrawnAt: label.withdrawnAt === null ? null : new Date(label.withdrawnAt),
    })),
  );
  if (rows.length > 0) await db.execute(sql`${insertMany(stagedLabels, rows)} on conflict do nothing`);
}

/** Adds an import's labels that the study lacks. One that was taken back in either place stays taken back. */
export async function publishLabels({ tx }: Change, { studyId, importId }: ImportKey): Promise<void> {
  await tx.execute(sql`
    with staged as (delete from staged_labels where study_id = ${studyId} and import_id = ${importId} returning *)
    insert into labels (study_id, trial_id, id, author, outcome, blind, created_at, withdrawn_at)
    select study_id, trial_id, id, author, outcome, blind, created_at, withdrawn_at from staged
    on conflict (study_id, trial_id, id) do update set withdrawn_at = coalesce(labels.withdrawn_at, excluded.withdrawn_at)`);
}

/** A row as it is stored. */
export interface StagedTrial extends ScoredTrial {
  importId: number;
  runId: number;
}

function decisionRows(row: TrialRow, { decision, history }: ScoredTrial) {
  if (!history) return decision ? [decisionRow(row, 1, decision)] : [];
  return history.decisions.map((each, index) => ({
    ...decisionRow(row, index + 1, each),
    createdAt: new Date(each.createdAt),
  }));
}

/** A batch as the rows of each table. */
async function stagedRows(studyId: number, batch: StagedTrial[], grading: Grading) {
  const costOf = await costsFor(
    batch.map(({ trial }) => trial),
    grading.prices,
  );
  const known = new Map<string, ConditionRow>();
  const staged = batch.map((scored) => {
    const { line, trial, decision, importId, runId } = scored;
    const key = conditionKey(trial);
    const condition = known.get(key) ?? conditionRow(studyId, trial);
    known.set(key, condition);
    const row = trialRow(studyId, condition.id, trial);
    const { id: trialId, reading, outcome, empty, anchor, item, seed, latency } = row;
    const inputs = { outcome, empty, anchor, score: trial.score, superseded: false, decision, flags: [] };
    return {
      row,
      decisions: decisionRows(row, scored),
      membership: { studyId, trialId, reading, importId, line, runId, rowKey: scored.key },
      state: {
        studyId,
        trialId,
        reading,
        importId,
        runId,
        item,
        seed,
        latency,
        conditionId: condition.id,
        ...costOf({ ...trial, model: condition.model }),
        ...deriveState(inputs, grading),
      },
    };
  });
  return {
    conditions: [...known.values()],
    trials: staged.map(({ row }) => row),
    decisions: staged.flatMap((each) => each.decisions),
    importTrials: staged.map(({ membership }) => membership),
    trialStates: staged.map(({ state }) => state),
  };
}

/** The one statement that stores a batch's trials, each under its pending import. */
async function storing(studyId: number, batch: StagedTrial[], grading: Grading): Promise<SQL> {
  const rows = await stagedRows(studyId, batch, grading);
  // A decision added to a reading that the study has would show before the commit, and would not be counted.
  const decided =
    rows.decisions.length > 0
      ? sql`decided as (${insertMany(decisions, rows.decisions)} where trial_id in (select id from fresh) on conflict do nothing),`
      : undefined;
  return sql`
    with fresh as (${insertMany(trials, rows.trials)} on conflict do nothing returning id), ${decided}
      known as (${insertMany(conditions, rows.conditions)} on conflict do nothing),
      held as (${insertMany(importTrials, rows.importTrials)} on conflict do nothing)
    ${insertMany(trialStates, rows.trialStates)} on conflict do nothing`;
}

/** Stores trials that carry no texts and no history, and that may be of several pending imports. */
export async function stagePlainTrials(db: Db, studyId: number, batch: StagedTrial[], grading: Grading): Promise<void> {
  await db.execute(await storing(studyId, batch, grading));
}

/**
 * Stores a batch under a pending import, where nothing sees it. Whatever the study has already is left as it is. It is
 * one statement, sent once `previous` has ended, so the database works through one batch while the next is prepared.
 */
export async function stageTrials(
  db: Db,
  key: ImportKey,
  all: StagedTrial[],
  grading: Grading,
  previous: Promise<void>,
): Promise<void> {
  const carried = all.flatMap(({ texts }) => texts ?? []);
  if (carried.length > 0) {
    await previous;
    await storeTexts(db, key.studyId, carried);
  }
  const kept = all.flatMap(({ trial, keptReading: reading, line, runId, key: rowKey }) =>
    reading === undefined ? [] : [{ ...key, trialId: trial.id, reading, line, runId, rowKey }],
  );
  if (kept.length > 0) {
    await previous;
    await db.execute(sql`${insertMany(importTrials, kept)} on conflict do nothing`);
  }
  const batch = all.filter(({ keptReading }) => keptReading === undefined);
  if (batch.length === 0) return;
  const statement = await storing(key.studyId, batch, grading);
  const flags = batch.flatMap(({ trial, history }) =>
    (history?.flags ?? []).map((flag) => ({ ...flag, trialId: trial.id })),
  );
  await previous;
  await db.execute(statement);
  await stageFlags(db, key, flags);
  await stageLabels(db, key, batch);
}
