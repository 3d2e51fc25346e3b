import { UserError } from "@/lib/core/errors";
import type { Json } from "@/lib/core/trial";
import type { CallEvent, Thread, ThreadEvent, ToolEvent } from "@/lib/transcripts/types";
import { Reading } from "../log";
import {
  contentText,
  dollars,
  type Fields,
  fields,
  isFields,
  keyOf,
  list,
  nameOf,
  newThread,
  projectOf,
  text,
  threadId,
  timeOf,
  titleOf,
  tokens,
  ToolUse,
} from "../values";

// A session as version 1 has it in every kind of storage. Version 2's messages are put into the same shape.

export const AGENT = "opencode";

export interface Message {
  info: Fields;
  parts: Fields[];
}

const OTHER_PARTS = /^(text|reasoning|file|step-start|step-finish|snapshot|patch|agent|subtask|retry|compaction|tool)$/;
const STOPPED =
  /^(Error: )?(Tool execution (aborted|interrupted)|The user (rejected permission|dismissed|has specified a rule))/;

/** See anomalyco/opencode, packages/schema/src/session-message.ts. Null for what is no message of the conversation. */
export function fromVersion2(message: Fields, reading: Reading): Message | null {
  const { type, time } = message;
  if (type === "assistant") {
    const parts = list(message.content).map((part) => ({ ...part, tool: part.name ?? null, callID: part.id ?? null }));
    return { info: { ...message, role: "assistant", modelID: fields(message.model).id }, parts };
  }
  if (type === "compaction") {
    const auto = message.reason === undefined ? null : message.reason === "auto";
    const isDone = (message.status ?? "completed") === "completed";
    return isDone ? { info: { role: "user", time }, parts: [{ type, auto, summarised: true }] } : null;
  }
  if (/^(user|synthetic|shell|skill)$/.test(text(type) ?? ""))
    return { info: { role: "user", time }, parts: [{ type: "text", text: message.text }] };
  if (!/^(system|idle|(agent|model|location)-switched)$/.test(text(type) ?? "")) reading.unknown(type);
  return null;
}

function toolOf(part: Fields, key: string, at: number | null, reading: Reading): ToolEvent {
  const state = fields(part.state);
  const use = new ToolUse(reading, key, timeOf(fields(state.time).start) ?? at, part.tool, state.input);
  if (state.status === "error") {
    const error = text(state.error) ?? text(fields(state.error).message) ?? "";
    return use.answer(STOPPED.test(error) || fields(state.error).type === "aborted" ? "stopped" : "error", error);
  }
  if (state.status !== "completed") return use.event;
  const result = contentText(state.output ?? state.content);
  if (part.tool === "invalid") return use.answer("error", result);
  const { exit } = fields(state.metadata ?? state.structured);
  return use.answer(typeof exit === "number" && exit !== 0 ? "exit" : "ok", result);
}

/** A call for each step, with the tool calls that came before its `step-finish`. */
function replyEvents({ info, parts }: Message, key: string, at: number | null, reading: Reading): ThreadEvent[] {
  const events: ThreadEvent[] = [];
  const asked: ToolEvent[] = [];
  let steps = 0;
  let tools = 0;
  function finish(step: Fields): void {
    const used = fields(step.tokens);
    const cache = fields(used.cache);
    const context = tokens(used.input, cache.read, cache.write);
    if (context === 0) return;
    const call: CallEvent = {
      type: "call",
      key: keyOf(key, steps, context),
      at,
      model: nameOf(info.modelID),
      context,
      cacheRead: tokens(cache.read),
      cacheWrite: tokens(cache.write),
      output: tokens(used.output, used.reasoning),
      cost: dollars(step.cost),
      ...(steps++ > 0 && { continues: true }),
    };
    events.push(call, ...asked.splice(0));
  }

  for (const part of parts) {
    if (part.type === "tool") asked.push(toolOf(part, keyOf(key, part.callID, tools++), at, reading));
    else if (part.type === "step-finish") finish(part);
  }
  if (steps === 0) finish(info);
  if (steps === 0) events.push({ type: "message", key, at, ...(!fields(info.time).completed && { unfinished: true }) });
  return [...events, ...asked];
}

export async function sessionThread(
  session: Fields,
  messages: Iterable<Message> | AsyncIterable<Message>,
  reading: Reading,
): Promise<Thread> {
  const id = text(session.id);
  if (id === null) throw new UserError("unreadable", "It holds an OpenCode session that has no id.");
  const parent = text(session.parentID);
  const origin = text(fields(session.fork).sessionID);
  const events: ThreadEvent[] = [];
  const occurrences = new Map<string, number>();
  let marker: { place: number; event: ThreadEvent } | null = null;
  let firstPrompt: string | null = null;

  for await (const message of messages) {
    const { info, parts } = message;
    const at = timeOf(fields(info.time).created);
    // A fork copies messages under new ids, but with their times. Subagents are not forked, and often start together.
    const moment = keyOf(parent === null && at !== null ? null : id, info.role, at);
    const occurrence = occurrences.get(moment) ?? 0;
    occurrences.set(moment, occurrence + 1);
    const key = keyOf(moment, occurrence);
    const compaction = (auto: Json | undefined): ThreadEvent => {
      const trigger = typeof auto === "boolean" ? (auto ? "auto" : "manual") : null;
      return { type: "compaction", key: keyOf(key, "compaction"), at, trigger, stated: null };
    };
    for (const { type } of parts) if (!OTHER_PARTS.test(text(type) ?? "")) reading.unknown(type);

    if (info.role === "user") {
      const request = parts.find(({ type }) => type === "compaction");
      if (request?.summarised) events.push(compaction(request.auto));
      else if (request) marker = { place: events.length, event: compaction(request.auto) };
      firstPrompt ??= text(parts.find(({ type }) => type === "text")?.text);
      events.push({ type: "message", key, at });
    } else if (info.role !== "assistant") reading.unknown(info.role);
    else if (info.summary === true) {
      // A compaction whose summary failed left the context as it was.
      if (!info.error) {
        events.splice(marker?.place ?? events.length, 0, marker?.event ?? compaction(null));
        marker = null;
      }
      events.push({ type: "message", key, at });
    } else events.push(...replyEvents(message, key, at, reading));
  }
  if (isFields(session.revert)) events.push({ type: "rollback", key: keyOf(id, session.revert.messageID), at: null });

  return newThread(id, AGENT, {
    parent: parent && threadId(parent),
    forkedFrom: origin && threadId(origin),
    title: titleOf(session.title, firstPrompt ?? ""),
    project: projectOf(session.directory ?? fields(session.location).directory),
    createdAt: timeOf(fields(session.time).created),
    events,
  });
}
