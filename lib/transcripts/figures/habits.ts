import { groupBy } from "@/lib/core/group";
import type { Rollback, Transcript, Trigger } from "../types";
import type { Settled } from "./failures";
import { type Habits, habitsSchema } from "./reply";

export const MANY_COMPACTIONS = 3;
/** In characters: about 5,000 tokens. */
export const LARGE_RESULT = 20_000;
const CHARACTERS_A_TOKEN = 4;
export const LONG_RUN = 3;
/** A rollback within this many tool calls of a run's end counts as the answer to it. */
const SOON = 3;

/** Sums leave out a zero. */
export const habitsIn = (bins: Record<string, number>): Habits =>
  habitsSchema.parse(Object.fromEntries(Object.keys(habitsSchema.shape).map((name) => [name, bins[name] ?? 0])));

const total = <T>(items: T[], amountOf: (item: T) => number) => items.reduce((sum, item) => sum + amountOf(item), 0);

/**
 * The tokens that large results added to later calls. A result counts for no more than the context then grew, and only
 * until a compaction, a rollback or a fall in the context may have removed it.
 */
function largeResults({ calls, toolCalls, compactions, rollbacks }: Transcript) {
  const large = toolCalls.filter(({ size }) => size >= LARGE_RESULT);
  const byCall = groupBy(large, ({ call }) => call);
  const cuts = new Set([...compactions, ...rollbacks].map(({ callsBefore }) => callsBefore));
  let carried = 0;
  let largeResent = 0;
  for (const [index, { context }] of calls.entries()) {
    const growth = context - (calls[index - 1]?.context ?? context);
    const added = total(byCall.get(index - 1) ?? [], ({ size }) => Math.round(size / CHARACTERS_A_TOKEN));
    carried = cuts.has(index) ? 0 : Math.max(0, carried + Math.min(added, growth));
    largeResent += carried;
  }
  return { largeResults: large.length, largeResent };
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
