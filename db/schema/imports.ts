import { sql } from "drizzle-orm";
import { bigint, foreignKey, index, integer, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import { anyText, createdAt, jsonText, key, outcome, studyId } from "./columns";
import { labelColumns } from "./flags";
import { ownedByStudy } from "./studies";

/** One file, read once. Its trials are visible only while it is `published`. */
export const imports = pgTable(
  "imports",
  {
    studyId: ownedByStudy(),
    id: integer().notNull(),
    /** The id of the first import of the same command. */
    upload: integer().notNull(),
    status: text({ enum: ["pending", "published", "withdrawn", "abandoned"] }).notNull(),
    path: anyText().notNull(),
    /** The name that was hashed into the ids of rows with no id or time of their own. */
    name: anyText().notNull(),
    format: text().notNull(),
    /** Hashes the file's bytes and the factors given from outside it: equal for the same trials. */
    contentKey: key().notNull(),
    /** Hashes the options that say how to read the file. */
    optionsKey: key().notNull(),
    /** The factors that its path and `--set` gave. Null until its trials have their `rowKey`s. */
    context: jsonText().$type<Record<string, string>>(),
    /** The edition of the rules that it was read under. See `IMPORT_RULES`. */
    rules: integer().notNull().default(1),
    /** The run that its new trials went to, and every run that it holds trials of. */
    runId: integer(),
    runIds: integer()
      .array()
      .notNull()
      .default(sql`'{}'`),
    rows: integer().notNull().default(0),
    added: integer().notNull().default(0),
    invalid: integer().notNull().default(0),
    notes: jsonText().$type<string[]>().notNull(),
    author: anyText(),
    /** The study's sequence when this was last published. Of two readings of a trial, the later one counts. */
    publishedAt: integer(),
    /** The same for when it was last withdrawn, so that restoring a run brings back only the files that went with it. */
    withdrawnAt: integer(),
    createdAt: createdAt(),
  },
  (table) => [
    primaryKey({ columns: [table.studyId, table.id] }),
    index("imports_by_content").on(table.studyId, table.contentKey),
    index("imports_by_status").on(table.studyId, table.status),
  ],
);

export const importTrials = pgTable(
  "import_trials",
  {
    studyId: studyId(),
    trialId: key().notNull(),
    importId: integer().notNull(),
    reading: key().notNull(),
    line: integer().notNull(),
    /** The same in every import that holds the trial. */
    runId: integer().notNull(),
    /** Hashes the record and counts its repeats within the file, by which a later file finds the rows that it shares. */
    rowKey: bigint({ mode: "bigint" }),
  },
  (table) => [
    primaryKey({ columns: [table.studyId, table.trialId, table.importId] }),
    index("import_trials_by_import").on(table.studyId, table.importId),
    index("import_trials_by_row").on(table.studyId, table.rowKey),
  ],
);

/** Shared by every study. An import keeps no link to one, so replacing or deleting it changes no trial. */
export const savedMappings = pgTable("saved_mappings", {
  name: key().primaryKey(),
  mapping: jsonText().notNull(),
  savedAt: createdAt(),
});

// The flags of a pending import wait here, where no page looks. Its commit moves them to `flags` and `flag_events`.

export const stagedFlags = pgTable(
  "staged_flags",
  {
    studyId: studyId(),
    importId: integer().notNull(),
    id: key().notNull(),
    trialId: key().notNull(),
    proposed: outcome(),
    reason: anyText().notNull(),
    author: anyText().notNull(),
    state: text().notNull(),
    /** Orders a trial's flags where they were raised at the same instant. */
    place: integer().notNull(),
    precedence: integer(),
    createdAt: createdAt(),
  },
  (table) => [
    primaryKey({ columns: [table.studyId, table.importId, table.id] }),
    foreignKey({
      name: "staged_flags_import_fk",
      columns: [table.studyId, table.importId],
      foreignColumns: [imports.studyId, imports.id],
    }).onDelete("cascade"),
  ],
);

export const stagedFlagEvents = pgTable(
  "staged_flag_events",
  {
    studyId: studyId(),
    importId: integer().notNull(),
    flagId: key().notNull(),
    number: integer().notNull(),
    type: text().notNull(),
    author: anyText().notNull(),
    note: anyText().notNull(),
    createdAt: createdAt(),
  },
  (table) => [
    primaryKey({ columns: [table.studyId, table.importId, table.flagId, table.number] }),
    foreignKey({
      name: "staged_flag_events_flag_fk",
      columns: [table.studyId, table.importId, table.flagId],
      foreignColumns: [stagedFlags.studyId, stagedFlags.importId, stagedFlags.id],
    }).onDelete("cascade"),
  ],
);

/** The same for its labels. */
export const stagedLabels = pgTable(
  "staged_labels",
  { studyId: studyId(), importId: integer().notNull(), ...labelColumns() },
  (table) => [
    primaryKey({ columns: [table.studyId, table.importId, table.trialId, table.id] }),
    foreignKey({
      name: "staged_labels_import_fk",
      columns: [table.studyId, table.importId],
      foreignColumns: [imports.studyId, imports.id],
    }).onDelete("cascade"),
  ],
);
