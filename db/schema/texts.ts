import { pgTable, primaryKey } from "drizzle-orm/pg-core";
import { anyText, key } from "./columns";
import { ownedByStudy } from "./studies";

/** What own probes' contexts are rebuilt from, each text once, under its SHA-256. Never updated. */
export const texts = pgTable(
  "texts",
  {
    studyId: ownedByStudy(),
    hash: key().notNull(),
    text: anyText().notNull(),
  },
  (table) => [primaryKey({ columns: [table.studyId, table.hash] })],
);
