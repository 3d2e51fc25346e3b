import { createReadStream, createWriteStream } from "node:fs";
import { mkdtemp, realpath, rm, stat } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { pathToFileURL } from "node:url";
import { z } from "zod";
import { UserError } from "@/lib/core/errors";
import type { LogFile } from "../log";
import type { Fields } from "../values";

export interface Snapshot {
  rows(sql: string, ...values: string[]): Iterable<Fields>;
  /** Throws if what was read may be inconsistent. */
  verify(): Promise<void>;
  close(): Promise<void>;
}

const rowSchema = z.record(z.string(), z.union([z.string(), z.number(), z.null()]).catch(null));
const stampOf = (location: string) =>
  stat(location).then(
    ({ size, mtimeMs }) => `${size} ${mtimeMs}`,
    () => null,
  );

/** The write-ahead log holds the latest changes, and is part of the database even where only that was named. */
export async function writeAheadLog(file: LogFile, all: readonly LogFile[]): Promise<LogFile | undefined> {
  const given = all.find(({ path }) => path === `${file.path}-wal`);
  if (given || file.location === undefined || file.modified === undefined) return given;
  const location = `${await realpath(file.location)}-wal`;
  const entry = await stat(location).catch(() => null);
  if (!entry) return undefined;
  return {
    path: `${file.path}-wal`,
    size: entry.size,
    location,
    modified: entry.mtimeMs,
    open: () => createReadStream(location),
  };
}

/**
 * Opens a database at one moment, without writing to it or leaving a file beside it. One that is in use is shared with
 * its writer through SQLite's locks. One with no log is read as it lies. Any other is copied, with its log.
 */
export async function openSnapshot(file: LogFile, log: LogFile | undefined): Promise<Snapshot> {
  const { default: Sqlite } = await import("libsql");
  const own = file.location === undefined ? null : await realpath(file.location);
  const inUse = own !== null && (await stampOf(`${own}-wal`)) !== null && (await stampOf(`${own}-shm`)) !== null;
  const inPlace = inUse || !log ? own : null;
  const folder = inPlace === null ? await mkdtemp(path.join(os.tmpdir(), `rotmap-request-${process.pid}-`)) : null;
  const location = inPlace ?? path.join(folder ?? "", "copy.db");
  const discard = async () => folder !== null && rm(folder, { recursive: true, force: true });
  const unlocked = inPlace !== null && !inUse;

  try {
    if (inPlace === null) await pipeline(file.open(), createWriteStream(location));
    if (inPlace === null && log) await pipeline(log.open(), createWriteStream(`${location}-wal`));
    const stamp = await stampOf(location);
    const database = new Sqlite(`${pathToFileURL(location).href}?mode=ro${unlocked ? "&immutable=1" : ""}`);
    database.exec("pragma busy_timeout = 5000; begin");
    const statements = new Map<string, ReturnType<typeof database.prepare<string[]>>>();
    return {
      *rows(sql, ...values) {
        const statement = statements.get(sql) ?? database.prepare<string[]>(sql);
        statements.set(sql, statement);
        for (const row of statement.iterate(...values)) yield rowSchema.parse(row);
      },
      async verify() {
        if (unlocked && (await stampOf(location)) !== stamp)
          throw new UserError("unreadable", "The database changed while it was being read. Import it again.");
      },
      async close() {
        // Statements keep the connection open until they are collected, and a reader holds up the writer's checkpoints.
        if (database.inTransaction) database.exec("rollback");
        database.close();
        await discard();
      },
    };
  } catch (error) {
    await discard();
    throw error;
  }
}
