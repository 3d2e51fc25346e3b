import { z } from "zod";
import type { Failure, Usage } from "./types";

/** A response that arrived whole. */
export interface Received {
  status: number;
  headers: Headers;
  body: string;
}

const words = z.string().optional().catch(undefined);
const detail = z.object({
  message: words,
  type: words,
  code: z.union([z.string(), z.number()]).optional().catch(undefined),
  details: z.object({ error_code: words }).optional().catch(undefined),
});
const nested = z.object({ error: detail }).transform(({ error }) => error);
/**
 * Most servers nest the error. Gemini's is in a list, Ollama's and Transformers' can be a bare string, and older vLLM's
 * is at the top.
 */
const errorBody = z.union([
  nested,
  z.tuple([nested], z.unknown()).transform(([error]) => error),
  z.object({ error: z.string() }).transform(({ error }) => detail.parse({ message: error })),
  z.object({ detail: z.string() }).transform(({ detail: message }) => detail.parse({ message })),
  detail,
]);

const NO_CREDIT = /insufficient_quota|billing_(error|hard_limit|not_active)|spend_limit|credit balance|usage limits/i;
/** One request is larger than a minute's allowance, so waiting cannot help. */
const OVER_ALLOWANCE = /request too large/i;
const OVERFLOW = [
  /context.length.exceeded|maximum context length|exceeds the context window/i, // OpenAI, vLLM
  /longer than the maximum model length/i, // vLLM
  // vLLM gives the answer what the prompt leaves of the window. We never ask for less than 1 ourselves.
  /max_(completion_)?tokens must be at least 1\b/i,
  /(prompt|input) (is )?too long|exceed context limit/i, // Anthropic, Bedrock, Ollama
  /exceed_context_size|exceeds the available context size|context size has been exceeded/i, // llama.cpp
  /(exceeds|(longer|greater) than) the (model's )?context length/i, // Ollama, LM Studio
  /maximum number of tokens|prompt length/i, // Gemini, xAI
  /prompt has \d+ tokens, but the model takes at most/i, // Transformers
  /reduce the length of the messages/i, // Groq
];
const FILTERED = /content_filter|content_policy|invalid_prompt|content filtering|\bflagged\b|requires moderation/i;
/** OpenAI's refusal when reasoning has used up the output. It names a setting, but the next answer may be shorter. */
const OUTPUT_USED_UP = /output limit was reached/i;
const REFUSED_FIELD = /unknown (name|field|param)|unrecognized|unsupported|not supported|extra_forbidden|be verified/i;
/** The fields that a plan can leave out, each with the setting that does so. */
const OPTIONAL_FIELDS = [
  { field: /\bseed\b/, setting: "sendSeed: false" },
  { field: /\bstream(_options)?\b/, setting: "stream: false" },
];
/** A fault in the settings, which every request shares. */
const BAD_SETTING = [
  /model_not_found|invalid model|unsupported_(parameter|value)|unknown_parameter|unrecognized request argument/i,
  /unknown name|extra_forbidden|server is pinned to/i,
  /\b(temperature|max_tokens|max_completion_tokens|reasoning_effort|effort|thinking|output_config)\b/i,
];

function readError(body: string): z.infer<typeof detail> {
  try {
    return errorBody.parse(JSON.parse(body));
  } catch {
    return {};
  }
}

const isParticular = (said: string) => FILTERED.test(said) || OUTPUT_USED_UP.test(said);

function settingFor(said: string): string | undefined {
  return REFUSED_FIELD.test(said) ? OPTIONAL_FIELDS.find(({ field }) => field.test(said))?.setting : undefined;
}

function kindOf(status: number, said: string): Failure["kind"] {
  if (NO_CREDIT.test(said)) return "fatal";
  if (status === 429) return OVER_ALLOWANCE.test(said) ? "rejected" : "transient";
  if (status === 413 || OVERFLOW.some((pattern) => pattern.test(said))) return "overflow";
  if (status !== 401 && isParticular(said)) return "rejected";
  if (status === 501) return "fatal";
  if (status < 300 || status >= 500 || status === 408 || status === 409) return "transient";
  if (status < 400 || [401, 402, 403, 404, 405].includes(status)) return "fatal";
  return settingFor(said) !== undefined || BAD_SETTING.some((pattern) => pattern.test(said)) ? "fatal" : "rejected";
}

const DECIMAL = /^\d+(\.\d+)?$/;

export function retryAfterMs(headers: Headers): number | null {
  const milliseconds = headers.get("retry-after-ms") ?? "";
  if (DECIMAL.test(milliseconds)) return Math.ceil(Number(milliseconds));
  const after = headers.get("retry-after") ?? "";
  if (DECIMAL.test(after)) return Math.ceil(Number(after) * 1000);
  // Date.parse finds a date in nearly anything, "-1" included.
  const until = after.endsWith("GMT") ? Date.parse(after) : NaN;
  if (Number.isNaN(until)) return null;
  // The server's own clock, since ours may be off by more than the wait.
  const sent = Date.parse(headers.get("date") ?? "");
  return Math.max(0, until - (Number.isNaN(sent) ? Date.now() : sent));
}

function describe({ status, headers, body }: Received, message: string | undefined): string {
  const text = message ?? (body.trim() || "no body");
  if (status < 300) return `the reply is not a model's answer: ${text}`;
  if (status < 400) return `redirected to ${headers.get("location") ?? "another address"}; correct the base URL`;
  return text;
}

/** Why a response holds no answer. */
export function responseFailure(received: Received): Failure {
  const { status, headers, body } = received;
  const { message, type, code, details } = readError(body);
  const said = [type, code, details?.error_code, message ?? (status < 300 ? "" : body)].join(" ");
  // A stream has begun with 200, so an error in it gives its status as its code.
  const kind = kindOf(status < 300 && typeof code === "number" && code >= 400 && code < 600 ? code : status, said);
  const setting = kind === "fatal" ? settingFor(said) : undefined;
  // The advice comes first, because a long message loses its end.
  const advice = setting === undefined ? "" : `give this model "${setting}" in the plan, as its server said `;
  return {
    kind,
    particular: kind === "overflow" || (kind === "rejected" && isParticular(said)),
    message: `${advice}${status}: ${describe(received, message)}`,
    retryAfterMs: retryAfterMs(headers),
    // 503 and 529 turn a request away at the door; other server errors can follow the work.
    maybeBilled:
      status < 300 ||
      OUTPUT_USED_UP.test(said) ||
      (kind === "transient" && (status === 408 || (status >= 500 && ![503, 529].includes(status)))),
  };
}

const NEVER_SENT = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH|UND_ERR_CONNECT_TIMEOUT)$/;
const BAD_TLS = /CERT|^ERR_SSL_WRONG_VERSION|^UNABLE_TO_VERIFY/;

