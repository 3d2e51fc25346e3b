import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { PAPER_PROBES } from "@/lib/core/condition";
import type { SimulatedModel } from "@/lib/runs/demo/models/behaviour";
import { SIMULATED_MODELS } from "@/lib/runs/demo/models/registry";
import { rotting } from "@/lib/runs/demo/models/rotting";
import { counting } from "@/lib/runs/demo/probes/counting";
import { editLog } from "@/lib/runs/demo/probes/edit-log";
import { instruction } from "@/lib/runs/demo/probes/instruction";
import { retrieval } from "@/lib/runs/demo/probes/retrieval";
import type { DemoProbe } from "@/lib/runs/demo/probes/types";
import { seeded } from "@/lib/runs/demo/random";
import { makeRepository } from "@/lib/runs/demo/repository";

export const ITEMS = 40;
const LENGTHS = [5_000, 20_000, 50_000, 90_000, 150_000];
const POSITIONS = ["front", "mid", "end"];
/** Of every ten rounds over the grid, the last two are controls, where the probe has them. */
const CONTROL_ROUNDS: Partial<Record<number, string>> = { 8: "absent", 9: "counterfactual" };
const ERROR_CHANCE = 0.003;
const RUN_START = Date.UTC(2026, 0, 12);
const RUN_SECONDS = 2 * 24 * 60 * 60;

interface Spot {
  model: SimulatedModel;
  probe: DemoProbe;
  length: number;
  position: string;
}

export interface Shape {
  name: string;
  grid: Spot[];
  ownItems?: boolean;
}

function gridOf(models: readonly SimulatedModel[], probes: DemoProbe[], lengths: number[], positions: string[]) {
  return models.flatMap((model) =>
    probes.flatMap((probe) =>
      lengths.flatMap((length) =>
        (probe.hasNeedle ? positions : ["na"]).map((position) => ({ model, probe, length, position })),
      ),
    ),
  );
}

const steps = <T>(length: number, step: (index: number) => T) => Array.from({ length }, (_, index) => step(index));

export const USUAL: Shape = {
  name: "Usual grid",
  grid: gridOf(SIMULATED_MODELS, [retrieval, editLog, counting, instruction], LENGTHS, POSITIONS),
};

const CHECKPOINTS = steps(200, (index) => ({ ...rotting, name: `${rotting.name}-${index}` }));
const DENSE_LENGTHS = steps(35, (index) => 5_000 * (index + 1));
const DENSE_DEPTHS = steps(35, (index) => String(Math.round((100 * index) / 34)));

export const AWKWARD: Shape[] = [
  { name: "200 models", grid: gridOf(CHECKPOINTS, [retrieval, instruction], LENGTHS, POSITIONS) },
  { name: "35 × 35 for each of 4 models", grid: gridOf(SIMULATED_MODELS, [retrieval], DENSE_LENGTHS, DENSE_DEPTHS) },
  { ...USUAL, name: "Every trial its own item", ownItems: true },
];

/** A cell of the usual grid that has both passes and failures, as a query string. */
export const CELL = `model=${rotting.name}&probe=${retrieval.name}&length=150000&position=mid`;

function trial({ model, probe, length, position }: Spot, round: number, item: number): object {
  const mode = (probe.hasControls && CONTROL_ROUNDS[round % 10]) || "present";
  const keys = [probe.name, length, position, round];
  const built = seeded("context", ...keys);
  const random = seeded(model.name, ...keys);
  const risk = model.failureChance({ probe: probe.name, length, position });
  const passes = mode === "present" ? !random.chance(risk) : mode === "counterfactual";
  const { answer, ...asked } = probe.ask({ repository: makeRepository(item), mode, passes, random });
  const row = {
    model: model.name,
    probe: probe.name,
    length,
    position,
    mode,
    item,
    seed: round,
    ...asked,
    scorer: PAPER_PROBES.get(probe.name)?.scorer,
    measured: Math.round(length * (0.98 + 0.05 * built.next())),
    context_hash: built.hex(16),
    collected_at: new Date(RUN_START + 1000 * random.below(RUN_SECONDS)).toISOString(),
    simulated: true,
  };
  if (random.chance(ERROR_CHANCE)) return { ...row, outcome: "error", error: "429: rate limit reached" };
  return { ...row, answer, outcome: passes ? "pass" : "fail" };
}

/** Goes round the grid until there are enough trials, so that a larger study has the same cells, only fuller. */
function* rounds({ grid, ownItems }: Shape, size: number): Generator<string> {
  for (let round = 0, made = 0; made < size; round++, made += grid.length) {
    // The shift lets every item meet every mode.
    const item = (round + Math.floor(round / ITEMS)) % ITEMS;
    const rows = grid.slice(0, size - made).map((spot, at) => trial(spot, round, ownItems ? made + at : item));
    yield rows.map((row) => `${JSON.stringify(row)}\n`).join("");
  }
}

export function writeStudy(file: string, shape: Shape, size: number): Promise<void> {
  return pipeline(rounds(shape, size), createWriteStream(file));
}
