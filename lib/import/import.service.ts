import type { CheckLock, Database, Db } from "@/db/connection";
import { fillDigests } from "@/db/ledger/digests";
import { gradingOf } from "@/db/ledger/grading";
import { isUserError, UserError } from "@/lib/core/errors";
import { changeGrading, DEFAULT_GRADING, gradingChanges } from "@/lib/core/grading";
import { checkRunLabel, parseRunTime } from "@/lib/core/run";
import { checkSlug, type Study } from "@/lib/core/study";
import { choicesOf } from "@/lib/scoring/choices.queries";
import { markedScales } from "@/lib/studies/grading.queries";
import { regrade } from "@/lib/studies/grading.service";
import { allStudies, dropIfUnused, ensureStudy, findStudy } from "@/lib/studies/studies.queries";
import { importLock, purgeDeletedStudies } from "@/lib/studies/studies.service";
import { packIfLarge } from "@/lib/trials/search.service";
import { Bundle } from "./bundle.service";
import { beginFactors } from "./factors/factors.service";
import { askedFactors } from "./factors/import-factors";
import { checkOptions, openSource } from "./formats/registry";
import type { SourceFile } from "./formats/types";
import { Holdings, keyOlderImports } from "./holdings.queries";
import { Namesakes } from "./identify.service";
import { type FileResult, importFile } from "./import-file.service";
import { findUpload, sweepImports } from "./imports.queries";
import type { Job } from "./job.service";
import { bytesOf, sortFiles } from "./logs";
import { withSavedMapping } from "./mappings.service";
import { Pooling } from "./pooling";
import { Preview } from "./preview";
import { BATCH_ROWS } from "./read-batches";
import type { FileReport, ImportOptions, ImportProgress, ImportReport } from "./report";
import { RunBook, runLabels } from "./runs.queries";
import { settleScoring } from "./scoring.service";
import { regradeRefusal, settingsOf } from "./settings.service";
import { splitNote } from "./splits/find";
import { TrialSample } from "./splits/sample";
import { importSplits } from "./splits/splits.service";
import { publishedFingerprints } from "./threads.queries";
import { importLogs } from "./threads.service";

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

async function importEach(job: Job, { files, onProgress }: ImportRequest): Promise<FileResult[]> {
  const totalBytes = files.reduce((sum, file) => sum + file.size, 0);
  const named = await filesWithOwnModel(files, job.options);
  const results: FileResult[] = [];
  const done = { rows: 0, bytes: 0 };
  const bundle = await Bundle.of(job, files);
  let { upload, scales } = job;
  for (const file of files) {
    const hasOwnModel = named.files.has(file);
    const options = hasOwnModel ? named.options : job.options;
    const result = await importFile(
      { ...job, options, upload, scales, isLastFile: file === files.at(-1) },
      file,
      bundle,
      (rows, bytes) =>
        onProgress?.({
          file: file.path,
          rows: done.rows + rows,
          bytes: done.bytes + Math.min(bytes, file.size),
          totalBytes,
        }),
    );
    if (hasOwnModel)
      result.report.notes.push("It names its own model, so --set model= went only to the files that name none.");
    results.push(result);
    upload ??= result.importId;
    scales = [...new Set([...scales, ...result.scales])];
    done.bytes += file.size;
    done.rows += result.report.rows;
  }
  await bundle?.store();
  return results;
}

async function checkAllowed(db: Db, study: Study | null, { options, addsOnly }: ImportRequest): Promise<void> {
  if (addsOnly && study?.sequence && options.emptyAsError && !(await gradingOf(db, study.id)).emptyAsError)
    throw regradeRefusal("--empty-as-error");
  if (addsOnly && options.replace)
    throw new UserError("forbidden", "--replace would withdraw a file that the study has, which only an admin can do.");
}

async function beginJob(
  { db, kind }: Database,
  study: Study | null,
  request: ImportRequest,
  checkLock: CheckLock,
): Promise<Job> {
  const { options, author = null, addsOnly = false } = request;
  const grading = study ? await gradingOf(db, study.id) : DEFAULT_GRADING;
  // A run's saves come several times a second, and hold no graded score.
  const scales = study && !options.continues ? await markedScales(db, study.id) : [];
  const continued =
    study && options.continues ? await findUpload(db, study.id, request.files[0]?.path ?? "") : undefined;
  if (study) await keyOlderImports(db, study.id);
  return {
    db,
    study,
    options,
    author,
    addsOnly,
    studyScales: scales,
    scales,
    batchRows: BATCH_ROWS[kind],
    checkLock,
    grading,
    choices: study ? await choicesOf(db, study.id) : new Map(),
    holdings: new Holdings(db, study?.id ?? null),
    runs: study && !options.dryRun ? new RunBook(db, study.id, options, continued?.runId ?? null) : null,
    names: new Namesakes(),
    pooling: new Pooling(),
    sample: new TrialSample(),
    factors: await beginFactors(db, study, request.files, options, author),
    upload: continued?.upload ?? null,
    isLastFile: false,
  };
}

