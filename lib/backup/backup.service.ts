import { createReadStream, createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import type { Database, Db } from "@/db/connection";
import { analyzeCounts, analyzeTrials } from "@/db/ledger/analyze";
import { readMigrations } from "@/db/migrate";
import { isUserError, UserError } from "@/lib/core/errors";
import { plural } from "@/lib/core/format";
import { clearLeftovers } from "@/lib/import/import.service";
import { listMappings } from "@/lib/import/mappings.service";
import { dumpDatabase, holdings } from "./dump.queries";
import { type BackupHeader, type BackupPart, type BackupSummary, holdingsText } from "./format";
import { loadDatabase, migrationsReached } from "./load.queries";
import { readBackup } from "./read";

/** A backup's text, before it is compressed. */
async function* backupText(parts: AsyncIterable<BackupPart>): AsyncGenerator<string> {
  let rows = 0;
  for await (const part of parts) {
    if ("rows" in part) rows += part.rows.length;
    yield `${"rows" in part ? part.rows.join("\n") : JSON.stringify("header" in part ? part.header : part.heading)}\n`;
  }
  yield `${JSON.stringify({ end: true, rows })}\n`;
}

/** Only its owner can read the file, as it holds the hashes of passwords. */
export function writeBackup({ db }: { db: Db }, file: string): Promise<void> {
  return dumpDatabase(db, (parts) =>
    pipeline(backupText(parts), createGzip(), createWriteStream(file, { mode: 0o600 })),
  );
}

async function refuseUnlessEmpty(tx: Db): Promise<void> {
  const held = await holdings(tx);
  const mappings = (await listMappings(tx)).length;
  if (held.studies + mappings === 0) return;
  const what = held.studies > 0 ? holdingsText(held) : plural(mappings, "saved mapping");
  throw new UserError(
    "conflict",
    `This database holds ${what}. --replace puts the backup in place of all but the accounts.`,
  );
}

async function* until<T>(signal: AbortSignal | undefined, parts: AsyncIterable<T>): AsyncGenerator<T> {
  for await (const part of parts) {
    yield part;
    if (signal?.aborted) throw new UserError("conflict", "The restore was called off.");
  }
}

/** Whole or not at all. */
export async function restoreBackup(
  database: Database,
  file: string,
  replace: boolean,
  signal?: AbortSignal,
): Promise<BackupSummary> {
  const { db, migrations } = database;
  const check = replace ? () => Promise.resolve() : refuseUnlessEmpty;
  const load = () => loadDatabase(db, until(signal, readBackup(createReadStream(file))), migrations, check);
  const { summary } = await database.undisturbed(load).catch((error: unknown) => {
    throw isUserError(error) ? new UserError(error.code, `${error.message} Nothing was changed.`) : error;
  });
  await analyzeTrials(db);
  await analyzeCounts(db);
  await clearLeftovers(database);
  return summary;
}

/** Refuses a backup that has been through a migration which this version does not know. */
export function checkRestorable(header: BackupHeader): void {
  migrationsReached(header, readMigrations());
}
