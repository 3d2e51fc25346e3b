import { sql } from "drizzle-orm";
import {
  boolean,
  doublePrecision,
  foreignKey,
  index,
  integer,
  pgTable,
  primaryKey,
  timestamp,
} from "drizzle-orm/pg-core";
import { anyText, jsonText, key, studyId } from "./columns";
import { imports } from "./imports";
import { ownedByStudy } from "./studies";

/** A thread as some file held it, under its hash. Never updated: a file that has grown gives a second copy. */
export const threadCopies = pgTable(
  "thread_copies",
  { studyId: ownedByStudy(), threadId: key().notNull(), digest: key().notNull(), thread: jsonText().notNull() },
  (table) => [primaryKey({ columns: [table.studyId, table.threadId, table.digest] })],
);

/** The copies that each file holds. A copy counts while one of its imports is published. */
export const importThreads = pgTable(
  "import_threads",
  { studyId: studyId(), importId: integer().notNull(), threadId: key().notNull(), digest: key().notNull() },
  (table) => [
    primaryKey({ name: "import_threads_pk", columns: [table.studyId, table.threadId, table.digest, table.importId] }),
    index("import_threads_by_import").on(table.studyId, table.importId),
    foreignKey({
      name: "import_threads_import_fk",
      columns: [table.studyId, table.importId],
      foreignColumns: [imports.studyId, imports.id],
    }).onDelete("cascade"),
  ],
);

/** The keys of the events at which a repeat of a thread can begin, by which a fork and its origin find each other. */
export const threadAnchors = pgTable(
  "thread_anchors",
  { studyId: ownedByStudy(), anchor: key().notNull(), threadId: key().notNull() },
  (table) => [
    primaryKey({ columns: [table.studyId, table.anchor, table.threadId] }),
    index("thread_anchors_by_thread").on(table.studyId, table.threadId),
  ],
);

/** What the study shows, derived from the copies that count. See `lib/transcripts/count-once.ts`. */
export const transcripts = pgTable(
  "transcripts",
  {
    studyId: ownedByStudy(),
    id: key().notNull(),
    parent: key(),
    agent: anyText().notNull(),
    model: anyText(),
    project: anyText(),
    title: anyText(),
    simulated: boolean().notNull(),
    startedAt: timestamp({ withTimezone: true }),
    messages: integer().notNull(),
    calls: integer().notNull(),
    first: integer(),
    peak: integer(),
    toolCalls: integer().notNull(),
    toolErrors: integer().notNull(),
    compactions: integer().notNull(),
    meanBefore: doublePrecision(),
    /** Every model that made a call, sorted. */
    models: jsonText().notNull(),
    /** In billionths of a dollar; null unless every call has a cost. */
    cost: doublePrecision(),
    estimated: boolean().notNull(),
    largeResults: doublePrecision().notNull(),
    retries: integer().notNull(),
    autoCompactions: integer().notNull(),
    compactionList: jsonText().notNull(),
    /** What it adds to `transcript_rollup`. */
    sums: jsonText().notNull(),
    /** The whole transcript. Lists leave it unread. */
    transcript: jsonText().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.studyId, table.id] }),
    index("transcripts_by_parent").on(table.studyId, table.parent),
    index("transcripts_by_project").on(table.studyId, table.project),
    ...Object.entries({
      start: table.startedAt,
      messages: table.messages,
      compactions: table.compactions,
      mean_before: table.meanBefore,
      peak: table.peak,
      cost: table.cost,
      first: table.first,
      large_results: table.largeResults,
      retries: table.retries,
      auto_compactions: table.autoCompactions,
    }).map(([name, column]) => index(`transcripts_by_${name}`).on(table.studyId, column.desc().nullsLast(), table.id)),
  ],
);

/**
 * The transcripts' sums by agent and models, for each project and for all, in each period and in all time. See
 * `lib/transcripts/figures/rollup.queries.ts`.
 */
export const transcriptRollup = pgTable(
  "transcript_rollup",
  {
    studyId: ownedByStudy(),
    /** A hash of the five columns after it. */
    id: key().notNull(),
    /** Null for all projects together. */
    project: anyText(),
    span: integer().notNull(),
    start: integer().notNull(),
    agent: anyText().notNull(),
    models: jsonText().notNull(),
    threads: integer().notNull(),
    subagents: integer().notNull(),
    simulated: integer().notNull(),
    sums: jsonText().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.studyId, table.id] }),
    index("transcript_rollup_by_period").on(table.studyId, table.project, table.span, table.start),
    index("transcript_rollup_projects")
      .on(table.studyId, table.project)
      .where(sql`span = 0`),
  ],
);
