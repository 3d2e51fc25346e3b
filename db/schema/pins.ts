import { index, integer, pgTable, primaryKey } from "drizzle-orm/pg-core";
import type { Numbers, Split } from "@/lib/core/view";
import { anyText, createdAt, jsonText, key } from "./columns";
import { ownedByStudy } from "./studies";

/** Never updated. */
export const pins = pgTable(
  "pins",
  {
    studyId: ownedByStudy(),
    id: key().notNull(),
    query: anyText().notNull(),
    note: anyText().notNull(),
    author: anyText(),
    /** The study's sequence when `numbers` were counted. */
    sequence: integer().notNull(),
    split: jsonText().$type<Split>().notNull(),
    numbers: jsonText().$type<Numbers>().notNull(),
    createdAt: createdAt(),
  },
  (table) => [
    primaryKey({ columns: [table.studyId, table.id] }),
    index("pins_by_time").on(table.studyId, table.createdAt, table.id),
  ],
);
