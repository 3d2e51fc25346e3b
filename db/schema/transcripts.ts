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
    /** The whole transcript. Lists leave it unread. */
    transcript: jsonText().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.studyId, table.id] }),
    index("transcripts_by_parent").on(table.studyId, table.parent),
  ],
);
