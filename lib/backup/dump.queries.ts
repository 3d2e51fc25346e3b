import { sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { bySize, textBytes } from "@/db/ledger/sized";
import { BACKUP_FORMAT } from "@/lib/core/backup-mark";
import manifest from "@/package.json";
import { BACKUP_VERSION, type BackupPart, type BackupSummary } from "./format";
import { columnsOf, existing, KEPT_TABLES, nameList, prepareTransaction } from "./tables.queries";

const FETCH_ROWS = 1000;

/** What a person would say that the database holds. */
export async function holdings(db: Db): Promise<Omit<BackupSummary, "createdAt">> {
  const [counts] = await db.execute<Record<"studies" | "trials" | "flags" | "pins" | "people", number>>(sql`
    with shown as (select id from studies where sequence > 0 and not deleted)
    select (select count(*) from shown)::int as studies,
      (select coalesce(sum(trials), 0) from rollup where study_id in (table shown))::float8 as trials,
      (select count(*) from flags where study_id in (table shown))::int as flags,
      (select count(*) from pins where study_id in (table shown))::int as pins,
      (select count(*) from people)::int as people`);
  if (!counts) throw new Error("A count gave no row");
  return { ...counts };
}

/** Two cursors go through the table in step, and the one that has the rows' sizes says how many the other may fetch. */
async function* tableParts(tx: Db, table: string): AsyncGenerator<BackupPart> {
  const columns = await columnsOf(tx, table);
  yield { heading: { table, columns: columns.map(({ name }) => name) } };
  const values = columns.map(({ name }) => sql`${sql.identifier(name)}::text`);
  const texts = columns.filter(({ type }) => type === "text").map(({ name }) => sql.identifier(name));
  await tx.execute(
    sql`declare sizes no scroll cursor for select ${textBytes(texts)} as bytes from ${sql.identifier(table)}`,
  );
  await tx.execute(sql`declare dump no scroll cursor for
    select array_to_json(array[${sql.join(values, sql`, `)}])::text as line from ${sql.identifier(table)}`);
  const nextSizes = () => tx.execute<{ bytes: number }>(sql.raw(`fetch ${FETCH_ROWS} from sizes`));
  for (let sizes = await nextSizes(); sizes.length > 0; sizes = await nextSizes()) {
    for (const { length } of bySize(sizes)) {
      const rows = await tx.execute<{ line: string }>(sql.raw(`fetch ${length} from dump`));
      yield { rows: rows.map(({ line }) => line) };
    }
  }
  await tx.execute(sql`close sizes`);
  await tx.execute(sql`close dump`);
}

async function* partsOf(tx: Db, tables: string[]): AsyncGenerator<BackupPart> {
  const [state] = await tx.execute<{ migration: number; lowestStudyId: number | null }>(sql`
    select (select max(created_at) from drizzle.__drizzle_migrations)::float8 as migration,
      (select min(id) from studies) as "lowestStudyId"`);
  if (!state) throw new Error("A select gave no row");
  const summary = { createdAt: new Date().toISOString(), ...(await holdings(tx)) };
  yield { header: { format: BACKUP_FORMAT, version: BACKUP_VERSION, rotmap: manifest.version, ...state, summary } };

  for (const table of tables) yield* tableParts(tx, table);
}

/** Hands `take` every table as it stood at one moment. On a Postgres server, no writer waits for it. */
export async function dumpDatabase(db: Db, take: (parts: AsyncIterable<BackupPart>) => Promise<void>): Promise<void> {
  const tables = await existing(db, KEPT_TABLES);
  return db.transaction(
    async (tx) => {
      await prepareTransaction(tx);
      // Else a scan of a large table starts wherever another has got to.
      await tx.execute(sql`set local synchronize_seqscans = off`);
      // Before the snapshot is taken, so that a restore or a migration comes wholly before it or after it.
      await tx.execute(sql`lock table ${nameList(tables)} in access share mode`);
      await take(partsOf(tx, tables));
    },
    { isolationLevel: "repeatable read", accessMode: "read only" },
  );
}
