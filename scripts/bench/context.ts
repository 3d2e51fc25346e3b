import { buildContext, GENERATOR_VERSION } from "@/lib/runs/context";
import { loadTokenizer } from "@/lib/runs/context/tokenizer";
import type { Recipe } from "@/lib/runs/context/recipe";

const WARM_UPS = 3;
const RUNS = 15;

const RECIPE: Recipe = {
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

async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

function median(times: number[]): number {
  return times.toSorted((a, b) => a - b)[Math.floor(times.length / 2)] ?? Number.NaN;
}

/**
 * Median times to build a 150k context and to count its tokens once. An untimed build comes before each pair, so both
 * meet a tokenizer whose cache has seen the same text.
 */
export async function contextBench(): Promise<{ buildMs: number; tokenizeMs: number }> {
  const count = await loadTokenizer(RECIPE.tokenizer);
  const builds: number[] = [];
  const counts: number[] = [];
  for (let run = 0; run < WARM_UPS + RUNS; run++) {
    const recipe = { ...RECIPE, contentSeed: run };
    const { text } = await buildContext(recipe);
    builds.push(await timed(() => buildContext(recipe)));
    counts.push(await timed(() => count(text)));
  }
  return { buildMs: median(builds.slice(WARM_UPS)), tokenizeMs: median(counts.slice(WARM_UPS)) };
}
