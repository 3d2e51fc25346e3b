import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { packagePath } from "@/db/package-path";
import { freePort } from "../postgres.js";
import { atEnd } from "./cleanup";

export const CLI = packagePath("dist/cli.js");
const PEAK_MEMORY = new URL("peak-memory.js", import.meta.url).href;
const COMMAND_LIMIT_MS = 30 * 60_000;
const START_LIMIT_MS = 120_000;

/** Both are always given, so that the user's own database is never reached. */
export interface Storage {
  DATABASE_URL: string;
  ROTMAP_DATA_DIR: string;
}

export interface Usage {
  ms: number;
  peakMb: number;
}

const isRunning = (child: ChildProcess) => child.exitCode === null && child.signalCode === null;
const textOf = async (stream: unknown) => (stream instanceof Readable ? text(stream) : "");

async function stop(child: ChildProcess): Promise<void> {
  if (isRunning(child) && child.kill()) await once(child, "exit");
}

/** Runs a command of the built CLI to its end, and discards what it prints. */
export const rotmap = (storage: Storage, ...args: string[]) => runBuild(CLI, storage, ...args);

/** The same, with any build of the CLI. */
export async function runBuild(cli: string, storage: Storage, ...args: string[]): Promise<Usage> {
  const start = performance.now();
  const child = spawn(process.execPath, ["--import", PEAK_MEMORY, cli, ...args], {
    env: { ...process.env, ...storage },
    stdio: ["ignore", "ignore", "pipe", "pipe"],
    timeout: COMMAND_LIMIT_MS,
  });
  atEnd(() => stop(child));
  const [errors, peakKb] = await Promise.all([textOf(child.stderr), textOf(child.stdio[3]), once(child, "close")]);
  if (child.exitCode !== 0) throw new Error(`rotmap ${args.join(" ")} failed: ${child.signalCode ?? errors.trim()}`);
  return { ms: performance.now() - start, peakMb: Number(peakKb) / 1024 };
}

/** Starts the production server, and gives its address once it is healthy. */
export async function serve(storage: Storage): Promise<string> {
  const port = String(await freePort());
  const child = spawn(process.execPath, [CLI, "serve", "--no-demo", "--host", "127.0.0.1", "--port", port], {
    env: { ...process.env, ...storage },
    stdio: ["ignore", "ignore", "inherit"],
  });
  atEnd(() => stop(child));
  const url = `http://127.0.0.1:${port}`;
  const signal = AbortSignal.timeout(START_LIMIT_MS);
  while (isRunning(child) && !signal.aborted) {
    const reply = await fetch(`${url}/api/v1/health`, { signal }).catch(() => null);
    if (reply?.ok) return url;
    await sleep(200);
  }
  throw new Error("rotmap serve did not start.");
}
