import { and, arrayContains, desc, eq, inArray, sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { total } from "@/db/ledger/scope";
import { imports, importTrials } from "@/db/schema/imports";
import { runRollup } from "@/db/schema/states";
import { runs } from "@/db/schema/studies";
import { UserError } from "@/lib/core/errors";
import type { Run } from "@/lib/core/run";

const { id, label, at, commit, note } = runs;

const finished = (studyId: number) =>
  and(eq(imports.studyId, studyId), inArray(imports.status, ["published", "withdrawn"]));

export const theRun = (studyId: number, runId: number) => and(eq(runs.studyId, studyId), eq(runs.id, runId));

export async function requireRun(db: Db, studyId: number, runId: number): Promise<Run> {
  const [run] = await db.select({ id, label, at, commit, note }).from(runs).where(theRun(studyId, runId));
  if (!run) throw new UserError("not_found", `The study has no run with the id ${runId}.`);
  return { ...run, at: run.at.toISOString() };
}

/** Every run that a finished import holds trials of, newest first. */
export async function shownRuns(db: Db, studyId: number): Promise<(Run & { files: number; withdrawn: number })[]> {
  const held = db
    .select({ runId: sql`unnest(${imports.runIds})`.as("held_run"), status: imports.status })
    .from(imports)
    .where(finished(studyId))
    .as("held");
  const found = await db
    .select({
      id,
      label,
      at,
      commit,
      note,
      files: total(sql`1`),
      withdrawn: total(sql`1`, eq(held.status, "withdrawn")),
    })
    .from(runs)
    .innerJoin(held, eq(held.runId, id))
    .where(eq(runs.studyId, studyId))
    .groupBy(runs.studyId, id)
    .orderBy(desc(at), desc(id));
  return found.map((run) => ({ ...run, at: run.at.toISOString() }));
}

export function runSizes(db: Db, studyId: number, runIds: number[]) {
  return db
    .select({
      runId: runRollup.runId,
      trials: total(runRollup.trials),
      costed: total(runRollup.costed),
      estimated: total(runRollup.estimated),
      cost: total(runRollup.cost),
    })
    .from(runRollup)
    .where(and(eq(runRollup.studyId, studyId), inArray(runRollup.runId, runIds)))
    .groupBy(runRollup.runId);
}

export function importsOfRun(db: Db, studyId: number, runId: number) {
  return db
    .select({ id: imports.id, status: imports.status, withdrawnAt: imports.withdrawnAt, runIds: imports.runIds })
    .from(imports)
    .where(and(finished(studyId), arrayContains(imports.runIds, [runId])));
}

/** A trial of another run that one of these imports holds, and no published import beside them. */
export async function entangledRun(db: Db, studyId: number, runId: number, importIds: number[]) {
  if (importIds.length === 0) return undefined;
  const [found] = await db
    .select({ label, path: imports.path })
    .from(importTrials)
    .innerJoin(imports, and(eq(imports.studyId, studyId), eq(imports.id, importTrials.importId)))
    .innerJoin(runs, and(eq(runs.studyId, studyId), eq(runs.id, importTrials.runId)))
    .where(
      sql`${importTrials.studyId} = ${studyId} and ${inArray(importTrials.importId, importIds)}
        and ${importTrials.runId} <> ${runId} and not exists (
          select from import_trials holder
          join imports source on (source.study_id, source.id) = (holder.study_id, holder.import_id)
          where (holder.study_id, holder.trial_id) = (${studyId}, ${importTrials.trialId})
            and source.status = 'published' and not ${inArray(sql`source.id`, importIds)})`,
    )
    .limit(1);
  return found;
}
