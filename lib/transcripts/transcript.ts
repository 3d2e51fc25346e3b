import { groupBy } from "@/lib/core/group";
import {
  type Call,
  type Compaction,
  isFailure,
  type Rollback,
  type Thread,
  type ToolCall,
  type Transcript,
} from "./types";

function commonestModel(calls: Call[]): string | null {
  const named = calls.filter(({ model }) => model !== null);
  const [commonest] = [...groupBy(named, ({ model }) => model)].sort(([, a], [, b]) => b.length - a.length);
  return commonest?.[0] ?? null;
}

/** Sorts a thread's events by kind, and places each among the others. */
export function transcriptOf({ events, createdAt, ...thread }: Thread): Transcript {
  const calls: Call[] = [];
  const toolCalls: ToolCall[] = [];
  const compactions: Compaction[] = [];
  const rollbacks: Rollback[] = [];
  let messages = 0;
  let asking: number | null = null;
  let startedAt: number | null = null;
  let endedAt: number | null = null;

  for (const event of events) {
    const { at } = event;
    if (at !== null) {
      startedAt = Math.min(startedAt ?? at, at);
      endedAt = Math.max(endedAt ?? at, at);
    }
    const place = { at, callsBefore: calls.length, toolCallsBefore: toolCalls.length };
    if (event.type === "message") {
      messages++;
      if (!event.sameCall) asking = null;
    } else if (event.type === "call") {
      const { model, context, cacheRead, cacheWrite, output, cost } = event;
      if (!event.continues) messages++;
      asking = calls.length;
      calls.push({ at, model, context, cacheRead, cacheWrite, output, cost });
    } else if (event.type === "tool") {
      const { name, outcome, size, text } = event;
      toolCalls.push({ at, name, outcome, size, call: asking, ...(text && { text }) });
    } else if (event.type === "compaction") {
      const before = event.stated ?? calls.at(-1)?.context ?? null;
      compactions.push({ ...place, trigger: event.trigger, before, after: null, messagesBefore: messages });
    } else rollbacks.push(place);
  }
  for (const compaction of compactions) compaction.after = calls[compaction.callsBefore]?.context ?? null;

  return {
    ...thread,
    model: commonestModel(calls),
    startedAt: startedAt ?? createdAt,
    endedAt: endedAt ?? createdAt,
    messages,
    calls,
    toolCalls,
    compactions,
    rollbacks,
  };
}

/** The figures by which a transcript is listed. */
export function countsOf({ messages, calls, toolCalls, compactions }: Transcript) {
  const sizes = compactions.flatMap(({ before }) => before ?? []);
  return {
    messages,
    calls: calls.length,
    first: calls[0]?.context ?? null,
    peak: calls.length > 0 ? calls.reduce((peak, { context }) => Math.max(peak, context), 0) : null,
    toolCalls: toolCalls.length,
    toolErrors: toolCalls.filter(({ outcome }) => isFailure(outcome)).length,
    compactions: compactions.length,
    meanBefore: sizes.length > 0 ? sizes.reduce((sum, size) => sum + size, 0) / sizes.length : null,
  };
}
