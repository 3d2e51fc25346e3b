import { DOLLAR } from "@/lib/core/cost";
import { type Lane, type Mark, type Rule, thin } from "../sawtooth";
import { type Compaction, isFailure, type Transcript } from "../types";
import { safeLengthOf, type SafeLengths } from "./figures";
import { costOfCall, type Pricing, windowOf } from "./pricing";
import type { TranscriptFigures, TranscriptLine } from "./reply";
import { tokensText } from "./words";

/** Zoomed in, so many calls are drawn on each side of the chosen one. */
export const NEAR = 100;
const MOST_TOOLS_SHOWN = 50;

/** Its calls are numbered from `start`. A compaction or a rollback lies between two calls. */
function laneOf({ calls, toolCalls, compactions, rollbacks }: Transcript, label: string, start: number): Lane {
  const between = ({ callsBefore }: { callsBefore: number }) => start + callsBefore - 0.5;
  return {
    label,
    points: calls.map(({ context }, index) => ({ x: start + index, y: context })),
    marks: [
      ...compactions.map((cut): Mark => ({ x: between(cut), kind: cut.trigger ?? "cut" })),
      ...rollbacks.map((rollback): Mark => ({ x: between(rollback), kind: "rollback" })),
      ...toolCalls.flatMap(({ call, outcome }): Mark[] =>
        call !== null && isFailure(outcome) ? [{ x: start + call, kind: "failure" }] : [],
      ),
    ],
  };
}

/** The number of the parent's last call before a subagent began, or 1 where the times are not known. */
function startedBy({ calls }: Transcript, { startedAt }: Transcript): number {
  return Math.max(0, startedAt === null ? 0 : calls.findLastIndex(({ at }) => at !== null && at <= startedAt)) + 1;
}

/** A transcript and its subagents as lanes, thinned to what can be seen. `near` keeps only the calls around one. */
export function lanesOf(
  transcript: Transcript,
  subagents: { transcript: Transcript; label: string; href: string }[],
  near: number | null,
): [Lane, ...Lane[]] {
  const shown = ({ x }: { x: number }) => near === null || Math.abs(x - near) <= NEAR;
  const cut = (lane: Lane) => ({ ...lane, points: lane.points.filter(shown), marks: lane.marks.filter(shown) });
  const main = cut(laneOf(transcript, "Tokens in context, call by call", 1));
  const others = subagents
    .map(({ transcript: own, label, href }) => cut({ ...laneOf(own, label, startedBy(transcript, own)), href }))
    .filter(({ points }) => points.length > 0);
  const span = Math.max(...[main, ...others].map(({ points }) => points.at(-1)?.x ?? 0)) - (main.points[0]?.x ?? 0);
  return [thin(main, span), ...others.map((lane) => thin(lane, span * 2))];
}

/** The window and the safe length, for the model that made most of the calls. */
export function rulesOf(
  transcript: Transcript,
  prices: Pricing,
  typed: number | null,
  safe: SafeLengths | null,
): Rule[] {
  const model = transcript.model ?? "";
  const window = windowOf(transcript, model, prices);
  const measured = safeLengthOf(safe, model);
  const rules: Rule[] = [];
  if (window !== null) {
    const name = transcript.window === null ? "Listed window" : "Window";
    rules.push({ kind: "window", y: window, label: `${name} ${tokensText(window)}` });
  }
  if (typed !== null) rules.push({ kind: "safe", y: typed, label: `Your length ${tokensText(typed)}` });
  else if (measured?.length) {
    const label = `Safe up to ${tokensText(measured.length)}${measured.longestTested ? ", the longest tested" : ""}`;
    rules.push({ kind: "safe", y: measured.length, label });
  }
  return rules;
}

/** One call, numbered from 1, with the first of its tool calls. */
export function chosenCall(transcript: Transcript, number: number, prices: Pricing) {
  const call = transcript.calls[number - 1];
  if (!call) return null;
  const { cost, estimated } = costOfCall(transcript, call, prices);
  const tools = transcript.toolCalls.filter((tool) => tool.call === number - 1);
  return {
    ...call,
    number,
    cost: cost === null ? null : cost / DOLLAR,
    estimated,
    tools: tools.slice(0, MOST_TOOLS_SHOWN),
    moreTools: Math.max(0, tools.length - MOST_TOOLS_SHOWN),
  };
}

export const COMPACTIONS_A_PAGE = 100;
export const SUBAGENTS_A_PAGE = 12;

export interface TranscriptDetail {
  line: TranscriptLine;
  /** Null on a main thread, and where the study lacks it. */
  parent: TranscriptLine | null;
  lanes: [Lane, ...Lane[]];
  rules: Rule[];
  chosen: ReturnType<typeof chosenCall>;
  compactions: (Compaction & { number: number; messagesSinceLast: number | null })[];
  subagents: TranscriptLine[];
  subagentCount: number;
  figures: TranscriptFigures;
  compactionPage: number;
  subagentPage: number;
}
