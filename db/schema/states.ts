import { sql } from "drizzle-orm";
import { bigint, boolean, index, integer, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import { FLAG_STATES } from "@/lib/core/flag";
import { EXCLUSIONS } from "@/lib/core/state";
import { key, outcome, studyId } from "./columns";

const bucket = () => ({ conditionId: key().notNull(), logged: outcome(), rescored: outcome(), reviewed: outcome() });

/** Where each trial stands now, derived from its reading, decisions and flags. See `lib/core/state.ts`. */
export const trialStates = pgTable(
  "trial_states",
  {
    studyId: studyId(),
    trialId: key().notNull(),
    reading: key().notNull(),
    /** The trial is visible while this import is published, so that publishing rewrites no trial. */
    importId: integer().notNull(),
    ...bucket(),
    /** A copy of the trial's, so that findings read this narrow table alone. */
    item: key(),
    excluded: text({ enum: EXCLUSIONS }),
    flag: text({ enum: FLAG_STATES }),
    rule: text(),
    unsure: boolean().notNull(),
    empty: boolean().notNull(),
    credit: integer(),
  },
  (table) => [
    primaryKey({ columns: [table.studyId, table.trialId] }),
    index("trial_states_by_bucket").on(
      table.studyId,
      table.conditionId,
      table.logged,
      table.rescored,
      table.reviewed,
      table.trialId,
    ),
    index("trial_states_by_import").on(table.studyId, table.importId),
    index("trial_states_flagged")
      .on(table.studyId, table.conditionId)
      .where(sql`flag is not null`),
  ],
);

/** The counted trials in each bucket: one condition, with one outcome under each verdict. */
export const rollup = pgTable(
  "rollup",
  {
    studyId: studyId(),
    ...bucket(),
    trials: integer().notNull(),
    flagged: integer().notNull(),
    unsure: integer().notNull(),
    empty: integer().notNull(),
    graded: integer().notNull(),
    credit: bigint({ mode: "number" }).notNull(),
  },
  (table) => [
    primaryKey({
      name: "rollup_pk",
      columns: [table.studyId, table.conditionId, table.logged, table.rescored, table.reviewed],
    }),
  ],
);

/** What each change added to each bucket, which tells a pin what moved its numbers. */
export const rollupChanges = pgTable(
  "rollup_changes",
  { studyId: studyId(), sequence: integer().notNull(), ...bucket(), trials: integer().notNull() },
  (table) => [index("rollup_changes_by_sequence").on(table.studyId, table.sequence)],
);
