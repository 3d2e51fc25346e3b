import { createParser } from "eventsource-parser";
import { request } from "undici";
import { z } from "zod";
import { UserError } from "@/lib/core/errors";
import type { Endpoint } from "./endpoint";
import { BROKEN_OFF, connectionFailure, type Received, responseFailure, unanswered, unsent } from "./failure";
import type { Ask, Ending, ModelSettings, Provider } from "./types";

/** The options that both SDKs' clients take. */
export interface ClientOptions {
  baseURL: string;
  fetch: typeof fetch;
  timeout: number;
  maxRetries: 0;
  logLevel: "off";
}

/** How one API is asked and read. The readers throw at what is not in its shape. */
interface Protocol {
  send: (ask: Ask, options: ClientOptions) => Promise<Response>;
  readWhole: (body: unknown) => Ending;
  /** `done` says that the stream had OpenAI's closing mark. */
  readStream: (events: unknown[], done: boolean) => Ending;
}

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

/**
 * Node's own fetch gives up after five minutes of silence, and a server can take longer to read a prompt. No redirect
 * is followed, as it would carry the prompt, and a key in x-api-key, to wherever it points.
 */
async function post(url: string, init: RequestInit | undefined): Promise<Received> {
  const response = await request(url, {
    method: "POST",
    headers: Object.fromEntries(new Headers(init?.headers)),
    body: z.string().parse(init?.body),
    signal: init?.signal,
    headersTimeout: 0,
    bodyTimeout: 0,
  });
  const headers = new Headers(
    Object.entries(response.headers).map(([name, value]): [string, string] => [name, String(value)]),
  );
  return { status: response.statusCode, headers, body: await response.body.text() };
}

const DONE = "[DONE]";
const errorEvent = z.union([
  z.object({ error: z.union([z.string().min(1), z.object({})]) }),
  z.object({ object: z.literal("error") }),
]);

/** A server may answer with one JSON body although it was asked to stream. */
function readReply(received: Received, { readWhole, readStream }: Protocol): Ending {
  const sent: { event?: string; data: string }[] = [];
  createParser({ onEvent: (event) => sent.push(event) }).feed(`${received.body}\n\n`);
  if (sent.length === 0) return readWhole(JSON.parse(received.body));
  const events: unknown[] = [];
  for (const { event, data } of sent) {
    if (data.trim() === DONE) return readStream(events, true);
    if (data.trim() === "" || event === "ping") continue;
    try {
      events.push(JSON.parse(data));
    } catch {
      if (event !== "error") return BROKEN_OFF;
    }
    if (event === "error" || errorEvent.safeParse(events.at(-1)).success)
      return { failure: responseFailure({ ...received, body: data }) };
  }
  return readStream(events, false);
}

/** What every remote provider shares: one try, one deadline, named failures, and no key in what comes back. */
export function oneAttempt({ url, key }: Endpoint, timeoutMs: number, protocol: Protocol): Provider {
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
      seen.response = await post(input instanceof Request ? input.url : input.toString(), init);
      const { status, headers, body } = seen.response;
      return new Response(body || null, { status, headers });
    };

    try {
      const response = await protocol.send(
        { ...ask, signal: controller.signal },
        { baseURL: url, fetch: keeping, timeout: timeoutMs, maxRetries: 0, logLevel: "off" },
      );
      return readReply({ status: response.status, headers: response.headers, body: await response.text() }, protocol);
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
