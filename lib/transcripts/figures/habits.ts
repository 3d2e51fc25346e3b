import { groupBy } from "@/lib/core/group";
import type { Rollback, Transcript, Trigger } from "../types";
import type { Settled } from "./failures";
import { type Habits, habitsSchema } from "./reply";

export const MANY_COMPACTIONS = 3;
/** In tokens. */
export const LARGE_RESULT = 5000;
export const LONG_RUN = 3;
/** A rollback within this many tool calls of a run's end counts as the answer to it. */
const SOON = 3;

/** Sums leave out a zero. */
export const habitsIn = (bins: Record<string, number>): Habits =>
  habitsSchema.parse(Object.fromEntries(Object.keys(habitsSchema.shape).map((name) => [name, bins[name] ?? 0])));

const total = <T>(items: T[], amountOf: (item: T) => number) => items.reduce((sum, item) => sum + amountOf(item), 0);

/**
 * A call's tool results are measured by how much the context then grew beyond the call's own output, since logs shorten
 * results and an image has no length. They count in each later call, until a compaction, rollback or fall may remove them.
 */
function largeResults({ calls, toolCalls, compactions, rollbacks }: Transcript) {
  const usedTools = new Set(toolCalls.map(({ call }) => call));
  const cuts = new Set([...compactions, ...rollbacks].map(({ callsBefore }) => callsBefore));
  const found = { largeResults: 0, largeResent: 0 };
  let carried = 0;
  for (const [index, { context, model }] of calls.entries()) {
    const last = calls[index - 1];
    if (!last || cuts.has(index)) {
      carried = 0;
      continue;
    }
    const growth = context - last.context;
    if (usedTools.has(index - 1) && model === last.model && growth - last.output >= LARGE_RESULT) {
      found.largeResults++;
      carried += growth - last.output;
    }
    if (growth < 0) carried = Math.max(0, carried + growth);
    found.largeResent += carried;
  }
  return found;
}

/** Runs in which one tool fails again and again, with no other tool call between. */
function retryRuns(tools: Settled[], rollbacks: Rollback[]) {
  let run = 0;
  const numbered = groupBy([...tools.entries()], ([index, tool]) => {
    if (tool.outcome === "ok") return null;
    return tool.afterFailure && tools[index - 1]?.name === tool.name ? run : ++run;
  });
  numbered.delete(null);
  const runs = [...numbered.values()].filter(({ length }) => length >= LONG_RUN);
  const rolledBackAt = new Set(rollbacks.map(({ toolCallsBefore }) => toolCallsBefore));
  const answered = ([, { place }]: [number, Settled]) =>
    Array.from({ length: SOON + 1 }, (_, later) => place + 1 + later).some((at) => rolledBackAt.has(at));
  return {
    retryRuns: runs.length,
    retries: total(runs, ({ length }) => length),
    runsRolledBack: runs.filter((failures) => failures.some(answered)).length,
  };
}

export function habitsOf(transcript: Transcript, tools: Settled[]): Habits {
  const { calls, compactions, rollbacks } = transcript;
  const promptTokens = total(calls, ({ context }) => context);
  const many = compactions.length >= MANY_COMPACTIONS;
  const first = transcript.forkedFrom === null ? (calls[0]?.context ?? 0) : 0;
  const by = (wanted: Trigger) => compactions.filter(({ trigger }) => trigger === wanted);
  const sizes = (wanted: Trigger) => by(wanted).flatMap(({ before }) => before ?? []);
  return {
    promptTokens,
    manyCompactions: Number(many),
    manyCompactionsTokens: many ? promptTokens : 0,
    starts: Number(first > 0),
    firstTokens: first,
    firstResent: total(calls, ({ context }) => Math.min(first, context)),
    ...largeResults(transcript),
    ...retryRuns(tools, rollbacks),
    rollbacks: rollbacks.length,
    auto: by("auto").length,
    manual: by("manual").length,
    untriggered: by(null).length,
    autoTokens: total(sizes("auto"), Number),
    autoSized: sizes("auto").length,
    manualTokens: total(sizes("manual"), Number),
    manualSized: sizes("manual").length,
  };
}
