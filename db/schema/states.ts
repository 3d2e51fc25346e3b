import { sql } from "drizzle-orm";
import { bigint, boolean, doublePrecision, index, integer, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import { FLAG_STATES } from "@/lib/core/flag";
import { EXCLUSIONS } from "@/lib/core/state";
import { key, outcome, studyId } from "./columns";

const bucket = () => ({ conditionId: key().notNull(), logged: outcome(), rescored: outcome(), reviewed: outcome() });

const measures = () => ({
  trials: integer().notNull(),
  flagged: integer().notNull(),
  unsure: integer().notNull(),
  empty: integer().notNull(),
  graded: integer().notNull(),
  credit: bigint({ mode: "number" }).notNull(),
  /** The trials whose cost is known, those of them whose cost is an estimate, and the sum of the costs. */
  costed: integer().notNull().default(0),
  estimated: integer().notNull().default(0),
  cost: bigint({ mode: "number" }).notNull().default(0),
});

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
    runId: integer().notNull(),
    /** Copies of the trial's, so that counts and findings read this narrow table alone. */
    item: key(),
    seed: key(),
    latency: doublePrecision(),
    excluded: text({ enum: EXCLUSIONS }),
    flag: text({ enum: FLAG_STATES }),
    rule: text(),
    unsure: boolean().notNull(),
    empty: boolean().notNull(),
    credit: integer(),
    /** See `lib/core/cost.ts`. */
    cost: bigint({ mode: "number" }),
    estimated: boolean().notNull().default(false),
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
    index("trial_states_by_run").on(table.studyId, table.runId, table.conditionId),
    index("trial_states_timed")
      .on(table.studyId, table.conditionId)
      .where(sql`latency is not null`),
    index("trial_states_undecided")
      .on(table.studyId, table.conditionId)
      .where(sql`rule in ('cut-short', 'no-gold', 'unusable-gold')`),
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
    ...measures(),
  },
  (table) => [
    primaryKey({
      name: "rollup_pk",
      columns: [table.studyId, table.conditionId, table.logged, table.rescored, table.reviewed],
    }),
  ],
);

/** The same for each run. It is kept apart so that a view that pools the runs costs the same however many there are. */
export const runRollup = pgTable(
  "run_rollup",
  { studyId: studyId(), runId: integer().notNull(), ...bucket(), ...measures() },
  (table) => [
    primaryKey({
      name: "run_rollup_pk",
      columns: [table.studyId, table.runId, table.conditionId, table.logged, table.rescored, table.reviewed],
    }),
    index("run_rollup_by_condition").on(table.studyId, table.conditionId),
  ],
);

/**
 * What findings need of one run's trials in one slice: a model, probe and length. A change to any of those trials
 * empties it, and the import or the next reader fills it. See `lib/core/digest.ts`.
 */
export const digests = pgTable(
  "digests",
  {
    studyId: studyId(),
    runId: integer().notNull(),
    slice: key().notNull(),
    /** The change that last emptied it. */
    sequence: integer().notNull(),
    /** The ids of those that its trials have, or once had. */
    conditions: text().array().notNull(),
    /** How many are counted, by which reads are cut into steps. */
    trials: integer().notNull(),
    packed: text(),
  },
  (table) => [primaryKey({ columns: [table.studyId, table.runId, table.slice] })],
);

/** What each change added to each bucket, which tells a pin what moved its numbers. */
export const rollupChanges = pgTable(
  "rollup_changes",
  {
    studyId: studyId(),
    sequence: integer().notNull(),
    /** Null for a change from before there were runs. */
    runId: integer(),
    ...bucket(),
    trials: integer().notNull(),
  },
  (table) => [index("rollup_changes_by_sequence").on(table.studyId, table.sequence)],
);
