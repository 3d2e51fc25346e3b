import type { CountTokens } from "../context/tokenizer";
import type { Counted } from "../context/v1/filler";
import { type Entry, entry, type Steps, tokensOf, type Written } from "./conversation";
import type { EpisodeRecipe } from "./recipe";
import { findStrategy } from "./strategies/registry";
import { unusedTools, type Work } from "./task";

export const MOST_RETRIES = 3;

/** An API refuses a message with no text. */
function spoken({ text, tokens }: Written): Written {
  return text.trim() === "" ? { text: "[no reply]", tokens: 3, wrong: [] } : { text, tokens, wrong: [] };
}

/** Puts each reply of `steps` in the form that a message can hold, and with no word of what was wrong. */
function* unmarked<Result>(steps: Steps<Result>): Steps<Result> {
  let step = steps.next();
  while (!step.done) step = steps.next(spoken(yield step.value));
  return step.value;
}

/**
 * Plays an episode from its first turn. It has the work and not the key, so nothing that it sends can hold an expected
 * answer that the task or the model did not put there. Gives the turn before which the model claimed to be done, if it did.
 */
export function* play(
  recipe: Pick<EpisodeRecipe, "strategy" | "onError" | "baseline">,
  work: Work,
  count: CountTokens,
): Steps<{ claimedBefore: number | null }> {
  const strategy = findStrategy(recipe.strategy);
  if (!strategy) throw new Error(`There is no strategy "${recipe.strategy}"`);
  const counted = (text: string): Counted => ({ text, tokens: count(text) });
  const instructions = counted(work.instructions);
  const parts = [
    instructions,
    ...(strategy.instructions === undefined ? [] : [counted(strategy.instructions)]),
    ...(recipe.baseline > 0 ? [unusedTools(recipe.baseline, count)] : []),
  ];
  const system = { text: parts.map(({ text }) => text).join("\n\n"), tokens: tokensOf(parts) };

  let history: Entry[] = [];
  for (let turn = 1; turn <= work.turns; turn++) {
    let messages = yield* unmarked(
      strategy.prepare({ system, instructions, history, order: work.orderAt(turn), counted }),
    );
    if (messages === "complete") return { claimedBefore: turn };
    let reply = yield { purpose: "answer", turn, system, messages };
    // A retry matters only to the turns that follow, so the last turn has none.
    const retries = recipe.onError === "none" || turn === work.turns ? 0 : MOST_RETRIES;
    for (let retry = 0; retry < retries && reply.wrong.length > 0; retry++) {
      if (recipe.onError === "correct") {
        const correction = `That is not right. Check ${reply.wrong.join(" and ")}, and reply again with all three lines.`;
        messages = [...messages, entry("assistant", [spoken(reply)]), entry("user", [counted(correction)])];
      }
      reply = yield { purpose: "retry", turn, system, messages };
    }
    history = [...messages, entry("assistant", [spoken(reply)])];
  }
  return { claimedBefore: null };
}
