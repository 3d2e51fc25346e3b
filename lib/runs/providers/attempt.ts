import { UserError } from "@/lib/core/errors";
import type { Endpoint } from "./endpoint";
import { connectionFailure, type Received, responseFailure, unanswered, unsent } from "./failure";
import type { Ask, Ending, ModelSettings, Provider } from "./types";

/** The options that both SDKs' clients take. */
export interface ClientOptions {
  baseURL: string;
  fetch: typeof fetch;
  timeout: number;
  maxRetries: 0;
  logLevel: "off";
}

/** Asks through an SDK and reads its reply. It throws if there is none to read. */
type Send = (ask: Ask, options: ClientOptions) => Promise<Ending>;

const MESSAGE_LIMIT = 500;
/** A shorter key is a placeholder, such as "test", and striking it from answers would change their scores. */
const SHORTEST_SECRET = 8;

function strike(text: string, key: string | null): string {
  if (key === null) return text;
  const escaped = JSON.stringify(key).slice(1, -1);
  const spellings = new Set([key, escaped, escaped.replaceAll("/", "\\/"), encodeURIComponent(key)]);
  return [...spellings].reduce((struck, spelling) => struck.replaceAll(spelling, "[key]"), text);
}

function withoutKey(ending: Ending, key: string | null): Ending {
  if ("failure" in ending) {
    // Struck before it is shortened, or the start of a key could survive.
    const line = strike(ending.failure.message, key).replace(/[\s\p{Cc}]+/gu, " ");
    const message = line.length > MESSAGE_LIMIT ? `${line.slice(0, MESSAGE_LIMIT)}…` : line;
    return { failure: { ...ending.failure, message } };
  }
  if (key === null || key.length < SHORTEST_SECRET) return ending;
  const { answer, modelVersion } = ending.reply;
  return {
    reply: { ...ending.reply, answer: strike(answer, key), modelVersion: modelVersion && strike(modelVersion, key) },
  };
}

/** What every remote provider shares: one try, one deadline, named failures, and no key in what comes back. */
export function oneAttempt({ url, key }: Endpoint, timeoutMs: number, send: Send): Provider {
  async function attempt(ask: Ask): Promise<Ending> {
    const stopped = "the request was stopped";
    if (ask.signal.aborted) return unsent("transient", stopped);
    const controller = new AbortController();
    const stop = () => controller.abort();
    const timer = setTimeout(stop, timeoutMs);
    ask.signal.addEventListener("abort", stop);

    // The response is kept because the SDKs drop an error body that is not in their maker's shape.
    const seen: { response?: Received } = {};
    const keeping: typeof fetch = async (input, init) => {
      // A redirect would carry the prompt, and a key in x-api-key, to wherever it points.
      const response = await fetch(input, { ...init, redirect: "manual" });
      seen.response = { status: response.status, headers: response.headers, body: await response.clone().text() };
      return response;
    };

    try {
      return await send(
        { ...ask, signal: controller.signal },
        { baseURL: url, fetch: keeping, timeout: timeoutMs, maxRetries: 0, logLevel: "off" },
      );
    } catch (error) {
      if (seen.response) return { failure: responseFailure(seen.response) };
      if (!controller.signal.aborted) return { failure: connectionFailure(error, url) };
      const timedOut = `the request timed out after ${timeoutMs / 1000} s`;
      return unanswered("transient", wasStopped(ask) ? stopped : timedOut);
    } finally {
      clearTimeout(timer);
      ask.signal.removeEventListener("abort", stop);
    }
  }
  return async (ask) => withoutKey(await attempt(ask), key);
}

function wasStopped({ signal }: Ask): boolean {
  return signal.aborted;
}

/** The model's reasoning effort, if it has one, as one of the provider's `levels`. */
export function effortAmong<T extends string>(
  levels: readonly T[],
  { id, reasoningEffort }: ModelSettings,
): T | undefined {
  if (reasoningEffort === undefined) return undefined;
  const level = levels.find((known) => known === reasoningEffort);
  if (level) return level;
  throw new UserError(
    "invalid",
    `The reasoningEffort of ${id} is "${reasoningEffort}". Use one of ${levels.join(", ")}.`,
  );
}
