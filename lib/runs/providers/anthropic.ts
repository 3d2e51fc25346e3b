import Anthropic from "@anthropic-ai/sdk";
import { z } from "zod";
import { type ClientOptions, effortAmong, oneAttempt } from "./attempt";
import type { Endpoint } from "./endpoint";
import { abnormalEnd, BROKEN_OFF } from "./failure";
import { answerIn } from "./reasoning";
import type { Ask, Ending, ModelSettings, Provider } from "./types";

const EFFORTS = ["none", "low", "medium", "high", "xhigh", "max"] as const;

const STOPPED = ["end_turn", "stop_sequence"];
const CUT = ["max_tokens", "model_context_window_exceeded"];

const tokens = z.int().min(0);
const message = z.object({
  model: z.string().nullable().catch(null),
  content: z.array(z.object({ type: z.string(), text: z.string().optional() })),
  stop_reason: z.string(),
  usage: z
    .object({
      input_tokens: tokens,
      output_tokens: tokens,
      cache_creation_input_tokens: tokens.catch(0),
      cache_read_input_tokens: tokens.catch(0),
    })
    .nullable()
    .catch(null),
});

function readMessage(body: unknown, mayThinkAloud: boolean): Ending {
  const { model, content, stop_reason: stop, usage: counts } = message.parse(body);
  // input_tokens leaves out what was cached.
  const inputTokens = counts
    ? counts.input_tokens + counts.cache_creation_input_tokens + counts.cache_read_input_tokens
    : 0;
  // No prompt has no tokens: a gateway that does not count says so.
  const usage = counts && inputTokens > 0 ? { inputTokens, outputTokens: counts.output_tokens } : null;
  const cut = CUT.includes(stop);
  if (!cut && !STOPPED.includes(stop)) return abnormalEnd(stop, usage);
  const whole = content.map(({ type, text }) => (type === "text" ? text : "")).join("");
  const reasonedApart = content.some(({ type }) => type.endsWith("thinking"));
  return { reply: { ...answerIn(whole, cut, mayThinkAloud && !reasonedApart), usage, modelVersion: model } };
}

const someCounts = z.record(z.string(), z.unknown()).catch({});
const streamEvent = z.object({
  type: z.string(),
  message: z.object({ model: z.unknown().optional(), usage: someCounts }).optional(),
  content_block: z.object({ type: z.string().catch("text"), text: z.string().optional() }).optional(),
  delta: z.object({ text: z.string().optional(), stop_reason: z.string().nullish() }).optional(),
  usage: someCounts,
});

function readStream(sent: unknown[], mayThinkAloud: boolean): Ending {
  const events = z.array(streamEvent).parse(sent);
  const stop = events.findLast(({ delta }) => delta?.stop_reason)?.delta?.stop_reason;
  if (!stop || !events.some(({ type }) => type === "message_stop")) return BROKEN_OFF;
  // Thinking comes under another key than `text`.
  const text = events.map((event) => event.content_block?.text ?? event.delta?.text).join("");
  // Each count is a running total, and a later event can leave one out or null.
  const counts = events.flatMap((event) => Object.entries(event.message?.usage ?? event.usage));
  const others = events.flatMap(({ content_block: block }) => (block && block.type !== "text" ? block : []));
  const whole = {
    model: events.find((event) => event.message)?.message?.model,
    content: [...others, { type: "text", text }],
    stop_reason: stop,
    usage: Object.fromEntries(counts.filter(([, count]) => count !== null)),
  };
  return readMessage(whole, mayThinkAloud);
}

function reasoning(settings: ModelSettings): Pick<Anthropic.MessageCreateParams, "thinking" | "output_config"> {
  const effort = effortAmong(EFFORTS, settings);
  if (effort === undefined) return {};
  if (effort === "none") return { thinking: { type: "disabled" } };
  return { thinking: { type: "adaptive" }, output_config: { effort } };
}

/** The Messages API, which takes no sampling seed. */
export function anthropicProvider(settings: ModelSettings, endpoint: Endpoint): Provider {
  const { id, maxOutputTokens, temperature, timeoutMs } = settings;
  // The SDK has no type for temperature, which only older models accept, but it sends what it is given.
  const fixed = { model: id, max_tokens: maxOutputTokens, temperature, ...reasoning(settings) };
  // llama.cpp, Ollama and vLLM serve other makers' models through this API too.
  const mayThinkAloud = settings.thinks !== false && !/claude/i.test(id);

  function send({ system, earlier = [], prompt, signal }: Ask, options: ClientOptions): Promise<Response> {
    const client = new Anthropic({ ...options, apiKey: endpoint.key, authToken: null });
    const body: Anthropic.MessageCreateParams = {
      ...fixed,
      system,
      messages: [...earlier, { role: "user", content: prompt }],
      ...(settings.stream !== false && { stream: true }),
    };
    // messages.create would warn of a deprecated model on every call, whatever the log level.
    return client.post("/v1/messages", { body, signal }).asResponse();
  }

  return oneAttempt(endpoint, timeoutMs, {
    send,
    readWhole: (body) => readMessage(body, mayThinkAloud),
    readStream: (events) => readStream(events, mayThinkAloud),
  });
}
