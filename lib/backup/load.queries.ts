import { setTimeout as sleep } from "node:timers/promises";
import { DrizzleQueryError, inArray, sql, type SQL } from "drizzle-orm";
import type { MigrationMeta } from "drizzle-orm/migrator";
import type { Db } from "@/db/connection";
import { messageOf, outageOf, UserError } from "@/lib/core/errors";
import { jobs } from "@/db/schema/jobs";
import { ACTIVE_STATES } from "@/lib/core/job";
import type { BackupHeader, BackupPart, Heading } from "./format";
import { damaged, fromNewerRotmap } from "./read";
import { columnsOf, existing, KEPT_TABLES, nameList, PASSING_TABLES, prepareTransaction } from "./tables.queries";

const TABLES = ["people", "credentials", "invitations", "api_tokens"];

/**
 * Sets the database's accounts aside, and gives the function that puts them back among a backup's. They win, or a
 * restore would revive revoked tokens and old passwords, and could leave a server with no admin.
 */
async function setAccountsAside(tx: Db): Promise<() => Promise<void>> {
  const run = (statement: string) => tx.execute(sql.raw(statement));
  for (const table of TABLES) await run(`create temporary table own_${table} on commit drop as table ${table}`);
  return async () => {
    // One person can have been added in both places. The tokens that they made there stay theirs.
    await run("create temporary table carried_tokens on commit drop as table api_tokens");
    await run(`update carried_tokens set person_id = own.id from people join own_people own using (email)
      where people.id = carried_tokens.person_id`);
    await run("delete from people using own_people own where people.email = own.email or people.id = own.id");
    await run(`update people set name = people.name || ' (' || people.email || ')' from own_people own
      where lower(people.name) = lower(own.name)`);
    for (const table of TABLES) await run(`insert into ${table} table own_${table}`);
    await run("insert into api_tokens table carried_tokens on conflict do nothing");
  };
}

/** Under Postgres's `deadlock_timeout`, so that a reader whom we block, and wait for, is never the one to fail. */
const LOCK_TRY_MS = 700;
const LOCK_TRIES = 60;
const STUDY_IDS = sql`pg_get_serial_sequence('studies', 'id')`;

async function lockTables(tx: Db, tables: SQL): Promise<void> {
  for (let tries = LOCK_TRIES; tries > 0; tries--) {
    try {
      await tx.transaction(async (attempt) => {
        await attempt.execute(sql.raw(`set local statement_timeout = ${LOCK_TRY_MS}`));
        await attempt.execute(sql`lock table ${tables} in access exclusive mode`);
        await attempt.execute(sql`set local statement_timeout = 0`);
      });
      return;
    } catch (error) {
      const cause = error instanceof Error ? error.cause : null;
      if (!(cause instanceof Error && "code" in cause && /^(57014|40P01|55P03)$/.test(String(cause.code)))) throw error;
      await sleep(LOCK_TRY_MS * Math.random());
    }
  }
  throw new UserError("conflict", "The database stayed busy, perhaps with a backup. Try again, or stop the server.");
}

/** How many of the migrations a backup's tables had been through. Refuses one that has been through others. */
export function migrationsReached(header: BackupHeader, migrations: MigrationMeta[]): number {
  const reached = migrations.findIndex(({ folderMillis }) => folderMillis === header.migration) + 1;
  if (reached === 0) throw fromNewerRotmap(header.rotmap);
  return reached;
}

async function apply(tx: Db, migrations: MigrationMeta[]): Promise<void> {
  for (const statement of migrations.flatMap((migration) => migration.sql)) await tx.execute(sql.raw(statement));
}

