import { and, asc, count, desc, eq, gt, isNotNull, ne, sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { insertMany } from "@/db/ledger/bulk";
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
import { decisionRow } from "@/db/ledger/stored-trial";
import { flags } from "@/db/schema/flags";
import { rollup, trialStates } from "@/db/schema/states";
import { conditions, decisions, trials } from "@/db/schema/trials";
import type { Dimension } from "@/lib/core/condition";
import type { Decision } from "@/lib/core/decision";
import type { Filters } from "@/lib/core/view";
import type { Agreement } from "./comparison";

/** Whole answers are loaded, and a batch is also one transaction of a rescoring. */
const BATCH = 500;

export interface ScorableScope {
  filters?: Filters;
  /** Only the answers that this scorer applies to. */
  scorer?: string;
  /** The dimensions that each trial's `at` gives. */
  by?: Dimension[];
}

function scorable(studyId: number, { filters = {}, scorer }: ScorableScope) {
  return and(
    visible(studyId),
    inScope(studyId, filters),
    scorer === undefined ? isNotNull(trials.scorer) : eq(trials.scorer, scorer),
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

function batchAfter(db: Db, studyId: number, scope: ScorableScope, after: string) {
  const latest = db
    .select()
    .from(decisions)
    .where(and(eq(decisions.studyId, studyId), eq(decisions.trialId, trials.id), eq(decisions.reading, trials.reading)))
    .orderBy(desc(decisions.number))
    .limit(1)
    .as("latest");
  const { number, scorer, version, outcome, rule, reason, spans, unsure, partial, credit } = latest;
  const { answer, gold, question, truncated } = trials;
  return (
    db
      .select({
        id: trials.id,
        reading: trials.reading,
        condition: conditionColumns,
        at: stateCoordinates(scope.by ?? []),
        input: { scorer: trials.scorer, outcome: trials.outcome, answer, gold, question, truncated },
        outcomes: { logged: trialStates.logged, rescored: trialStates.rescored, reviewed: trialStates.reviewed },
        excluded: trialStates.excluded,
        upheld: sql<boolean>`${trialStates.flag} is not null and exists (
        select from ${flags}
        where ${flags.studyId} = ${studyId} and ${flags.trialId} = ${trials.id} and ${flags.state} = 'upheld')`,
        decision: { number, scorer, version, outcome, rule, reason, spans, unsure, partial, credit },
      })
      .from(trialStates)
      .innerJoin(trials, stateTrial)
      .innerJoin(conditions, stateCondition)
      .leftJoinLateral(latest, sql`true`)
      // Postgres does not carry an inequality across a join, so each table is told where to start.
      .where(and(scorable(studyId, scope), gt(trialStates.trialId, after), gt(trials.id, after)))
      .orderBy(asc(trialStates.trialId))
      .limit(BATCH)
  );
}

export type ScorableTrial = Awaited<ReturnType<typeof batchAfter>>[number];

/** Every readable answer that has a scorer, with its latest decision, a batch at a time. */
export async function* scorableTrials(db: Db, studyId: number, scope: ScorableScope = {}) {
  let batch = await batchAfter(db, studyId, scope, "");
  for (let last = batch.at(-1); last; last = batch.at(-1)) {
    yield batch;
    batch = batch.length < BATCH ? [] : await batchAfter(db, studyId, scope, last.id);
  }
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
  return db
    .select({ logged: rollup.logged, rescored: rollup.rescored, trials: total(rollup.trials) })
    .from(bucketsOf(studyId, filters))
    .innerJoin(conditions, bucketCondition)
    .where(conditionScope(studyId, filters))
    .groupBy(rollup.logged, rollup.rescored);
}

const UPHELD_BATCH = 200;

/** The next answers, by id, on which an upheld flag says pass or fail, each with the flag that wins. */
export function upheldAnswers(db: Db, studyId: number, after = "", limit = UPHELD_BATCH) {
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
    .innerJoin(trialStates, and(eq(trialStates.studyId, studyId), eq(trialStates.trialId, flags.trialId)))
    .innerJoin(trials, stateTrial)
    .innerJoin(conditions, stateCondition)
    .where(
      and(
        and(eq(flags.studyId, studyId), gt(flags.trialId, after), eq(flags.state, "upheld")),
        and(eq(flags.proposed, trialStates.reviewed), isScored(flags.proposed)),
        visible(studyId),
        isNotNull(answer),
      ),
    )
    .orderBy(asc(flags.trialId), desc(flags.changedAt), desc(flags.id))
    .limit(limit);
}
