import type { CheckLock, Database } from "@/db/connection";
import { gradingOf } from "@/db/ledger/grading";
import { isUserError } from "@/lib/core/errors";
import { DEFAULT_GRADING } from "@/lib/core/grading";
import { checkSlug, type Study } from "@/lib/core/study";
import { gradingOverview } from "@/lib/studies/grading.queries";
import { allStudies, dropIfUnused, ensureStudy, findStudy } from "@/lib/studies/studies.queries";
import { importLock, purgeDeletedStudies } from "@/lib/studies/studies.service";
import { unpackFiles } from "./formats/containers/unpack";
import { checkOptions, openSource } from "./formats/registry";
import type { SourceFile } from "./formats/types";
import { importFile } from "./import-file.service";
import { findUpload, sweepImports } from "./imports.queries";
import type { Job } from "./job.service";
import { withSavedMapping } from "./mappings.service";
import { Pooling } from "./pooling";
import { Preview } from "./preview";
import { BATCH_ROWS } from "./read-batches";
import type { FileReport, ImportOptions, ImportProgress, ImportReport } from "./report";
import { applySettings, regradeRefusal } from "./settings.service";

/**
 * Where only some files lack a model, `--set model=` is meant for those: given to the rest, it would pool two models
 * under one name. Returns the files to keep it from, and the options to read them with.
 */
async function filesWithOwnModel(files: SourceFile[], options: ImportOptions) {
  const { model, ...set } = options.set;
  const own = new Set<SourceFile>();
  const without = { ...options, set };
  let anyLacks = false;
  for (const file of model === undefined || files.length < 2 ? [] : files) {
    const reads = (tried: ImportOptions) =>
      openSource(file, tried).then(
        (opened) => "rows" in opened,
        (error: unknown) => {
          if (!isUserError(error)) throw error;
          return false;
        },
      );
    if (await reads(without)) own.add(file);
    else anyLacks ||= await reads(options);
  }
  return { files: anyLacks ? own : new Set<SourceFile>(), options: without };
}

export interface ImportRequest {
  slug: string;
  files: SourceFile[];
  options: ImportOptions;
  author?: string | null;
  /** For an importer, who may neither regrade what a study holds, nor bring flags that bear other people's names. */
  addsOnly?: boolean;
  onProgress?: (progress: ImportProgress) => void;
}

async function importEach(job: Job, { files: given, onProgress }: ImportRequest): Promise<FileReport[]> {
  const neighbours = await unpackFiles(given);
  const totalBytes = neighbours.reduce((sum, file) => sum + file.size, 0);
  const reports: FileReport[] = [];
  const done = { rows: 0, bytes: 0 };
  const files = neighbours.map((file) => ({ ...file, neighbours }));
  const named = await filesWithOwnModel(files, job.options);
  const { options } = job;
  for (const file of files) {
    job.options = named.files.has(file) ? named.options : options;
    const report = await importFile(job, file, (rows, bytes) =>
      onProgress?.({
        file: file.path,
        rows: done.rows + rows,
        bytes: done.bytes + Math.min(bytes, file.size),
        totalBytes,
      }),
    );
    if (named.files.has(file))
      report.notes.push("It names its own model, so --set model= went only to the files that name none.");
    reports.push(report);
    done.bytes += file.size;
    done.rows += report.rows;
  }
  return reports;
}

async function runJob(
  { db, kind }: Database,
  study: Study | undefined,
  request: ImportRequest,
  checkLock: CheckLock,
): Promise<ImportReport> {
  const { slug, options, author = null, addsOnly = false } = request;
  const job: Job = {
    db,
    studyId: study?.id ?? null,
    options,
    author,
    exportedGrading: null,
    fixedScales:
      addsOnly && study && options.passMark !== undefined
        ? (await gradingOverview(db, study.id)).scales.map(({ name }) => name)
        : [],
    addsOnly,
    batchRows: BATCH_ROWS[kind],
    checkLock,
    upload: study && options.continues ? await findUpload(db, study.id, request.files[0]?.path ?? "") : null,
    grading: study ? await gradingOf(db, study.id) : DEFAULT_GRADING,
    names: new Map(),
    contents: new Map(),
    scales: new Set(),
    pooling: new Pooling(),
    preview: new Preview(),
  };
  if (addsOnly && study?.sequence && options.emptyAsError && !job.grading.emptyAsError)
    throw regradeRefusal("--empty-as-error");
  const files = await importEach(job, request);
  const taken = files.filter(({ status }) => status !== "failed" && status !== "skipped");
  const sum = (among: FileReport[], field: "rows" | "added" | "existing" | "invalid") =>
    among.reduce((count, file) => count + file[field], 0);
  return {
    study: slug,
    dryRun: options.dryRun,

    rows: sum(taken, "rows"),
    added: sum(taken, "added"),
    existing: sum(taken, "existing"),
    invalid: sum(files, "invalid"),
    files,
    notes: study && !options.dryRun && taken.length > 0 ? await applySettings(job, study.id, study.sequence === 0) : [],
    preview: options.dryRun ? job.preview.heatmap() : null,
  };
}

/** Imports each file, whole or not at all, making the study if it is new. A file that fails does not stop the rest. */
export async function importFiles(database: Database, given: ImportRequest): Promise<ImportReport> {
  const { db } = database;
  const request = { ...given, options: await withSavedMapping(db, given.options) };
  checkSlug(request.slug);
  checkOptions(request.options);
  const known = await findStudy(db, request.slug);
  if (request.options.dryRun) return runJob(database, known, request, () => Promise.resolve());
  return database.exclusive(importLock(known?.slug ?? request.slug), async (checkLock) => {
    const study = await ensureStudy(db, request.slug);
    try {
      await sweepImports(db, study.id);
      return await runJob(database, study, request, checkLock);
    } finally {
      await checkLock().then(
        () => dropIfUnused(db, study.id),
        () => undefined,
      );
    }
  });
}

/** Clears away the imports and deletions that a crash left unfinished. */
export async function clearLeftovers(database: Database): Promise<void> {
  const { db } = database;
  await purgeDeletedStudies(database);
  for (const study of await allStudies(db)) {
    await database.tryExclusive(importLock(study.slug), async () => {
      await sweepImports(db, study.id);
      await dropIfUnused(db, study.id);
    });
  }
}
