import type { Prompt } from "../caller";
import type { CountTokens } from "../context/tokenizer";
import { planSchema } from "../plan";
import type { Ending } from "../providers/types";
import { agentReply } from "../simulated/agent";
import { CALLABLE_MODELS, type SimulatedModel } from "../simulated/models";
import type { TurnRecord } from "./record";
import { conduct } from "./referee";
import { plannedPlays, type Play } from "./schedule";

/** Far quicker than a tokenizer, and nothing in an episode rests on how tokens are counted. */
export const roughCount: CountTokens = (text) => Math.ceil(text.length / 4);

/** A string is a reply, and null stops the sitting. `index` counts the sitting's calls from 0. */
export type Respond = (prompt: Prompt, index: number) => string | Ending | null;

export function simulated(name: string, changes: Partial<SimulatedModel> = {}): (prompt: Prompt) => string {
  const model = CALLABLE_MODELS.find((each) => each.name === name);
  if (!model) throw new Error(`There is no simulated model "${name}"`);
  return (prompt) => agentReply({ ...model, ...changes }, prompt, prompt.tokens) ?? "";
}

export function playsOf(episodes: object, model: object = {}): Play[] {
  const small = { count: 1, turns: 12, turnTokens: 200, strategies: ["continuous"] };
  return plannedPlays(
    planSchema.parse({ models: [{ name: "sim-steady", ...model }], episodes: { ...small, ...episodes } }),
  );
}

/** One sitting of a play, in which each call costs a dollar. */
export function sit(play: Play, respond: Respond): { sent: Prompt[]; records: TurnRecord[] } {
  const sent: Prompt[] = [];
  const records: TurnRecord[] = [];
  const prompts = conduct(play, roughCount, (record) => records.push(record));
  for (let next = prompts.next(); !next.done;) {
    const said = respond(next.value, sent.push(next.value) - 1);
    const ending =
      typeof said === "string" ? { reply: { answer: said, cut: false, usage: null, modelVersion: null } } : said;
    next = prompts.next(ending && { ending, attempts: 1, cost: 1, charged: 1, latency: 0, finishedAt: new Date(0) });
  }
  return { sent, records };
}
