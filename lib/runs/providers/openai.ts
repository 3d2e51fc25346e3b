import OpenAI from "openai";
import { z } from "zod";
import { effortAmong, oneAttempt } from "./attempt";
import type { Endpoint } from "./endpoint";
import { unanswered } from "./failure";
import type { Ending, ModelSettings, Provider } from "./types";

const EFFORTS = ["none", "minimal", "low", "medium", "high", "xhigh", "max"] as const;

const tokens = z.int().min(0);
const parts = z
  .array(z.object({ type: z.string(), text: z.string().optional() }))
  .transform((all) => all.map(({ type, text }) => (type === "text" ? text : "")).join(""));
const choice = z.object({
  message: z.object({ content: z.union([z.string(), parts]).nullish(), refusal: z.string().nullish() }),
  finish_reason: z.string().nullish(),
});
const completion = z.object({
  model: z.string().nullable().catch(null),
  choices: z.tuple([choice], z.unknown()),
  usage: z
    .object({ prompt_tokens: tokens.min(1), completion_tokens: tokens, total_tokens: tokens.catch(0) })
    .nullable()
    .catch(null),
});

/**
 * A local model's reasoning can hold the needle when its answer does not, so it must not be scored. Some chat
 * templates put the opening tag in the prompt, and the output limit can fall before the closing one.
 */
function withoutThinking(text: string): string {
  const opening = "<think>";
  const closing = "</think>";
  const opensFirst = text.trimStart().startsWith(opening);
  const end = text.indexOf(closing);
  if (end < 0) return opensFirst ? "" : text;
  if (!opensFirst && text.slice(0, end).includes(opening)) return text;
  return text.slice(end + closing.length).trimStart();
}

function readCompletion(body: unknown): Ending {
  const { model, choices, usage } = completion.parse(body);
  const [{ message, finish_reason: finish }] = choices;
  if (finish === "content_filter") return unanswered("rejected", "the provider's content filter withheld the answer");
  if (finish === "error" || finish === "abort") return unanswered("transient", "the server gave up during the answer");
  const text = message.content || message.refusal;
  if (!text && !finish) return unanswered("transient", "the reply has neither an answer nor a reason for ending");
  return {
    reply: {
      answer: withoutThinking(text ?? ""),
      cut: finish === "length",
      usage: usage && {
        // Cached tokens are already in this count.
        inputTokens: usage.prompt_tokens,
        // Some compatible servers count reasoning in the total alone.
        outputTokens: Math.max(usage.completion_tokens, usage.total_tokens - usage.prompt_tokens),
      },
      modelVersion: model,
    },
  };
}

/** The SDK adds OpenAI's organisation, project and custom headers from the environment; no other server gets them. */
function withOwnHeaders(send: typeof fetch, key: string | null): typeof fetch {
  const headers = new Headers({ accept: "application/json", "content-type": "application/json" });
  if (key !== null) headers.set("authorization", `Bearer ${key}`);
  return (input, init) => send(input, { ...init, headers });
}

/** Chat Completions, at OpenAI or at a compatible server. */
export function chatProvider(settings: ModelSettings, endpoint: Endpoint): Provider {
  const { id, maxOutputTokens, temperature, timeoutMs } = settings;
  const isOpenAi = settings.provider === "openai";
  const effort = effortAmong(EFFORTS, settings);
  // OpenAI's reasoning models refuse max_tokens, and Ollama silently ignores max_completion_tokens.
  const limit = isOpenAi ? { max_completion_tokens: maxOutputTokens } : { max_tokens: maxOutputTokens };

  return oneAttempt(endpoint, timeoutMs, async ({ system, prompt, seed, signal }, options) => {
    const client = new OpenAI({
      ...options,
      // The SDK will not start without a key.
      apiKey: endpoint.key ?? "unused",
      adminAPIKey: null,
      fetch: isOpenAi ? options.fetch : withOwnHeaders(options.fetch, endpoint.key),
    });
    const messages: OpenAI.ChatCompletionMessageParam[] = [
      { role: "system", content: system },
      { role: "user", content: prompt },
    ];
    const request = { model: id, messages, seed, temperature, reasoning_effort: effort, ...limit };
    return readCompletion(await client.chat.completions.create(request, { signal }));
  });
}
