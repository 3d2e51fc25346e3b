import { formatBounds, formatCount, formatDollars, percent, plural } from "@/lib/core/format";
import { valueLabel } from "@/lib/core/labels";
import type { FailureKind, Test } from "./failures";
import { LARGE_RESULT, LONG_RUN, MANY_COMPACTIONS } from "./habits";
import type { TranscriptSort } from "./params";
import type { Habits, Rate, TranscriptFigures, TranscriptLine } from "./reply";

// What the tab and the command say, so that both say the same.

export const QUESTIONS = {
  work: "Where does the work happen?",
  failures: "Do tool calls fail more there?",
  habits: "What would help?",
};

export const tokensText = (tokens: number) => valueLabel("length", String(tokens));

/** "167k", for a size that need not be exact. */
export const roughly = (tokens: number) =>
  tokensText(tokens < 1000 ? Math.round(tokens) : Number(tokens.toPrecision(tokens < 1e5 ? 2 : 3)));

export const share = (part: number, whole: number) => `${percent(whole > 0 ? part / whole : 0, 0)}%`;

export const bandText = ({ above, upTo }: { above: number; upTo: number }) =>
  `${tokensText(above)}–${tokensText(upTo)}`;

export const fifthText = (fifth: number) => `${(fifth - 1) * 20}–${fifth * 20}%`;

export function rateText({ failed, n, bounds }: Rate): string {
  if (!bounds) return "no tool calls";
  return `${percent(failed / n)}% ${formatBounds(bounds)}, ${formatCount(failed)} of ${formatCount(n)}`;
}

function modelsText(models: string[]): string {
  const names = models.slice(0, 4).map((model) => model || "an unnamed model");
  return names.join(", ") + (models.length > names.length ? ` and ${models.length - names.length} more` : "");
}

export function tallyText({ threads, work }: TranscriptFigures): string {
  const known = work.calls > work.unpricedCalls;
  const least = work.unpricedCalls > 0 ? "at least " : "";
  return [
    plural(threads.main, "transcript"),
    threads.subagents > 0 && plural(threads.subagents, "subagent"),
    plural(work.calls, "call"),
    known && least + formatDollars(work.cost, work.estimatedCalls > 0),
  ]
    .filter(Boolean)
    .join(" · ");
}

export function workSentence({ work, beyond }: TranscriptFigures): string {
  if (work.median === null) return "These logs do not say how large the context was.";
  const [first, ...others] = beyond?.models ?? [];
  if (!beyond || !first) return `Half of all calls had a context of about ${tokensText(work.median)} tokens or more.`;
  const known = work.unpricedCalls > 0 ? "known spend" : "spend";
  const spend = beyond.of.cost > 0 ? `, and ${share(beyond.cost, beyond.of.cost)} of the ${known},` : "";
  const whose = beyond.of.calls < work.calls ? ` to ${modelsText(beyond.models.map(({ model }) => model))}` : "";
  const lead = `${share(beyond.calls, beyond.of.calls)} of calls${whose}${spend} went beyond`;
  if (beyond.study === null) return `${lead} ${tokensText(first.countedFrom)} tokens.`;
  if (others.length > 0) return `${lead} their model’s safe length.`;
  const what = first.longestTested ? "the longest length tested" : "the model’s safe length";
  return `${lead} ${tokensText(first.length)} tokens, ${what}.`;
}

/** What the share beyond a length rests on, and what it leaves out. */
export function beyondNotes({ beyond }: TranscriptFigures): string[] {
  if (!beyond) return [];
  const { models, neverSafe, unmeasured } = beyond;
  const study = beyond.study ?? "";
  const target = beyond.target ?? 0;
  const lengths = models.map(
    ({ model, length, longestTested }) =>
      `${model} up to ${tokensText(length)}${longestTested ? " (the longest tested, so more is untested, not unsafe)" : ""}`,
  );
  const rounded = models.find(({ length, countedFrom }) => length !== countedFrom);
  return [
    study !== "" && models.length > 0 && `Safe at a ${target}% target in the study ${study}: ${lengths.join("; ")}.`,
    neverSafe.length > 0 && `The study ${study} shows no length to be safe at ${target}% for ${modelsText(neverSafe)}.`,
    unmeasured.length > 0 && `The study ${study} has no length in tokens for ${modelsText(unmeasured)}.`,
    rounded &&
      `Sizes are kept to the thousand tokens, so ${formatCount(rounded.length)} counts as ${tokensText(rounded.countedFrom)}.`,
  ].filter((note) => typeof note === "string");
}

