import { on } from "node:events";
import { readdir, stat, writeFile } from "node:fs/promises";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import { sql } from "drizzle-orm";
import { afterEach, beforeEach, expect, it } from "vitest";
import { createStorage, type Storage } from "@/test/database";
import { clusterFolder } from "./embedded/data-directory";
import { openDatabase, reachDatabase } from "./open";
import { packagePath } from "./package-path";

let storage: Storage;
beforeEach(async () => {
  storage = await createStorage();
});
afterEach(() => storage.remove());

it("migrates once when several open a new database together", async () => {
  const ledgers = await Promise.all(
    [1, 2, 3].map(async () => {
      const database = await openDatabase(storage.settings);
      const rows = await database.db.execute(sql`select hash from drizzle.__drizzle_migrations`);
      await database.close();
      return rows.map((row) => row.hash);
    }),
  );
  for (const hashes of ledgers) expect(hashes).toEqual([...new Set(ledgers[0])]);
});

it("refuses a database newer than the code, and lets go of it", async () => {
  const database = await openDatabase(storage.settings);
  await database.db.execute(sql`
    insert into drizzle.__drizzle_migrations (hash, created_at)
    select 'later', max(created_at) + 1 from drizzle.__drizzle_migrations`);
  await database.close();
  await expect(openDatabase(storage.settings)).rejects.toThrow("newer version of rotmap");
  await expect(openDatabase(storage.settings)).rejects.toThrow("newer version of rotmap");
});

it("points to the server that holds a data directory, and keeps its secret private", async ({ skip }) => {
  const { settings } = storage;
  if (settings.kind !== "embedded") return skip();
  const database = await openDatabase(settings);
  const server = { url: "http://127.0.0.1:1234", secret: "secret" };
  await database.announce(server);
  expect(await reachDatabase(settings)).toEqual({ server });
  await expect(openDatabase(settings)).rejects.toThrow(`already serving this data directory at ${server.url}`);
  if (process.platform !== "win32") {
    for (const name of await readdir(settings.dataDir)) {
      expect((await stat(path.join(settings.dataDir, name))).mode & 0o077).toBe(0);
    }
  }
  await database.close();
});

it("refuses a data directory of another Postgres version", async ({ skip }) => {
  const { settings } = storage;
  if (settings.kind !== "embedded") return skip();
  await (await openDatabase(settings)).close();
  await writeFile(path.join(clusterFolder(settings.dataDir), "PG_VERSION"), "16\n");
  await expect(openDatabase(settings)).rejects.toThrow(/written by Postgres 16.*rotmap backup.*with rotmap \d+\.\d+/);
});

/** Loaded into the worker first. Tells, in order with its replies, of each write to the log and each sync of it. */
const WATCH_LOG = `
  import fs from "node:fs";
  import { syncBuiltinESMExports } from "node:module";
  import { parentPort } from "node:worker_threads";
  const { openSync } = fs;
  const names = new Map();
  fs.openSync = (name, ...rest) => { const fd = openSync(name, ...rest); names.set(fd, String(name)); return fd; };
  for (const call of ["writeSync", "fsyncSync"]) {
    const real = fs[call];
    fs[call] = (fd, ...rest) => {
      const result = real(fd, ...rest);
      if (names.get(fd)?.includes("pg_wal")) parentPort.postMessage(call);
      return result;
    };
  }
  syncBuiltinESMExports();
  await import(${JSON.stringify(pathToFileURL(packagePath("db/embedded/worker.js")).href)});`;

it("syncs the embedded log before it acknowledges a commit", async ({ skip }) => {
  const { settings } = storage;
  if (settings.kind !== "embedded") return skip();
  await (await openDatabase(settings)).close();
  const worker = new Worker(new URL(`data:text/javascript,${encodeURIComponent(WATCH_LOG)}`), {
    workerData: clusterFolder(settings.dataDir),
    execArgv: [],
  });
  const reports = on(worker, "message");
  async function callsBeforeReply() {
    const calls = [];
    for (;;) {
      const [report] = (await reports.next()).value;
      if (!/Sync$/.test(report)) return calls;
      calls.push(report);
    }
  }
  await callsBeforeReply();
  for (const statement of ["create table kept (n int)", ...Array(20).fill("insert into kept values (1)")]) {
    const message = Buffer.from(`Q\0\0\0\0${statement}\0`);
    message.writeUInt32BE(message.length - 1, 1);
    worker.postMessage(new Uint8Array(message));
    expect((await callsBeforeReply()).slice(-2)).toEqual(["writeSync", "fsyncSync"]);
  }
  await worker.terminate();
});

it("reuses the space of deleted rows on the embedded database", async ({ skip }) => {
  if (storage.settings.kind !== "embedded") return skip();
  const { db, reclaim, close } = await openDatabase(storage.settings);
  await db.execute(sql`create table churn (n int primary key, text text)`);
  const sizes = [];
  for (let round = 0; round < 5; round++) {
    await db.execute(sql`insert into churn select n, repeat('x', 500) from generate_series(1, 5000) as n`);
    sizes.push((await db.execute(sql`select pg_total_relation_size('churn')::int as size`))[0].size);
    await db.execute(sql`delete from churn`);
    await reclaim();
  }
  await close();
  expect(sizes[4]).toBeLessThan(sizes[0] * 1.1);
});