/** Why no whole response arrived. The SDKs and fetch each wrap the error that says so. */
export function connectionFailure(error: unknown, url: string): Failure {
  let root = error;
  while (root instanceof Error && root.cause instanceof Error) root = root.cause;
  const code = z.object({ code: z.string() }).safeParse(root).data?.code ?? "";
  const reason = (root instanceof Error ? root.message : String(root)) || code;
  return {
    kind: BAD_TLS.test(code) ? "fatal" : "transient",
    message: `the connection to ${new URL(url).host} failed: ${reason}`,
    retryAfterMs: null,
    maybeBilled: !NEVER_SENT.test(code) && !BAD_TLS.test(code),
  };
}

/** A 200 that must not be scored as the model's answer. */
export function unanswered(kind: Failure["kind"], message: string): { failure: Failure } {
  return { failure: { kind, message, retryAfterMs: null, maybeBilled: true } };
}

const SERVER_GAVE_UP = /^(error|abort|insufficient_system_resource)$/i;

/** A reply that ended for a reason that is not known to be a normal stop. */
export function abnormalEnd(reason: string, usage: Usage | null): { failure: Failure } {
  const gaveUp = SERVER_GAVE_UP.test(reason);
  // Anthropic's "refusal" is a safety classifier stepping in. A model that declines does so in text, and ends its turn.
  const filtered = FILTERED.test(reason) || reason === "refusal";
  const cause = filtered ? "the provider's content filter withheld the answer" : "the server ended the answer early";
  const { failure } = unanswered(gaveUp ? "transient" : "rejected", `${cause} (${reason})`);
  return { failure: { ...failure, particular: !gaveUp, usage } };
}

export const BROKEN_OFF = unanswered("transient", "the reply broke off before its end");

/** A request that no model worked on. */
export function unsent(kind: Failure["kind"], message: string): { failure: Failure } {
  return { failure: { kind, message, retryAfterMs: null, maybeBilled: false } };
}
