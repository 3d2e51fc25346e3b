import { cp, mkdtemp, rm, writeFile } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { buildContext, GENERATOR_VERSION } from "@/lib/runs/context";
import type { Recipe } from "@/lib/runs/context/recipe";
import { loadTokenizer } from "@/lib/runs/context/tokenizer";
import type { ReadTexts } from "@/lib/runs/context/types";
import { completePlan } from "@/lib/runs/plan-file";
import { plannedTasks } from "@/lib/runs/schedule";
import { atMost, compared, type Row } from "../table";

const WARM_UPS = 2;
const RUNS = 9;
const MILLION = 1_000_000;

const BUILT_IN: Recipe = {
  generator: GENERATOR_VERSION,
  tokenizer: "cl100k_base",
  probe: "A3",
  length: 150_000,
  position: "mid",
  composition: "diverse",
  mode: "present",
  evidence: "together",
  item: 0,
  contentSeed: 0,
};

/** In milliseconds of this process's CPU time, which other work on the machine disturbs less than the clock's. */
async function timed(work: () => unknown): Promise<number> {
  const start = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

function median(times: number[]): number {
  return times.toSorted((a, b) => a - b)[Math.floor(times.length / 2)] ?? Number.NaN;
}

/** An untimed build comes before each pair, so both meet a tokenizer whose cache has seen the same text. */
async function building(what: string, base: Recipe, read?: ReadTexts): Promise<Row> {
  const count = await loadTokenizer(base.tokenizer);
  const builds: number[] = [];
  const counts: number[] = [];
  for (let run = 0; run < WARM_UPS + RUNS; run++) {
    const recipe = { ...base, contentSeed: run };
    const { text } = await buildContext(recipe, read);
    builds.push(await timed(() => buildContext(recipe, read)));
    counts.push(await timed(() => count(text)));
  }
  const settled = (times: number[]) => median(times.slice(WARM_UPS));
  return atMost(2, `Building ${what}`, [settled(builds), settled(counts)], "counting its tokens once");
}

const OWN_PLAN = {
  models: ["sim-steady"],
  probes: [
    {
      name: "own",
      haystack: "*/**/*.ts",
      scorer: "contains",
      items: [{ needle: "The code is {nonce}.", question: "What is it?", gold: "{nonce}", distractors: "Not NX0." }],
    },
  ],
  grid: { probes: ["own"], lengths: [MILLION], positions: ["mid"] },
};

/** The haystack is two copies of this repository's lib/. */
async function* ownRows(folder: string): AsyncGenerator<Row> {
  for (const copy of ["a", "b"]) await cp("lib", path.join(folder, copy), { recursive: true });
  const file = path.join(folder, "plan.json");
  await writeFile(file, JSON.stringify(OWN_PLAN));
  const load = () => completePlan(OWN_PLAN, { file, folders: null });
  const plan = await load();
  const texts = plan.own?.texts ?? new Map<string, string>();
  for (const { recipe } of plannedTasks(plan)) yield await building("an own probe at 1M tokens", recipe, () => texts);

  const count = await loadTokenizer(plan.tokenizer);
  const haystack = [...texts.values()].slice(0, -1).join("");
  const what = "Reading and checking its haystack, once for a run";
  yield compared(what, [await timed(load), await timed(() => count(haystack))], "counting its tokens once");
}

export async function* contextRows(): AsyncGenerator<Row> {
  yield await building("A3 at 150k tokens", BUILT_IN);
  yield await building("A3 at 1M tokens", { ...BUILT_IN, length: MILLION });
  yield await building("A100, spread, at 1M tokens", {
    ...BUILT_IN,
    length: MILLION,
    probe: "A100",
    evidence: "spread",
  });
  const folder = await mkdtemp(path.join(os.tmpdir(), "rotmap-bench-"));
  try {
    yield* ownRows(folder);
  } finally {
    await rm(folder, { recursive: true });
  }
}
