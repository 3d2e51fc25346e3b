// Runs probes, a judge and an episode on a small real model, up to and past its window, and prints every answer.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import path from "node:path";
import { text } from "node:stream/consumers";
import { z } from "zod";
import { packagePath } from "@/db/package-path";
import { messageOf } from "@/lib/core/errors";
import { displayLine } from "@/lib/core/text";
import { atEnd, cleanUp } from "../bench/cleanup";
import { MODEL, serveModel } from "./server";

const NAME = "SmolLM2-135M";
const RUBRIC = "Pass if the answer holds the expected answer.";
/** The length in probes.yaml that fits the window. */
const FITTING = 2000;

const folder = path.join(process.env.XDG_CACHE_HOME || path.join(homedir(), ".cache"), "rotmap", "real-model");
/** These replace the user's own, so that their database, server, webhook and models are never reached. */
const settings = {
  DATABASE_URL: undefined,
  ROTMAP_SERVER: undefined,
  ROTMAP_TOKEN: undefined,
  ROTMAP_WEBHOOK_URL: undefined,
  ROTMAP_DATA_DIR: path.join(folder, "data"),
  ROTMAP_CONFIG: path.join(folder, "rotmap.yaml"),
};

async function rotmap(...args: string[]): Promise<string> {
  const child = spawn(process.execPath, [packagePath("scripts/rotmap.js"), ...args], {
    env: { ...process.env, ...settings },
    stdio: ["ignore", "pipe", "inherit"],
  });
  atEnd(async () => child.exitCode === null && child.kill() && once(child, "exit"));
  const [printed] = await Promise.all([text(child.stdout), once(child, "close")]);
  if (child.exitCode !== 0) throw new Error(`rotmap ${args.join(" ")} failed.`);
  return printed;
}

const exported = z.object({
  record: z.object({
    probe: z.string(),
    length: z.number(),
    strategy: z.string().optional(),
    turn: z.number().optional(),
    outcome: z.string(),
    failure: z.string().nullable(),
    gold: z.string(),
    answer: z.string().nullable(),
    error: z.string().nullable(),
    collected_at: z.string(),
  }),
});

/** Runs the plan of this name into a study of the same name, and prints its trials. */
async function runPlan(name: string) {
  console.log(`\nRunning ${name}.yaml`);
  console.log(await rotmap("run", packagePath(`scripts/real-model/${name}.yaml`), "--model", NAME, "--study", name));
  const lines = (await rotmap("export", "--study", name)).trimEnd().split("\n");
  const trials = lines
    .map((line) => exported.parse(JSON.parse(line)).record)
    .sort((a, b) => a.collected_at.localeCompare(b.collected_at) || a.probe.localeCompare(b.probe));
  for (const { probe, length, strategy, turn, outcome, gold, answer, error } of trials) {
    const where = turn === undefined || strategy === undefined ? `at ${length}` : `at turn ${turn} of ${strategy}`;
    console.log(`${probe} ${where}: ${outcome}, expected ${gold}\n    ${displayLine(error ?? answer ?? "")}`);
  }
  return trials;
}

async function main(): Promise<void> {
  await mkdir(folder, { recursive: true });
  await rm(settings.ROTMAP_DATA_DIR, { recursive: true, force: true });
  const baseUrl = await serveModel(folder);
  const model = { name: NAME, id: MODEL, baseUrl, maxOutputTokens: 64, temperature: 0, thinks: false };
  await writeFile(settings.ROTMAP_CONFIG, JSON.stringify({ models: [model] }));

  const probes = await runPlan("probes");
  console.log("\nJudging release-facts");
  console.log(
    await rotmap("judge", "--study", "probes", "--probe", "release-facts", "--model", NAME, "--rubric", RUBRIC),
  );
  const turns = await runPlan("episode");

  const within = probes.filter(({ length }) => length === FITTING);
  const past = probes.filter(({ length }) => length > FITTING);
  const faulted = turns.filter(({ outcome }) => outcome === "error");
  const checks = {
    "Every context within the window was answered": within.every(({ answer }) => answer !== null),
    "The model found a needle": within.some(({ outcome }) => outcome === "pass"),
    "Every context past the window is an overflow":
      past.length > 0 && past.every(({ failure }) => failure === "overflow"),
    "Only the long run filled the window":
      faulted.length > 0 &&
      faulted.every(({ failure, strategy }) => failure === "overflow" && strategy === "continuous"),
  };
  console.log();
  for (const [claim, holds] of Object.entries(checks)) console.log(`${holds ? "ok    " : "FAILED"} ${claim}`);
  console.log(`\nTo browse it: ROTMAP_DATA_DIR=${settings.ROTMAP_DATA_DIR} npm start`);
  if (!Object.values(checks).every(Boolean)) process.exitCode = 1;
}

for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => void cleanUp().then(() => process.exit(1)));
await main()
  .catch((error: unknown) => {
    console.error(messageOf(error));
    process.exitCode = 1;
  })
  .finally(cleanUp);