export function workNotes({ work, threads }: TranscriptFigures): string[] {
  return [
    work.estimatedCalls > 0 &&
      "A cost that was not logged is estimated (~) at list prices, with cached tokens priced as cached.",
    work.unpricedCalls > 0 && `Spend leaves out ${plural(work.unpricedCalls, "call")} with no known price.`,
    work.callsWithoutWindow > 0 &&
      `The fifths leave out ${plural(work.callsWithoutWindow, "call")} with no known window.`,
    work.callsWithListedWindow > 0 &&
      `For ${plural(work.callsWithListedWindow, "call")} the window is the model’s largest, as the log gives none: the agent may have had less.`,
    threads.unsized > 0 && `${plural(threads.unsized, "transcript")} logged no context size.`,
  ].filter((note) => note !== false);
}

/** "25% higher", "3.1 times as high" or "40% lower". */
function changeText(ratio: number): string {
  if (ratio >= 2) return ratio > 100 ? "over 100 times as high" : `${Number(ratio.toPrecision(2))} times as high`;
  return `${percent(Math.abs(ratio - 1), 0)}% ${ratio < 1 ? "lower" : "higher"}`;
}

export function oddsText({ oddsRatio }: Test): string {
  if (!oddsRatio) return "nothing to compare";
  const times = (ratio: number) => (ratio > 100 ? ">100" : ratio.toFixed(2));
  return `${times(oddsRatio.estimate)}× [${times(oddsRatio.lower)}, ${times(oddsRatio.upper)}]`;
}

export const pText = ({ p }: Test) => (p === null ? "" : p < 0.001 ? "< 0.001" : p.toFixed(3));

/** Bounds that allow this much are too wide for "no sign" to reassure anyone. */
const WIDE = 1.5;

export function failureSentence({ failures: { n, failed, byLength } }: TranscriptFigures): string {
  const { finding, oddsRatio } = byLength.any;
  if (n === 0) return "These logs do not say whether tool calls failed.";
  if (failed === 0) return `None of ${plural(n, "tool call")} failed.`;
  if (!oddsRatio) return "Too few failures to tell whether tool calls fail more in a long context.";
  const each = "each time the context doubles";
  if (finding !== "none")
    return `Tool calls fail ${finding === "rises" ? "more" : "less"} as the context grows: the odds of a failure are ${changeText(oddsRatio.estimate)} ${each}.`;
  const lead = oddsRatio.upper >= WIDE ? "Too few failures to tell whether" : "No sign that";
  return `${lead} tool calls fail more in a long context. The odds could still be up to ${changeText(oddsRatio.upper)} ${each}.`;
}

export function compactionSentence({ failures: { compactions, afterCompaction } }: TranscriptFigures): string {
  const { finding, oddsRatio } = afterCompaction.any;
  if (compactions === 0) return "No compaction has tool calls on both sides to compare.";
  const over = plural(compactions, "compaction");
  if (!oddsRatio) return `Too few failures around ${over} to compare before with after.`;
  if (finding !== "none")
    return `Over ${over}, the odds of a failure are ${changeText(oddsRatio.estimate)} just after one, against just before.`;
  const lead =
    oddsRatio.upper / oddsRatio.lower >= WIDE ** 2
      ? `Too few failures around ${over} to tell`
      : `No change is shown over ${over}`;
  return `${lead}: just after one, the odds of a failure could be anywhere from ${changeText(oddsRatio.lower)} to ${changeText(oddsRatio.upper)}.`;
}

export const FAILURE_NAMES: Record<FailureKind, string> = {
  any: "All failures",
  exit: "Non-zero exits",
  error: "Other errors",
};

export const FINDING_NAMES = { rises: "more", falls: "fewer", none: "no change shown" };

export const NO_EXPERIMENT =
  "Long transcripts tend to be hard tasks, so the raw rate can rise with no rot at all. The answer compares a tool call only with others of the same tool in the same transcript, and counts a burst of failures once. None of this is an experiment: a task can also get harder as it goes on.";

export interface HabitLine {
  title: string;
  measured: string;
  /** The order that lists its worst cases first; null where there are none. */
  worst: TranscriptSort | null;
}

function triggersText({ auto, manual, untriggered, ...sizes }: Habits): string {
  if (auto + manual + untriggered === 0) return "No transcript was compacted.";
  const at = (tokens: number, sized: number) => (sized > 0 ? `, at ${roughly(tokens / sized)} tokens on average` : "");
  const unknown = untriggered > 0 ? `The logs give no trigger for ${plural(untriggered, "compaction")}.` : "";
  if (auto + manual === 0) return unknown;
  return `${formatCount(auto)} automatic${at(sizes.autoTokens, sizes.autoSized)}; ${formatCount(manual)} deliberate${at(sizes.manualTokens, sizes.manualSized)}. ${unknown}`.trim();
}

