import type { TrialPage, TrialSummary } from "@/lib/core/answer";
import type { Estimate } from "@/lib/core/cell";
import { type Flag, FLAG_STATES } from "@/lib/core/flag";
import * as param from "@/lib/core/params";
import { ownParams } from "@/lib/core/params";
import { isId } from "@/lib/core/trial";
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

export const SAMPLE_SIZES = [20, 50, 100, 300] as const;

/** `pending`: flagged, and waiting for the flag to be resolved. */
export type SampleStatus = "unread" | "right" | "wrong" | "pending";

/** What review has made of a sampled pass. A rejected flag confirms nothing, as undoing a batch rejects flags unread. */
export function sampleStatus({ outcomes, flag }: TrialSummary, confirmed: boolean): SampleStatus {
  if (outcomes.reviewed !== "pass") return "wrong";
  if (flag === "open") return "pending";
  return confirmed ? "right" : "unread";
}

export interface Sample {
  entries: { trial: TrialSummary; status: SampleStatus }[];
  /** How many passes it was drawn from. */
  population: number;
  reviewed: number;
  wrong: number;
  /** The share of the reviewed passes that were wrong. */
  errorRate: Estimate | null;
}

export const QUEUE_STATES = [...FLAG_STATES, "all"] as const;

const flagId = param.optional(
  param.single((text) => (isId(text) ? text : param.refuse("it is not a flag's id")), String),
);

export const queueParams = ownParams({
  state: [param.oneOf(QUEUE_STATES), "open"],
  author: [param.optional(param.anyString), null],
  after: [flagId, null],
});

export const sampleParams = ownParams({
  seed: [param.wholeNumber(0, 999_999), 1],
  size: [param.oneOf(SAMPLE_SIZES), 20],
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
