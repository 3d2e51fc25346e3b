import { z } from "zod";
import type { Failure } from "./types";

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
  code: words,
  details: z.object({ error_code: words }).optional().catch(undefined),
});
/** Most servers nest the error. Ollama's can be a bare string, and older vLLM puts it at the top. */
const errorBody = z.union([
  z.object({ error: detail }).transform(({ error }) => error),
  z.object({ error: z.string() }).transform(({ error }) => detail.parse({ message: error })),
  detail,
]);

const NO_CREDIT = /insufficient_quota|billing_(error|hard_limit|not_active)|spend_limit|credit balance|usage limits/i;
/** One request is larger than a minute's allowance, so waiting cannot help. */
const OVER_ALLOWANCE = /request too large/i;
const OVERFLOW = [
  /context_length_exceeded|maximum context length|exceeds the context window/i, // OpenAI, vLLM
  /longer than the maximum model length/i, // vLLM
  /prompt is too long|exceed context limit/i, // Anthropic
  /exceed_context_size|exceeds the available context size|context size has been exceeded/i, // llama.cpp
  /exceeds the (model's )?context length|prompt too long/i, // Ollama
];
const FILTERED = /content_filter|content_policy|invalid_prompt|content filtering/i;
/** A fault in the settings, which every request shares. */
const BAD_SETTING = [
  /model_not_found|invalid model|unsupported_(parameter|value)|unknown_parameter|unrecognized request argument/i,
  /\b(temperature|max_tokens|max_completion_tokens|reasoning_effort|effort|thinking|output_config)\b/i,
];

function readError(body: string): z.infer<typeof detail> {
  try {
    return errorBody.parse(JSON.parse(body));
  } catch {
    return {};
  }
}

function kindOf(status: number, said: string): Failure["kind"] {
  if (NO_CREDIT.test(said)) return "fatal";
  if (status === 429) return OVER_ALLOWANCE.test(said) ? "rejected" : "transient";
  if (status === 413 || OVERFLOW.some((pattern) => pattern.test(said))) return "overflow";
  if (FILTERED.test(said)) return "rejected";
  if (status === 501) return "fatal";
  if (status < 300 || status >= 500 || status === 408 || status === 409) return "transient";
  if (status < 400 || [401, 402, 403, 404, 405].includes(status)) return "fatal";
  return BAD_SETTING.some((pattern) => pattern.test(said)) ? "fatal" : "rejected";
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
  const kind = kindOf(status, [type, code, details?.error_code, message ?? (status < 300 ? "" : body)].join(" "));
  return {
    kind,
    message: `${status}: ${describe(received, message)}`,
    retryAfterMs: retryAfterMs(headers),
    // 503 and 529 turn a request away at the door; other server errors can follow the work.
    maybeBilled:
      status < 300 || (kind === "transient" && (status === 408 || (status >= 500 && ![503, 529].includes(status)))),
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

/** A request that no model worked on. */
export function unsent(kind: Failure["kind"], message: string): { failure: Failure } {
  return { failure: { kind, message, retryAfterMs: null, maybeBilled: false } };
}
