import OpenAI from "openai";
import { z } from "zod";
import { type ClientOptions, effortAmong, oneAttempt } from "./attempt";
import type { Endpoint } from "./endpoint";
import { abnormalEnd, BROKEN_OFF, unanswered } from "./failure";
import { answerIn } from "./reasoning";
import type { Ask, Ending, ModelSettings, Provider } from "./types";

const EFFORTS = ["none", "minimal", "low", "medium", "high", "xhigh", "max"] as const;

/** Together says "eos" and Hugging Face's TGI "eos_token", and some gateways pass on Anthropic's or Gemini's word. */
const STOPPED = /^(stop|eos|eos_token|stop_sequence|end_turn)$/i;
const CUT = /^(length|max_tokens)$/i;

const tokens = z.int().min(0);
const parts = z
  .array(z.object({ type: z.string(), text: z.string().optional() }))
  .transform((all) => all.map(({ type, text }) => (type === "text" ? text : "")).join(""));
const written = z.object({
  content: z.union([z.string(), parts]).nullish(),
  refusal: z.string().nullish(),
  reasoning: z.unknown().optional(),
  reasoning_content: z.unknown().optional(),
});
const finishReason = z.string().nullish();
const envelope = z.object({
  model: z.string().nullable().catch(null),
  usage: z
    .object({
      prompt_tokens: tokens.min(1),
      completion_tokens: tokens,
      total_tokens: tokens.catch(0),
      completion_tokens_details: z.object({ reasoning_tokens: tokens }).catch({ reasoning_tokens: 0 }),
    })
    .nullable()
    .catch(null),
});
const completion = envelope.extend({
  choices: z.tuple([z.object({ message: written.nullish(), finish_reason: finishReason })], z.unknown()),
});
const chunk = envelope.extend({
  choices: z.array(z.object({ delta: written.nullish(), finish_reason: finishReason })).nullish(),
});

type Chunk = z.infer<typeof chunk>;

function readChunks(chunks: Chunk[], mayThinkAloud: boolean): Ending {
  const choices = chunks.flatMap(({ choices: all }) => all?.[0] ?? []);
  const deltas = choices.flatMap(({ delta }) => delta ?? []);
  const reasons = choices.flatMap(({ finish_reason: reason }) => reason || []);
  const counts = chunks.findLast((each) => each.usage)?.usage ?? null;
  const usage = counts && {
    // Cached tokens are already in this count.
    inputTokens: counts.prompt_tokens,
    // Some compatible servers count reasoning in the total alone.
    outputTokens: Math.max(counts.completion_tokens, counts.total_tokens - counts.prompt_tokens),
  };
  const abnormal = reasons.find((reason) => !STOPPED.test(reason) && !CUT.test(reason));
  if (abnormal !== undefined) return abnormalEnd(abnormal, usage);

  const text = deltas.map(({ content }) => content).join("") || deltas.map(({ refusal }) => refusal).join("");
  if (!text && reasons.length === 0)
    return unanswered("transient", "the reply has neither an answer nor a reason for ending");
  const cut = reasons.some((reason) => CUT.test(reason));
  const reasonedApart =
    deltas.some((delta) => delta.reasoning || delta.reasoning_content) ||
    (counts?.completion_tokens_details.reasoning_tokens ?? 0) > 0;
  return {
    reply: {
      ...answerIn(text, cut, mayThinkAloud && !reasonedApart),
      usage,
      modelVersion: chunks.findLast(({ model }) => model)?.model ?? null,
    },
  };
}

function readCompletion(body: unknown, mayThinkAloud: boolean): Ending {
  const { choices, ...rest } = completion.parse(body);
  const [{ message, finish_reason }] = choices;
  return readChunks([{ ...rest, choices: [{ delta: message, finish_reason }] }], mayThinkAloud);
}

function readStream(events: unknown[], done: boolean, mayThinkAloud: boolean): Ending {
  const chunks = z.array(chunk).parse(events);
  const finished = chunks.some(({ choices }) => choices?.[0]?.finish_reason);
  // The usage comes last, and without it a shortened prompt would go unseen.
  return finished && (done || chunks.at(-1)?.usage) ? readChunks(chunks, mayThinkAloud) : BROKEN_OFF;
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
  const mayThinkAloud = settings.thinks !== false && new URL(endpoint.url).hostname !== "api.openai.com";

  function send({ system, earlier = [], prompt, seed, signal }: Ask, options: ClientOptions): Promise<Response> {
    const client = new OpenAI({
      ...options,
      // The SDK will not start without a key.
      apiKey: endpoint.key ?? "unused",
      adminAPIKey: null,
      fetch: isOpenAi ? options.fetch : withOwnHeaders(options.fetch, endpoint.key),
    });
    const messages: OpenAI.ChatCompletionMessageParam[] = [
      { role: "system", content: system },
      ...earlier,
      { role: "user", content: prompt },
    ];
    // OpenAI has deprecated the seed, but still takes it, and other servers heed it.
    const sampling = settings.sendSeed === false ? {} : { seed };
    const request: OpenAI.ChatCompletionCreateParams = {
      model: id,
      messages,
      temperature,
      reasoning_effort: effort,
      ...limit,
      ...sampling,
      ...(settings.stream !== false && { stream: true, stream_options: { include_usage: true } }),
    };
    return client.chat.completions.create(request, { signal }).asResponse();
  }

  return oneAttempt(endpoint, timeoutMs, {
    send,
    readWhole: (body) => readCompletion(body, mayThinkAloud),
    readStream: (events, done) => readStream(events, done, mayThinkAloud),
  });
}
