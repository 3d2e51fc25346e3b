import { groupBy } from "@/lib/core/group";
import { type CountTokens, loadTokenizer } from "../context/tokenizer";
import { estimateCalls, type estimateTasks } from "../cost";
import { sizeOf } from "./conversation";
import { play } from "./player";
import { type Play, trialsLeft } from "./schedule";
import { buildTask } from "./task";

/** What a reply is taken to add to the context. */
const USUAL_TOKENS = { answer: 40, retry: 40, report: 40, summary: 150, notes: 150 };

/** The calls of a play in which every answer is right and short, or else wrong and as long as it may be. */
function rehearse({ recipe, model }: Play, worst: boolean, count: CountTokens): { turn: number; tokens: number }[] {
  const { window = Infinity, maxOutputTokens } = model;
  const calls = [];
  const steps = play(recipe, buildTask(recipe, count).work, count);
  for (let step = steps.next(); !step.done;) {
    const { purpose, turn } = step.value;
    const tokens = sizeOf(step.value);
    if (tokens > window && !worst) break;
    // Shorter replies would fill the window later, so at worst every call that is left just fits.
    calls.push({ turn, tokens: Math.min(tokens, window) });
    const length = worst ? maxOutputTokens : Math.min(USUAL_TOKENS[purpose], maxOutputTokens);
    step = steps.next({ text: "…", tokens: length, wrong: worst ? ["Build"] : [] });
  }
  return calls;
}

/** As `estimateTasks`. Episodes are alike in size, so one is rehearsed for each way of playing. */
export async function estimatePlays(plays: Play[]): Promise<ReturnType<typeof estimateTasks>> {
  if (!plays[0]) return [];
  const count = await loadTokenizer(plays[0].recipe.tokenizer);
  return [...groupBy(plays, ({ model }) => model)].map(([model, own]) => {
    const ways = [...groupBy(own, ({ recipe }) => [recipe.strategy, recipe.onError, recipe.baseline].join()).values()];
    const lengths = (worst: boolean) =>
      ways.flatMap((alike) => {
        const calls = alike[0] ? rehearse(alike[0], worst, count) : [];
        return alike.flatMap(({ stored }) => {
          const done = new Set(stored.filter(({ settled }) => settled.length > 0).map(({ turn }) => turn));
          return calls.filter(({ turn }) => !done.has(turn)).map(({ tokens }) => tokens);
        });
      });
    return {
      model: model.name,
      variant: model.variant ?? null,
      trials: trialsLeft(own),
      anchors: 0,
      ...estimateCalls(model, lengths(false)),
      costAtMost: estimateCalls(model, lengths(true)).costAtMost,
    };
  });
}
