import { UserError } from "@/lib/core/errors";
import { solveContext } from "../context/solve";
import { loadTokenizer } from "../context/tokenizer";
import { SIMULATED_MODELS } from "../simulated/models";
import { seeded } from "../simulated/random";
import { respond } from "../simulated/respond";
import { unsent } from "./failure";
import type { ModelSettings, Provider } from "./types";

export async function simulatedProvider({ id, maxOutputTokens }: ModelSettings): Promise<Provider> {
  const model = SIMULATED_MODELS.find(({ name }) => name === id);
  if (!model) {
    const known = SIMULATED_MODELS.map(({ name }) => name).join(", ");
    throw new UserError("invalid", `There is no simulated model "${id}". Use one of ${known}.`);
  }
  const countTokens = await loadTokenizer("cl100k_base");

  return async ({ system, prompt, seed, signal }) => {
    // Without a turn of the event loop, a run that never waits would not notice Ctrl-C.
    await new Promise((resolve) => setImmediate(resolve));
    if (signal.aborted) return unsent("transient", "the request was stopped");
    const solution = solveContext(system, prompt);
    if (!solution) return unsent("rejected", "a simulated model can answer only rotmap's own probes");

    const text = `${system}\n\n${prompt}`;
    const inputTokens = countTokens(text);
    const whole = respond(model, solution, inputTokens, seeded(id, seed, text)).answer;
    const needed = countTokens(whole);
    const outputTokens = Math.min(needed, maxOutputTokens);
    const answer = whole.slice(0, Math.floor((whole.length * outputTokens) / needed));
    return { reply: { answer, cut: outputTokens < needed, usage: { inputTokens, outputTokens }, modelVersion: id } };
  };
}
