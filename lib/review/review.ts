import { PREVIEW_LENGTH, type TrialDetail, type TrialPage, type TrialSummary } from "@/lib/core/answer";
import { type Flag, FLAG_STATES } from "@/lib/core/flag";
import * as param from "@/lib/core/params";
import { ownParams } from "@/lib/core/params";
import { isId, type Outcome, type Outcomes, VERDICTS } from "@/lib/core/trial";
import type { View } from "@/lib/core/view";

export interface QueueEntry {
  flag: Flag;
  trial: TrialSummary;
}

export interface Queue {
  entries: QueueEntry[];
  /** Under the author and factor filters. */
  counts: Record<Flag["state"], number>;
  authors: string[];
  next: string | null;
}

export const QUEUE_STATES = [...FLAG_STATES, "all"] as const;

const flagId = param.optional(
  param.single((text) => (isId(text) ? text : param.refuse("it is not a flag's id")), String),
);

/** The queue of flags, the answers most worth flagging, and the batches. */
export const FLAG_LISTS = ["queue", "suggested", "batches"] as const;
export type FlagList = (typeof FLAG_LISTS)[number];

export const queueParams = ownParams({
  list: [param.oneOf(FLAG_LISTS), "queue"],
  state: [param.oneOf(QUEUE_STATES), "open"],
  author: [param.optional(param.anyString), null],
  after: [flagId, null],
});

export const LIKENESSES = ["text", "rule"] as const;
export type Likeness = (typeof LIKENESSES)[number];

/** `back` is the query of the answer page that the reader came from. */
export const similarParams = ownParams({ like: [param.oneOf(LIKENESSES), "text"], back: [param.anyString, ""] });

export interface Suggestion {
  title: string;
  why: string;
  view: View;
  answers: TrialPage;
}

/** What someone who flags an answer means, given the outcome that they are looking at. */
export const correctionOf = (shown: Outcome): Outcome => (shown === "pass" ? "fail" : "pass");

/** Says so if a flag would ask for the outcome that the answer has already. */
export function alreadyCorrected({ logged, rescored, reviewed }: Outcomes, proposed: Outcome): string | null {
  if (proposed !== reviewed) return null;
  const counts = `This answer counts as ${reviewed} already`;
  if (reviewed !== rescored) return `${counts}, because of an upheld flag. Another would change no number.`;
  if (rescored === logged) return `${counts}, so this flag would change no number.`;
  return `Rescoring has already made this correction. ${counts}, and only the log says ${logged}. A flag would change no number.`;
}

/**
 * Whether what is true of one answer must be true of another, which may then be ticked unread. One changed word can
 * make a right answer wrong, so it takes the same words, for the same expected answer.
 */
export function sameCase(model: TrialDetail, other: TrialSummary): boolean {
  if (other.id === model.id) return true;
  if (model.preview === null || other.condition.probe !== model.condition.probe) return false;
  if (other.condition.mode !== model.condition.mode) return false;
  if (VERDICTS.some((verdict) => other.outcomes[verdict] !== model.outcomes[verdict])) return false;
  if (model.outcomes.logged === "error") return other.preview === model.preview;
  // A long gold is cut in a summary. With no gold and no rule of ours, only the question says what is right.
  const standardKnown = model.expected === null ? model.decisions.length > 0 : model.expected.length < PREVIEW_LENGTH;
  const sameTask = standardKnown || (model.item !== null && other.item === model.item);
  return sameTask && other.expected === model.expected && other.text === model.text;
}