export function habitLines({ habits, threads }: TranscriptFigures): HabitLine[] {
  const { manyCompactions, starts, largeResults, retryRuns, rollbacks } = habits;
  const ofAll = (tokens: number) => `${share(tokens, habits.promptTokens)} of all prompt tokens`;
  const undone =
    rollbacks > 0
      ? `A rollback followed ${formatCount(habits.runsRolledBack)} of them; the logs show ${plural(rollbacks, "rollback")} in all.`
      : "The logs show no rollback.";
  const large = `${formatCount(LARGE_RESULT)} tokens or more`;
  return [
    {
      title: "Starting afresh",
      measured:
        manyCompactions > 0
          ? `${formatCount(manyCompactions)} of ${plural(threads.main, "transcript")} went on through ${MANY_COMPACTIONS} or more compactions, and used ${ofAll(habits.manyCompactionsTokens)}.`
          : `No transcript went on through ${MANY_COMPACTIONS} or more compactions.`,
      worst: manyCompactions > 0 ? "compactions" : null,
    },
    {
      title: "A lighter start",
      measured:
        starts > 0
          ? `The first call already holds ${roughly(habits.firstTokens / starts)} tokens on average. Sent again with every call, that is ${ofAll(habits.firstResent)}.`
          : "No first call’s size is known.",
      worst: starts > 0 ? "first" : null,
    },
    {
      title: "Subagents for large results",
      measured:
        largeResults > 0
          ? `In ${plural(largeResults, "step")}, tool results added ${large} to a main context. Sent again with later calls, that is about ${ofAll(habits.largeResent)}.`
          : `No step’s tool results added ${large} to a main context.`,
      worst: habits.largeResent > 0 ? "largeResults" : null,
    },
    {
      title: "Rolling back, not retrying",
      measured:
        retryRuns > 0
          ? `One tool failed ${LONG_RUN} or more times in a row in ${plural(retryRuns, "run")}, with ${plural(habits.retries, "failed call")}. ${undone}`
          : `No tool failed ${LONG_RUN} times in a row. The logs show ${plural(rollbacks, "rollback")}.`,
      worst: retryRuns > 0 ? "retries" : null,
    },
    {
      title: "Compacting deliberately",
      measured: triggersText(habits),
      worst: habits.auto > 0 ? "autoCompactions" : null,
    },
  ];
}

export function habitsSentence({ failures }: TranscriptFigures): string {
  return failures.byLength.any.finding === "rises"
    ? "Failures rise with the context here, so habits that keep it short are worth trying. These logs show how much room each has, not that it would work."
    : "These logs do not show that a shorter context would mean fewer failures. They show only how much room each habit has.";
}

/** Most logs have no title. */
export function nameOf({ title, project, parent, id }: TranscriptLine): string {
  if (title !== null) return title;
  // A subagent's id may be its parent's and then its own. Ids that sort by time differ most at their end.
  const own = id.slice(id.lastIndexOf(".") + 1) || id;
  return `${parent === null ? (project ?? "Transcript") : "Subagent"} · ${own.length > 16 ? own.slice(-8) : own}`;
}

export const spendText = ({ cost, estimated }: Pick<TranscriptLine, "cost" | "estimated">) =>
  cost === null ? "" : formatDollars(cost, estimated);

export function transcriptSentence({ calls, first, peak, compactions, messages }: TranscriptLine): string {
  const cut = compactions.length === 1 ? "once" : `${formatCount(compactions.length)} times`;
  const compacted = compactions.length > 0 ? `was compacted ${cut}` : "was never compacted";
  if (first === null || peak === null)
    return `The log of these ${plural(messages, "message")} does not say how large the context was.`;
  return `Over ${plural(calls, "call")}, the context started at ${roughly(first)} tokens, peaked at ${roughly(peak)} and ${compacted}.`;
}

/** A command's non-zero exit is often the work itself, such as a failing test, so it is shown apart. */
export function kindsSentence({ failures: { n, failed, exits, byLength } }: TranscriptFigures): string {
  const trends = { rises: "more in a long context", falls: "fewer in a long context", none: "no trend shown" };
  const apart = (count: number, name: string, { finding }: Test) =>
    count > 0 && `${plural(count, name)} (${trends[finding]})`;
  const kinds = [apart(exits, "non-zero exit", byLength.exit), apart(failed - exits, "other error", byLength.error)];
  return `${formatCount(failed)} of ${plural(n, "tool call")} failed: ${kinds.filter(Boolean).join(" and ")}.`;
}
