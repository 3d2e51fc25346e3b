import { and, eq, isNotNull, or, sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { gradingOf } from "@/db/ledger/grading";
import type { Change } from "@/db/ledger/record-change";
import { bucketCondition, total } from "@/db/ledger/scope";
import { rollup, trialStates } from "@/db/schema/states";
import { gradings } from "@/db/schema/studies";
import { conditions } from "@/db/schema/trials";
import type { Grading, GradingOverview } from "@/lib/core/grading";

export async function appendGrading({ tx, studyId, sequence }: Change, grading: Grading): Promise<void> {
  await tx.insert(gradings).values({ studyId, sequence, grading });
}

/** The trials whose outcomes a setting can change. Withdrawn ones are among them, so that they come back right. */
export async function gradedOrEmptyTrials(db: Db, studyId: number, graded: boolean): Promise<string[]> {
  const rows = await db
    .select({ id: trialStates.trialId })
    .from(trialStates)
    .where(
      and(
        eq(trialStates.studyId, studyId),
        or(eq(trialStates.empty, true), graded ? isNotNull(trialStates.credit) : undefined),
      ),
    );
  return rows.map((row) => row.id);
}

export async function gradingOverview(db: Db, studyId: number): Promise<GradingOverview> {
  const name = sql<string>`coalesce(${conditions.scale}, '0-1')`;
  const rows = await db
    .select({ name, trials: total(rollup.graded), empty: total(rollup.empty) })
    .from(rollup)
    .innerJoin(conditions, bucketCondition)
    .where(eq(rollup.studyId, studyId))
    .groupBy(name)
    .orderBy(name);
  return {
    ...(await gradingOf(db, studyId)),
    scales: rows.filter((row) => row.trials > 0).map((row) => ({ name: row.name, trials: row.trials })),
    emptyAnswers: rows.reduce((sum, row) => sum + row.empty, 0),
  };
}
