import type { Database, Db } from "@/db/connection";
import type { JobProgress } from "@/lib/core/job";
import type { Study } from "@/lib/core/study";
import type { RunStop, StopSignals } from "../caller";
import type { JobEstimate, JobRequest } from "./jobs";
import type { JobRow } from "./jobs.queries";
import type { JobLog, Perform } from "./perform.service";

export interface Proposal {
  estimate: JobEstimate;
  /** Stored with the job, as JSON: all that `work` needs beside the configuration. */
  terms: unknown;
}

/** One worker's turn at a job. */
export interface Sitting {
  /** Its locks are refused once the job is no longer this worker's. */
  database: Database;
  /** As it is now, since it can be renamed meanwhile. */
  study: () => Promise<Study>;
  job: JobRow;
  signals: StopSignals;
  begin: (progress: Pick<JobProgress, "done" | "total" | "errors">) => void;
  log: JobLog;
  perform: Perform;
}

export interface JobKind {
  /** Says what a request would take. It stores nothing, and calls no model. */
  propose: (db: Db, study: Study, request: JobRequest) => Promise<Proposal>;
  /** Does what the study still lacks. All earlier results have been published by then. */
  work: (sitting: Sitting) => Promise<RunStop | null>;
  /** Adds results to the study. After a crash it can be given some again, and must then add nothing. */
  publish: (sitting: Sitting, results: unknown[]) => Promise<void>;
}
