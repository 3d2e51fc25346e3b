import { existsSync } from "node:fs";
import path from "node:path";
import { drizzle, type PostgresJsDatabase } from "drizzle-orm/postgres-js";
import type { Sql } from "postgres";
import { UserError } from "@/lib/core/errors";
import type { Database, Db } from "./connection";
import { copyCluster, copyFolder, removeCopy } from "./embedded/copy";
import {
  checkPostgresVersion,
  claimDataDirectory,
  clusterFolder,
  recordVersions,
  type ServerAddress,
} from "./embedded/data-directory";
import { startEngine } from "./embedded/engine";
import type { FolderLock } from "./embedded/folder-lock.js";
import { stepper } from "./embedded/stepped";
import { keepUp } from "./embedded/upkeep";
import { advisoryLocks, queuedLocks } from "./locks";
import { checkDatabase, migrateDatabase, readMigrations } from "./migrate";
import { connectToServer, describeTarget, probe } from "./server";

export type { ServerAddress };

export type DatabaseSettings = { kind: "server"; url: string } | { kind: "embedded"; dataDir: string };

export interface OpenDatabase extends Database {
  /** Tells CLI commands which server to go through, or with null to wait. They reach a Postgres server directly. */
  announce: (server: ServerAddress | null) => Promise<void>;
}

const CLOSE_TIMEOUT_SECONDS = 5;
/** So many are read in about the time that a page takes. */
const EMBEDDED_STEP_TRIALS = 1000;

export function databaseSettings(env: Record<string, string | undefined> = process.env): DatabaseSettings {
  if (env.DATABASE_URL) return { kind: "server", url: env.DATABASE_URL };
  return { kind: "embedded", dataDir: path.resolve(env.ROTMAP_DATA_DIR || ".rotmap") };
}

function drizzleOn(client: Sql): PostgresJsDatabase {
  return drizzle(client, { casing: "snake_case" });
}

async function openServer(url: string): Promise<OpenDatabase> {
  const client = await connectToServer(url);
  const { outage, close } = probe(url);
  const db = Object.assign(drizzleOn(client), { turns: queuedLocks() });
  return {
    kind: "server",
    migrations: readMigrations(),
    outage,
    trouble: outage,
    reclaim: () => Promise.resolve(),
    db,
    undisturbed: (work) => work(),
    aside: (read) => read(db),
    ...queuedLocks(advisoryLocks(url)),
    announce: () => Promise.resolve(),
    close: () => close().then(() => client.end({ timeout: CLOSE_TIMEOUT_SECONDS })),
  };
}

async function readCopy<T>(cluster: string, read: (db: Db) => Promise<T>): Promise<T> {
  const engine = await startEngine(copyFolder(cluster));
  return read(drizzleOn(engine.client)).finally(engine.close);
}

async function openEmbedded(dataDir: string, lock: FolderLock): Promise<OpenDatabase> {
  try {
    await checkPostgresVersion(dataDir);
    const cluster = clusterFolder(dataDir);
    await removeCopy(cluster);
    const engine = await startEngine(cluster);
    const own = queuedLocks();
    const undisturbed = <T>(work: () => Promise<T>) => own.exclusive("engine", work);
    const upkeep = keepUp(engine.client, undisturbed);
    const plain = drizzleOn(engine.client);
    const db = Object.assign(plain, {
      turns: queuedLocks(),
      stepped: { run: stepper(plain, engine.settle), undisturbed },
      stepTrials: EMBEDDED_STEP_TRIALS,
    });
    async function readAside<T>(read: (db: Db) => Promise<T>): Promise<T> {
      try {
        return await ((await undisturbed(() => copyCluster(cluster))) ? readCopy(cluster, read) : read(db));
      } finally {
        await removeCopy(cluster);
      }
    }
    return {
      kind: "embedded",
      migrations: readMigrations(),
      db,
      undisturbed,
      aside: (read) => own.exclusive("copy", () => readAside(read)),
      ...queuedLocks(),
      outage: engine.outage,
      trouble: engine.trouble,
      reclaim: upkeep.now,
      announce: (server) => lock.post(server ? JSON.stringify(server) : ""),
      close: () =>
        upkeep
          .stop()
          .then(() => undisturbed(engine.close))
          .then(lock.release),
    };
  } catch (error) {
    await lock.release();
    throw error;
  }
}

async function readied(database: OpenDatabase, settings: DatabaseSettings, asItIs: boolean) {
  try {
    await (asItIs ? checkDatabase(database) : migrateDatabase(database));
    if (!asItIs && settings.kind === "embedded") await recordVersions(settings.dataDir);
    return { database };
  } catch (error) {
    await database.close();
    throw error;
  }
}

export function describeDatabase(settings: DatabaseSettings): string {
  return settings.kind === "server"
    ? `Postgres at ${describeTarget(settings.url)}`
    : `the embedded database in ${settings.dataDir}`;
}

/**
 * Opens and migrates the database, unless it is embedded in a running server. Waits for any other holder. `asItIs`
 * neither makes nor migrates one.
 */
export async function reachDatabase(
  settings: DatabaseSettings,
  { asItIs = false } = {},
): Promise<{ database: OpenDatabase } | { server: ServerAddress }> {
  if (settings.kind === "server") return readied(await openServer(settings.url), settings, asItIs);
  if (asItIs && !existsSync(clusterFolder(settings.dataDir)))
    throw new UserError(
      "not_found",
      `There is no database in ${settings.dataDir}. Set DATABASE_URL or ROTMAP_DATA_DIR.`,
    );
  const claim = await claimDataDirectory(settings.dataDir);
  return "server" in claim ? claim : readied(await openEmbedded(settings.dataDir, claim.lock), settings, asItIs);
}

/** As `reachDatabase`, for work that cannot go through a server. */
export async function openDatabase(settings: DatabaseSettings = databaseSettings()): Promise<OpenDatabase> {
  const reached = await reachDatabase(settings);
  if ("database" in reached) return reached.database;
  throw new UserError(
    "conflict",
    `rotmap is already serving this data directory at ${reached.server.url}. ` +
      "Use that server, stop it, or set ROTMAP_DATA_DIR to another folder.",
  );
}
