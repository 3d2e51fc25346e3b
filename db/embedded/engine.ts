import { once } from "node:events";
import { existsSync } from "node:fs";
import { statfs } from "node:fs/promises";
import path from "node:path";
import { Duplex } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import postgres from "postgres";
import { DISK_FULL, messageOf, OUTAGE, UserError } from "@/lib/core/errors";
import { log } from "@/lib/core/log";
import { packagePath } from "../package-path";

/** Two segments of Postgres's log, which it needs to recover and go on. `DISK_FULL` asks for as much. */
const ROOM_MB = 32;
const RESTART_EVERY_MS = 2000;
/** A statement that keeps the only connection this long is an outage. */
const SILENCE_MS = 10_000;

export interface Engine {
  client: postgres.Sql;
  outage: () => Promise<string | null>;
  trouble: () => Promise<string | null>;
  /** See `stepped.ts`. */
  settle: () => void;
  close: () => Promise<void>;
}

type Report = Uint8Array | "ready" | "full" | { panic: string };

/** One life of Postgres. */
interface Session {
  worker: Worker;
  /** A socket to postgres.js, but no socket of the system: nothing outside this process can connect. */
  channel: Duplex;
  /** Why it ended, once it has. */
  ended: Promise<string>;
}

const threadOf = (script: string, folder: string) =>
  new Worker(packagePath(`db/embedded/${script}`), { workerData: folder, execArgv: [] });

async function startSession(folder: string, onFull: () => void): Promise<Session> {
  const worker = threadOf("worker.js", folder);
  const channel = new Duplex({
    read: () => undefined,
    write(chunk: Buffer, _encoding, done) {
      worker.postMessage(new Uint8Array(chunk));
      done();
    },
  });
  let cause = "it stopped";
  worker.on("error", (error) => (cause = messageOf(error)));
  const ended = new Promise<string>((resolve) => worker.once("exit", () => resolve(cause)));
  await new Promise<void>((resolve, reject) => {
    worker.on("message", (report: Report) => {
      if (report instanceof Uint8Array) channel.push(report);
      else if (report === "ready") resolve();
      else if (report === "full") onFull();
      else cause = report.panic;
    });
    void ended.then((why) => reject(new Error(why)));
  });
  return { worker, channel, ended };
}

async function hasRoom(folder: string): Promise<boolean> {
  const { bavail, bsize } = await statfs(path.dirname(folder));
  return bavail * bsize >= ROOM_MB * 2 ** 20;
}

/** Starts Postgres on `folder`, which the caller must have locked, and starts it again should it die. */
export async function startEngine(folder: string): Promise<Engine> {
  let session: Session | undefined;
  let restart: Promise<void> | undefined;
  let diskFull = false;
  let closing = false;

  const failure = () => new UserError("unavailable", diskFull ? DISK_FULL : OUTAGE);

  function noteFull(): void {
    if (!diskFull) log("error", "The disk is full", { folder });
    diskFull = true;
  }

  async function stillFull(): Promise<boolean> {
    if (diskFull && (await hasRoom(folder))) diskFull = false;
    return diskFull;
  }

  async function start(): Promise<void> {
    const started = await startSession(folder, noteFull);
    session = started;
    // PGlite is a single session, so a second connection would inherit the first one's transaction.
    started.channel.once("close", () => void started.worker.terminate());
    void started.ended.then((cause) => {
      session = undefined;
      if (closing) return;
      log("error", "The embedded database stopped", { cause });
      started.channel.destroy(failure());
    });
  }

  async function tryRestart(): Promise<void> {
    try {
      if (closing || (await stillFull())) return;
      await start();
      log("warn", "The database is back");
    } catch (error) {
      log("error", "The embedded database did not start", { error });
    } finally {
      setTimeout(() => (restart = undefined), RESTART_EVERY_MS).unref();
    }
  }

  async function running(): Promise<Session | undefined> {
    if (session?.channel.destroyed) await session.ended;
    if (!session) await (restart ??= tryRestart());
    return session;
  }

  try {
    if (!existsSync(folder)) await once(threadOf("create-cluster.js", folder), "exit");
    await start();
  } catch (error) {
    throw new UserError("unavailable", `The embedded database in ${folder} did not start: ${messageOf(error)}`);
  }

  const client = postgres({
    async socket() {
      const channel = (await running())?.channel;
      if (channel) return channel;
      throw failure();
    },
    // Spelled out so that PG* variables meant for some other database do not apply.
    host: "embedded",
    user: "postgres",
    database: "postgres",
    ssl: false,
    max: 1,
    idle_timeout: 0,
    max_lifetime: null,
    connect_timeout: 0,
    backoff: () => 0,
    fetch_types: false,
    onnotice: () => undefined,
  });

  /** A reply to anyone is an answer, since a long transaction of short statements is no outage. */
  async function answers({ worker }: Session): Promise<boolean> {
    const waiting = new AbortController();
    const heard = () => waiting.abort();
    worker.once("message", heard);
    client`select`.catch(() => undefined);
    const silent = await sleep(SILENCE_MS, true, { signal: waiting.signal, ref: false }).catch(() => false);
    worker.off("message", heard);
    return !silent;
  }

  return {
    client,
    outage: async () => ((await running()) ? null : failure().message),
    async trouble() {
      const current = await running();
      return current && !(await stillFull()) && (await answers(current)) ? null : failure().message;
    },
    settle: () => session?.worker.postMessage("settle"),
    async close() {
      closing = true;
      await restart;
      // Queued behind every query and transaction under way. Ending the client instead would end PGlite's session.
      await client`select`.catch(() => undefined);
      session?.worker.postMessage("close");
      await session?.ended;
      await client.end({ timeout: 0 });
    },
  };
}
