import { and, asc, count, desc, eq, gt, isNotNull, ne, not, or, sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { among, insertMany } from "@/db/ledger/bulk";
import type { Change } from "@/db/ledger/record-change";
import {
  bucketCondition,
  bucketsOf,
  conditionColumns,
  conditionScope,
  inScope,
  isScored,
  stateCondition,
  stateCoordinates,
  stateTrial,
  total,
  visible,
} from "@/db/ledger/scope";
import { answerBytes, idsBySize } from "@/db/ledger/sized";
import { decisionRow } from "@/db/ledger/stored-trial";
import { flags } from "@/db/schema/flags";
import { rollup, trialStates } from "@/db/schema/states";
import { conditions, decisions, trials } from "@/db/schema/trials";
import type { Dimension } from "@/lib/core/condition";
import type { Decision } from "@/lib/core/decision";
import type { ScorerChoices } from "@/lib/core/scorer-choice";
import type { Outcome } from "@/lib/core/trial";
import type { Filters } from "@/lib/core/view";
import { JUDGE } from "./choice";
import type { Agreement } from "./comparison";

/** A batch is also one transaction of a rescoring. */
const BATCH = 500;

/** Without `choices`, it holds every readable answer, whether or not it has a scorer. */
export interface ScorableScope {
  filters?: Filters;
  ids?: string[];
  /** Only the answers that a rule applies to, under these choices. */
  choices?: ScorerChoices;
  /** With `choices`: only the answers that this scorer applies to. */
  scorer?: string;
  /** Also the trials of withdrawn imports, so that they are in step when they are restored. */
  withdrawnToo?: boolean;
  /** The dimensions that each trial's `at` gives. */
  by?: Dimension[];
}

function ruledBy(choices: ScorerChoices, scorer: string | undefined) {
  const probesGiven = (test: (chosen: string | null) => boolean) =>
    among(
      conditions.probe,
      [...choices].filter(([, choice]) => test(choice.scorer)).map(([probe]) => probe),
    );
  const asNamed = not(probesGiven((chosen) => chosen !== null));
  return scorer === undefined
    ? or(
        and(asNamed, isNotNull(trials.scorer)),
        probesGiven((chosen) => chosen !== JUDGE),
      )
    : or(
        and(asNamed, eq(trials.scorer, scorer)),
        probesGiven((chosen) => chosen === scorer),
      );
}

function scorable(studyId: number, { filters = {}, ids, choices, scorer, withdrawnToo }: ScorableScope) {
  return and(
    withdrawnToo ? eq(trialStates.studyId, studyId) : visible(studyId),
    inScope(studyId, filters),
    ids && among(trialStates.trialId, ids),
    choices && ruledBy(choices, scorer),
    isNotNull(trials.answer),
    ne(trials.outcome, "error"),
  );
}

export async function countScorable(db: Db, studyId: number, scope: ScorableScope = {}): Promise<number> {
  const [row] = await db
    .select({ trials: count() })
    .from(trialStates)
    .innerJoin(trials, stateTrial)
    .innerJoin(conditions, stateCondition)
    .where(scorable(studyId, scope));
  return row?.trials ?? 0;
}

function sizesAfter(db: Db, studyId: number, scope: ScorableScope, after: string, limit: number) {
  // Postgres does not carry an inequality across a join, so each table is told where to start.
  return db
    .select({ id: trials.id, bytes: answerBytes })
    .from(trialStates)
    .innerJoin(trials, stateTrial)
    .innerJoin(conditions, stateCondition)
    .where(and(scorable(studyId, scope), gt(trialStates.trialId, after), gt(trials.id, after)))
    .orderBy(asc(trialStates.trialId))
    .limit(limit);
}

function loadScorable(db: Db, studyId: number, scope: ScorableScope, ids: string[]) {
  const latest = db
    .select()
    .from(decisions)
    .where(and(eq(decisions.studyId, studyId), eq(decisions.trialId, trials.id), eq(decisions.reading, trials.reading)))
    .orderBy(desc(decisions.number))
    .limit(1)
    .as("latest");
  const { number, scorer, version, outcome, rule, reason, spans, unsure, partial, credit } = latest;
  const { answer, gold, question, truncated } = trials;
  return db
    .select({
      id: trials.id,
      reading: trials.reading,
      condition: conditionColumns,
      at: stateCoordinates(scope.by ?? []),
      input: { scorer: trials.scorer, outcome: trials.outcome, answer, gold, question, truncated },
      outcomes: { logged: trialStates.logged, rescored: trialStates.rescored, reviewed: trialStates.reviewed },
      excluded: trialStates.excluded,
      visible: sql<boolean>`${visible(studyId)}`,
      upheld: sql<boolean>`${trialStates.flag} is not null and exists (
        select from ${flags}
        where ${flags.studyId} = ${studyId} and ${flags.trialId} = ${trials.id} and ${flags.state} = 'upheld')`,
      decision: { number, scorer, version, outcome, rule, reason, spans, unsure, partial, credit },
    })
    .from(trialStates)
    .innerJoin(trials, stateTrial)
    .innerJoin(conditions, stateCondition)
    .leftJoinLateral(latest, sql`true`)
    .where(and(eq(trialStates.studyId, studyId), among(trialStates.trialId, ids), among(trials.id, ids)))
    .orderBy(asc(trialStates.trialId));
}

export type ScorableTrial = Awaited<ReturnType<typeof loadScorable>>[number];

/** The readable answers in a scope, each with its latest decision, a batch at a time. */
export async function* scorableTrials(db: Db, studyId: number, scope: ScorableScope = {}) {
  for await (const ids of idsBySize(BATCH, (after, limit) => sizesAfter(db, studyId, scope, after, limit)))
    yield await loadScorable(db, studyId, scope, ids);
}

export interface Redecided {
  trial: ScorableTrial;
  decision: Decision;
}

/** Call with the study's import lock held since the trials were read, so that their decisions' numbers still hold. */
export async function appendDecisions({ tx, studyId }: Change, decided: Redecided[]): Promise<void> {
  const rows = decided.map(({ trial, decision }) =>
    decisionRow({ studyId, id: trial.id, reading: trial.reading }, (trial.decision?.number ?? 0) + 1, decision),
  );
  await tx.execute(insertMany(decisions, rows));
}

/** The counted trials for each pair of logged and rescored outcomes. */
export function countAgreement(db: Db, studyId: number, filters: Filters): Promise<Agreement[]> {
  // Drizzle refuses a bare column of a table that it cannot see in the statement.
  const outcome = (verdict: "logged" | "rescored") => sql<Outcome>`${rollup[verdict]}`;
  return db
    .select({ logged: outcome("logged"), rescored: outcome("rescored"), trials: total(rollup.trials) })
    .from(bucketsOf(studyId, filters))
    .innerJoin(conditions, bucketCondition)
    .where(conditionScope(studyId, filters))
    .groupBy(rollup.logged, rollup.rescored);
}

const UPHELD_BATCH = 200;

/** The flags that are upheld, that win, and that say pass or fail of an answer. */
const decidingFlags = (studyId: number) =>
  and(
    and(eq(flags.studyId, studyId), eq(flags.state, "upheld")),
    and(eq(flags.proposed, trialStates.reviewed), isScored(flags.proposed)),
    visible(studyId),
    isNotNull(trials.answer),
  );

const flagState = and(eq(trialStates.studyId, flags.studyId), eq(trialStates.trialId, flags.trialId));

/** The next answers, by id, on which an upheld flag says pass or fail. */
export function upheldAfter(db: Db, studyId: number, after: string, limit: number) {
  return db
    .selectDistinctOn([flags.trialId], { id: flags.trialId, bytes: answerBytes })
    .from(flags)
    .innerJoin(trialStates, flagState)
    .innerJoin(trials, stateTrial)
    .where(and(decidingFlags(studyId), gt(flags.trialId, after)))
    .orderBy(asc(flags.trialId))
    .limit(limit);
}

function loadUpheld(db: Db, studyId: number, ids: string[]) {
  const { id, answer, gold, question, truncated, scorer } = trials;
  const { probe, simulated } = conditions;
  return db
    .selectDistinctOn([flags.trialId], {
      id,
      probe,
      answer,
      gold,
      question,
      truncated,
      scorer,
      simulated,
      expected: flags.proposed,
      why: flags.reason,
    })
    .from(flags)
    .innerJoin(trialStates, flagState)
    .innerJoin(trials, stateTrial)
    .innerJoin(conditions, stateCondition)
    .where(and(decidingFlags(studyId), among(flags.trialId, ids)))
    .orderBy(asc(flags.trialId), desc(flags.changedAt), desc(flags.id));
}

export type Upheld = Awaited<ReturnType<typeof loadUpheld>>[number];

/** All those answers, each with the flag that wins. */
export async function* upheldAnswers(db: Db, studyId: number): AsyncGenerator<Upheld> {
  for await (const ids of idsBySize(UPHELD_BATCH, (after, limit) => upheldAfter(db, studyId, after, limit)))
    yield* await loadUpheld(db, studyId, ids);
}
