import type { Database, Db } from "@/db/connection";
import { gradingOf } from "@/db/ledger/grading";
import { recordChange } from "@/db/ledger/record-change";
import { restate } from "@/db/ledger/restate";
import { changeGrading, type Grading, gradingChanges, type GradingOverview } from "@/lib/core/grading";
import type { Study } from "@/lib/core/study";
import { appendGrading, gradedOrEmptyTrials, gradingOverview } from "./grading.queries";
import { importLock } from "./studies.service";

/** Changes a study's settings, and says in words what changed. Call with its import lock held. */
export async function regrade(
  db: Db,
  studyId: number,
  wanted: Partial<Grading>,
  author: string | null,
): Promise<string[]> {
  const before = await gradingOf(db, studyId);
  const after = changeGrading(before, wanted);
  const changes = gradingChanges(before, after);
  if (changes.length === 0) return changes;
  const affected = await gradedOrEmptyTrials(
    db,
    studyId,
    JSON.stringify(before.passMarks) !== JSON.stringify(after.passMarks),
  );
  return recordChange(db, studyId, async (change) => {
    await appendGrading(change, after);
    await restate(change, affected);
    return { note: { kind: "setting", summary: `Set that ${changes.join(", and ")}`, author }, result: changes };
  });
}

export function studyGrading(db: Db, study: Study): Promise<GradingOverview> {
  return gradingOverview(db, study.id);
}

/** Waits for any import, which reads the settings once as it begins. */
export async function changeStudyGrading(
  database: Database,
  study: Study,
  wanted: Partial<Grading>,
  author: string | null,
): Promise<GradingOverview> {
  await database.exclusive(importLock(study.slug), () => regrade(database.db, study.id, wanted, author));
  return studyGrading(database.db, study);
}
