import { randomBytes } from "node:crypto";
import { and, asc, eq, gt, isNotNull, like, sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { among } from "@/db/ledger/bulk";
import { stateTrial, visible } from "@/db/ledger/scope";
import { idsBySize, textBytes } from "@/db/ledger/sized";
import { trialStates } from "@/db/schema/states";
import { trials } from "@/db/schema/trials";
import { checkRunLabel } from "@/lib/core/run";
import { type RunFields, runFieldsSchema } from "@/lib/core/run-record";
import { findRun } from "@/lib/import/runs.queries";
import { lookUpStudy } from "@/lib/studies/studies.service";
import { type RunState, runStateOf } from "./run-state";

const BATCH = 1000;

/** The source records of the visible trials that `rotmap run` made, those that are not counted included. */
async function* runRecords(db: Db, studyId: number, runId?: number): AsyncGenerator<RunFields> {
  const sizesAfter = (after: string, limit: number) =>
    db
      .select({ id: trials.id, bytes: textBytes([trials.record]) })
      .from(trials)
      .innerJoin(trialStates, stateTrial)
      .where(
        and(
          eq(trials.studyId, studyId),
          visible(studyId),
          runId === undefined ? undefined : eq(trialStates.runId, runId),
          isNotNull(trials.slot),
          gt(trials.id, after),
          like(sql`${trials.record}`, '%"rotmap_run":%'),
        ),
      )
      .orderBy(asc(trials.id))
      .limit(limit);
  for await (const ids of idsBySize(BATCH, sizesAfter)) {
    const rows = await db
      .select({ record: trials.record })
      .from(trials)
      .innerJoin(trialStates, stateTrial)
      .where(and(eq(trials.studyId, studyId), among(trials.id, ids), among(trialStates.trialId, ids)))
      .orderBy(asc(trials.id));
    yield* rows.flatMap((row) => runFieldsSchema.safeParse(row.record).data ?? []);
  }
}

/** What a command with this label, or with none, resumes in a study, which need not exist yet. */
export async function storedRunState(db: Db, slug: string, label?: string): Promise<RunState> {
  if (label !== undefined) checkRunLabel(label);
  const study = await lookUpStudy(db, slug);
  if (label === undefined) return runStateOf(study ? runRecords(db, study.id) : []);

  const runId = study ? await findRun(db, study.id, label) : undefined;
  if (study && runId !== undefined) {
    for await (const { round } of runRecords(db, study.id, runId)) {
      // A run that began with no label asked only what the study lacked, and goes on in the same way.
      return { ...(await runStateOf(runRecords(db, study.id, round === undefined ? undefined : runId))), round };
    }
  }
  return { ...(await runStateOf([])), round: randomBytes(6).toString("hex") };
}
