import { EPISODE_PROBES } from "@/lib/core/episode";
import { UserError } from "@/lib/core/errors";
import { formatCount } from "@/lib/core/format";
import { contentId } from "@/lib/core/ids";
import { modelTitle, type PlannedModel } from "../model";
import type { Plan } from "../plan";
import type { RunState } from "../run-state";
import { MOST_TRIALS } from "../schedule";
import type { EpisodeRecipe } from "./recipe";
import type { StoredTurn } from "./state";
import { EPISODE_VERSION } from "./task";

/** One episode, to be played by one model under one strategy. */
export interface Play {
  /** The same in every run of the study, so that a later run knows what is done. */
  id: string;
  model: PlannedModel;
  recipe: EpisodeRecipe;
  samplingSeed: number;
  round?: string;
  /** What has been paid for already. */
  stored: StoredTurn[];
}

export function playId({ name, variant }: Pick<PlannedModel, "name" | "variant">, recipe: EpisodeRecipe): string {
  const { generator, tokenizer, contentSeed, item, turns, turnTokens, strategy, onError, baseline } = recipe;
  const values = [generator, tokenizer, contentSeed, item, turns, turnTokens, strategy, onError, baseline];
  return contentId(JSON.stringify([name, variant, values]), 20);
}

/** Each episode is played in every way before the next, so a run cut short still has pairs. */
export function plannedPlays({ episodes, models, repeats, contentSeed, samplingSeed, tokenizer }: Plan): Play[] {
  if (!episodes) return [];
  const { count, turns, turnTokens, strategies } = episodes;
  const ways = strategies.flatMap((strategy) =>
    episodes.onError.flatMap((onError) => episodes.baseline.map((baseline) => ({ strategy, onError, baseline }))),
  );
  const size = count * repeats * models.length * ways.length * turns * EPISODE_PROBES.length;
  if (size > MOST_TRIALS)
    throw new UserError("invalid", `The plan has ${size} trials, and one run takes at most ${MOST_TRIALS}.`);
  return Array.from({ length: count * repeats }, (_, index) => {
    const content = { contentSeed: contentSeed + Math.floor(index / count), item: index % count, turns, turnTokens };
    return models.flatMap((model) =>
      ways.map((way): Play => {
        const recipe: EpisodeRecipe = { generator: EPISODE_VERSION, tokenizer, ...content, ...way };
        return { id: playId(model, recipe), model, recipe, samplingSeed, stored: [] };
      }),
    );
  }).flat();
}

/** The plays that are not finished, each with the turns that it has. Turns of another round are another conversation. */
export function remainingPlays(planned: Play[], { round, plays }: RunState): Play[] {
  const finished = new Set(plays.filter((stored) => stored.finished).map(({ play }) => play));
  const begun = new Map(plays.filter((stored) => stored.round === round).map(({ play, turns }) => [play, turns]));
  return planned
    .filter(({ id }) => !finished.has(id))
    .map((play) => ({ ...play, round, stored: begun.get(play.id) ?? [] }));
}

/** The trials that some plays have still to give. */
export function trialsLeft(plays: Play[]): number {
  const settled = plays.flatMap(({ stored }) => stored).reduce((sum, turn) => sum + turn.settled.length, 0);
  return plays.reduce((sum, { recipe }) => sum + recipe.turns * EPISODE_PROBES.length, 0) - settled;
}

/** What someone should know before paying for a plan's episodes. */
export function episodeNotes({ episodes, models }: Plan): string[] {
  if (!episodes) return [];
  if (!episodes.strategies.includes("continuous"))
    return [
      "Strategies are compared with continuous, which this plan does not play. The study needs it from another run.",
    ];
  return models.flatMap((model) => {
    const { window = Infinity } = model;
    const turn = Math.ceil((window - Math.max(...episodes.baseline)) / episodes.turnTokens);
    if (turn > episodes.turns) return [];
    return `${modelTitle(model)} has a window of ${formatCount(window)} tokens, which one long run fills by turn ${Math.max(1, turn)}. The turns that are left then count as failures.`;
  });
}
