import { PAPER_PROBES } from "@/lib/core/condition";
import type { SimulatedModel } from "./models/behaviour";
import { SIMULATED_MODELS } from "./models/registry";
import { counting } from "./probes/counting";
import { editLog } from "./probes/edit-log";
import { instruction } from "./probes/instruction";
import { retrieval } from "./probes/retrieval";
import type { DemoProbe } from "./probes/types";
import { seeded } from "./random";
import { makeRepository } from "./repository";

const PROBES = [retrieval, editLog, counting, instruction];
const LENGTHS = [5_000, 20_000, 50_000, 90_000, 150_000];
const POSITIONS = ["front", "mid", "end"];
/** Enough for a standard error clustered by item. */
const ITEMS = 20;
/** Either way a length gets at least 100 trials; a `flat` finding needs 73. */
const SEEDS_WITH_NEEDLE = [1, 2];
const SEEDS_WITHOUT_NEEDLE = [1, 2, 3, 4, 5];

const ERROR_CHANCE = 0.003;
const ERRORS = ["429: rate limit reached", "500: internal server error", "the request timed out after 120 s"];
/** Times are scattered over the run, as in a shuffled one, so that drift is not confounded with length. */
const RUN_START = Date.UTC(2026, 0, 12);
const RUN_SECONDS = 2 * 24 * 60 * 60;

interface Context {
  length: number;
  position: string;
  mode: string;
  item: number;
  seed: number;
}

function* contexts(probe: DemoProbe): Generator<Context> {
  const positions = probe.hasNeedle ? POSITIONS : ["na"];
  const seeds = probe.hasNeedle ? SEEDS_WITH_NEEDLE : SEEDS_WITHOUT_NEEDLE;
  for (const length of LENGTHS) {
    for (let item = 0; item < ITEMS; item++) {
      for (const [at, position] of positions.entries()) {
        for (const seed of seeds) yield { length, position, mode: "present", item, seed };
        // Each item takes one position, because with no needle all three would be the same context.
        if (!probe.hasControls || at !== item % positions.length) continue;
        for (const mode of ["absent", "counterfactual"]) yield { length, position, mode, item, seed: 1 };
      }
    }
  }
}

function demoRow(model: SimulatedModel, probe: DemoProbe, context: Context): object {
  const { length, position, mode, item, seed } = context;
  const keys = [probe.name, length, position, mode, item, seed];
  const built = seeded("context", ...keys);
  const random = seeded(model.name, ...keys);
  const situation = { probe: probe.name, length, position };
  // Only the present needle bears the planted effects, so that every model's controls hold.
  const passes = mode === "present" ? !random.chance(model.failureChance(situation)) : mode === "counterfactual";
  const { answer, ...asked } = probe.ask({ repository: makeRepository(item), mode, passes, random });
  const row = {
    model: model.name,
    probe: probe.name,
    ...context,
    composition: "diverse",
    ...asked,
    scorer: PAPER_PROBES.get(probe.name)?.scorer,
    measured: Math.round(length * (0.98 + 0.05 * built.next())),
    context_hash: built.hex(16),
    collected_at: new Date(RUN_START + 1000 * random.below(RUN_SECONDS)).toISOString(),
    simulated: true,
  };
  if (random.chance(ERROR_CHANCE)) return { ...row, outcome: "error", error: random.pick(ERRORS) };
  if (probe !== instruction || !model.curlyChance) return { ...row, answer, outcome: passes ? "pass" : "fail" };
  const curls = random.chance(model.curlyChance(situation));
  const outcome = passes && !curls ? "pass" : "fail";
  return { ...row, answer: curls ? answer.replaceAll("'", "’") : answer, outcome, logged_by: "refusal-naive" };
}

/** The demo study as rows of the native format: the same 10,000 on every machine. */
export function* demoRows(): Iterable<object> {
  for (const model of SIMULATED_MODELS) {
    for (const probe of PROBES) {
      for (const context of contexts(probe)) yield demoRow(model, probe, context);
    }
  }
}
