import { and, arrayContains, asc, count, countDistinct, desc, eq, inArray, sql, type SQL } from "drizzle-orm";
import type { Database, Db } from "@/db/connection";
import { among } from "@/db/ledger/bulk";
import { gradingOf } from "@/db/ledger/grading";
import { type Change, recordChange } from "@/db/ledger/record-change";
import { total } from "@/db/ledger/scope";
import { imports } from "@/db/schema/imports";
import { importThreads } from "@/db/schema/transcripts";
import { conditions } from "@/db/schema/trials";
import { UserError } from "@/lib/core/errors";
import { plural } from "@/lib/core/format";
import type { Study } from "@/lib/core/study";
import { holdingStudy } from "@/lib/studies/studies.service";
import { countTranscripts } from "@/lib/transcripts/copies.queries";
import { restoreImports, withdrawImports } from "./publish.queries";
import {
  commonFolder,
  FILES_PER_PAGE,
  type FilesPage,
  type ImportAction,
  type PastImport,
  UPLOADS_PER_PAGE,
  type UploadsPage,
} from "./uploads";

/** One file, or all those of an upload. */
type ImportTarget = { upload: number } | { import: number };

const finished = (studyId: number) =>
  and(eq(imports.studyId, studyId), inArray(imports.status, ["published", "withdrawn"]));

const threadsHeld = sql`(
  select count(*) from ${importThreads} held where held.study_id = imports.study_id and held.import_id = imports.id)`;

async function loadImports(db: Db, where: SQL | undefined, limit: number, offset = 0): Promise<PastImport[]> {
  const { id, upload, path, format, status, rows, added, invalid, notes, author, createdAt } = imports;
  const found = await db
    .select({
      id,
      upload,
      path,
      format,
      status,
      rows,
      added,
      invalid,
      transcripts: threadsHeld.mapWith(Number),
      notes,
      author,
      createdAt,
    })
    .from(imports)
    .where(where)
    .orderBy(asc(id))
    .limit(limit)
    .offset(offset);
  return found.map((row) => ({
    ...row,
    status: row.status === "published" ? "published" : "withdrawn",
    createdAt: row.createdAt.toISOString(),
  }));
}

/** Newest first. Pages count from 1. */
export async function listUploads(db: Db, studyId: number, page: number): Promise<UploadsPage> {
  const groups = await db
    .select({
      id: imports.upload,
      files: count(),
      withdrawn: total(sql`1`, eq(imports.status, "withdrawn")),
      rows: total(imports.rows),
      invalid: total(imports.invalid),
      transcripts: total(threadsHeld),
      formats: sql<string[]>`array_agg(distinct ${imports.format})`,
      firstId: sql`min(${imports.id})`.mapWith(Number),
      lowest: sql`min(${imports.path} collate "C")`.mapWith(imports.path),
      highest: sql`max(${imports.path} collate "C")`.mapWith(imports.path),
    })
    .from(imports)
    .where(finished(studyId))
    .groupBy(imports.upload)
    .orderBy(desc(imports.upload))
    .limit(UPLOADS_PER_PAGE)
    .offset((page - 1) * UPLOADS_PER_PAGE);
  const firstIds = groups.map(({ firstId }) => firstId);
  const firsts = await loadImports(db, and(finished(studyId), inArray(imports.id, firstIds)), UPLOADS_PER_PAGE);
  const [all] = await db
    .select({ uploads: countDistinct(imports.upload) })
    .from(imports)
    .where(finished(studyId));
  const uploads = groups.flatMap(({ firstId, lowest, highest, ...group }) => {
    const first = firsts.find(({ id }) => id === firstId);
    return first ? [{ ...group, folder: commonFolder(lowest, highest), first }] : [];
  });
  return { uploads, total: all?.uploads ?? 0 };
}

async function pageOfFiles(db: Db, studyId: number, which: SQL, page: number): Promise<FilesPage> {
  const where = and(finished(studyId), which);
  return {
    imports: await loadImports(db, where, FILES_PER_PAGE, (page - 1) * FILES_PER_PAGE),
    total: await db.$count(imports, where),
  };
}

export function listFiles(db: Db, studyId: number, upload: number, page: number): Promise<FilesPage> {
  return pageOfFiles(db, studyId, eq(imports.upload, upload), page);
}

/** The files that hold trials of a run. */
export function listRunFiles(db: Db, studyId: number, run: number, page: number): Promise<FilesPage> {
  return pageOfFiles(db, studyId, arrayContains(imports.runIds, [run]), page);
}

function findImports(db: Db, studyId: number, target: ImportTarget) {
  const which = "upload" in target ? eq(imports.upload, target.upload) : eq(imports.id, target.import);
  return db
    .select({ id: imports.id, path: imports.path, status: imports.status })
    .from(imports)
    .where(and(finished(studyId), which));
}

/** What becomes of the pass marks of the trials that a change has just withdrawn. */
export async function keptPassMarks({ tx, studyId, tally }: Change): Promise<string[]> {
  const { passMarks } = await gradingOf(tx, studyId);
  const gone = tally.buckets().filter(({ graded }) => graded < 0);
  if (gone.length === 0 || Object.keys(passMarks).length === 0) return [];
  const scales = await tx
    .selectDistinct({ name: sql<string>`coalesce(${conditions.scale}, '0-1')` })
    .from(conditions)
    .where(
      and(
        eq(conditions.studyId, studyId),
        among(
          conditions.id,
          gone.map(({ conditionId }) => conditionId),
        ),
      ),
    );
  return Object.entries(passMarks)
    .filter(([scale]) => scales.some(({ name }) => name === scale))
    .map(
      ([scale, mark]) =>
        `The pass mark of ${mark} for scores of ${scale} is the study's, so it stays. It holds for the other files on that scale, and for later ones.`,
    );
}

const ACTIONS = {
  withdraw: { from: "published", to: "withdrawn", did: "Withdrew", apply: withdrawImports },
  restore: { from: "withdrawn", to: "published", did: "Restored", apply: restoreImports },
};

/** Withdraws or restores a file or an upload, and says how many files moved and how many counted trials and transcripts came or went. */
export function actOnImports(
  database: Database,
  study: Study,
  target: ImportTarget,
  action: ImportAction,
  author: string | null = null,
) {
  const { from, to, did, apply } = ACTIONS[action];
  const named = "upload" in target ? `upload ${target.upload}` : `import ${target.import}`;
  return holdingStudy(database, study, () =>
    recordChange(database.db, study.id, async (change) => {
      const found = await findImports(change.tx, study.id, target);
      if (found.length === 0) throw new UserError("not_found", `The study has no ${named}.`);
      const moving = found.filter(({ status }) => status === from);
      const [first] = moving;
      if (!first) throw new UserError("conflict", `The ${named} is ${to} already.`);
      const before = await countTranscripts(change.tx, study.id);
      await apply(
        change,
        moving.map(({ id }) => id),
      );
      const trials = change.tally.buckets().reduce((sum, bucket) => sum + bucket.trials, 0);
      const transcripts = (await countTranscripts(change.tx, study.id)) - before;
      const notes = await keptPassMarks(change);
      const what = moving.length === 1 ? first.path : `${first.path} and ${plural(moving.length - 1, "other file")}`;
      return {
        note: { kind: "import", summary: `${did} ${what}`, author },
        result: {
          files: moving.length,
          trials,
          transcripts: transcripts || undefined,
          notes: notes.length > 0 ? notes : undefined,
        },
      };
    }),
  );
}
