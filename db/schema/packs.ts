import { customType, index, integer, pgTable, text } from "drizzle-orm/pg-core";
import { key, studyId } from "./columns";

const bytes = customType<{ data: Uint8Array }>({ dataType: () => "bytea" });

/**
 * A large study's answers side by side, for search. See `lib/trials/packs.ts`. A bucket's packs hold only trials that are
 * in it, each once: `recordChange` drops them when one leaves. So they hold them all when their counts agree.
 */
export const answerPacks = pgTable(
  "answer_packs",
  {
    studyId: studyId(),
    /** Its condition and three outcomes, joined by spaces. */
    bucket: key().notNull(),
    trials: integer().notNull(),
    /** Its migration keeps this in the row, uncompressed, as every search tests it. */
    grams: bytes().notNull(),
    /** A line for each trial, in both. */
    ids: key().notNull(),
    texts: text().notNull(),
  },
  (table) => [index("answer_packs_by_bucket").on(table.studyId, table.bucket)],
);
