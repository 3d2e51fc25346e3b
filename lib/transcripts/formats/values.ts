import { hash } from "node:crypto";
import { contentId } from "@/lib/core/ids";
import { displayLine } from "@/lib/core/text";
import type { Json } from "@/lib/core/trial";
import {
  isFailure,
  MAX_COST,
  MAX_KEPT_TEXT,
  MAX_NAME,
  MAX_TIME,
  MAX_TITLE,
  MAX_TOKENS,
  type Thread,
  THREAD_ID,
  type ToolEvent,
  type ToolOutcome,
} from "../types";

// Logs have no schema that holds across versions, so each value is checked where it is taken. Every string that is
// kept passes through one of these functions.

export type Fields = Partial<Record<string, Json>>;
type Value = Json | undefined;

export const isFields = (value: unknown): value is Record<string, Json> =>
  typeof value === "object" && value !== null && !Array.isArray(value);
export const fields = (value: Value): Fields => (isFields(value) ? value : {});
export const list = (value: Value): Fields[] => (Array.isArray(value) ? value.filter(isFields) : []);
export const text = (value: Value) => (typeof value === "string" && value !== "" ? value : null);

const upTo = (most: number, value: Value) => (typeof value === "number" && value >= 0 && value <= most ? value : null);
export const tokens = (...values: Value[]) =>
  Math.min(
    MAX_TOKENS,
    values.reduce<number>((sum, value) => sum + Math.round(upTo(MAX_TOKENS, value) ?? 0), 0),
  );
export const dollars = (value: Value) => upTo(MAX_COST, value);

/** A time with no offset is taken for UTC, so that a log reads the same on every machine. */
export function timeOf(value: Value): number | null {
  const given = typeof value === "string" ? Date.parse(/T[\d:.]+$/.test(value) ? `${value}Z` : value) : value;
  const time = upTo(MAX_TIME, given);
  return time === null ? null : Math.round(time);
}

/** The text of a message or a result, which is a string or a list of blocks. */
export function contentText(content: Value): string {
  if (typeof content === "string") return content;
  return list(content)
    .flatMap((block) => text(block.text) ?? [])
    .join("\n");
}

export const keyOf = (...parts: (Value | Fields)[]) => hash("sha256", JSON.stringify(parts), "base64url").slice(0, 14);

/** The agent's own id, where it can stand in a link. */
export const threadId = (given: string) => (THREAD_ID.test(given) ? given : contentId(given, 20));

export const isUuid = (id: string) => /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(id);

/** A copy, because a slice would keep the whole of a long string in memory. */
const start = (whole: string, length: number) => Buffer.from(whole.slice(0, length)).toString();

export function nameOf(value: Value): string | null {
  return typeof value === "string" ? displayLine(start(value, MAX_NAME)) || null : null;
}

/** A model can put anything where a tool's name belongs, a whole command included. */
const toolName = (value: Value) =>
  typeof value === "string" && value.length <= MAX_NAME && /^[\w.:/-]+$/.test(value) ? value : "(unnamed)";

/** The name of the working folder, without the path to it. */
export const projectOf = (folder: Value) => nameOf(text(folder)?.split(/[\\/]/).findLast(Boolean));

/** Shorter than this, a title may well begin as its prompt does without being a copy of it. */
const SHORTEST_COPY = 24;
/** An address, an assignment, a long word with a digit in it, or a very long word. */
const LIKE_A_SECRET = /:\/\/|\w[=@]\S|^(?=.*\d).{16,}|.{32,}/;

/** An agent that fails to make a title uses the prompt, and one that succeeds may quote a key from it. */
export function titleOf(value: Value, firstPrompt: string): string | null {
  const title = displayLine(
    text(value)
      ?.trim()
      .split("\n", 1)[0]
      ?.slice(0, 10 * MAX_TITLE) ?? "",
  );
  const opening = title.slice(0, SHORTEST_COPY);
  if (opening.length === SHORTEST_COPY && displayLine(firstPrompt.slice(0, 10 * MAX_TITLE)).startsWith(opening))
    return null;
  const words = title.split(" ").map((word) => (LIKE_A_SECRET.test(word) ? "…" : word));
  return start(words.join(" "), MAX_TITLE) || null;
}

export function newThread(id: string, agent: string, known: Partial<Thread>): Thread {
  return {
    id: threadId(id),
    agent,
    parent: null,
    forkedFrom: null,
    title: null,
    project: null,
    window: null,
    createdAt: null,
    simulated: false,
    events: [],
    ...known,
  };
}

/** A tool call that waits for its result. */
export class ToolUse {
  readonly event: ToolEvent;
  /** Null unless text is kept. */
  private readonly input: string | null;

  constructor({ keepText }: { keepText: boolean }, key: string, at: number | null, name: Value, input: Value) {
    this.event = { type: "tool", key, at, name: toolName(name), outcome: "unanswered", size: 0 };
    this.input = keepText
      ? start(typeof input === "string" ? input : JSON.stringify(input ?? {}), MAX_KEPT_TEXT)
      : null;
  }

  answer(outcome: ToolOutcome, result: string): ToolEvent {
    this.event.outcome = outcome;
    this.event.size = result.length;
    if (this.input !== null && isFailure(outcome))
      this.event.text = { input: this.input, error: start(result, MAX_KEPT_TEXT) };
    return this.event;
  }
}
