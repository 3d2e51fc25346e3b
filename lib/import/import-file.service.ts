import { posix } from "node:path";
import { setImmediate as letItBeSent } from "node:timers/promises";
import { analyzeCounts, analyzeTrials, outgrewStatistics } from "@/db/ledger/analyze";
import { isUserError, UserError } from "@/lib/core/errors";
import { plural } from "@/lib/core/format";
import { openSource } from "./formats/registry";
import type { Layout, OpenedFile, SourceFile } from "./formats/types";
import { identify } from "./identify.service";
import { beginImport, findNamesake, type NewImport, sweepImports } from "./imports.queries";
import type { Job } from "./job.service";
import { Preview } from "./preview";
import { publishImport } from "./publish.queries";
import { metered, readBatches, type ScoredTrial } from "./read-batches";
import { emptyFileReport, type FileReport } from "./report";
import { gradingFor, scaleOf } from "./settings.service";
import { countDivergedFlags, prepareTrials } from "./stage.queries";

const SAMPLE_ROWS = 5;

/** Told after each batch how far into the file the reading is. */
export type OnBatch = (rows: number, bytes: number) => void;

/** Reads a file to its end, handing over each batch until a bad row has doomed it. What `take` gives is run in turn. */
type ReadAll = (take: (batch: ScoredTrial[]) => (() => Promise<void>) | undefined) => Promise<void>;

function badRowsError({ problems: [first], invalid, rows }: FileReport): UserError {
  if (!first) return new UserError("unreadable", "It holds no trials.");
  const count = invalid === 1 ? "" : ` ${plural(invalid, "row")} are bad in all.`;
  const advice = rows > 0 ? ` --skip-invalid takes the other ${plural(rows, "row")}.` : "";
  const cause = first.message.replace(/\.$/, "");
  return new UserError(
    "unreadable",
    `line ${first.line}: ${cause}.${count} Nothing from this file was imported.${advice}`,
  );
}

function noteLayout({ options }: Job, report: FileReport, { columns = [], mapping = {} }: Layout): void {
  Object.assign(report, { mapping, columns: options.dryRun ? columns : [] });
}

function reader(job: Job, opened: OpenedFile, report: FileReport, bytesRead: () => number, onBatch: OnBatch): ReadAll {
  const refused = () => report.invalid > 0 && !job.options.skipInvalid;
  return async (take) => {
    const scales = new Set<string | null>();
    const pooling = job.pooling.watch(report.file, opened.format);
    let exported = job.exportedGrading;
    let taking: Promise<void> | undefined;
    try {
      // After a bad row the rest is still read, so that one run reports every problem.
      for await (const batch of readBatches(opened, report, bytesRead, job.batchRows)) {
        if (job.addsOnly && batch.some(({ history }) => history?.flags.length))
          throw new UserError("forbidden", "It carries flags under people's names, which only an admin can import.");
        for (const scored of batch) scales.add(scaleOf(job, scored));
        for (const { trial } of batch) pooling.add(trial);
        exported ??= batch[0]?.history?.grading ?? null;
        // One batch is stored while the next is read. Its failure is met at the next wait, not as it happens.
        const save = refused() ? undefined : take(batch);
        await taking;
        taking = save?.().then(job.checkLock);
        taking?.catch(() => undefined);
        await letItBeSent();
        onBatch(report.rows, bytesRead());
      }
    } finally {
      await taking;
    }
    noteLayout(job, report, opened);
    if (refused() || report.rows === 0) throw badRowsError(report);
    for (const scale of scales) if (scale !== null) job.scales.add(scale);
    job.exportedGrading = exported;
    report.notes.push(...pooling.finish());
  };
}

async function preview(job: Job, readAll: ReadAll, report: FileReport): Promise<FileReport> {
  const own = new Preview();
  await readAll((batch) => {
    const rows = batch.map((scored) => own.add(scored, gradingFor(job, scored, scaleOf(job, scored))));
    report.sample.push(...rows.slice(0, SAMPLE_ROWS - report.sample.length));
    return undefined;
  });
  job.preview.absorb(own);
  return { ...report, status: "previewed" };
}

async function store(
  job: Job,
  studyId: number,
  file: Omit<NewImport, "author" | "upload">,
  readAll: ReadAll,
  report: FileReport,
) {
  const { db, author, checkLock } = job;
  await checkLock();
  const key = await beginImport(db, studyId, { ...file, author, upload: job.upload });
  try {
    await readAll((batch) => prepareTrials(db, key, batch, job.grading));
    const grown = await outgrewStatistics(db, studyId, report.rows);
    if (grown) await analyzeTrials(db);
    const diverged = job.exportedGrading ? await countDivergedFlags(db, key) : 0;
    const { rows, invalid, notes } = report;
    if (diverged > 0)
      notes.push(
        `The study keeps its own state and thread for ${plural(diverged, "flag")} that the file has otherwise.`,
      );
    await checkLock();
    const { added, remapped } = await publishImport(db, key, { rows, invalid, notes }, (count) => ({
      kind: "import",
      summary: `Imported ${file.path} (${plural(count, "new trial")})`,
      author,
    }));
    job.upload ??= key.importId;
    if (grown) await analyzeCounts(db);
    const existing = rows - added - remapped;
    const namesake = existing > 0 ? await findNamesake(db, studyId, file) : undefined;
    if (namesake)
      notes.push(
        `Rows equal to those of ${namesake} were taken for the same trials. If this is another run, withdraw it and import it with --set variant=NAME.`,
      );
    return { ...report, status: "imported", added, remapped, existing } satisfies FileReport;
  } catch (error) {
    // Rows that cannot be swept now stay invisible, and the next import or start removes them.
    await checkLock()
      .then(() => sweepImports(db, studyId))
      .catch(() => undefined);
    throw error;
  }
}

async function run(job: Job, file: SourceFile, report: FileReport, onBatch: OnBatch): Promise<FileReport> {
  const { studyId, options } = job;
  const { source, bytesRead } = metered(file);
  let opened = await openSource(source, options);
  noteLayout(job, report, opened);
  if ("skipped" in opened) return { ...report, status: file.named ? "failed" : "skipped", reason: opened.skipped };
  if ("question" in opened) return { ...report, reason: opened.question };
  report.format = opened.format;

  const { identity, twin } = await identify(job, file, opened);
  const original = twin?.path ?? job.contents.get(identity.contentKey);
  if (original !== undefined) {
    const reason = `It has the same bytes as ${original}${twin ? ", which is in the study already" : ""}.`;
    return { ...report, status: "duplicate", reason, rows: twin?.rows ?? 0, existing: twin?.rows ?? 0 };
  }
  if (identity.name !== posix.basename(file.path))
    opened = await openSource({ ...source, name: identity.name }, options);
  if (!("rows" in opened)) throw new UserError("unreadable", "The file changed while it was being read.");

  const readAll = reader(job, opened, report, bytesRead, onBatch);
  if (studyId !== null && !options.dryRun) return store(job, studyId, identity, readAll, report);
  job.contents.set(identity.contentKey, file.path);
  return preview(job, readAll, report);
}

/** Imports one file, whole or not at all. Call with the study's import lock held. */
export async function importFile(job: Job, file: SourceFile, onBatch: OnBatch): Promise<FileReport> {
  const report = emptyFileReport(file.path, "failed", null);
  try {
    return await run(job, file, report, onBatch);
  } catch (error) {
    if (!isUserError(error) || error.code === "unavailable") throw error;
    return { ...report, reason: error.message };
  }
}
