import { and, asc, desc, eq, sql, type SQL, type SQLWrapper } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { among } from "@/db/ledger/bulk";
import { shownCondition, stateCondition, stateTrial, stateValue, visible } from "@/db/ledger/scope";
import { scoreOf } from "@/db/ledger/stored-trial";
import { toStoredText } from "@/db/schema/columns";
import { flagEvents, flags } from "@/db/schema/flags";
import { imports, importTrials } from "@/db/schema/imports";
import { trialStates } from "@/db/schema/states";
import { conditions, decisions, trials } from "@/db/schema/trials";
import { PREVIEW_LENGTH, type TrialDetail, type TrialSummary } from "@/lib/core/answer";
import { DOLLAR } from "@/lib/core/cost";
import type { Flag } from "@/lib/core/flag";
import { phrasePattern } from "./phrase";

const errorOrAnswer = sql`case when ${trials.outcome} = 'error' then coalesce(${trials.error}, ${trials.answer})
  else ${trials.answer} end`;

const summaryColumns = {
  id: trialStates.trialId,
  condition: shownCondition,
  run: stateValue("run").mapWith(String),
  item: trials.item,
  outcomes: { logged: trialStates.logged, rescored: trialStates.rescored, reviewed: trialStates.reviewed },
  preview: sql`substr(${errorOrAnswer}, 1, ${PREVIEW_LENGTH}::int)`.mapWith(trials.answer),
  text: trials.textKey,
  expected: trials.expected,
  measured: trials.measured,
  flag: trialStates.flag,
  counted: sql<boolean>`${trialStates.excluded} is null`,
  unsure: trialStates.unsure,
  simulated: conditions.simulated,
};

/** How much of the text before a match an excerpt shows. A table's row has room for little more. */
const LEAD = 20;

function excerptOf(column: SQLWrapper, phrase: string): SQL {
  const start = sql`nullif(regexp_instr(${column}, ${toStoredText(phrasePattern(phrase))}, 1, 1, 0, 'i'), 0) - ${LEAD}::int`;
  return sql`(select case when start > 1 then '…' || substr(${column}, start + 1, ${PREVIEW_LENGTH - 1}::int)
    else substr(${column}, 1, ${PREVIEW_LENGTH}::int) end from (select ${start} as start offset 0) as found where start is not null)`;
}

/** In the order of `ids`, leaving out any that is not visible. No whole answer is loaded. `phrase` is a search's. */
export async function trialSummaries(db: Db, studyId: number, ids: string[], phrase = ""): Promise<TrialSummary[]> {
  if (ids.length === 0) return [];
  const excerpt = sql`coalesce(${excerptOf(trials.answer, phrase)}, ${excerptOf(trials.error, phrase)})`;
  const rows = await db
    .select(phrase === "" ? summaryColumns : { ...summaryColumns, excerpt: excerpt.mapWith(trials.answer) })
    .from(trialStates)
    .innerJoin(trials, stateTrial)
    .innerJoin(conditions, stateCondition)
    .where(and(visible(studyId), among(trialStates.trialId, ids)));
  const byId = new Map(rows.map((row) => [row.id, row]));
  return ids.flatMap((id) => byId.get(id) ?? []);
}

/** The flags that match, oldest first, each with its thread. */
export async function loadFlags(db: Db, studyId: number, where: SQL | undefined): Promise<Flag[]> {
  const { id, trialId, proposed, reason, author, state, changedAt, createdAt } = flags;
  const rows = await db
    .select({ id, trialId, proposed, reason, author, state, changedAt, createdAt })
    .from(flags)
    .where(and(eq(flags.studyId, studyId), where))
    .orderBy(asc(flags.raisedAt), asc(flags.id));
  if (rows.length === 0) return [];
  const byId = new Map<string, Flag>(
    rows.map((row) => [row.id, { ...row, createdAt: row.createdAt.toISOString(), events: [] }]),
  );
  const events = await db
    .select()
    .from(flagEvents)
    .where(and(eq(flagEvents.studyId, studyId), among(flagEvents.flagId, [...byId.keys()])))
    .orderBy(asc(flagEvents.number));
  for (const { flagId, type, author, note, createdAt } of events) {
    byId.get(flagId)?.events.push({ type, author, note, createdAt: createdAt.toISOString() });
  }
  return [...byId.values()];
}