/** The statement that inserts a batch of a table's rows, with each study's id raised by `shift`. */
async function inserter(tx: Db, { table, columns }: Heading, shift: number): Promise<(rows: string[]) => SQL> {
  const known = KEPT_TABLES.includes(table) ? await columnsOf(tx, table) : [];
  const values = columns.map((name, index) => {
    const column = known.find((each) => each.name === name);
    if (!column) throw damaged(`rotmap has no column ${table}.${name}`);
    const isStudy = name === "study_id" || (table === "studies" && name === "id");
    return sql.raw(`(line ->> ${index})::${column.type}${isStudy ? ` + ${shift}` : ""}`);
  });
  return (rows) => sql`
    insert into ${sql.identifier(table)} (${nameList(columns)}) overriding system value
    select ${sql.join(values, sql`, `)} from jsonb_array_elements(${`[${rows.join(",")}]`}::text::jsonb) as line`;
}

/**
 * A running server caches by a study's id and sequence, and an open page redraws when the sequence advances. So a
 * restored study never takes an id that this database has used, nor goes back in its sequence.
 */
async function usedSoFar(tx: Db) {
  const [used] = await tx.execute<{ id: number; sequence: number }>(sql`
    select coalesce(pg_sequence_last_value(${STUDY_IDS}::regclass), 0)::int as id,
      (select coalesce(max(sequence), 0) from studies) as sequence`);
  return used ?? { id: 0, sequence: 0 };
}

const RESTORED = "It was under way when the backup was made. Anything that it spent after that is not counted here.";

/** Nobody has asked for a backup's jobs to spend money now. */
async function stopJobs(tx: Db): Promise<void> {
  if ((await existing(tx, ["jobs"])).length === 0) return;
  await tx
    .update(jobs)
    .set({ state: "stopped", message: RESTORED, spent: sql`${jobs.spent} + ${jobs.held}`, held: 0 })
    .where(inArray(jobs.state, ACTIVE_STATES));
}

async function load(
  tx: Db,
  header: BackupHeader,
  parts: AsyncIterable<BackupPart>,
  migrations: MigrationMeta[],
  tables: SQL,
) {
  const reached = migrationsReached(header, migrations);
  const used = await usedSoFar(tx);
  const shift = Math.max(0, used.id + 1 - (header.lowestStudyId ?? 1));

  const putAccountsBack = await setAccountsAside(tx);
  await tx.execute(sql`drop table ${tables}`);
  await apply(tx, migrations.slice(0, reached));
  let insert: ((rows: string[]) => SQL) | undefined;
  for await (const part of parts) {
    if ("heading" in part) insert = await inserter(tx, part.heading, shift);
    else if ("rows" in part && insert) await tx.execute(insert(part.rows));
    else throw damaged("a row comes before its table");
  }
  await tx.execute(sql`select setval(${STUDY_IDS}, greatest(max(id), ${used.id}::int) + 1) from studies`);
  await apply(tx, migrations.slice(reached));
  await putAccountsBack();
  await stopJobs(tx);
  await tx.execute(
    sql`update studies set sequence = ${used.sequence + 1} where sequence between 1 and ${used.sequence}`,
  );
}

/**
 * Replaces everything but the accounts with a backup, in one transaction, once `check` has seen what would go. The tables are made as
 * they were when the backup was, filled, and then taken through the later migrations like any other database's.
 */
export async function loadDatabase(
  db: Db,
  parts: AsyncGenerator<BackupPart>,
  migrations: MigrationMeta[],
  check: (tx: Db) => Promise<void>,
): Promise<BackupHeader> {
  const first = await parts.next();
  if (first.done || !("header" in first.value)) throw damaged("it has no header");
  const { header } = first.value;
  try {
    await db.transaction(async (tx) => {
      await prepareTransaction(tx);
      const tables = nameList(await existing(tx, [...KEPT_TABLES, ...PASSING_TABLES]));
      await lockTables(tx, tables);
      await check(tx);
      await load(tx, header, parts, migrations, tables);
    });
  } catch (error) {
    if (!(error instanceof DrizzleQueryError) || outageOf(error)) throw error;
    throw new UserError("unreadable", `The backup could not be restored: ${messageOf(error.cause)}.`);
  } finally {
    await parts.return(undefined);
  }
  return header;
}
