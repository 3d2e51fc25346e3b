import { and, desc, eq, inArray, sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { analyzeTrials } from "@/db/ledger/analyze";
import { imports, importTrials } from "@/db/schema/imports";
import { sweepCopies } from "@/lib/transcripts/copies.queries";
import { IMPORT_RULES } from "./relations";
import { sweepRuns } from "./runs.queries";

export interface ImportKey {
  studyId: number;
  importId: number;
}

export type ImportRow = typeof imports.$inferSelect;
export type NewImport = Pick<
  ImportRow,
  "path" | "name" | "format" | "context" | "contentKey" | "optionsKey" | "author"
> & {
  /** Null for the first file of a command. */
  upload: number | null;
};

export type ImportTotals = Pick<ImportRow, "rows" | "added" | "invalid" | "notes" | "runId" | "runIds">;
export type ReadImport = NewImport & ImportTotals & Pick<ImportRow, "id" | "upload">;

export const theImport = ({ studyId, importId }: ImportKey) =>
  and(eq(imports.studyId, studyId), eq(imports.id, importId));

/** Call with the study's import lock held, which keeps the number unique. */
export async function beginImport(db: Db, studyId: number, file: NewImport): Promise<ImportKey> {
  const id = sql`(select coalesce(max(id), 0) + 1 from ${imports} where study_id = ${studyId})`;
  const [row] = await db
    .insert(imports)
    .values({ studyId, id, status: "pending", rules: IMPORT_RULES, notes: [], ...file, upload: file.upload ?? id })
    .returning({ importId: imports.id });
  if (!row) throw new Error("An insert gave no row");
  return { studyId, ...row };
}

/** The same for files that have been read to their ends, and numbered. */
export async function beginImports(db: Db, studyId: number, files: ReadImport[]): Promise<void> {
  await db
    .insert(imports)
    .values(files.map((file) => ({ studyId, status: "pending" as const, rules: IMPORT_RULES, ...file })));
}

/** The latest published import of the same content, if it was read with the same options and under today's rules. */
export async function findTwin(
  db: Db,
  studyId: number,
  file: Pick<ImportRow, "contentKey" | "optionsKey">,
  runId: number | null,
): Promise<ImportRow | undefined> {
  const [row] = await db
    .select()
    .from(imports)
    .where(
      and(
        eq(imports.studyId, studyId),
        eq(imports.contentKey, file.contentKey),
        eq(imports.status, "published"),
        runId === null ? undefined : eq(imports.runId, runId),
      ),
    )
    .orderBy(desc(imports.publishedAt))
    .limit(1);
  return row?.optionsKey === file.optionsKey && row.rules === IMPORT_RULES ? row : undefined;
}

/** The latest upload that has a file with this path, and that file's run. */
export async function findUpload(db: Db, studyId: number, path: string) {
  const [row] = await db
    .select({ upload: imports.upload, runId: imports.runId })
    .from(imports)
    .where(and(eq(imports.studyId, studyId), eq(imports.path, path)))
    .orderBy(desc(imports.id))
    .limit(1);
  return row;
}

const SWEEP_BATCH = 5000;

/** Deletes one batch of an unfinished import's rows, but no trial that another import holds. */
async function sweepBatch(db: Db, { studyId, importId }: ImportKey): Promise<boolean> {
  const [swept] = await db.execute<{ rows: number }>(sql`
    with gone as (
      delete from ${importTrials} where study_id = ${studyId} and import_id = ${importId} and trial_id in (
        select trial_id from ${importTrials} where study_id = ${studyId} and import_id = ${importId} limit ${SWEEP_BATCH})
      returning trial_id, reading
    ), unheld as (
      select * from gone where not exists (
        select from ${importTrials} other
        where (other.study_id, other.trial_id, other.reading) = (${studyId}, gone.trial_id, gone.reading)
          and other.import_id <> ${importId})
    ), states as (
      delete from trial_states s using gone
      where (s.study_id, s.trial_id, s.import_id) = (${studyId}, gone.trial_id, ${importId})
    ), decisions as (
      delete from decisions d using unheld
      where (d.study_id, d.trial_id, d.reading) = (${studyId}, unheld.trial_id, unheld.reading)
    ), trials as (
      delete from trials t using unheld
      where (t.study_id, t.id, t.reading) = (${studyId}, unheld.trial_id, unheld.reading)
    )
    select count(*)::int as rows from gone`);
  return swept?.rows === SWEEP_BATCH;
}

/** Removes every unfinished import of a study. Call with its import lock held, so that none of them is alive. */
export async function sweepImports(db: Db, studyId: number): Promise<void> {
  const unfinished = await db
    .update(imports)
    .set({ status: "abandoned" })
    .where(and(eq(imports.studyId, studyId), inArray(imports.status, ["pending", "abandoned"])))
    .returning({ studyId: imports.studyId, importId: imports.id });
  for (const key of unfinished) {
    if (
      (await db.$count(importTrials, and(eq(importTrials.studyId, studyId), eq(importTrials.importId, key.importId)))) >
      0
    )
      await analyzeTrials(db);
    while (await sweepBatch(db, key));
    await db.delete(imports).where(theImport(key));
  }
  if (unfinished.length === 0) return;
  await sweepRuns(db, studyId);
  await sweepCopies(db, studyId);
}
