import { UserError } from "@/lib/core/errors";
import { formatCount } from "@/lib/core/format";
import { contentId, sha256 } from "@/lib/core/ids";
import { GENERATOR_VERSION } from "./context";
import { type Recipe, versionOf } from "./context/recipe";
import { normalise } from "./context/rules";
import { modelTitle, type PlannedModel } from "./model";
import type { Plan } from "./plan";
import type { RunState } from "./run-state";

export const MOST_TRIALS = 1_000_000;

/** One context put to one model. */
export interface Task {
  model: PlannedModel;
  recipe: Recipe;
  /** The same in every run of the study, so that a later run knows what is done. */
  slot: string;
  round?: string;
  /** Which try this is: a later one supersedes an error. */
  rank: number;
  samplingSeed: number;
  anchor: boolean;
}

/** What the contexts of a probe differ in, besides the grid's cells. An own probe has its own items and filler. */
function topicsOf({ grid, own }: Plan, probe: string, evidence: Recipe["evidence"]) {
  const loaded = own?.probes.get(probe);
  if (!loaded) {
    return grid.compositions.flatMap((composition) =>
      Array.from({ length: grid.items }, (_, item) => ({ composition, item })),
    );
  }
  const { material } = loaded;
  return loaded.probe.items.flatMap(({ parts }, item) =>
    evidence === "spread" && parts.length === 1 ? [] : [{ composition: "diverse" as const, item, material }],
  );
}

/** The distinct recipes of one repeat. */
function recipesOf(plan: Plan, contentSeed: number): Recipe[] {
  const { grid, tokenizer } = plan;
  const cells = grid.probes.flatMap((probe) =>
    grid.modes.flatMap((mode) =>
      grid.evidence.flatMap((evidence) => grid.positions.map((position) => ({ probe, mode, evidence, position }))),
    ),
  );
  const recipes = cells.flatMap((cell) =>
    grid.lengths.flatMap((length) =>
      topicsOf(plan, cell.probe, cell.evidence).flatMap(
        (topic) => normalise({ generator: GENERATOR_VERSION, tokenizer, contentSeed, ...cell, length, ...topic }) ?? [],
      ),
    ),
  );
  return [...new Map(recipes.map((recipe) => [recipeKey(recipe), recipe])).values()];
}

function recipeKey(recipe: Recipe): string {
  const { generator, tokenizer, probe, length, position, composition, mode, evidence, item, contentSeed } = recipe;
  const key = [generator, tokenizer, probe, length, position, composition, mode, evidence, item, contentSeed].join(" ");
  return recipe.material === undefined ? key : `${key} ${recipe.material}`;
}

function taskOf(plan: Plan, model: PlannedModel, recipe: Recipe, anchorNumber?: number): Task {
  const slot = contentId(JSON.stringify([model.name, model.variant, recipeKey(recipe), anchorNumber]), 20);
  const samplingSeed = sha256(`${plan.samplingSeed} ${slot}`).readUInt32BE() >>> 1;
  return { model, recipe, slot, rank: 1, samplingSeed, anchor: anchorNumber !== undefined };
}

/** The plan with a sampling seed for this label, or a provider that heeds seeds would repeat its answers in every run. */
export function planUnder(plan: Plan, label: string | undefined): Plan {
  if (label === undefined) return plan;
  return { ...plan, samplingSeed: sha256(`${plan.samplingSeed} ${label}`).readUInt32BE() >>> 1 };
}

const fits = ({ window = Infinity }: PlannedModel, length: number) => length <= window;

/** Says which lengths are left out for which models. */
export function windowNotes({ models, grid }: Plan): string[] {
  return models.flatMap((model) => {
    const tooLong = grid.lengths.filter((length) => !fits(model, length));
    if (tooLong.length === 0) return [];
    const lengths = tooLong.map(formatCount).join(" and ");
    return `${modelTitle(model)} has a window of ${formatCount(model.window ?? 0)} tokens, so it is not asked at ${lengths}.`;
  });
}

/** Every trial of the plan. Each repeat is shuffled across models and cells, so a run cut short is still balanced. */
export function plannedTasks(plan: Plan): Task[] {
  if (plan.episodes) return [];
  const size = recipesOf(plan, plan.contentSeed).length * plan.models.length * plan.repeats;
  if (size === 0)
    throw new UserError("invalid", "The grid has no trials: none of its probes has its modes and evidence.");
  if (size > MOST_TRIALS)
    throw new UserError("invalid", `The plan has ${size} trials, and one run takes at most ${MOST_TRIALS}.`);
  return Array.from({ length: plan.repeats }, (_, repeat) =>
    recipesOf(plan, plan.contentSeed + repeat)
      .flatMap((recipe) =>
        plan.models.filter((model) => fits(model, recipe.length)).map((model) => taskOf(plan, model, recipe)),
      )
      .sort((a, b) => a.samplingSeed - b.samplingSeed),
  ).flat();
}

/** The same easy context each time, so that any change in the answers is the provider's. */
function anchorRecipe({ tokenizer, contentSeed, grid }: Plan): Recipe {
  return {
    generator: GENERATOR_VERSION,
    tokenizer,
    contentSeed,
    length: Math.min(...grid.lengths),
    probe: "A",
    position: "end",
    composition: "diverse",
    mode: "present",
    evidence: "together",
    item: 0,
  };
}

/** To go on with other content would ask everything again, and compare models on different texts. */
function refuseChanged({ own }: Plan, materials: RunState["materials"]): void {
  for (const [name, { material }] of own?.probes ?? []) {
    const before = materials.filter(([probe]) => probe === name);
    if (before.length === 0 || before.some(([, version]) => version === versionOf(material))) continue;
    throw new UserError(
      "conflict",
      `Probe ${name} or the files of its haystack have changed since its stored trials were asked. ` +
        "To resume, put them back as they were. To ask everything afresh, start a run with a new label " +
        "(--run LABEL): the heatmap keeps the two versions apart.",
    );
  }
}

/** The tasks that the study lacks or has only as errors, with a drift anchor at intervals for each model. */
export function remainingTasks(plan: Plan, planned: Task[], { round, slots, anchors, materials }: RunState): Task[] {
  refuseChanged(plan, materials);
  const seen = new Map<PlannedModel, number>();
  let anchorNumber = anchors.length;
  return planned.flatMap((task) => {
    const stored = slots[task.slot];
    if (stored?.done) return [];
    const before = seen.get(task.model) ?? 0;
    seen.set(task.model, before + 1);
    const retried = { ...task, round, rank: (stored?.rank ?? 0) + 1 };
    const due = plan.anchorEvery > 0 && before % plan.anchorEvery === 0;
    return due ? [{ ...taskOf(plan, task.model, anchorRecipe(plan), ++anchorNumber), round }, retried] : [retried];
  });
}
