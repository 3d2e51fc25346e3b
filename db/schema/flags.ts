import { foreignKey, index, integer, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import { BATCH_ACTIONS, FLAG_EVENT_TYPES, FLAG_STATES } from "@/lib/core/flag";
import { anyText, createdAt, key, outcome, studyId } from "./columns";
import { ownedByStudy } from "./studies";

export const flags = pgTable(
  "flags",
  {
    studyId: ownedByStudy(),
    id: key().notNull(),
    trialId: key().notNull(),
    proposed: outcome(),
    reason: anyText().notNull(),
    author: anyText().notNull(),
    /** Follows from the events, and is kept here for lists. */
    state: text({ enum: FLAG_STATES }).notNull(),
    /** The study's sequence when the flag was raised, and when its state last changed. */
    raisedAt: integer().notNull(),
    changedAt: integer().notNull(),
    createdAt: createdAt(),
  },
  (table) => [
    primaryKey({ columns: [table.studyId, table.id] }),
    index("flags_by_trial").on(table.studyId, table.trialId),
    index("flags_by_state").on(table.studyId, table.state, table.raisedAt, table.id),
  ],
);

/** Appended, never updated. */
export const flagEvents = pgTable(
  "flag_events",
  {
    studyId: studyId(),
    flagId: key().notNull(),
    /** Its place in the thread, from 1. */
    number: integer().notNull(),
    type: text({ enum: FLAG_EVENT_TYPES }).notNull(),
    author: anyText().notNull(),
    note: anyText().notNull(),
    createdAt: createdAt(),
  },
  (table) => [
    primaryKey({ columns: [table.studyId, table.flagId, table.number] }),
    foreignKey({ columns: [table.studyId, table.flagId], foreignColumns: [flags.studyId, flags.id] }).onDelete(
      "cascade",
    ),
  ],
);

/** Its id is the study's sequence when it was applied, which its flags carry as `raisedAt` or `changedAt`. */
export const batches = pgTable(
  "batches",
  {
    studyId: ownedByStudy(),
    id: integer().notNull(),
    action: text({ enum: BATCH_ACTIONS }).notNull(),
    proposed: outcome(),
    reason: anyText().notNull(),
    author: anyText().notNull(),
    flags: integer().notNull(),
    undoneBy: anyText(),
    createdAt: createdAt(),
  },
  (table) => [primaryKey({ columns: [table.studyId, table.id] })],
);

/** A reader's word that a sampled pass is a true pass. */
export const confirmations = pgTable(
  "confirmations",
  { studyId: ownedByStudy(), trialId: key().notNull(), author: anyText().notNull(), createdAt: createdAt() },
  (table) => [primaryKey({ columns: [table.studyId, table.trialId, table.author] })],
);
