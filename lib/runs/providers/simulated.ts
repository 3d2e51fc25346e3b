import { UserError } from "@/lib/core/errors";
import { solveContext } from "../context/solve";
import { loadTokenizer } from "../context/tokenizer";
import { agentReply } from "../simulated/agent";
import { CALLABLE_MODELS } from "../simulated/models";
import { seeded } from "../simulated/random";
import { respond } from "../simulated/respond";
import { unsent } from "./failure";
import type { Ask, ModelSettings, Provider } from "./types";

export async function simulatedProvider({ id, maxOutputTokens }: ModelSettings): Promise<Provider> {
  const model = CALLABLE_MODELS.find(({ name }) => name === id);
  if (!model) {
    const known = CALLABLE_MODELS.map(({ name }) => name).join(", ");
    throw new UserError("invalid", `There is no simulated model "${id}". Use one of ${known}.`);
  }
  const countTokens = await loadTokenizer("cl100k_base");

  const answerTo = (ask: Ask): { whole: string | null; inputTokens: number } => {
    const { system, prompt, seed, earlier, tokens } = ask;
    if (earlier && tokens !== undefined) return { whole: agentReply(model, ask, tokens), inputTokens: tokens };
    const text = `${system}\n\n${prompt}`;
    const inputTokens = countTokens(text);
    const solution = solveContext(system, prompt);
    return { whole: solution && respond(model, solution, inputTokens, seeded(id, seed, text)).answer, inputTokens };
  };

  return async (ask) => {
    // Without a turn of the event loop, a run that never waits would not notice Ctrl-C.
    await new Promise((resolve) => setImmediate(resolve));
    if (ask.signal.aborted) return unsent("transient", "the request was stopped");
    const { whole, inputTokens } = answerTo(ask);
    if (whole === null) return unsent("rejected", "a simulated model can answer only rotmap's own probes");

    const needed = countTokens(whole);
    const outputTokens = Math.min(needed, maxOutputTokens);
    const answer = whole.slice(0, Math.floor((whole.length * outputTokens) / needed));
    return { reply: { answer, cut: outputTokens < needed, usage: { inputTokens, outputTokens }, modelVersion: id } };
  };
}