async function runJob(job: Job, request: ImportRequest): Promise<ImportReport> {
  const { db, study, options } = job;
  const results = await importEach(job, request);
  const files = results.map(({ report }) => report);
  const taken = files.filter(({ status }) => status !== "failed" && status !== "skipped");
  const sum = (among: FileReport[], field: "rows" | "added" | "existing" | "invalid") =>
    among.reduce((count, file) => count + file[field], 0);
  const stored = study && !options.dryRun && taken.length > 0;
  const seen = {
    scales: new Set(results.flatMap(({ scales }) => [...scales])),
    exportedGrading: results.find(({ exportedGrading }) => exportedGrading)?.exportedGrading ?? null,
  };
  const settings = settingsOf(
    job,
    seen,
    taken.some(({ status }) => status === "duplicate"),
  );
  const changes = taken.length > 0 ? gradingChanges(job.grading, changeGrading(job.grading, settings.wanted)) : [];
  if (stored) await regrade(db, study.id, settings.wanted, job.author);
  const scorerNotes = await settleScoring(
    job,
    results.flatMap(({ scoring }) => scoring ?? []),
  );
  // A run saves many times as it goes, and each save would read all its trials again.
  if (stored && !options.continues) await fillDigests(db, study.id);
  const splits = await importSplits(job, new Set(taken.map(({ file }) => file)));
  const preview = new Preview();
  for (const result of results) if (result.preview) preview.absorb(result.preview);
  return {
    study: request.slug,
    dryRun: options.dryRun,
    rows: sum(taken, "rows"),
    added: sum(taken, "added"),
    existing: sum(taken, "existing"),
    invalid: sum(files, "invalid"),
    files,
    scales: settings.scales,
    regrades: changes.length > 0,
    runs: stored ? await runLabels(db, study.id, [...new Set(results.flatMap(({ grownRuns }) => grownRuns))]) : [],
    factors: job.factors.listed,
    splits,
    notes: [
      ...(taken.length > 0 ? [...settings.notes, ...changes.map((change) => `In the whole study, ${change}.`)] : []),
      ...scorerNotes,
      ...new Set(job.factors.notes),
      ...splits.map(splitNote),
    ],
    preview: options.dryRun ? preview.heatmap(job.factors.foreseenValues()) : null,
  };
}

const TRIALS_ONLY = "Options that read or label trials, such as --set, --map and --run, do not apply to transcripts.";

/** Agents' logs first, and then the files of trials, as one upload. */
async function importAll(
  database: Database,
  study: Study | null,
  given: ImportRequest,
  checkLock: CheckLock,
): Promise<ImportReport> {
  const { db } = database;
  const { options, author = null, onProgress } = given;
  await checkAllowed(db, study, given);
  const known = study && !options.continues ? await publishedFingerprints(db, study.id) : [];
  const { logs, reports, others } = await sortFiles(given.files, options, new Set(known));
  const logBytes = bytesOf(logs.flatMap(({ files }) => files));
  const totalBytes = logBytes + bytesOf(others);
  const target = { db, study, dryRun: options.dryRun, author, checkLock };
  const taken = await importLogs(target, logs, options.keepText ?? false, (file, bytes) =>
    onProgress?.({ file, rows: 0, bytes, totalBytes }),
  );

  const neighbours = [...taken.withTrials.map((file) => ({ named: true, ...file })), ...others];
  const request: ImportRequest = {
    ...given,
    files: neighbours.map((file) => ({ ...file, neighbours })),
    onProgress:
      onProgress && ((step) => onProgress({ ...step, bytes: Math.min(logBytes + step.bytes, totalBytes), totalBytes })),
  };
  const job = await beginJob(database, study, request, checkLock);
  const report = await runJob({ ...job, upload: job.upload ?? taken.upload }, request);
  const labels =
    options.run !== undefined || options.replace || Object.keys({ ...options.set, ...options.map }).length > 0;
  const notes = labels && logs.length > 0 && report.rows === 0 ? [...report.notes, TRIALS_ONLY] : report.notes;
  return { ...report, files: [...taken.reports, ...reports, ...report.files], notes };
}

/** The options under their saved mapping, checked, and with the run's time in one spelling. */
async function checkedOptions(db: Db, given: ImportOptions): Promise<ImportOptions> {
  const options = await withSavedMapping(db, given);
  checkOptions(options);
  askedFactors(options);
  if (options.run !== undefined) checkRunLabel(options.run);
  return options.runAt === undefined ? options : { ...options, runAt: parseRunTime(options.runAt) };
}

/** Imports each file, whole or not at all, making the study if it is new. A file that fails does not stop the rest. */
export async function importFiles(database: Database, given: ImportRequest): Promise<ImportReport> {
  const { db } = database;
  const options = await checkedOptions(db, given.options);
  checkSlug(given.slug);
  const request = { ...given, options };
  const known = await findStudy(db, request.slug);
  if (options.dryRun) return importAll(database, known ?? null, request, () => Promise.resolve());
  return database.exclusive(importLock(known?.slug ?? request.slug), async (checkLock) => {
    const study = await ensureStudy(db, request.slug);
    try {
      await sweepImports(db, study.id);
      const report = await importAll(database, study, request, checkLock);
      await packIfLarge(db, study, report.added);
      return report;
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
