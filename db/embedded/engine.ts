import { once } from "node:events";
import { Duplex } from "node:stream";
import { Worker } from "node:worker_threads";
import postgres from "postgres";
import { messageOf, UserError } from "@/lib/core/errors";
import { log } from "@/lib/core/log";
import { packagePath } from "../package-path";

/** PGlite has no checkpointer. Without checkpoints its log, and the recovery after a crash, grow until it is closed. */
const CHECKPOINT_EVERY_MS = 5 * 60_000;

export interface Engine {
  client: postgres.Sql;
  isRunning: () => boolean;
  close: () => Promise<void>;
}

/** A socket to postgres.js, but no socket of the system: nothing outside this process can connect. */
function channelTo(worker: Worker): Duplex {
  const channel = new Duplex({
    read: () => undefined,
    write(chunk: Buffer, _encoding, done) {
      worker.postMessage(new Uint8Array(chunk));
      done();
    },
  });
  worker.on("message", (reply: Uint8Array) => channel.push(reply));
  worker.on("error", (error) => channel.destroy(error));
  worker.on("exit", () => channel.destroy());
  return channel;
}

/** Starts Postgres on `folder`, which the caller must have locked. */
export async function startEngine(folder: string): Promise<Engine> {
  const worker = new Worker(packagePath("db/embedded/worker.js"), { workerData: folder, execArgv: [] });
  const exited = new Promise((resolve) => worker.once("exit", resolve));
  try {
    await once(worker, "message");
  } catch (error) {
    throw new UserError("unavailable", `The embedded database in ${folder} did not start: ${messageOf(error)}`);
  }

  // PGlite is a single session, so a second connection would inherit the first one's transaction.
  const unused = [channelTo(worker)];
  const client = postgres({
    socket() {
      const channel = unused.pop();
      if (channel) return channel;
      throw new UserError("unavailable", "The embedded database has stopped. Start rotmap again.");
    },
    // Spelled out so that PG* variables meant for some other database do not apply.
    host: "embedded",
    user: "postgres",
    database: "postgres",
    ssl: false,
    max: 1,
    idle_timeout: 0,
    max_lifetime: null,
    fetch_types: false,
    onnotice: () => undefined,
  });
  const checkpoints = setInterval(() => {
    client`checkpoint`.catch((error: unknown) => log("error", "A checkpoint failed", { error }));
  }, CHECKPOINT_EVERY_MS).unref();

  return {
    client,
    isRunning: () => worker.threadId !== -1,
    async close() {
      clearInterval(checkpoints);
      // Queued behind every query and transaction under way. Ending the client instead would end PGlite's session.
      await client`select`.catch(() => undefined);
      worker.postMessage("close");
      await exited;
      await client.end({ timeout: 0 });
    },
  };
}
