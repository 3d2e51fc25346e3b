import { and, eq, getTableColumns, sql, type SQL, type SQLWrapper } from "drizzle-orm";
import { toSnakeCase } from "drizzle-orm/casing";
import type { Db } from "@/db/connection";
import { analyzeTrials } from "@/db/ledger/analyze";
import { among, chunks, insertMany } from "@/db/ledger/bulk";
import type { Change } from "@/db/ledger/record-change";
import { restate } from "@/db/ledger/restate";
import { bySize, trialBytes } from "@/db/ledger/sized";
import { type ConditionRow, conditionRow, readingOf, scoreOf, type TrialRow } from "@/db/ledger/stored-trial";
import { imports, importTrials } from "@/db/schema/imports";
import { trialStates } from "@/db/schema/states";
import { runs } from "@/db/schema/studies";
import { conditions, decisions, trials } from "@/db/schema/trials";
import type { Condition } from "@/lib/core/condition";
import type { Trial } from "@/lib/core/trial";
import { leavesOf } from "../formats/columns";
import { textOf } from "../formats/engine/records";
import { isObject } from "../formats/json/object";

// A factor is part of a trial's reading, so adding or removing one gives the trial another reading, just as importing
// its file again would. The new readings are stored first, where nothing sees them. One change then points every
// import at them, withdrawn ones too. Call all this with the study's import lock held.

const BATCH_TRIALS = 500;

/** One reading of a trial that some import holds. */
interface StoredReading {
  trial: Trial;
  /** The factors that `--set` gave it. */
  fixed: Set<string>;
}

/** A batch of readings that change, as four lists joined by spaces, which take a fraction of the memory of as many objects. */
type MoveBatch = Record<"ids" | "from" | "to" | "conditionIds", string>;

export interface Rereading {
  conditions: Map<string, ConditionRow>;
  batches: MoveBatch[];
}

type Held = { id: string; reading: string; runId: number; importIds: number[]; bytes: number };

async function* heldReadings(db: Db, studyId: number): AsyncGenerator<Held[]> {
  for (let after = ""; ;) {
    const page = await db.execute<Held>(sql`
      select wanted.trial_id as id, held.reading, held.run_id as "runId", held.import_ids as "importIds",
        (select ${trialBytes} from ${trials} where (study_id, id, reading) = (${studyId}, wanted.trial_id, held.reading)) as bytes
      from (
        select trial_id from ${trialStates} where study_id = ${studyId} and trial_id > ${after}
        order by trial_id limit ${BATCH_TRIALS}
      ) wanted, lateral (
        select reading, min(run_id) as run_id, json_agg(import_id) as import_ids from ${importTrials}
        where study_id = ${studyId} and trial_id = wanted.trial_id group by reading
      ) held order by 1, 2`);
    const last = page.at(-1);
    if (!last) return;
    yield* bySize(page);
    after = last.id;
  }
}

function conditionOf(row: ConditionRow): Condition {
  const { model, probe, length, unit, position, mode, composition, variant, factors } = row;
  return { ...factors, model, probe, length, unit, position, mode, composition, variant };
}

/** A reading hashes the run's label that the record gave, which is not stored, and the run may have been renamed since. */
function withRunLabel(trial: Trial, { conditionId, reading }: TrialRow, label: string | null): Trial {
  const labelled = (runLabel: string | null) => ({ ...trial, runLabel });
  const fits = (runLabel: string | null) => readingOf(conditionId, labelled(runLabel)) === reading;
  if (fits(null)) return trial;
  if (fits(label)) return labelled(label);
  const texts = isObject(trial.record) ? leavesOf(trial.record).flatMap(([, value]) => textOf(value) ?? []) : [];
  return labelled(texts.flatMap((text) => [text, text.trim()]).find(fits) ?? null);
}

export function storedTrial(row: TrialRow, condition: ConditionRow): Trial {
  const { slot, slotRank, collectedAt } = row;
  return {
    ...row,
    condition: conditionOf(condition),
    runLabel: null,
    simulated: condition.simulated,
    score: scoreOf(row),
    slot: slot === null || slotRank === null ? null : { key: slot, rank: slotRank },
    collectedAt: collectedAt?.getTime() ?? null,
  };
}

