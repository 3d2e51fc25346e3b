import { randomBytes } from "node:crypto";
import { and, asc, eq, gt, isNotNull, like, sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { stateTrial, visible } from "@/db/ledger/scope";
import { trialStates } from "@/db/schema/states";
import { trials } from "@/db/schema/trials";
import { checkRunLabel } from "@/lib/core/run";
import { type RunFields, runFieldsSchema } from "@/lib/core/run-record";
import type { Json } from "@/lib/core/trial";
import { findRun } from "@/lib/import/runs.queries";
import { lookUpStudy } from "@/lib/studies/studies.service";
import { type RunState, runStateOf } from "./run-state";

const BATCH = 1000;

/** The source records of the visible trials that `rotmap run` made, those that are not counted included. */
async function* runRecords(db: Db, studyId: number, runId?: number): AsyncGenerator<RunFields> {
  for (let after: string | undefined = ""; after !== undefined;) {
    const rows: { id: string; record: Json }[] = await db
      .select({ id: trials.id, record: trials.record })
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
      .limit(BATCH);
    yield* rows.flatMap((row) => runFieldsSchema.safeParse(row.record).data ?? []);
    after = rows[BATCH - 1]?.id;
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
