import type { StoredCall } from "@/lib/core/run-record";
import type { CountTokens } from "../context/tokenizer";
import { type Request, sizeOf, type Written } from "./conversation";
import { play } from "./player";
import type { EpisodeRecipe } from "./recipe";
import type { Work } from "./task";

/** A stored call, with what it was sent. */
export interface Exchange extends Request {
  reply: string;
}

export function writtenIn({ reply, wrong = [] }: StoredCall, count: CountTokens): Written {
  return { text: reply ?? "", tokens: count(reply ?? ""), wrong };
}

/**
 * Rebuilds what each stored call was sent, from the replies before it. It stops at the first call that does not follow
 * from those, as where a turn is missing. Only sizes are compared, since hashing every prompt takes quadratic time.
 */
export function replay(recipe: EpisodeRecipe, work: Work, calls: StoredCall[], count: CountTokens): Exchange[] {
  const exchanges: Exchange[] = [];
  const steps = play(recipe, work, count);
  let step = steps.next();
  for (const call of calls) {
    if (call.reply === null) continue;
    if (step.done) break;
    const request = step.value;
    if (request.purpose !== call.purpose || request.turn !== call.turn || sizeOf(request) !== call.tokens) break;
    exchanges.push({ ...request, reply: call.reply });
    step = steps.next(writtenIn(call, count));
  }
  return exchanges;
}

/** The exchanges up to a turn's first attempt, which is the last. Empty if the replay did not reach it. */
export const upToAnswer = (exchanges: Exchange[], turn: number) =>
  exchanges.slice(0, exchanges.findIndex((each) => each.purpose === "answer" && each.turn === turn) + 1);
