import { boolean, foreignKey, index, integer, pgTable, primaryKey, text, timestamp } from "drizzle-orm/pg-core";
import { BATCH_ACTIONS, FLAG_EVENT_TYPES, FLAG_STATES } from "@/lib/core/flag";
import { LABEL_OUTCOMES } from "@/lib/core/label";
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
    /** How many of its flags have been undone, and by whom last. */
    undone: integer().notNull().default(0),
    undoneBy: anyText(),
    createdAt: createdAt(),
  },
  (table) => [primaryKey({ columns: [table.studyId, table.id] })],
);

export const labelColumns = () => ({
  trialId: key().notNull(),
  id: key().notNull(),
  author: anyText().notNull(),
  outcome: text({ enum: LABEL_OUTCOMES }).notNull(),
  blind: boolean().notNull(),
  createdAt: createdAt(),
  withdrawnAt: timestamp({ withTimezone: true }),
});

/** See `lib/core/label.ts`. A label that is taken back stays, with the time. */
export const labels = pgTable("labels", { studyId: ownedByStudy(), ...labelColumns() }, (table) => [
  primaryKey({ columns: [table.studyId, table.trialId, table.id] }),
]);

/** The replies to recent writes, so that one which is sent again is answered and not done twice. */
export const receipts = pgTable(
  "receipts",
  {
    studyId: ownedByStudy(),
    key: key().notNull(),
    /** Hashes what was asked. */
    request: key().notNull(),
    status: integer().notNull(),
    body: text().notNull(),
    createdAt: createdAt(),
  },
  (table) => [primaryKey({ columns: [table.studyId, table.key] })],
);
