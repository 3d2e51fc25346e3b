import { UserError } from "@/lib/core/errors";
import type { ModelSettings } from "./types";

export interface Endpoint {
  url: string;
  /** Null for a server that needs none. */
  key: string | null;
}

type Remote = Exclude<ModelSettings["provider"], "simulated">;
type Env = Record<string, string | undefined>;

/** `compatible` has no usual key, so that OpenAI's is never sent to another server unasked. */
const USUAL: Record<Remote, { keyVariable: string; urlVariable: string; url: string } | null> = {
  openai: { keyVariable: "OPENAI_API_KEY", urlVariable: "OPENAI_BASE_URL", url: "https://api.openai.com/v1" },
  anthropic: { keyVariable: "ANTHROPIC_API_KEY", urlVariable: "ANTHROPIC_BASE_URL", url: "https://api.anthropic.com" },
  compatible: null,
};

const VARIABLE_NAME = /^[A-Za-z_]\w*$/;
const HEADER_SAFE = /^[!-~]+$/;

/** The messages never quote the value, which may hold a secret. */
function checkedUrl(text: string, source: string): string {
  const url = URL.canParse(text) ? new URL(text) : null;
  if (!url || !["http:", "https:"].includes(url.protocol)) {
    throw new UserError("invalid", `${source} must be an address that starts with http:// or https://.`);
  }
  if (url.username || url.password || url.search || url.hash) {
    throw new UserError("invalid", `${source} cannot hold a user name, password, query or fragment.`);
  }
  return url.href.replace(/\/+$/, "");
}

function findUrl(provider: Remote, { id, baseUrl }: ModelSettings, env: Env): string {
  if (baseUrl !== undefined) return checkedUrl(baseUrl, `The baseUrl of ${id}`);
  const usual = USUAL[provider];
  if (!usual) throw new UserError("invalid", `${id} needs a baseUrl, such as http://localhost:11434/v1 for Ollama.`);
  const given = env[usual.urlVariable]?.trim();
  return given ? checkedUrl(given, usual.urlVariable) : usual.url;
}

function findKey(provider: Remote, { id, apiKeyEnv }: ModelSettings, env: Env): string | null {
  const variable = apiKeyEnv ?? USUAL[provider]?.keyVariable;
  if (variable === undefined) return null;
  if (!VARIABLE_NAME.test(variable)) {
    throw new UserError("invalid", `The apiKeyEnv of ${id} must be the name of an environment variable, not a key.`);
  }
  const key = env[variable]?.trim();
  if (!key) throw new UserError("invalid", `${id} needs a key. Set the environment variable ${variable}.`);
  if (!HEADER_SAFE.test(key)) {
    throw new UserError("invalid", `${variable} holds a space, a line break or another character that no key has.`);
  }
  return key;
}

export function findEndpoint(provider: Remote, settings: ModelSettings, env: Env): Endpoint {
  return { url: findUrl(provider, settings, env), key: findKey(provider, settings, env) };
}
