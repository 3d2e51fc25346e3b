import type { Condition, Coordinates } from "@/lib/core/condition";
import type { Decision, Span } from "@/lib/core/decision";
import { plural } from "@/lib/core/format";
import type { ProbeTitles } from "@/lib/core/labels";
import type { Outcome, Verdict } from "@/lib/core/trial";
import type { Grid, TooLarge } from "@/lib/heatmap/pivot";
import { trialCoordinates } from "@/lib/trials/trial";
import type { RescoreReport } from "./rescore-report";

/** The scorers page's own parameter: the alternative scorer to preview. */
export const PREVIEW_PARAM = "preview";

export const withPreview = (link: string, scorer: string) =>
  `${link}${link.includes("?") ? "&" : "?"}${PREVIEW_PARAM}=${encodeURIComponent(scorer)}`;

export interface Agreement {
  logged: Outcome;
  rescored: Outcome;
  trials: number;
}

/** An answer whose outcome another scorer would change. */
export interface Flip {
  id: string;
  at: Coordinates;
  before: Outcome;
  after: Outcome;
  reason: string;
  excerpt: { answer: string; spans: Span[] };
}

export interface ScorerPreview {
  verdict: Verdict;
  /** The answers that the alternative read, and those of them that flip. */
  scored: number;
  flipped: number;
  /** Only the cells that hold such an answer. */
  before: Grid | TooLarge;
  after: Grid | TooLarge;
  titles: ProbeTitles;
  flips: Flip[];
}

const EXCERPT = { lead: 120, length: 420 };

/** The part of an answer around its first evidence, with the spans moved to match. */
export function excerptOf(answer: string, spans: Span[]): Flip["excerpt"] {
  const whole = (at: number) => (/[\udc00-\udfff]/.test(answer.charAt(at)) ? at + 1 : at);
  const from = whole(Math.max(0, (spans[0]?.start ?? 0) - EXCERPT.lead));
  const to = whole(Math.min(answer.length, from + EXCERPT.length));
  const opening = from > 0 ? "…" : "";
  const moved = (at: number) => Math.min(at, to) - from + opening.length;
  return {
    answer: `${opening}${answer.slice(from, to)}${to < answer.length ? "…" : ""}`,
    spans: spans
      .filter(({ start }) => start < to)
      .map((span) => ({ ...span, start: moved(span.start), end: moved(span.end) })),
  };
}

export const MOST_FLIPS = 6;

export function flipOf(
  trial: { id: string; condition: Condition; input: { answer: string | null } },
  { reason, spans }: Decision,
  before: Outcome,
  after: Outcome,
): Flip {
  const excerpt = excerptOf(trial.input.answer ?? "", spans);
  return { id: trial.id, at: trialCoordinates(trial.condition), before, after, reason, excerpt };
}

/** A rescoring in a sentence or two, for the page and the terminal alike. */
export function rescoreHeadline({ dryRun, scored, appended, moves, cellsMoved }: RescoreReport): string {
  if (scored === 0) return "No answer in this study has a scorer, so there is nothing to rescore.";
  const read = `Read ${plural(scored, "answer")}.`;
  if (appended === 0) return `${read} Every decision is up to date.`;
  const moved = moves.reduce((sum, { trials }) => sum + trials, 0);
  const decisions = plural(appended, "decision");
  const effect = `${plural(moved, "outcome")} and ${plural(cellsMoved, "cell")}`;
  return `${read} ${dryRun ? "Would append" : "Appended"} ${decisions}, moving ${effect}.`;
}

export function versionsText({ scorer, from, to, trials }: RescoreReport["versions"][number]): string {
  return `${scorer}: ${from === null ? "no decision" : `version ${from}`} → version ${to}, ${plural(trials, "answer")}`;
}

export const skippedText = (skipped: number) =>
  `Left ${plural(skipped, "answer")} alone, whose scorer is not in this version of rotmap.`;
