export interface Message {
  role: "user" | "assistant";
  content: string;
}

export interface Ask {
  system: string;
  /** In an episode, the conversation before the prompt. */
  earlier?: Message[];
  prompt: string;
  /** The length of it all, by our count. */
  tokens?: number;
  /** The sampling seed, which has nothing to do with the content's. */
  seed: number;
  signal: AbortSignal;
}

export interface Usage {
  inputTokens: number;
  /** Reasoning tokens included. */
  outputTokens: number;
}

export interface Reply {
  answer: string;
  /** The answer was stopped by the limit on output. */
  cut: boolean;
  /** It was cut, and nothing shows that the text is an answer and not unfinished reasoning. */
  maybeReasoning?: boolean;
  /** Null where the server does not report it. */
  usage: Usage | null;
  /** The model that the server says it ran. */
  modelVersion: string | null;
}

export interface Failure {
  /**
   * `transient`: a rate limit, time-out, lost connection or server error, worth another try.
   * `overflow`: the context is too long for the model. `rejected`: this request was refused for another reason.
   * `shortened`: the server answered, but had dropped part of the prompt.
   * `fatal`: no request can succeed (a bad key, no credit, an unknown model or parameter), so the run should stop.
   */
  kind: "transient" | "overflow" | "rejected" | "shortened" | "fatal";
  /** Holds no key. */
  message: string;
  /** How long the server asked us to wait. */
  retryAfterMs: number | null;
  /** The server may have done the work and charged for it, as after a time-out. */
  maybeBilled: boolean;
  /** The cause lies in this prompt or its answer, so it is no sign that the server is down. */
  particular?: boolean;
  /** What the server counted, if it said. */
  usage?: Usage | null;
}

export type Ending = { reply: Reply } | { failure: Failure };

export const usageOf = (ending: Ending) => ("reply" in ending ? ending.reply.usage : (ending.failure.usage ?? null));

/** Makes one attempt, and never retries: the runner does, so that each attempt counts against the budget. */
export type Provider = (ask: Ask) => Promise<Ending>;

export const PROVIDER_NAMES = ["openai", "anthropic", "compatible", "simulated"] as const;

export interface ModelSettings {
  provider: (typeof PROVIDER_NAMES)[number];
  /** The provider's name for the model. */
  id: string;
  baseUrl?: string;
  /** The environment variable that holds the key, in place of the provider's usual one. */
  apiKeyEnv?: string;
  maxOutputTokens: number;
  temperature?: number;
  reasoningEffort?: string;
  /** Each of these is true unless given. */
  sendSeed?: boolean;
  stream?: boolean;
  thinks?: boolean;
  timeoutMs: number;
}
