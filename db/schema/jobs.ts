import { sql } from "drizzle-orm";
import { doublePrecision, integer, pgTable, primaryKey, text, timestamp, uniqueIndex } from "drizzle-orm/pg-core";
import { JOB_STATES, type JobProgress } from "@/lib/core/job";
import { anyText, createdAt, jsonText } from "./columns";
import { ownedByStudy } from "./studies";

/** Work that calls models. It names them, and holds no address or key. */
export const jobs = pgTable(
  "jobs",
  {
    studyId: ownedByStudy(),
    id: integer().notNull(),
    kind: text().notNull(),
    /** What its kind needs to take it up again. */
    terms: jsonText().notNull(),
    title: anyText().notNull(),
    author: anyText(),
    /** The path of the imports that hold its trials, if it makes any. */
    path: text().notNull(),
    state: text({ enum: JOB_STATES }).notNull(),
    /** Why it stopped. */
    message: anyText(),
    progress: jsonText().$type<JobProgress>().notNull(),
    /** In dollars. `held` is the most that the calls in flight could cost, and is spent if their worker dies. */
    budget: doublePrecision(),
    spent: doublePrecision().notNull().default(0),
    held: doublePrecision().notNull().default(0),
    /** Rises with each worker that takes the job. Only the holder of the latest may write, or call a model. */
    lease: integer().notNull().default(0),
    leasedUntil: timestamp({ withTimezone: true }).notNull().defaultNow(),
    createdAt: createdAt(),
  },
  (table) => [
    primaryKey({ columns: [table.studyId, table.id] }),
    uniqueIndex("jobs_under_way")
      .on(table.studyId, table.kind)
      .where(sql`state in ('waiting', 'running', 'stopping')`),
  ],
);

/** What a job has paid for and not yet published. They wait here so that the study changes only now and then. */
export const jobResults = pgTable(
  "job_results",
  {
    studyId: ownedByStudy(),
    jobId: integer().notNull(),
    lease: integer().notNull(),
    number: integer().notNull(),
    result: jsonText().notNull(),
  },
  (table) => [primaryKey({ columns: [table.studyId, table.jobId, table.lease, table.number] })],
);