/** Reads every stored trial once, and finds those to which `conditionFor` gives another condition. It changes nothing. */
export async function planRereading(
  db: Db,
  studyId: number,
  conditionFor: (stored: StoredReading) => Condition,
): Promise<Rereading> {
  const files = await db
    .select({ id: imports.id, context: imports.context })
    .from(imports)
    .where(eq(imports.studyId, studyId));
  const contexts = new Map(files.map(({ id, context }) => [id, Object.keys(context ?? {})]));
  const labels = new Map(
    (await db.select().from(runs).where(eq(runs.studyId, studyId))).map(({ id, label }) => [id, label]),
  );
  const known = new Map(
    (await db.select().from(conditions).where(eq(conditions.studyId, studyId))).map((row) => [row.id, row]),
  );
  const plan: Rereading = { conditions: new Map(), batches: [] };
  for await (const batch of heldReadings(db, studyId)) {
    const wanted = new Map(batch.map((held) => [`${held.id} ${held.reading}`, held]));
    const ids = batch.map(({ id }) => id);
    const rows = await db
      .select()
      .from(trials)
      .where(
        and(
          eq(trials.studyId, studyId),
          among(trials.id, ids),
          among(sql`${trials.id} || ' ' || ${trials.reading}`, [...wanted.keys()]),
        ),
      );
    const moves = rows.flatMap((row) => {
      const held = wanted.get(`${row.id} ${row.reading}`);
      const before = known.get(row.conditionId);
      if (!held || !before) throw new Error(`Trial ${row.id} has no import or no condition`);
      const trial = storedTrial(row, before);
      const fixed = new Set(held.importIds.flatMap((id) => contexts.get(id) ?? []));
      const condition = conditionFor({ trial, fixed });
      const after = conditionRow(studyId, { ...trial, condition });
      if (after.id === before.id) return [];
      plan.conditions.set(after.id, after);
      const to = readingOf(after.id, withRunLabel(trial, row, labels.get(held.runId) ?? null));
      return { id: row.id, from: row.reading, to, conditionId: after.id };
    });
    const list = (key: keyof (typeof moves)[number]) => moves.map((move) => move[key]).join(" ");
    if (moves.length > 0)
      plan.batches.push({ ids: list("id"), from: list("from"), to: list("to"), conditionIds: list("conditionId") });
  }
  return plan;
}

function movesOf({ ids, from, to, conditionIds }: MoveBatch): SQL {
  const arrays = [ids, from, to, conditionIds].map((list) => sql`string_to_array(${list}::text, ' ')`);
  return sql`unnest(${sql.join(arrays, sql`, `)}) as move (id, before, after, condition_id)`;
}

/** Copies a table's rows of the old readings, with `changed` in place of some of their columns. */
function copyRows(
  table: typeof trials | typeof decisions,
  id: SQLWrapper,
  studyId: number,
  batch: MoveBatch,
  changed: Record<string, string>,
) {
  const names = Object.keys(getTableColumns(table)).map(toSnakeCase);
  const values = names.map((name) => changed[name] ?? `source."${name}"`);
  return sql`insert into ${table} (${sql.raw(names.map((name) => `"${name}"`).join(", "))})
    select ${sql.raw(values.join(", "))} from ${movesOf(batch)}, lateral (
      select * from ${table} where study_id = ${studyId} and ${id} = move.id and reading = move.before offset 0) source
    on conflict do nothing`;
}

/** Stores the new readings, each with the decisions of its old one. */
export async function stageRereading(db: Db, studyId: number, plan: Rereading): Promise<void> {
  for (const rows of chunks([...plan.conditions.values()], BATCH_TRIALS))
    await db.execute(sql`${insertMany(conditions, rows)} on conflict do nothing`);
  for (const batch of plan.batches) {
    await db.execute(sql`
      with decided as (${copyRows(decisions, decisions.trialId, studyId, batch, { reading: "move.after" })})
      ${copyRows(trials, trials.id, studyId, batch, { reading: "move.after", condition_id: "move.condition_id" })}`);
  }
  if (plan.batches.length > 0) await analyzeTrials(db);
}

/** A withdrawn trial keeps the reading that its state names, so the states are pointed at the new ones too. */
export async function publishRereading(change: Change, plan: Rereading): Promise<void> {
  const { tx, studyId } = change;
  for (const batch of plan.batches) {
    const ids = batch.ids.split(" ");
    const repoint = (table: typeof importTrials | typeof trialStates) => sql`
      update ${table} set reading = move.after from ${movesOf(batch)}
      where study_id = ${studyId} and trial_id = move.id and reading = move.before and ${among(sql`trial_id`, ids)}`;
    await tx.execute(sql`with held as (${repoint(importTrials)}) ${repoint(trialStates)}`);
    await restate(change, ids);
  }
}
