import { and, asc, count, desc, eq, gt, isNotNull, lte, max, ne, sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { among } from "@/db/ledger/bulk";
import { counted, stateCondition, stateTrial } from "@/db/ledger/scope";
import { answerBytes, idsBySize } from "@/db/ledger/sized";
import { imports } from "@/db/schema/imports";
import { trialStates } from "@/db/schema/states";
import { scorerChoices } from "@/db/schema/studies";
import { conditions, decisions, trials } from "@/db/schema/trials";
import { JUDGE } from "@/lib/scoring/choice";

const BATCH = 200;

/** The answers of one probe, as one version of the judge stands to them. */
export interface Docket {
  probe: string;
  version: number;
  /** Leaves out what later imports brought. */
  lastImport?: number;
}

function readable(studyId: number, { probe, lastImport }: Docket) {
  return and(
    counted(studyId),
    eq(conditions.probe, probe),
    lastImport === undefined ? undefined : lte(trialStates.importId, lastImport),
    isNotNull(trials.answer),
    ne(trials.outcome, "error"),
  );
}

const isWaiting = (studyId: number, { version }: Docket) => sql`(
  select ${decisions.scorer} = ${JUDGE} and ${decisions.version} = ${version} from ${decisions}
  where (${decisions.studyId}, ${decisions.trialId}, ${decisions.reading}) = (${studyId}, ${trials.id}, ${trials.reading})
  order by ${decisions.number} desc limit 1) is not true`;

export async function countDocket(db: Db, studyId: number, docket: Docket) {
  const waiting = isWaiting(studyId, docket);
  const groups = await db
    .select({
      waiting: sql<boolean>`${waiting}`,
      answers: count(),
      bytes: sql`sum(${answerBytes})`.mapWith(Number),
      real: sql<boolean>`bool_or(not ${conditions.simulated})`,
    })
    .from(trialStates)
    .innerJoin(trials, stateTrial)
    .innerJoin(conditions, stateCondition)
    .where(readable(studyId, docket))
    .groupBy(sql`1`);
  const left = groups.find((group) => group.waiting);
  return {
    judged: groups.find((group) => !group.waiting)?.answers ?? 0,
    waiting: left?.answers ?? 0,
    /** Of the waiting answers, with their questions and golds. */
    bytes: left?.bytes ?? 0,
    anyReal: groups.some(({ real }) => real),
  };
}

/** By id, which is a hash, so a job that stops early has judged a fair sample. */
export async function* waitingAnswers(db: Db, studyId: number, docket: Docket) {
  const { id, answer, gold, question, truncated } = trials;
  const sizesAfter = (after: string, limit: number) =>
    db
      .select({ id, bytes: answerBytes })
      .from(trialStates)
      .innerJoin(trials, stateTrial)
      .innerJoin(conditions, stateCondition)
      .where(
        and(
          readable(studyId, docket),
          isWaiting(studyId, docket),
          gt(trialStates.trialId, after),
          gt(trials.id, after),
        ),
      )
      .orderBy(asc(trialStates.trialId))
      .limit(limit);
  for await (const ids of idsBySize(BATCH, sizesAfter)) {
    yield* await db
      .select({ id, answer, gold, question, truncated })
      .from(trialStates)
      .innerJoin(trials, stateTrial)
      .where(and(eq(trialStates.studyId, studyId), among(trialStates.trialId, ids), among(trials.id, ids)))
      .orderBy(asc(trialStates.trialId));
  }
}

export async function lastImportOf(db: Db, studyId: number): Promise<number> {
  const [row] = await db
    .select({ id: max(imports.id) })
    .from(imports)
    .where(and(eq(imports.studyId, studyId), ne(imports.status, "pending")));
  return row?.id ?? 0;
}

/** The probe's scorer, with the study's sequence when it was chosen. */
export async function latestChoice(db: Db, studyId: number, probe: string) {
  const [latest] = await db
    .select({ choice: scorerChoices.choice, sequence: scorerChoices.sequence })
    .from(scorerChoices)
    .where(and(eq(scorerChoices.studyId, studyId), eq(scorerChoices.probe, probe)))
    .orderBy(desc(scorerChoices.sequence))
    .limit(1);
  return latest;
}
