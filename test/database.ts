import { randomBytes } from "node:crypto";
import { cp, mkdtemp, readFile, rm } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import postgres from "postgres";
import { afterAll, beforeAll, inject } from "vitest";
import type { Database, DatabaseKind } from "@/db/connection";
import { type DatabaseSettings, openDatabase } from "@/db/open";

declare module "vitest" {
  interface ProvidedContext {
    databaseKind?: DatabaseKind;
    embeddedTemplate?: string;
  }
}

export interface Storage {
  settings: DatabaseSettings;
  remove: () => Promise<void>;
}

async function embeddedStorage(): Promise<Storage> {
  // While one copy of Postgres's code is held, V8 shares it, as far as it has been optimised, with each new database.
  globalThis.heldPostgres ??= WebAssembly.compile(await readFile("node_modules/@electric-sql/pglite/dist/pglite.wasm"));
  await globalThis.heldPostgres;
  const dataDir = await mkdtemp(path.join(os.tmpdir(), "rotmap-test-"));
  return { settings: { kind: "embedded", dataDir }, remove: () => rm(dataDir, { recursive: true, force: true }) };
}

async function serverStorage(adminUrl: string): Promise<Storage> {
  const name = `rotmap_test_${randomBytes(6).toString("hex")}`;
  const admin = postgres(adminUrl, { max: 1 });
  await admin`create database ${admin(name)}`;
  const url = new URL(adminUrl);
  url.pathname = name;
  return {
    settings: { kind: "server", url: url.href },
    async remove() {
      await admin`drop database ${admin(name)} with (force)`;
      await admin.end();
    },
  };
}

/** An empty place for a database of the kind under test, for tests that open and close it themselves. */
export function createStorage(): Promise<Storage> {
  const kind = inject("databaseKind");
  if (kind === undefined) throw new Error("A test that needs a database must be named *.db.test.ts");
  const adminUrl = process.env.ROTMAP_TEST_DATABASE_URL;
  return kind === "server" && adminUrl ? serverStorage(adminUrl) : embeddedStorage();
}

/** A fresh, migrated database for the enclosing file or suite. Call the result inside tests and hooks. */
export function useDatabase(): () => Database {
  let storage: Storage | undefined;
  let database: Database | undefined;
  beforeAll(async () => {
    storage = await createStorage();
    const template = inject("embeddedTemplate");
    if (template && storage.settings.kind === "embedded")
      await cp(template, storage.settings.dataDir, { recursive: true });
    database = await openDatabase(storage.settings);
  });
  afterAll(async () => {
    await database?.close();
    await storage?.remove();
  });
  return () => {
    if (!database) throw new Error("The database is open only inside tests and hooks");
    return database;
  };
}
