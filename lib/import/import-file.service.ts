import { posix } from "node:path";
import { setImmediate as letItBeSent } from "node:timers/promises";
import { analyzeCounts, analyzeTrials, outgrewStatistics } from "@/db/ledger/analyze";
import { isUserError, UserError } from "@/lib/core/errors";
import { plural } from "@/lib/core/format";
import type { Study } from "@/lib/core/study";
import type { Bundle } from "./bundle.service";
import { withFactors } from "./factors/values";
import { noteText } from "./formats/question";
import { openSource } from "./formats/registry";
import type { SourceFile } from "./formats/types";
import { identify, type Identity, labelledRun, relationsOf } from "./identify.service";
import { beginImport, findTwin, type ImportKey, sweepImports } from "./imports.queries";
import type { Job } from "./job.service";
import type { Holding, KnownTrial } from "./matching";
import { Preview, type ScoredTrial } from "./preview";
import { publishImport } from "./publish.queries";
import { metered } from "./read-batches";
import { IMPORT_RULES, PREVIEWED_RUN } from "./relations";
import { emptyFileReport, type FileReport, type SampleRow } from "./report";
import { RunBook } from "./runs.queries";
import { layoutOf, readingOfTrial, Scan } from "./scan.service";
import { FileScoring } from "./scoring.service";
import { gradingFor, type GradingSeen, scaleOf } from "./settings.service";
import { countDivergedFlags, type StagedTrial, stageTrials } from "./stage.queries";

// One file's way in: it is opened, told apart from the study's files, read and scored batch by batch, and then either
// stored and published, or counted for a preview. Both read it the same way, so they cannot disagree.

const SAMPLE_ROWS = 5;

export interface FileResult extends GradingSeen {
  report: FileReport;
  /** Null unless it was stored or previewed. */
  importId: number | null;
  /** The runs that it added trials to. */
  grownRuns: number[];
  preview: Preview | null;
  /** Only where it was stored or previewed. */
  scoring?: FileScoring;
}

/** Told after each batch how far into the file the reading is. */
export type OnBatch = (rows: number, bytes: number) => void;

export function untaken(report: FileReport): FileResult {
  return { report, importId: null, grownRuns: [], preview: null, scales: new Set(), exportedGrading: null };
}

export function failed(report: FileReport, { message }: UserError): FileResult {
  return untaken({ ...report, status: "failed", reason: message, added: 0, existing: 0, remapped: 0 });
}

/** Imports one file, whole or not at all, or leaves it to the bundle. Call with the study's import lock held. */
export async function importFile(
  job: Job,
  file: SourceFile,
  bundle: Bundle | null,
  onBatch: OnBatch,
): Promise<FileResult> {
  const { source, bytesRead } = metered(file);
  const chosenProbes = [...job.choices].flatMap(([probe, { scorer }]) => (scorer ? [probe] : []));
  const options = { ...job.options, ...job.factors.readOptions, scales: job.scales, chosenProbes };
  let report = emptyFileReport(file.path, "failed", null);
  let scan: Scan | undefined;
  try {
    let opened = await openSource(source, options);
    report = { ...report, ...layoutOf(job, opened) };
    if ("skipped" in opened)
      return untaken({ ...report, status: file.named ? "failed" : "skipped", reason: opened.skipped });
    if ("questions" in opened) {
      const { questions } = opened;
      return untaken({ ...report, reason: questions.map(noteText).join(" "), question: questions[0] ?? null });
    }
    report = { ...report, format: opened.format };

    const identity = await identify(job, file, opened);
    if (identity.name !== posix.basename(file.path))
      opened = await openSource({ ...source, name: identity.name }, options);
    if (!("rows" in opened)) throw new UserError("unreadable", "The file changed while it was being read.");

    const onRows = (rows: number) => onBatch(rows, bytesRead());
    const bundled = await bundle?.take(job, file, opened, identity, onRows);
    if (bundled) return bundled;
    await bundle?.store();

    const twin = await twinOf(job, identity);
    if (twin) return untaken(duplicate(report, twin.path, twin.rows));
    const relations = await relationsOf(job, file, opened, identity);
    const number = (await job.holdings.lastFile()) + 1;
    scan = new Scan(job, job.factors.read(opened, job.options), identity, relations, number, onRows);
    return job.study && job.runs ? await store(job, job.study, job.runs, scan) : await preview(job, scan);
  } catch (error) {
    if (!isUserError(error) || error.code === "unavailable") throw error;
    return failed(scan?.report() ?? report, error);
  }
}

/** A published import that this one could only repeat, which saves reading the file. */
async function twinOf(job: Job, identity: Identity) {
  const run = await labelledRun(job);
  if (!job.study || run === "new" || job.options.replace) return undefined;
  return findTwin(job.db, job.study.id, identity, run);
}

function duplicate(report: FileReport, original: string, rows: number): FileReport {
  return {
    ...report,
    status: "duplicate",
    reason: `It has the same bytes as ${original}, which is in the study already.`,
    relation: { kind: "repeat", file: original },
    notes: [],
    offers: [],
    rows,
    existing: rows,
  };
}

