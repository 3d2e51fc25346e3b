// Transformers' own server, which reads the model as it is published and needs nothing but Python.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, openSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { atEnd } from "../bench/cleanup";
import { freePort } from "../postgres.js";

export const MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct";
/** Less than the model's own 8,192 tokens, so that a CPU soon gets past it. */
const WINDOW = 3072;
const VERSION = "5.27.1";
/** The first start downloads the model. */
const START_LIMIT_MS = 15 * 60_000;

function install(folder: string): string {
  const environment = path.join(folder, `transformers-${VERSION}`);
  const program = (name: string) => path.join(environment, "bin", name);
  const finished = path.join(environment, "installed");
  if (!existsSync(finished)) {
    console.log(`Installing Transformers and PyTorch in ${environment}. On Linux they take several gigabytes.`);
    execFileSync("python3", ["-m", "venv", environment], { stdio: "inherit" });
    const packages = [`transformers[serving]==${VERSION}`, "torch"];
    execFileSync(program("pip"), ["install", "--quiet", "--no-compile", ...packages], { stdio: "inherit" });
    writeFileSync(finished, "");
  }
  return program("transformers");
}

/** Serves the model on loopback until the clean-up, and gives its base URL. */
export async function serveModel(folder: string): Promise<string> {
  const program = install(folder);
  const port = String(await freePort());
  const logFile = path.join(folder, "server.log");
  const log = openSync(logFile, "w");
  console.log(`Starting ${MODEL} with a window of ${WINDOW} tokens. Its log is ${logFile}.`);
  const options = ["--device", "cpu", "--host", "127.0.0.1", "--port", port, "--max-model-len", String(WINDOW)];
  const child = spawn(program, ["serve", MODEL, ...options], {
    env: { ...process.env, HF_HUB_DISABLE_TELEMETRY: "1" },
    stdio: ["ignore", log, log],
  });
  await once(child, "spawn");
  const isRunning = () => child.exitCode === null && child.signalCode === null;
  atEnd(async () => isRunning() && child.kill() && once(child, "exit"));

  const signal = AbortSignal.timeout(START_LIMIT_MS);
  while (isRunning() && !signal.aborted) {
    const reply = await fetch(`http://127.0.0.1:${port}/health`, { signal }).catch(() => null);
    if (reply?.ok) return `http://127.0.0.1:${port}/v1`;
    await sleep(500);
  }
  throw new Error(`The model's server did not start. See ${logFile}.`);
}
