import { and, asc, eq, gt, isNotNull, like, sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { stateTrial, visible } from "@/db/ledger/scope";
import { trialStates } from "@/db/schema/states";
import { trials } from "@/db/schema/trials";
import type { Json } from "@/lib/core/trial";
import { lookUpStudy } from "@/lib/studies/studies.service";
import { type RunState, runStateOf } from "./run-state";

const BATCH = 1000;

/** The source records of the visible trials that `rotmap run` made, those that are not counted included. */
async function* runRecords(db: Db, studyId: number): AsyncGenerator<Json> {
  for (let after: string | undefined = ""; after !== undefined;) {
    const rows: { id: string; record: Json }[] = await db
      .select({ id: trials.id, record: trials.record })
      .from(trials)
      .innerJoin(trialStates, stateTrial)
      .where(
        and(
          eq(trials.studyId, studyId),
          visible(studyId),
          isNotNull(trials.slot),
          gt(trials.id, after),
          like(sql`${trials.record}`, '%"rotmap_run":%'),
        ),
      )
      .orderBy(asc(trials.id))
      .limit(BATCH);
    yield* rows.map((row) => row.record);
    after = rows[BATCH - 1]?.id;
  }
}

/** What runs have stored in a study, which need not exist yet. */
export async function storedRunState(db: Db, slug: string): Promise<RunState> {
  const study = await lookUpStudy(db, slug);
  return runStateOf(study ? runRecords(db, study.id) : []);
}
