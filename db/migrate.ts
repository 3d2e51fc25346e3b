import { DrizzleQueryError, sql } from "drizzle-orm";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { migrate } from "drizzle-orm/postgres-js/migrator";
import { messageOf, UserError } from "@/lib/core/errors";
import type { Database, Db } from "./connection";
import { packagePath } from "./package-path";

/** When the newest applied migration was written, which is how Drizzle orders them. 0 in a new database. */
async function appliedUpTo(db: Db): Promise<number> {
  const ledger = await db.execute(sql`select where to_regclass('drizzle.__drizzle_migrations') is not null`);
  if (ledger.length === 0) return 0;
  const [row] = await db.execute(sql`select max(created_at) as newest from drizzle.__drizzle_migrations`);
  return Number(row?.newest ?? 0);
}

/** Looked up when it is needed, as Next bundles this file where a package has no path. */
const migrationsFolder = () => packagePath("db/migrations");

export const readMigrations = () => readMigrationFiles({ migrationsFolder: migrationsFolder() });

const knownUpTo = ({ migrations }: Database) => Math.max(0, ...migrations.map(({ folderMillis }) => folderMillis));

function refuseNewer(applied: number, known: number): void {
  if (applied <= known) return;
  throw new UserError(
    "conflict",
    "This database was written by a newer version of rotmap. Nothing was changed. Upgrade rotmap to open it.",
  );
}

/** In place of migrating, for a backup, which must leave the database as an older rotmap can still use it. */
export async function checkDatabase(database: Database): Promise<void> {
  const applied = await appliedUpTo(database.db);
  if (applied === 0) throw new UserError("not_found", "That database holds none of rotmap's tables.");
  refuseNewer(applied, knownUpTo(database));
}

/** Brings the schema up to date in one transaction, one process at a time. */
export async function migrateDatabase(database: Database): Promise<void> {
  const { db, exclusive } = database;
  const known = knownUpTo(database);
  try {
    await exclusive("migrations", async () => {
      const applied = await appliedUpTo(db);
      refuseNewer(applied, known);
      if (applied < known) await migrate(db, { migrationsFolder: migrationsFolder() });
    });
  } catch (error) {
    if (!(error instanceof DrizzleQueryError)) throw error;
    throw new UserError("unavailable", `The database's tables could not be set up: ${messageOf(error.cause)}`);
  }
}
