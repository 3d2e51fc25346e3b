import { loadTokenizer } from "../context/tokenizer";
import type { TurnRecord } from "../episodes/record";
import { conduct } from "../episodes/referee";
import { plannedPlays } from "../episodes/schedule";
import { planSchema } from "../plan";
import { simulatedProvider } from "../providers/simulated";
import { rotting } from "./models";

/** Few turns of much output, since each turn is three more trials to import at the first start. */
const EPISODES = {
  count: 7,
  turns: 20,
  turnTokens: 6000,
  strategies: ["continuous", "compact:30k", "reset:3", "reset:10"],
};

/** The same on every machine, so that the trials have the same ids. */
const CALL = { attempts: 1, cost: 0, charged: 0, latency: 0, finishedAt: new Date("2026-01-01T00:00:00Z") };

/** The demo's episodes, as the records that a run would store. */
export async function demoTurns(): Promise<TurnRecord[]> {
  const plan = planSchema.parse({ models: [rotting.name], episodes: EPISODES });
  const count = await loadTokenizer(plan.tokenizer);
  const { signal } = new AbortController();
  const records: TurnRecord[] = [];
  for (const play of plannedPlays(plan)) {
    const provider = await simulatedProvider({ ...play.model, timeoutMs: 0 });
    const prompts = conduct(play, count, (record) => records.push(record));
    for (let next = prompts.next(); !next.done;)
      next = prompts.next({ ...CALL, ending: await provider({ ...next.value, signal }) });
  }
  return records;
}
