import type { Recipe } from "../context/recipe";
import { SIMULATED_MODELS } from "./models";
import { seeded } from "./random";
import { DEPTHS, problemOf, recipeOf, simulateTrial, type Topic } from "./trial";

/** Each length is 2,000 more trials to import at the first start. */
const LENGTHS = [5_000, 20_000, 50_000, 150_000];
const POSITIONS = ["front", "mid", "end"] as const;
/** Enough for a standard error clustered by item. */
const ITEMS = 20;
/** Either way a length gets at least 100 trials; a `flat` finding needs 73. */
const SEEDS_WITH_NEEDLE = [1, 2];
const SEEDS_WITHOUT_NEEDLE = [1, 2, 3, 4, 5];

/** What is asked about one item at every length, and where the needle is put. */
function* topicsOf(item: number): Generator<[Topic, readonly Recipe["position"][]]> {
  for (const probe of ["A", "B", "B2"] as const) {
    for (const contentSeed of SEEDS_WITH_NEEDLE) yield [{ probe, mode: "present", item, contentSeed }, POSITIONS];
  }
  for (const contentSeed of SEEDS_WITHOUT_NEEDLE) yield [{ probe: "C", mode: "present", item, contentSeed }, ["na"]];
  yield [{ probe: "A", mode: "absent", item, contentSeed: 1 }, ["na"]];
  const inTurn = POSITIONS.filter((_, index) => index === item % POSITIONS.length);
  yield [{ probe: "A", mode: "counterfactual", item, contentSeed: 1 }, inTurn];
}

/** Every model's trial of a topic at each length and position. The recipe lets the viewer build the whole context. */
function* rowsOf(topic: Topic, positions: readonly Recipe["position"][]): Generator<object> {
  const { probe, mode, item, contentSeed: seed } = topic;
  const problem = problemOf(topic);
  for (const length of LENGTHS) {
    for (const position of positions) {
      const recipe = recipeOf(topic, length, position);
      for (const model of SIMULATED_MODELS) {
        const random = seeded(model.name, probe, length, position, mode, item, seed);
        const trial = simulateTrial(model, problem, { length, depth: DEPTHS[position] }, random);
        yield { ...trial, position, mode, composition: recipe.composition, item, seed, recipe };
      }
    }
  }
}

/** The demo study as rows of the native format: the same 8,000 on every machine. */
export function* demoRows(): Iterable<object> {
  for (let item = 0; item < ITEMS; item++) {
    for (const [topic, positions] of topicsOf(item)) yield* rowsOf(topic, positions);
  }
}
