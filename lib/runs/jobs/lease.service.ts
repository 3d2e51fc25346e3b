import { setTimeout as sleep } from "node:timers/promises";
import type { Database } from "@/db/connection";
import { UserError } from "@/lib/core/errors";
import type { JobProgress } from "@/lib/core/job";
import { log } from "@/lib/core/log";
import type { StopSignals } from "../caller";
import type { Spending } from "../cost";
import { holdsLease, type JobRow, type NumberedResult, renewLease } from "./jobs.queries";
import type { JobLog } from "./perform.service";

/** How long the calls in flight may take to end, once a job is asked to stop. */
const GRACE_MS = 20_000;
/** A write is tried once a second for long enough that a database can restart. No call starts meanwhile. */
const WRITE_TRIES = 120;
const MOST_WARNINGS = 10;

/**
 * One worker's hold on a job. Every call to a model waits for a write that only the holder can make, so a worker that
 * has lost the job asks nothing more, and a worker that dies has left its spending and its results in the database.
 */
export class Lease {
  private readonly interrupt = new AbortController();
  private readonly abandon = new AbortController();
  readonly signals: StopSignals = { interrupt: this.interrupt.signal, abandon: this.abandon.signal };
  /** Someone has asked for the job to stop. */
  stopAsked = false;
  lost = false;

  private progress: JobProgress;
  private spending: Spending;
  private readonly unwritten: NumberedResult[] = [];
  private results = 0;
  private lastWrite = Promise.resolve();
  private nextWrite: Promise<void> | null = null;

  constructor(
    private readonly database: Database,
    readonly job: JobRow,
  ) {
    this.progress = job.progress;
    this.spending = { spent: job.spent, held: 0 };
  }

  readonly log: JobLog = {
    record: (spending) => {
      this.spending = spending;
      return this.write();
    },
    keep: (result) => {
      this.unwritten.push({ number: ++this.results, result });
      void this.write();
    },
    count: (error) => {
      const { done, errors, lastError } = this.progress;
      this.progress = {
        ...this.progress,
        done: done + 1,
        errors: errors + (error === null ? 0 : 1),
        lastError: error ?? lastError,
      };
    },
    warn: (text) => {
      this.progress = {
        ...this.progress,
        warnings: [...new Set([...this.progress.warnings, text])].slice(0, MOST_WARNINGS),
      };
    },
  };

  /** How far the job had come before this sitting. */
  begin(progress: Pick<JobProgress, "done" | "total" | "errors">): void {
    this.progress = { ...this.progress, ...progress, lastError: progress.errors > 0 ? this.progress.lastError : null };
  }

  /** Starts no more calls, and gives up those in flight after a time. */
  windDown(graceMs: number): void {
    this.interrupt.abort();
    setTimeout(() => this.abandon.abort(), graceMs).unref();
  }

  /** Resolves once all that was logged before is stored, or the lease is lost. Callers that wait together share a write. */
  write(): Promise<void> {
    this.nextWrite ??= this.lastWrite.then(() => {
      this.nextWrite = null;
      return this.writeNow();
    });
    return (this.lastWrite = this.nextWrite);
  }

  private async writeNow(): Promise<void> {
    for (let tries = 1; !this.lost; tries++) {
      const results = [...this.unwritten];
      try {
        const state = await renewLease(
          this.database.db,
          this.job,
          { ...this.spending, progress: this.progress },
          results,
        );
        this.unwritten.splice(0, results.length);
        if (state === null) this.lose();
        else if (state === "stopping" && !this.stopAsked) {
          this.stopAsked = true;
          this.windDown(GRACE_MS);
        }
        return;
      } catch (error) {
        if (tries === 1) log("warn", "A job cannot be saved, and waits", { job: this.job.id, error });
        if (tries === WRITE_TRIES) this.lose();
        else await sleep(1000);
      }
    }
  }

  private lose(): void {
    this.lost = true;
    this.interrupt.abort();
    this.abandon.abort();
  }

  /**
   * The database, with locks that also check the lease. A study's trials and decisions are written under its import
   * lock, and the next worker reads them under it, so it sees all that this one will ever add.
   */
  fenced(): Database {
    const { database, job } = this;
    async function checkLease(): Promise<void> {
      if (!(await holdsLease(database.db, job)))
        throw new UserError("unavailable", "The job is no longer this worker's.");
    }
    return {
      ...database,
      exclusive: (key, work) =>
        database.exclusive(key, async (checkLock) => {
          await checkLease();
          return work(() => checkLock().then(checkLease));
        }),
    };
  }
}
