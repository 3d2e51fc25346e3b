import { UserError } from "./errors";
import { displayJson } from "./text";

const LEVELS = ["debug", "info", "warn", "error"] as const;
export type LogLevel = (typeof LEVELS)[number];

// The CLI and the web app are bundled apart but share a process.
declare global {
  var rotmapLog: { level: LogLevel; secrets: string[] } | undefined;
}

export function parseLevel(text: string): LogLevel {
  const level = LEVELS.find((name) => name === text);
  if (level) return level;
  throw new UserError("invalid", `ROTMAP_LOG must be one of ${LEVELS.join(", ")}, not "${text}".`);
}

/** `secrets` are struck from every line, should some library's message quote one. */
export function setUpLog(level: LogLevel, secrets: (string | null | undefined)[]): void {
  globalThis.rotmapLog = { level, secrets: secrets.flatMap((secret) => (secret && secret.length >= 8 ? secret : [])) };
}

/** Drizzle's message ends in the query's parameters, which can be a session's token or someone's answers. */
export const withoutParams = (text: string) => text.replace(/\nparams: [^]*/, "");

function describe(error: Error): object {
  const frames = error.stack?.split(error.message).at(-1)?.split("\n") ?? [];
  return {
    message: withoutParams(error.message),
    code: "code" in error ? error.code : undefined,
    digest: "digest" in error ? error.digest : undefined,
    stack: frames.map((line) => line.trim()).filter((line) => line.startsWith("at ")),
    cause: error.cause instanceof Error ? error.cause : undefined,
  };
}

export function logLine(level: LogLevel, message: string, fields: object, secrets: string[]): string {
  const entry = { time: new Date().toISOString(), level, message, ...fields };
  const line = JSON.stringify(entry, (_name, value: unknown) => {
    if (value instanceof Error) return describe(value);
    if (typeof value !== "string") return value;
    return secrets
      .reduce((text, secret) => text.replaceAll(secret, "[secret]"), value)
      .replace(/rotmap_[a-z0-9]{40}/g, "[secret]");
  });
  return displayJson(line);
}

/** One JSON object to a line, on standard error. */
export function log(level: LogLevel, message: string, fields: object = {}): void {
  const { level: least = "warn", secrets = [] } = globalThis.rotmapLog ?? {};
  if (LEVELS.indexOf(level) < LEVELS.indexOf(least)) return;
  process.stderr.write(`${logLine(level, message, fields, secrets)}\n`);
}
