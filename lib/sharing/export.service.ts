import { and, asc, eq, gt, sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { among, chunks } from "@/db/ledger/bulk";
import { gradingOf } from "@/db/ledger/grading";
import { conditionColumns, countedRuns, stateCondition, stateTrial, visible } from "@/db/ledger/scope";
import { bySize, trialBytes } from "@/db/ledger/sized";
import { readingOf, scoreOf } from "@/db/ledger/stored-trial";
import { flags } from "@/db/schema/flags";
import { rollup, trialStates } from "@/db/schema/states";
import { runs, studies } from "@/db/schema/studies";
import { conditions, decisions, trials } from "@/db/schema/trials";
import { DOLLAR } from "@/lib/core/cost";
import { UserError } from "@/lib/core/errors";
import type { Flag, History } from "@/lib/core/flag";
import type { Grading } from "@/lib/core/grading";
import { unknownValueNotices } from "@/lib/core/notices";
import type { CarriedRun } from "@/lib/core/run";
import type { Study } from "@/lib/core/study";
import type { View } from "@/lib/core/view";
import { flatHeader, flatLines } from "@/lib/import/formats/export/flat-write";
import {
  additions,
  CSV_HEADER,
  csvLines,
  type ExportedTrial,
  exportRow,
  jsonLine,
} from "@/lib/import/formats/export/write";
import { labelsOn } from "@/lib/review/labels.queries";
import { choicesOf } from "@/lib/scoring/choices.queries";
import { requireStudy, studyValues } from "@/lib/studies/studies.service";
import { textsOnce } from "@/lib/studies/texts.queries";
import { exportedThreads } from "@/lib/transcripts/export.service";
import { threadLine } from "@/lib/transcripts/formats/reduced";
import { bucketFilter, contentFilter, stateBucket, stateFilter } from "@/lib/trials/list-scope.queries";
import { type ExportFormat, narrowsTrials } from "@/lib/trials/trial";
import { loadFlags } from "@/lib/trials/trial.queries";

/**
 * The next trials by id, of the view's list or else of the whole study. One that fails a test of its content is listed
 * with no size, so that a query reads no more trials however few of them match.
 */
function sizesAfter(db: Db, studyId: number, view: View | null, after: string, limit: number) {
  const source = view ? sql`join ${conditions} on ${stateCondition} join ${rollup} on ${stateBucket}` : undefined;
  const wanted = view ? and(bucketFilter(studyId, view), stateFilter(studyId, view)) : visible(studyId);
  return db.execute<{ id: string; bytes: number | null }>(sql`
    select ${trialStates.trialId} as id,
      (select ${trialBytes} from ${trials} where ${and(stateTrial, view ? contentFilter(view) : undefined)}) as bytes
    from (
      select ${trialStates}.* from ${trialStates} ${source} where ${and(wanted, gt(trialStates.trialId, after))}
      order by ${trialStates.trialId} limit ${limit}
    ) as ${trialStates} order by 1`);
}

function append<T>(groups: Map<string, T[]>, key: string, value: T): void {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}

async function decisionsByTrial(tx: Db, studyId: number, ids: string[]) {
  const { trialId, scorer, version, outcome, rule, reason, spans, unsure, partial, credit, createdAt } = decisions;
  const rows = await tx
    .select({ trialId, scorer, version, outcome, rule, reason, spans, unsure, partial, credit, createdAt })
    .from(decisions)
    .innerJoin(
      trialStates,
      and(
        eq(trialStates.studyId, studyId),
        eq(trialStates.trialId, trialId),
        eq(trialStates.reading, decisions.reading),
      ),
    )
    .where(and(eq(decisions.studyId, studyId), among(trialId, ids), among(trialStates.trialId, ids)))
    .orderBy(asc(decisions.number));
  const groups = new Map<string, History["decisions"]>();
  for (const { trialId, ...row } of rows) {
    append(groups, trialId, { ...row, credit: row.credit ?? undefined, createdAt: row.createdAt.toISOString() });
  }
  return groups;
}

/** The study's runs by id. One that was withdrawn takes no place in their order. */
async function carriedRuns(tx: Db, studyId: number): Promise<Map<number, CarriedRun>> {
  const order = sql`1 + count(*) filter (where ${countedRuns(studyId)})
    over (order by ${runs.at}, ${runs.id} rows between unbounded preceding and 1 preceding)`.mapWith(Number);
  const rows = await tx
    .select({ id: runs.id, label: runs.label, at: runs.at, order, commit: runs.commit, note: runs.note })
    .from(runs)
    .where(eq(runs.studyId, studyId));
  return new Map(rows.map(({ id, ...run }) => [id, { ...run, at: run.at.toISOString() }]));
}

/** A study can have thousands of runs, so they are read again only once it has changed. */
function runsReader(studyId: number) {
  let held: { sequence: number | undefined; runs: Map<number, CarriedRun> } | undefined;
  return async (tx: Db) => {
    const [study] = await tx.select({ sequence: studies.sequence }).from(studies).where(eq(studies.id, studyId));
    if (!held || held.sequence !== study?.sequence)
      held = { sequence: study?.sequence, runs: await carriedRuns(tx, studyId) };
    return held.runs;
  };
}

async function load(
  tx: Db,
  studyId: number,
  ids: string[],
  carried: Map<number, CarriedRun>,
): Promise<ExportedTrial[]> {
  const { logged, rescored, reviewed, excluded } = trialStates;
  const rows = await tx
    .select({
      stored: trials,
      condition: conditionColumns,
      own: conditions.factors,
      runId: trialStates.runId,
      cost: trialStates.cost,
      estimated: trialStates.estimated,
      simulated: conditions.simulated,
      outcomes: { logged, rescored, reviewed },
      excluded,
    })
    .from(trialStates)
    .innerJoin(trials, stateTrial)
    .innerJoin(conditions, stateCondition)
    .where(and(visible(studyId), among(trialStates.trialId, ids), among(trials.id, ids)))
    .orderBy(asc(trialStates.trialId));
  const decided = await decisionsByTrial(tx, studyId, ids);
  const raised = new Map<string, Flag[]>();
  for (const flag of await loadFlags(tx, studyId, among(flags.trialId, ids))) append(raised, flag.trialId, flag);
  const labelled = await labelsOn(tx, studyId, ids);
  const choices = await choicesOf(tx, studyId);
  return rows.map(({ stored, condition, own, runId, cost, estimated, simulated, outcomes, excluded }) => {
    const run = carried.get(runId);
    if (!run) throw new Error("A trial has no run");
    const trial = {
      ...stored,
      runLabel: run.label,
      condition: { ...own, ...condition },
      simulated,
      score: scoreOf(stored),
      collectedAt: stored.collectedAt?.getTime() ?? null,
      slot: stored.slot === null || stored.slotRank === null ? null : { key: stored.slot, rank: stored.slotRank },
    };
    const choice = choices.get(condition.probe);
    // Only its reading, which hashes all that was read, tells whether its record named the run.
    const named = readingOf(stored.conditionId, trial) === stored.reading;
    return {
      trial: named ? trial : { ...trial, runLabel: null },
      outcomes,
      excluded,
      decisions: decided.get(stored.id) ?? [],
      flags: raised.get(stored.id) ?? [],
      labels: labelled.get(stored.id) ?? [],
      run,
      choice: choice?.scorer ? choice : undefined,
      estimate: estimated && cost !== null ? cost / DOLLAR : null,
    };
  });
}

/** Each batch is read from one snapshot, so that a trial's outcomes agree with its decisions and flags while people review. */
function batchLoader(db: Db, studyId: number): (ids: string[]) => Promise<ExportedTrial[]> {
  const runsIn = runsReader(studyId);
  const snapshot = { isolationLevel: "repeatable read", accessMode: "read only" } as const;
  return (ids) => db.transaction(async (tx) => load(tx, studyId, ids, await runsIn(tx)), snapshot);
}

// One batch is in memory at a time, and on the embedded database every page waits for it.
const BATCH_ROWS = 500;
const LISTED_AT_ONCE = 2000;

async function* idBatches(db: Db, study: Study, list: View | null): AsyncGenerator<string[]> {
  for (let after: string | undefined = ""; after !== undefined;) {
    const found: { id: string; bytes: number | null }[] = await sizesAfter(db, study.id, list, after, LISTED_AT_ONCE);
    const matching = found.flatMap(({ id, bytes }) => (bytes === null ? [] : [{ id, bytes }]));
    for (const rows of chunks(matching, BATCH_ROWS)) for (const batch of bySize(rows)) yield batch.map(({ id }) => id);
    after = found[LISTED_AT_ONCE - 1]?.id;
  }
}

interface Writer {
  header: string;
  lines: (trials: ExportedTrial[], grading: Grading) => string | Promise<string>;
}

function jsonWriter(db: Db, { id, factors }: Study): Writer {
  const unwritten = textsOnce(db, id);
  async function lines(all: ExportedTrial[], grading: Grading): Promise<string> {
    let written = "";
    for (const each of all) {
      const texts = await unwritten(each.trial.record);
      written += jsonLine({ ...exportRow(each, grading), ...additions(each, factors), texts });
    }
    return written;
  }
  return { header: "", lines };
}

function writerOf(db: Db, format: ExportFormat, study: Study): Writer {
  const names = study.factors.map(({ name }) => name);
  switch (format) {
    case "jsonl":
      return jsonWriter(db, study);
    case "csv":
      return { header: CSV_HEADER, lines: (all, grading) => csvLines(all.map((each) => exportRow(each, grading))) };
    case "flat-csv":
      return { header: flatHeader(names), lines: (all, grading) => flatLines(all, names, grading) };
  }
}

async function* chunksOf(db: Db, study: Study, list: View | null, format: ExportFormat): AsyncGenerator<string> {
  const { header, lines } = writerOf(db, format, study);
  if (header) yield header;
  if (format === "jsonl" && !list)
    for await (const threads of exportedThreads(db, study.id))
      for (const thread of threads) yield jsonLine(threadLine(thread));
  const loadBatch = batchLoader(db, study.id);
  for await (const ids of idBatches(db, study, list)) {
    const grading = await gradingOf(db, study.id);
    yield await lines(await loadBatch(ids), grading);
  }
  // A study deleted midway runs out of trials just as a finished one does.
  await requireStudy(db, study.slug);
}

/** The text of an export: the view's list, or every visible trial when the view narrows nothing. It is read as it is pulled. */
export async function exportTrials(db: Db, study: Study, view: View, format: ExportFormat) {
  // A file has no place for a notice, and would just look short.
  const notices = unknownValueNotices(view, await studyValues(db, study));
  if (notices.length > 0) throw new UserError("invalid", notices.join(" "));
  return chunksOf(db, study, narrowsTrials(view) ? view : null, format);
}
