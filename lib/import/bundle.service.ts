import { analyzeCounts, analyzeTrials, outgrewStatistics } from "@/db/ledger/analyze";
import { chunks } from "@/db/ledger/bulk";
import { isUserError } from "@/lib/core/errors";
import { plural } from "@/lib/core/format";
import type { Study } from "@/lib/core/study";
import { setupKey } from "./factors/settings";
import type { OpenedFile, SourceFile } from "./formats/types";
import type { Identity } from "./identify.service";
import { failed, type FileResult, runOf, sweep, untaken } from "./import-file.service";
import { beginImports, type ReadImport } from "./imports.queries";
import type { Job } from "./job.service";
import type { ScoredTrial } from "./preview";
import { publishPlainImports } from "./publish.queries";
import { type FileRow, readBatches } from "./read-batches";
import { ALL_NEW } from "./relations";
import type { RunBook } from "./runs.queries";
import { Scan } from "./scan.service";
import { type StagedTrial, stagePlainTrials } from "./stage.queries";

// A commit costs as much as storing some dozens of rows, and some tools write a file for each trial. So small files
// that have nothing to do with any other wait in memory, and share one. Any other file first has those stored, so the
// study comes out as if each had gone in alone.

/** With fewer files than this, each has its own line among the study's changes. */
const FEWEST_FILES = 20;
const SMALL_FILE_BYTES = 2 ** 18;
const MOST_FILES = 250;
const MOST_ROWS = 2000;
const MOST_BYTES = 4 * 2 ** 20;
const MOST_KEYS = 200_000;

interface Waiting {
  file: ReadImport;
  trials: StagedTrial[];
  /** Says that the file failed, until it is published. */
  result: FileResult;
}

/** The rows of a file that is one batch of good rows, none of which carries texts or a history. */
async function plainRows(opened: OpenedFile, batchRows: number): Promise<FileRow[] | null> {
  let plain: FileRow[] | null = null;
  for await (const { rows, problems } of readBatches(opened, batchRows)) {
    if (plain || problems.length > 0 || rows.some(({ keepsId, texts }) => keepsId || texts)) return null;
    plain = rows;
  }
  return plain;
}

/** The small files of one command that have been read, but not yet stored. Use with the study's import lock held. */
export class Bundle {
  private waiting: Waiting[] = [];
  /** The keys and the trials' ids of the rows that wait, and of some before them. */
  private readonly taken = new Set<bigint | string>();
  private readonly setups = new Set<string>();
  private rows = 0;
  private bytes = 0;

  private constructor(
    private readonly job: Job,
    private readonly study: Study,
    private readonly runs: RunBook,
    /** The study has no row but those in `taken`, so nothing need be looked up. */
    private knowsAll: boolean,
  ) {}

  /** Null where a command's files go in one by one. */
  static async of(job: Job, files: SourceFile[]): Promise<Bundle | null> {
    const { study, runs, options, holdings } = job;
    if (!study || !runs || files.length < FEWEST_FILES) return null;
    // A file can correct one with which it shares no row.
    if (options.replace || (await holdings.hasOlderFiles())) return null;
    return new Bundle(job, study, runs, (await holdings.lastFile()) === 0);
  }

  /** Takes a file if it can wait here. `job` is the command's, as it stands at this file. */
  async take(job: Job, file: SourceFile, opened: OpenedFile, identity: Identity, onRows: (rows: number) => void) {
    const rows = file.size > SMALL_FILE_BYTES || opened.factors?.length ? null : await plainRows(opened, job.batchRows);
    if (!rows) this.knowsAll = false;
    if (!rows || !(await this.isUnrelated(rows))) return null;

    const id = (this.waiting.at(-1)?.file.id ?? (await job.holdings.lastFile())) + 1;
    const scan = new Scan(job, job.factors.read(opened, job.options), identity, ALL_NEW, id, onRows);
    const scored: ScoredTrial[] = [];
    for await (const batch of scan.batches()) scored.push(...batch);
    const trials: StagedTrial[] = [];
    for (const row of scored) trials.push({ ...row, importId: id, runId: await runOf(job, this.runs, scan, row) });

    const runIds = [...new Set(trials.map(({ runId }) => runId))];
    const report = scan.report();
    const { path, name, format, context, contentKey, optionsKey } = identity;
    const { added, invalid, notes } = report;
    const totals = { rows: report.rows, added, invalid, notes, runId: runIds[0] ?? null, runIds };
    const known = { path, name, format, context, contentKey, optionsKey, author: job.author };
    const result = { ...untaken(report), importId: id, grownRuns: runIds, scales: scan.scales, scoring: scan.scoring };
    this.waiting.push({ file: { id, upload: job.upload ?? id, ...known, ...totals }, trials, result });
    this.rows += rows.length;
    this.bytes += rows.reduce((sum, { size }) => sum + size, 0);
    if (this.waiting.length >= MOST_FILES || this.rows >= MOST_ROWS || this.bytes >= MOST_BYTES) await this.store();
    return result;
  }

  /** Whether these rows are new to the study and to the command, which from now on has them. */
  private async isUnrelated(rows: FileRow[]): Promise<boolean> {
    const keys = rows.map(({ key }) => key);
    const ids = rows.map(({ trial }) => trial.id);
    const shares = [...keys, ...ids].some((each) => this.taken.has(each));
    for (const each of [...keys, ...ids]) this.taken.add(each);
    // Which settings become factors depends on the order in which set-ups are published.
    const setups = this.setups.size;
    for (const { trial } of rows) this.setups.add(setupKey(trial.condition));
    if (shares || this.setups.size > setups) return false;
    return this.knowsAll || !(await this.job.holdings.hasAny(keys, ids));
  }

  /** Stores the files that wait, all or none, and completes their results. */
  async store(): Promise<void> {
    const { waiting } = this;
    if (this.taken.size > MOST_KEYS) {
      this.taken.clear();
      this.knowsAll = false;
    }
    if (waiting.length === 0) return;
    this.waiting = [];
    this.rows = 0;
    this.bytes = 0;
    try {
      await this.publish(waiting);
      for (const { result } of waiting) result.report.status = "imported";
    } catch (error) {
      await sweep(this.job, this.study, this.runs).catch(() => undefined);
      if (!isUserError(error) || error.code === "unavailable") throw error;
      for (const { result } of waiting) Object.assign(result, failed(result.report, error), { scoring: undefined });
    }
  }

  private async publish(waiting: Waiting[]): Promise<void> {
    const { db, author, checkLock, batchRows, grading, options, factors } = this.job;
    const studyId = this.study.id;
    const files = waiting.map(({ file }) => file);
    const trials = waiting.flatMap((each) => each.trials);
    await checkLock();
    await beginImports(db, studyId, files);
    for (const batch of chunks(trials, batchRows)) await stagePlainTrials(db, studyId, batch, grading).then(checkLock);
    const outgrown = await outgrewStatistics(db, studyId, 0);
    if (outgrown) await analyzeTrials(db);

    const others = files.length > 1 ? ` and ${plural(files.length - 1, "more file")}` : "";
    const summary = `Imported ${files[0]?.path ?? ""}${others} (${plural(trials.length, "new trial")})`;
    await checkLock();
    const settled = await publishPlainImports(
      db,
      { studyId, importIds: files.map(({ id }) => id) },
      {
        runIds: [...new Set(files.flatMap(({ runId }) => runId ?? []))],
        run: options,
        factors: factors.asked,
        note: { kind: "import", summary, author },
      },
    );
    factors.settle(settled);
    if (outgrown) await analyzeCounts(db);
  }
}
