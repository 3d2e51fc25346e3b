import { posix } from "node:path";
import type { CheckLock, Database, Db } from "@/db/connection";
import { recordChange } from "@/db/ledger/record-change";
import { plural } from "@/lib/core/format";
import type { Study } from "@/lib/core/study";
import { ensureStudy } from "@/lib/studies/studies.queries";
import { importLock } from "@/lib/studies/studies.service";
import { type Copy, copyOf, publishedDigests, stageCopies } from "@/lib/transcripts/copies.queries";
import type { LogFile } from "@/lib/transcripts/formats/log";
import { reduced } from "@/lib/transcripts/formats/reduced";
import { analyzeTranscripts, recountThreads } from "@/lib/transcripts/store.queries";
import type { Thread } from "@/lib/transcripts/types";
import { Holdings } from "./holdings.queries";
import { sweepImports } from "./imports.queries";
import { bytesOf, readLog, repeatReport, type SortedFiles } from "./logs";
import { type FileReport, NO_TRANSCRIPTS, type TranscriptCounts } from "./report";
import { beginLogImports, publishedFingerprints, publishLogImports } from "./threads.queries";

/** What is held in memory before it is stored. Small files share a commit, and a large one is stored in several parts. */
const EVENTS_AT_ONCE = 5000;
const FILES_AT_ONCE = 200;

interface Target {
  db: Db;
  /** Null in the preview of a study that does not exist. */
  study: Study | null;
  dryRun: boolean;
  author: string | null;
  checkLock: CheckLock;
}

/** One log, from its first thread until it is published. */
interface Entry {
  id: number;
  name: string;
  format: string;
  fingerprint: string | null;
  notes: string[];
  counts: TranscriptCounts;
  /** The copies that the study lacked. */
  fresh: Copy[];
  /** Its row has been written. */
  begun: boolean;
}

interface Waiting {
  entry: Entry;
  copy: Copy;
  /** Null if the study has it already. */
  thread: Thread | null;
}

/**
 * Takes logs into a study, each whole or not at all. A preview goes the same way and stores nothing, so the two cannot
 * disagree. Call with the study's import lock held.
 */
class Intake {
  private waiting: Waiting[] = [];
  private waitingEvents = 0;
  private finished: Entry[] = [];
  private storing = Promise.resolve();
  private published = 0;
  /** The id of the command's first import, once it has one. */
  upload: number | null = null;

  private constructor(
    private readonly target: Target,
    /** The digests of each thread's copies. */
    private readonly held: Map<string, Set<string>>,
    private lastId: number,
  ) {}

  static async begin(target: Target): Promise<Intake> {
    const { db, study } = target;
    if (!study) return new Intake(target, new Map(), 0);
    return new Intake(target, await publishedDigests(db, study.id), await new Holdings(db, study.id).lastFile());
  }

  open(path: string, format: string): Entry {
    // The folders above a log can name its user and the path to their work.
    const name = posix.basename(path);
    return {
      id: ++this.lastId,
      name,
      format,
      fingerprint: null,
      notes: [],
      counts: { ...NO_TRANSCRIPTS },
      fresh: [],
      begun: false,
    };
  }

  async add(entry: Entry, thread: Thread): Promise<void> {
    const copy = copyOf(thread);
    const digests = this.held.get(thread.id) ?? new Set();
    const isFresh = !digests.has(copy.digest);
    if (isFresh) {
      entry.counts[thread.parent !== null ? "subagents" : digests.size > 0 ? "updated" : "added"]++;
      entry.fresh.push(copy);
      this.held.set(thread.id, digests.add(copy.digest));
    }
    if (this.target.dryRun) return;
    this.waiting.push({ entry, copy, thread: isFresh ? thread : null });
    this.waitingEvents += isFresh ? thread.events.length : 1;
    if (this.waitingEvents >= EVENTS_AT_ONCE) await this.flush();
  }

  async keep(entry: Entry): Promise<void> {
    if (this.target.dryRun) return;
    this.finished.push(entry);
    if (this.finished.length >= FILES_AT_ONCE) await this.flush();
  }

  /** What it has stored stays pending, until the import's last sweep. */
  drop(entry: Entry): void {
    for (const { threadId, digest } of entry.fresh) this.held.get(threadId)?.delete(digest);
    this.waiting = this.waiting.filter((each) => each.entry !== entry);
  }

