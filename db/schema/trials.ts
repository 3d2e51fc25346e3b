import { sql } from "drizzle-orm";
import {
  boolean,
  doublePrecision,
  index,
  integer,
  jsonb,
  pgTable,
  primaryKey,
  text,
  timestamp,
} from "drizzle-orm/pg-core";
import type { Span } from "@/lib/core/decision";
import type { Gold, Json } from "@/lib/core/trial";
import { anyText, createdAt, jsonText, key, outcome, studyId } from "./columns";

// These tables take millions of rows and have no foreign keys, which would cost a lookup for each row imported.

/** Each distinct set of factor values, under an id that hashes them. */
export const conditions = pgTable(
  "conditions",
  {
    studyId: studyId(),
    id: key().notNull(),
    model: key().notNull(),
    probe: key().notNull(),
    length: key().notNull(),
    unit: key().notNull(),
    position: key().notNull(),
    mode: key().notNull(),
    composition: key().notNull(),
    variant: key().notNull(),
    /** The study's own factors, and the settings that a tool logged, by name. */
    factors: jsonb()
      .$type<Record<string, string>>()
      .notNull()
      .default(sql`'{}'`),
    /** The scale of its trials' graded scores, such as "1-10". */
    scale: text(),
    simulated: boolean().notNull(),
    probeRank: doublePrecision().notNull(),
    lengthRank: doublePrecision().notNull(),
    positionRank: doublePrecision().notNull(),
  },
  (table) => [primaryKey({ columns: [table.studyId, table.id] })],
);

/** Never updated. A record that is mapped another way keeps its id and gets a second row, with another `reading`. */
export const trials = pgTable(
  "trials",
  {
    studyId: studyId(),
    id: key().notNull(),
    reading: key().notNull(),
    conditionId: key().notNull(),
    item: key(),
    seed: text(),
    outcome: outcome(),
    score: doublePrecision(),
    scoreMin: doublePrecision(),
    scoreMax: doublePrecision(),
    scorer: text(),
    truncated: boolean().notNull(),
    empty: boolean().notNull(),
    anchor: boolean().notNull(),
    slot: key(),
    slotRank: doublePrecision(),
    measured: doublePrecision(),
    /** As logged, in dollars and seconds. */
    cost: doublePrecision(),
    latency: doublePrecision(),
    inputTokens: integer(),
    outputTokens: integer(),
    contextHash: anyText(),
    collectedAt: timestamp({ withTimezone: true }),
    /** Equal for answers that differ only in letter case and punctuation. */
    textKey: key().notNull(),
    /** The start of the gold, for lists. */
    expected: anyText(),
    error: anyText(),
    answer: anyText(),
    question: anyText(),
    gold: jsonText().$type<Gold>(),
    record: jsonText().$type<Json>(),
  },
  (table) => [
    primaryKey({ columns: [table.studyId, table.id, table.reading] }),
    index("trials_by_condition").on(table.studyId, table.conditionId),
    index("trials_without_verdict")
      .on(table.studyId, table.conditionId)
      .where(sql`outcome = 'unscored'`),
    index("trials_by_slot")
      .on(table.studyId, table.slot)
      .where(sql`slot is not null`),
  ],
);

/** Appended, never updated. A trial's decision is the one with the highest number. */
export const decisions = pgTable(
  "decisions",
  {
    studyId: studyId(),
    trialId: key().notNull(),
    reading: key().notNull(),
    number: integer().notNull(),
    scorer: text().notNull(),
    version: integer().notNull(),
    outcome: text({ enum: ["pass", "fail", "unscored"] }).notNull(),
    rule: text().notNull(),
    reason: anyText().notNull(),
    spans: jsonText().$type<Span[]>().notNull(),
    unsure: boolean().notNull(),
    partial: boolean().notNull(),
    credit: doublePrecision(),
    createdAt: createdAt(),
  },
  (table) => [primaryKey({ columns: [table.studyId, table.trialId, table.reading, table.number] })],
);
