/*
 * Simulated trials by the thousand, for the demo and the benchmark. Nearly all the work of building a context goes
 * into its filler, which tells a simulated model only how long the context is and how deep the needle lies. So here
 * the model is shown the context without filler, and told those two.
 */
import { PAPER_PROBES } from "@/lib/core/condition";
import { buildWithoutFiller, GENERATOR_VERSION } from "../context";
import { MIN_LENGTH, type Recipe } from "../context/recipe";
import { solveContext, type Solution } from "../context/solve";
import type { Context } from "../context/types";
import type { SimulatedModel } from "./models";
import type { Random } from "./random";
import { respond } from "./respond";

/** The part of a recipe that decides what is asked, and what the right and the tempting answers are. */
export type Topic = Pick<Recipe, "probe" | "mode" | "item" | "contentSeed">;

export interface Problem extends Pick<Context, "question" | "gold"> {
  /** Its evidence has not yet been placed. */
  solution: Solution;
}

/** How far into a context each position is, as a share of the text. */
export const DEPTHS = { front: 0, mid: 0.5, end: 1, na: 0 };

const ERROR_CHANCE = 0.003;
const ERRORS = ["429: rate limit reached", "500: internal server error", "the request timed out after 120 s"];
/** Times are scattered over the run, as in a shuffled one, so that drift is not confounded with length. */
const RUN_START = Date.UTC(2026, 0, 12);
const RUN_SECONDS = 2 * 24 * 60 * 60;

export function recipeOf(topic: Topic, length: number, position: Recipe["position"]): Recipe {
  return {
    generator: GENERATOR_VERSION,
    tokenizer: "cl100k_base",
    composition: "diverse",
    evidence: "together",
    ...topic,
    length,
    position,
  };
}

export function problemOf(topic: Topic): Problem {
  const { system, prompt, question, gold } = buildWithoutFiller(recipeOf(topic, MIN_LENGTH, "mid"));
  const solution = solveContext(system, prompt);
  if (!solution) throw new Error(`a simulated model cannot answer probe ${topic.probe}`);
  return { question, gold, solution };
}

/** The native columns that say what was asked and how it ended. No context was built, so none is measured or hashed. */
export function simulateTrial(
  model: SimulatedModel,
  { question, gold, solution }: Problem,
  { length, depth }: { length: number; depth: number },
  random: Random,
): object {
  const asked = {
    model: model.name,
    probe: solution.probe,
    length,
    question,
    gold,
    scorer: PAPER_PROBES.get(solution.probe)?.scorer,
    collected_at: new Date(RUN_START + 1000 * random.below(RUN_SECONDS)).toISOString(),
    simulated: true,
  };
  if (random.chance(ERROR_CHANCE)) return { ...asked, outcome: "error", error: random.pick(ERRORS) };
  const placed = { ...solution, evidence: solution.evidence.map(() => depth) };
  const { answer, right, curled } = respond(model, placed, length, random);
  // The log is that of a naive scorer, which takes a refusal with a curly apostrophe for a failure.
  if (curled) return { ...asked, answer, outcome: "fail", logged_by: "refusal-naive" };
  return { ...asked, answer, outcome: right ? "pass" : "fail" };
}