/** Oldest first, of each trial's current reading. */
async function decisionsOf(db: Db, studyId: number, ids: string[]) {
  const { scorer, version, outcome, rule, reason, spans, unsure, partial, credit, createdAt } = decisions;
  const rows = await db
    .select({
      id: decisions.trialId,
      decision: { scorer, version, outcome, rule, reason, spans, unsure, partial, credit, createdAt },
    })
    .from(decisions)
    .innerJoin(
      trialStates,
      and(
        eq(trialStates.studyId, studyId),
        eq(trialStates.trialId, decisions.trialId),
        eq(trialStates.reading, decisions.reading),
      ),
    )
    .where(and(eq(decisions.studyId, studyId), among(decisions.trialId, ids)))
    .orderBy(asc(decisions.number));
  return rows.map(({ id, decision }) => ({
    id,
    decision: { ...decision, credit: decision.credit ?? undefined, createdAt: decision.createdAt.toISOString() },
  }));
}

function sourcesOf(db: Db, studyId: number, ids: string[]) {
  return db
    .select({
      id: importTrials.trialId,
      source: { file: imports.path, line: importTrials.line, format: imports.format },
    })
    .from(importTrials)
    .innerJoin(imports, and(eq(imports.studyId, studyId), eq(imports.id, importTrials.importId)))
    .where(and(eq(importTrials.studyId, studyId), among(importTrials.trialId, ids), eq(imports.status, "published")))
    .orderBy(desc(imports.publishedAt));
}

/** In the order of `ids`, leaving out any that is not visible. Whole answers are loaded, so ask for few. */
export async function findTrials(db: Db, studyId: number, ids: string[]): Promise<TrialDetail[]> {
  const { seed, question, answer, truncated, gold, error, contextHash, collectedAt, record } = trials;
  const rows = await db
    .select({
      ...summaryColumns,
      seed,
      question,
      answer,
      truncated,
      gold,
      error,
      contextHash,
      collectedAt,
      record,
      stored: { score: trials.score, scoreMin: trials.scoreMin, scoreMax: trials.scoreMax },
      excluded: trialStates.excluded,
      cost: trialStates.cost,
      costEstimated: trialStates.estimated,
      latency: trials.latency,
      inputTokens: trials.inputTokens,
      outputTokens: trials.outputTokens,
    })
    .from(trialStates)
    .innerJoin(trials, stateTrial)
    .innerJoin(conditions, stateCondition)
    .where(and(visible(studyId), among(trialStates.trialId, ids)));
  const [decided, raised, sources] = await Promise.all([
    decisionsOf(db, studyId, ids),
    loadFlags(db, studyId, among(flags.trialId, ids)),
    sourcesOf(db, studyId, ids),
  ]);
  return rows
    .sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id))
    .map(({ stored, ...trial }) => ({
      ...trial,
      score: scoreOf(stored),
      cost: trial.cost === null ? null : trial.cost / DOLLAR,
      collectedAt: trial.collectedAt?.toISOString() ?? null,
      decisions: decided.filter(({ id }) => id === trial.id).map(({ decision }) => decision),
      flags: raised.filter(({ trialId }) => trialId === trial.id),
      sources: sources.filter(({ id }) => id === trial.id).map(({ source }) => source),
    }));
}

export async function findTrial(db: Db, studyId: number, id: string): Promise<TrialDetail | undefined> {
  return (await findTrials(db, studyId, [id]))[0];
}