  /** Runs `read`, which adds the logs, and stores the last of them. */
  async during(read: () => Promise<void>): Promise<void> {
    const { db, study, dryRun, checkLock } = this.target;
    try {
      await read();
      await this.flush();
    } finally {
      await this.storing;
    }
    if (!study || dryRun) return;
    await checkLock();
    await sweepImports(db, study.id);
    await analyzeTranscripts(db, this.published);
  }

  /** One batch is stored while the next is read. Its failure is met at the next wait, not as it happens. */
  private async flush(): Promise<void> {
    await this.storing;
    this.waitingEvents = 0;
    this.storing = this.store(this.waiting.splice(0), this.finished.splice(0));
    this.storing.catch(() => undefined);
  }

  /** Stores what waits, and publishes the logs that have been read to their end. */
  private async store(waiting: Waiting[], finished: Entry[]): Promise<void> {
    const { db, study, author, checkLock } = this.target;
    if (!study || waiting.length + finished.length === 0) return;

    await checkLock();
    const unwritten = [...new Set(waiting.map(({ entry }) => entry))].filter(({ begun }) => !begun);
    this.upload ??= unwritten[0]?.id ?? null;
    await beginLogImports(db, study.id, unwritten, this.upload, author);
    for (const entry of unwritten) entry.begun = true;
    await stageCopies(
      db,
      study.id,
      waiting.map(({ entry, ...held }) => ({ ...held, importId: entry.id })),
    );

    const [first] = finished;
    if (!first) return;
    await checkLock();
    const threadIds = [...new Set(finished.flatMap(({ fresh }) => fresh.map(({ threadId }) => threadId)))];
    this.published += threadIds.length;
    const what = finished.length > 1 ? `${first.name} and ${plural(finished.length - 1, "other file")}` : first.name;
    await recordChange(db, study.id, async (change) => {
      await publishLogImports(change, finished);
      await recountThreads(change, threadIds);
      const summary = `Imported ${what} (${plural(threadIds.length, "transcript")})`;
      return { note: { kind: "import", summary, author }, result: undefined };
    });
  }
}

export interface LogResults {
  reports: FileReport[];
  upload: number | null;
  /** Exports whose trials are still to be read. */
  withTrials: LogFile[];
}

export async function importLogs(
  target: Target,
  logs: SortedFiles["logs"],
  keepText: boolean,
  onProgress: (file: string, bytes: number) => void,
): Promise<LogResults> {
  const results: LogResults = { reports: [], upload: null, withTrials: [] };
  if (logs.length === 0) return results;
  const intake = await Intake.begin(target);
  let bytes = 0;
  await intake.during(async () => {
    for (const log of logs) {
      onProgress(log.path, bytes);
      const entry = intake.open(log.path, log.format);
      const { report, holdsTrials, ...source } = await readLog(log, keepText, (thread) => intake.add(entry, thread));
      bytes += bytesOf(log.files);
      if (holdsTrials && report.status !== "failed") results.withTrials.push(...log.files);

      if (report.status === "imported" && entry.fresh.length > 0) {
        await intake.keep(Object.assign(entry, source, { notes: report.notes }));
        results.reports.push({
          ...report,
          status: target.dryRun ? "previewed" : "imported",
          transcripts: entry.counts,
        });
      } else {
        intake.drop(entry);
        const repeat = { ...repeatReport(log.path), format: report.format, notes: report.notes };
        results.reports.push(report.status === "imported" ? repeat : report);
      }
    }
  });
  const stored = results.reports.some(({ status }) => status === "imported");
  return { ...results, upload: stored ? intake.upload : null };
}

/** Of the logs that a study has, by which an unchanged file is known without being read. */
export const knownFingerprints = (db: Db, study: Study) => publishedFingerprints(db, study.id);

/** Stores threads that come from no file, as one import under `name`, making the study if it is new. */
export function storeThreads(database: Database, slug: string, name: string, threads: Thread[]): Promise<void> {
  const { db } = database;
  return database.exclusive(importLock(slug), async (checkLock) => {
    const study = await ensureStudy(db, slug);
    const intake = await Intake.begin({ db, study, dryRun: false, author: null, checkLock });
    const entry = intake.open(name, reduced.name);
    await intake.during(async () => {
      for (const thread of threads) await intake.add(entry, thread);
      if (threads.length > 0) await intake.keep(entry);
    });
  });
}
