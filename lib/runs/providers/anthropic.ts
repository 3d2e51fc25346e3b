import Anthropic from "@anthropic-ai/sdk";
import { z } from "zod";
import { effortAmong, oneAttempt } from "./attempt";
import type { Endpoint } from "./endpoint";
import { unanswered } from "./failure";
import type { Ending, ModelSettings, Provider } from "./types";

const EFFORTS = ["none", "low", "medium", "high", "xhigh", "max"] as const;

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

function readMessage(body: unknown): Ending {
  const { model, content, stop_reason: stop, usage } = message.parse(body);
  // This is a safety classifier stepping in. A model that declines does so in text, and ends its turn.
  if (stop === "refusal") return unanswered("rejected", "the provider's content filter withheld the answer");
  return {
    reply: {
      answer: content.map(({ type, text }) => (type === "text" ? text : "")).join(""),
      cut: stop === "max_tokens" || stop === "model_context_window_exceeded",
      usage: usage && {
        // input_tokens leaves out what was cached.
        inputTokens: usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens,
        outputTokens: usage.output_tokens,
      },
      modelVersion: model,
    },
  };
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

  return oneAttempt(endpoint, timeoutMs, async ({ system, prompt, signal }, options) => {
    const client = new Anthropic({ ...options, apiKey: endpoint.key, authToken: null });
    const body: Anthropic.MessageCreateParamsNonStreaming = {
      ...fixed,
      system,
      messages: [{ role: "user", content: prompt }],
    };
    // messages.create would warn of a deprecated model on every call, whatever the log level.
    return readMessage(await client.post("/v1/messages", { body, signal }));
  });
}
