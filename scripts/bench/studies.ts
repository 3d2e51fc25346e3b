import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { rotting, SIMULATED_MODELS, type SimulatedModel } from "@/lib/runs/simulated/models";
import { seeded } from "@/lib/runs/simulated/random";
import { DEPTHS, type Problem, problemOf, simulateTrial, type Topic } from "@/lib/runs/simulated/trial";

export const ITEMS = 40;
const LENGTHS = [5_000, 20_000, 50_000, 90_000, 150_000];
/** Of every ten rounds over the grid, the last two are controls on probe A. */
const CONTROL_ROUNDS: Partial<Record<number, Topic["mode"]>> = { 8: "absent", 9: "counterfactual" };

interface Place {
  position: string;
  depth: number;
}

const PLACES = (["front", "mid", "end"] as const).map((position) => ({ position, depth: DEPTHS[position] }));
const NO_NEEDLE = [{ position: "na", depth: DEPTHS.na }];

interface Spot extends Place {
  model: SimulatedModel;
  probe: Topic["probe"];
  length: number;
}

export interface Shape {
  name: string;
  grid: Spot[];
  ownItems?: boolean;
  /** Its trials fall into this many runs, and have `OWN_FACTORS`. */
  runs?: number;
  /** Its trials have a score from 1 to 10 in place of an outcome. */
  graded?: boolean;
}

function gridOf(models: readonly SimulatedModel[], probes: Topic["probe"][], lengths: number[], places: Place[]) {
  return models.flatMap((model) =>
    probes.flatMap((probe) =>
      lengths.flatMap((length) =>
        (probe === "C" ? NO_NEEDLE : places).map((place) => ({ model, probe, length, ...place })),
      ),
    ),
  );
}

const steps = <T>(length: number, step: (index: number) => T) => Array.from({ length }, (_, index) => step(index));

export const USUAL: Shape = {
  name: "Usual grid",
  grid: gridOf(SIMULATED_MODELS, ["A", "B", "B2", "C"], LENGTHS, PLACES),
};

export const GRADED: Shape = { ...USUAL, name: "Graded from 1 to 10", graded: true };

export const OWN_FACTORS = { temperature: [0, 0.7], prompt: ["plain", "strict"], tools: ["few", "many"] };

export const NIGHTLY: Shape = { ...USUAL, name: "365 runs and three own factors", runs: 365 };

/** A round has one choice of each factor's two values, so that eight rounds have them all. */
function runColumns(round: number, run: number): object {
  const factors = Object.entries(OWN_FACTORS).map(
    ([name, values], place) => [name, values[(round >> place) & 1]] as const,
  );
  return { run_label: `night ${run + 1}`, ...Object.fromEntries(factors) };
}

const CHECKPOINTS = steps(200, (index) => ({ ...rotting, name: `${rotting.name}-${index}` }));
const DENSE_LENGTHS = steps(35, (index) => 5_000 * (index + 1));
const DENSE_PLACES = steps(35, (index) => ({ position: String(Math.round((100 * index) / 34)), depth: index / 34 }));

export const AWKWARD: Shape[] = [
  { name: "200 models", grid: gridOf(CHECKPOINTS, ["A", "C"], LENGTHS, PLACES) },
  { name: "35 × 35 for each of 4 models", grid: gridOf(SIMULATED_MODELS, ["A"], DENSE_LENGTHS, DENSE_PLACES) },
  { ...USUAL, name: "Every trial its own item", ownItems: true },
];

/** A cell of the usual grid that has both passes and failures, as a query string. */
export const CELL = `model=${rotting.name}&probe=A&length=150000&position=mid`;

const problems = new Map<string, Problem>();

/** An item keeps one content seed, so that its needle recurs however large the study is. */
function problemFor(probe: Topic["probe"], mode: Topic["mode"], item: number): Problem {
  const key = `${probe} ${mode} ${item}`;
  const problem = problems.get(key) ?? problemOf({ probe, mode, item, contentSeed: 0 });
  problems.set(key, problem);
  return problem;
}

/** The nonce that probe A asks for in an item. */
export function needleOf(item: number): string {
  const { answer } = problemFor("A", "present", item).solution;
  if (answer === null) throw new Error(`Item ${item} has no needle.`);
  return answer;
}

function trial(spot: Spot, round: number, item: number): object {
  const { model, probe, length, position } = spot;
  const mode = (probe === "A" && CONTROL_ROUNDS[round % 10]) || "present";
  const context = `${probe} ${length} ${position} ${round}`;
  return {
    ...simulateTrial(model, problemFor(probe, mode, item % ITEMS), spot, seeded(model.name, context)),
    position,
    mode,
    item,
    seed: round,
    // Stand-ins, so that the queries which read these two columns have as much to do as on real logs.
    measured: Math.round(length * (0.98 + 0.05 * seeded(context).next())),
    context_hash: seeded("hash", context).hex(16),
  };
}

/** Goes round the grid until there are enough trials, so that a larger study has the same cells, only fuller. */
function* rounds({ grid, ownItems, runs, graded }: Shape, size: number): Generator<string> {
  for (let round = 0; round * grid.length < size; round++) {
    const made = round * grid.length;
    // The shift lets every item meet every mode.
    const item = (round + Math.floor(round / ITEMS)) % ITEMS;
    const rows = grid.slice(0, size - made).map((spot, at) => ({
      ...trial(spot, round, ownItems ? made + at : item),
      ...(runs && runColumns(round, Math.floor(((made + at) * runs) / size))),
      ...(graded && { outcome: undefined, score: 1 + ((round + at) % 10), score_min: 1, score_max: 10 }),
    }));
    yield rows.map((row) => `${JSON.stringify(row)}\n`).join("");
  }
}

export function writeStudy(file: string, shape: Shape, size: number): Promise<void> {
  return pipeline(rounds(shape, size), createWriteStream(file));
}
