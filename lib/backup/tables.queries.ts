import { sql } from "drizzle-orm";
import type { Db } from "@/db/connection";

/**
 * Each after those that it refers to. They are named, not looked up, as the database may hold others' tables too. A
 * table that a migration drops stays listed, for older backups.
 */
export const KEPT_TABLES = [
  "studies",
  "changes",
  "former_slugs",
  "display_names",
  "gradings",
  "scorer_choices",
  "saved_mappings",
  "runs",
  "imports",
  "import_trials",
  "staged_flags",
  "staged_flag_events",
  "staged_labels",
  "conditions",
  "trials",
  "decisions",
  "trial_states",
  "rollup",
  "run_rollup",
  "rollup_changes",
  "digests",
  "flags",
  "flag_events",
  "batches",
  "confirmations",
  "labels",
  "pins",
  "jobs",
  "job_results",
  "texts",
  "thread_copies",
  "import_threads",
  "thread_anchors",
  "transcripts",
  "transcript_rollup",
  "people",
  "credentials",
  "invitations",
  "api_tokens",
];

/** Left out of a backup, so a restore signs everyone out. Answers are packed again when they are searched. */
export const PASSING_TABLES = ["sessions", "verifications", "sign_in_attempts", "receipts", "answer_packs"];

export const nameList = (names: string[]) =>
  sql.join(
    names.map((name) => sql.identifier(name)),
    sql`, `,
  );

/** A database that is some migrations behind lacks the newer tables. */
export async function existing(db: Db, tables: string[]): Promise<string[]> {
  const rows = await db.execute<{ name: string }>(sql`
    select name from unnest(${sql.param(tables)}::text[]) with ordinality as given (name, place)
    where to_regclass(quote_ident(name)) is not null order by place`);
  return rows.map(({ name }) => name);
}

/** The name and type of each column; none if there is no such table. */
export function columnsOf(db: Db, table: string): Promise<{ name: string; type: string }[]> {
  return db.execute<{ name: string; type: string }>(sql`
    select attname::text as name, format_type(atttypid, atttypmod) as type from pg_attribute
    where attrelid = to_regclass(quote_ident(${table})) and attnum > 0 and not attisdropped order by attnum`);
}

/** Makes a value's text the same on every server, and lifts the server's limits on long work, for one transaction. */
export async function prepareTransaction(tx: Db): Promise<void> {
  await tx.execute(sql`set local timezone = 'UTC'`);
  await tx.execute(sql`set local datestyle = 'ISO'`);
  await tx.execute(sql`set local extra_float_digits = 3`);
  await tx.execute(sql`set local statement_timeout = 0`);
  await tx.execute(sql`set local idle_in_transaction_session_timeout = 0`);
}
