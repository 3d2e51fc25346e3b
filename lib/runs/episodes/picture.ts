// One play, as its page shows it.
import { EPISODE_PROBES } from "@/lib/core/episode";
import type { StoredCall } from "@/lib/core/run-record";
import { formatCount, plural } from "@/lib/core/format";
import { groupBy } from "@/lib/core/group";
import { valueLabel } from "@/lib/core/labels";
import type { Outcome, Verdict } from "@/lib/core/trial";
import type { Lane, Mark, Rule } from "@/lib/transcripts/sawtooth";
import type { CountTokens } from "../context/tokenizer";
import type { Fate } from "../viewer/types";
import { fateOf } from "./fate";
import type { EpisodeRecipe } from "./recipe";
import { CLAIMED } from "./record";
import { replay, upToAnswer } from "./replay";
import type { TurnTrial } from "./state";
import { findStrategy } from "./strategies/registry";
import { buildTask } from "./task";

export interface TurnAnswer {
  /** Its trial's. */
  id: string;
  title: string;
  outcome: Outcome;
  question: string;
  gold: string;
  /** Of a wrong answer. */
  fate: Fate | null;
}

export interface PlayedTurn {
  turn: number;
  tokens: number;
  /** Why it has no answer, if it has none. */
  unanswered: string | null;
  answers: TurnAnswer[];
  /** The calls that were answered: any summary, notes or report, the first attempt, and any retries. */
  calls: StoredCall[];
}

export interface PlayPicture {
  title: string;
  facts: string[];
  sentence: string;
  /** How many it has when it is finished. */
  planned: number;
  turns: PlayedTurn[];
  lane: Lane;
  rules: Rule[];
}

export interface PlayDetail extends PlayPicture {
  /** The same episode as one long run, where the study has that and this is another way. */
  beside: Lane[];
}

const ON_ERROR_TEXTS = { none: null, correct: "mistakes are corrected", rollback: "mistakes are rolled back" };

const titleOf = ({ strategy }: EpisodeRecipe) => findStrategy(strategy)?.title ?? strategy;
const callsOf = (trials: TurnTrial[]) => trials.flatMap(({ calls = [] }) => calls);

function cutOf({ purpose, turn }: StoredCall, { strategy, onError }: EpisodeRecipe): Mark[] {
  if (purpose === "retry" && onError === "rollback") return [{ x: turn, kind: "rollback" }];
  if (purpose === "notes") return [{ x: turn - 0.5, kind: "reset" }];
  if (purpose === "summary") return [{ x: turn - 0.5, kind: findStrategy(strategy)?.interval ? "auto" : "manual" }];
  return [];
}

/** The context at each turn's first attempt, with each cut in it and each wrong answer. */
export function laneOf(recipe: EpisodeRecipe, trials: TurnTrial[], verdict: Verdict): Lane {
  const calls = callsOf(trials).filter(({ reply }) => reply !== null);
  const failed = trials.filter(({ outcomes }) => outcomes[verdict] === "fail");
  const points = calls
    .filter(({ purpose }) => purpose === "answer")
    .map(({ turn, tokens }) => ({ x: turn, y: tokens }));
  const marks = [
    ...calls.flatMap((call) => cutOf(call, recipe)),
    ...failed.map(({ turn }): Mark => ({ x: turn, kind: "failure" })),
  ].filter(({ x }) => x <= (points.at(-1)?.x ?? 0));
  return {
    label: titleOf(recipe),
    points,
    marks: [...new Map(marks.map((mark) => [`${mark.kind} ${mark.x}`, mark])).values()],
  };
}

/** Why the play has fewer answers than it planned, if it has. */
function endingOf(trials: TurnTrial[], planned: number): string[] {
  const ended = trials.find(({ failure }) => failure === "overflow" || failure === "claimed");
  if (ended?.failure === "overflow") return [`The window was full at turn ${ended.turn}, so the rest count as wrong.`];
  if (ended) return [`It said that it was done before turn ${ended.turn}, so the rest count as wrong.`];
  const { size } = new Set(trials.filter(({ failure }) => failure === null).map(({ turn }) => turn));
  return size < planned ? [`Only ${size} of its ${planned} turns have answers. Run the plan again to go on.`] : [];
}