async function preview(job: Job, scan: Scan): Promise<FileResult> {
  const { holdings } = job;
  const { identity, number: importId } = scan;
  const run = await labelledRun(job);
  const runId = typeof run === "number" ? run : PREVIEWED_RUN;
  const counts = new Preview();
  const sample: SampleRow[] = [];
  const held: (Holding & { known: KnownTrial })[] = [];
  for await (const batch of scan.batches()) {
    for (const row of batch) {
      const { trial, key } = row;
      const counted = holdings.isPreviewed(row.foundIn) ? new Preview() : counts;
      const shown = counted.add(row, gradingFor(job, row, scaleOf(job, row)));
      if (sample.length < SAMPLE_ROWS) sample.push(shown);
      if (job.isLastFile) continue;
      const { condition, scorer } = trial;
      const known = {
        visible: true,
        reading: readingOfTrial(job.factors.asStored(trial)),
        condition,
        scorer,
        runId,
        format: identity.format,
        context: identity.context,
      };
      held.push({ key, importId, trialId: trial.id, runId, known });
    }
  }
  const report = { ...scan.report(), sample };
  const repeated = scan.repeated();
  if (repeated) return untaken(duplicate(report, repeated.path, report.rows));
  job.factors.foresee(counts.conditions());
  holdings.remember(
    { ...identity, id: importId, published: true, rows: report.rows, rules: IMPORT_RULES, runId },
    held,
  );
  return { ...untaken({ ...report, status: "previewed" }), importId, preview: counts, scoring: scan.scoring };
}

/** A trial keeps its run, unless its record names one; an exported trial brings its own. A new trial joins the run of the file that it corrects, or the command's. */
export async function runOf(job: Job, runs: RunBook, scan: Scan, row: ScoredTrial): Promise<number> {
  const { trial, runId, history } = row;
  if (row.keepsId && runId !== null) return runId;
  if (job.options.run !== undefined) return runs.ownRun();
  if (history?.run) return runs.restored(history.run);
  if (trial.runLabel !== null) return runs.labelled(trial.runLabel, new Date(trial.collectedAt ?? Date.now()));
  return runId ?? scan.correctedRun() ?? runs.ownRun();
}

/** Stores a file's trials under its pending import, and gives the runs that they are in, and that the new ones are in. */
async function stage(job: Job, runs: RunBook, scan: Scan, key: ImportKey) {
  const all = new Set<number>();
  const grown = new Set<number>();
  let staging = Promise.resolve();
  try {
    for await (const batch of scan.batches()) {
      const staged: StagedTrial[] = [];
      for (const row of batch) {
        const runId = await runOf(job, runs, scan, row);
        all.add(runId);
        if (row.standing === "new") grown.add(runId);
        staged.push({ ...row, importId: key.importId, runId });
      }
      // One batch is stored while the next is read. Its failure is met at the next wait, not as it happens.
      const previous = staging;
      staging = stageTrials(job.db, key, staged, job.grading, previous).then(job.checkLock);
      staging.catch(() => undefined);
      await previous;
      await letItBeSent();
    }
  } finally {
    await staging;
  }
  return { all: [...all], grown: [...grown] };
}

/** Removes what the command has stored but not published. */
export async function sweep({ db, checkLock }: Job, study: Study, runs: RunBook): Promise<void> {
  await checkLock();
  await sweepImports(db, study.id);
  await runs.forgetSwept();
}

async function store(job: Job, study: Study, runs: RunBook, scan: Scan): Promise<FileResult> {
  const { db, author, checkLock } = job;
  const { path, name, format, context, contentKey, optionsKey } = scan.identity;
  await checkLock();
  const key = await beginImport(db, study.id, {
    path,
    name,
    format,
    context,
    contentKey,
    optionsKey,
    author,
    upload: job.upload,
  });
  try {
    const inRuns = await stage(job, runs, scan, key);
    const report = scan.report();
    const seen = { scales: scan.scales, exportedGrading: scan.exportedGrading };
    const repeated = scan.repeated();
    if (repeated) {
      await sweep(job, study, runs);
      return { ...untaken(duplicate(report, repeated.path, report.rows)), ...seen };
    }

    const outgrown = await outgrewStatistics(db, study.id, report.rows);
    if (outgrown) await analyzeTrials(db);
    const diverged = scan.exportedGrading ? await countDivergedFlags(db, key) : 0;
    const kept = `The study keeps its own state and thread for ${plural(diverged, "flag")} that the file has otherwise.`;
    const notes = diverged > 0 ? [...report.notes, kept] : report.notes;
    const { rows, added, invalid } = report;
    await checkLock();
    const settled = await publishImport(db, key, {
      factors: withFactors(job.factors.asked, scan.exportedFactors()),
      totals: { rows, added, invalid, notes, runId: inRuns.grown[0] ?? inRuns.all[0] ?? null, runIds: inRuns.all },
      replaced: scan.replaced().map(({ id }) => id),
      run: job.options,
      note: { kind: "import", summary: `Imported ${path} (${plural(added, "new trial")})`, author },
    });
    job.factors.settle(settled);
    if (outgrown) await analyzeCounts(db);
    return {
      ...seen,
      report: { ...report, status: "imported", notes },
      importId: key.importId,
      grownRuns: inRuns.grown,
      scoring: scan.scoring,
      preview: null,
    };
  } catch (error) {
    // Rows that cannot be swept now stay invisible, and the next import or start removes them.
    await sweep(job, study, runs).catch(() => undefined);
    throw error;
  }
}
