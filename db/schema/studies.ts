import { sql } from "drizzle-orm";
import { boolean, integer, pgTable, primaryKey, text, timestamp, uniqueIndex } from "drizzle-orm/pg-core";
import type { OwnFactor } from "@/lib/core/factors";
import type { Grading } from "@/lib/core/grading";
import type { ScorerChoice } from "@/lib/core/scorer-choice";
import { CHANGE_KINDS, NAMEABLE } from "@/lib/core/study";
import { anyText, createdAt, jsonText, key, studyId } from "./columns";

export const studies = pgTable("studies", {
  id: integer().primaryKey().generatedAlwaysAsIdentity(),
  slug: text().notNull().unique(),
  title: anyText(),
  description: anyText(),
  /** Advanced by every change. At 0 nothing has been published, and the study is not shown. */
  sequence: integer().notNull().default(0),
  factors: jsonText()
    .$type<OwnFactor[]>()
    .notNull()
    .default(sql`'[]'`),
  /** Its imported rows when the planner's statistics were last refreshed for it. */
  analyzedRows: integer().notNull().default(0),
  /** Hidden, and waiting for its rows to be purged. */
  deleted: boolean().notNull().default(false),
  createdAt: createdAt(),
});

export const ownedByStudy = () => studyId().references(() => studies.id, { onDelete: "cascade" });

/** One row for each step of a study's sequence. */
export const changes = pgTable(
  "changes",
  {
    studyId: ownedByStudy(),
    sequence: integer().notNull(),
    kind: text({ enum: CHANGE_KINDS }).notNull(),
    summary: anyText().notNull(),
    author: anyText(),
    createdAt: createdAt(),
  },
  (table) => [primaryKey({ columns: [table.studyId, table.sequence] })],
);

/** Slugs that a study had before, which still lead to it. */
export const formerSlugs = pgTable("former_slugs", { slug: text().primaryKey(), studyId: ownedByStudy() });

/** What pages call a model or a probe. */
export const displayNames = pgTable(
  "display_names",
  {
    studyId: ownedByStudy(),
    factor: text({ enum: NAMEABLE }).notNull(),
    value: key().notNull(),
    name: anyText().notNull(),
  },
  (table) => [primaryKey({ columns: [table.studyId, table.factor, table.value] })],
);

/** Appended, never updated. The latest row is in force; its author and time are in `changes`. */
export const gradings = pgTable(
  "gradings",
  { studyId: ownedByStudy(), sequence: integer().notNull(), grading: jsonText().$type<Grading>().notNull() },
  (table) => [primaryKey({ columns: [table.studyId, table.sequence] })],
);

/** Appended, never updated. A probe's latest row is in force; its author and time are in `changes`. */
export const scorerChoices = pgTable(
  "scorer_choices",
  {
    studyId: ownedByStudy(),
    probe: key().notNull(),
    sequence: integer().notNull(),
    choice: jsonText().$type<ScorerChoice>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.studyId, table.probe, table.sequence] })],
);

/** One sitting of an eval. It is shown while an import that is published or withdrawn holds trials of it. */
export const runs = pgTable(
  "runs",
  {
    studyId: ownedByStudy(),
    id: integer().notNull(),
    label: key().notNull(),
    /** Runs are ordered by this, and then by id. */
    at: timestamp({ withTimezone: true }).notNull(),
    commit: anyText(),
    note: anyText(),
    /** The webhook has been told of its regression. */
    announced: boolean().notNull().default(false),
  },
  (table) => [
    primaryKey({ columns: [table.studyId, table.id] }),
    uniqueIndex("runs_by_label").on(table.studyId, table.label),
  ],
);