function sentenceOf(trials: TurnTrial[], turns: PlayedTurn[], planned: number, verdict: Verdict): string {
  const passed = trials.filter(({ outcomes }) => outcomes[verdict] === "pass").length;
  const scored = trials.filter(
    ({ outcomes, failure }) => outcomes[verdict] === "pass" || outcomes[verdict] === "fail" || failure === "overflow",
  ).length;
  const fates = turns.flatMap(({ answers }) => answers.flatMap(({ fate }) => fate ?? []));
  const lost = fates.filter(({ kept }) => !kept).length;
  const causes = [
    lost < fates.length && `${plural(fates.length - lost, "mistake")} with what it needed still in the context`,
    lost > 0 && `${plural(lost, "mistake")} after what it needed had been lost`,
  ].filter(Boolean);
  const calls = callsOf(trials);
  const tokens = calls.reduce((sum, { input, output }) => sum + input + output, 0);
  return [
    ...(scored > 0 ? [`It got ${formatCount(passed)} of ${plural(scored, "answer")} right.`] : []),
    ...(causes.length > 0 ? [`It made ${causes.join(", and ")}.`] : []),
    ...endingOf(trials, planned),
    `It used ${plural(tokens, "token")} in ${plural(calls.length, "call")}.`,
  ].join(" ");
}

function turnsOf(recipe: EpisodeRecipe, trials: TurnTrial[], verdict: Verdict, count: CountTokens): PlayedTurn[] {
  const { work, keyAt } = buildTask(recipe, count);
  const calls = callsOf(trials).filter(({ reply }) => reply !== null);
  const exchanges = replay(recipe, work, calls, count);
  return [...groupBy(trials, ({ turn }) => turn)].map(([turn, own]) => {
    const key = keyAt(turn);
    const answers = own.map(({ id, probe, outcomes }) => ({
      id,
      title: EPISODE_PROBES.find((each) => each.probe === probe)?.title ?? probe,
      outcome: outcomes[verdict],
      ...key.asked[probe],
      fate: outcomes[verdict] === "fail" ? fateOf(probe, key, upToAnswer(exchanges, turn)) : null,
    }));
    const { context_tokens: tokens, failure = null, error = null } = own[0] ?? {};
    const unanswered = failure === CLAIMED.kind ? CLAIMED.message : error;
    return { turn, tokens: tokens ?? 0, unanswered, answers, calls: calls.filter((call) => call.turn === turn) };
  });
}

/** `first` is the first of `trials`, which are in order. */
export function pictureOf(first: TurnTrial, trials: TurnTrial[], verdict: Verdict, count: CountTokens): PlayPicture {
  const { recipe, model, variant, window, simulated } = first;
  const turns = turnsOf(recipe, trials, verdict, count);
  const tokens = (size: number) => valueLabel("length", String(size));
  return {
    title: `Episode ${recipe.item}: ${titleOf(recipe)}`,
    facts: [
      model,
      variant,
      `seed ${recipe.contentSeed}`,
      `${recipe.turns} turns with ${tokens(recipe.turnTokens)} tokens of tool output each`,
      ON_ERROR_TEXTS[recipe.onError],
      recipe.baseline > 0 && `${tokens(recipe.baseline)} tokens of unused tools`,
      simulated && "simulated",
    ].filter((fact) => typeof fact === "string"),
    sentence: sentenceOf(trials, turns, recipe.turns, verdict),
    planned: recipe.turns,
    turns,
    lane: laneOf(recipe, trials, verdict),
    rules: window ? [{ y: window, kind: "window", label: `Window, ${tokens(window)}` }] : [],
  };
}
