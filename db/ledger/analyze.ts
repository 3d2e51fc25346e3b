import { and, eq, lt, sql } from "drizzle-orm";
import type { Db } from "../connection";
import { imports } from "../schema/imports";
import { studies } from "../schema/studies";

// The planner takes a study that its statistics have not seen to have one row, and joins it in quadratic time. The
// embedded database has no autovacuum, and a server's comes too late, so imports refresh the statistics themselves.

const TRIAL_TABLES = [
  "trials (study_id, id, reading, condition_id, item, seed, slot, scorer, anchor, text_key, context_hash, collected_at)",
  "decisions (study_id, trial_id, reading, number)",
  "trial_states",
  "import_trials",
  "conditions",
];

/** Growth below this many rows cannot make a plan slow. */
const SLACK_ROWS = 100;

export async function analyzeTrials(db: Db): Promise<void> {
  // One at a time, so that pages get their turn on the embedded database.
  for (const table of TRIAL_TABLES) {
    await db.transaction(async (tx) => {
      // A fifth of the usual sample tells studies apart as well, and holds the embedded database for less time.
      await tx.execute(sql`set local default_statistics_target = 20`);
      await tx.execute(sql.raw(`analyze ${table}`));
    });
  }
}

export async function analyzeCounts(db: Db): Promise<void> {
  await db.execute(sql`analyze rollup, run_rollup, imports, runs`);
}

/** Whether the study, with `pendingRows` more, has grown by half since this last said so. */
export async function outgrewStatistics(db: Db, studyId: number, pendingRows: number): Promise<boolean> {
  const rows = sql`(select coalesce(sum(${imports.rows}), 0) + ${pendingRows} from ${imports} where ${imports.studyId} = ${studyId})`;
  const grown = await db
    .update(studies)
    .set({ analyzedRows: rows })
    .where(and(eq(studies.id, studyId), lt(sql`${studies.analyzedRows} * 1.5 + ${SLACK_ROWS}`, rows)))
    .returning({ id: studies.id });
  return grown.length > 0;
}
