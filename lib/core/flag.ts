import type { Decision } from "./decision";
import type { Grading } from "./grading";
import type { Label } from "./label";
import type { CarriedRun } from "./run";
import type { ScorerChoice } from "./scorer-choice";
import type { Outcome } from "./trial";

export const FLAG_STATES = ["open", "upheld", "rejected"] as const;
export type FlagState = (typeof FLAG_STATES)[number];

export const FLAG_EVENT_TYPES = ["uphold", "reject", "reopen", "comment"] as const;
export type FlagEventType = (typeof FLAG_EVENT_TYPES)[number];

export const MAX_NOTE_LENGTH = 10_000;
export const MAX_AUTHOR_LENGTH = 100;

export interface FlagEvent {
  type: FlagEventType;
  author: string;
  note: string;
  createdAt: string;
}

export interface Flag {
  id: string;
  trialId: string;
  proposed: Outcome;
  reason: string;
  author: string;
  state: FlagState;
  /** The study's sequence when the state last changed. */
  changedAt: number;
  createdAt: string;
  events: FlagEvent[];
}

/** Of opposite flags on one trial, the latest upheld one wins. */
export function winningFlag<F extends Pick<Flag, "state" | "changedAt">>(flags: readonly F[]): F | undefined {
  return flags
    .filter((flag) => flag.state === "upheld")
    .sort((a, b) => a.changedAt - b.changedAt)
    .at(-1);
}

export const STATE_AFTER = { uphold: "upheld", reject: "rejected", reopen: "open" } as const;

/** What can be done to a flag in each state, besides commenting. */
export const ACTIONS: Record<FlagState, (keyof typeof STATE_AFTER)[]> = {
  open: ["uphold", "reject"],
  upheld: ["reopen"],
  rejected: ["reopen"],
};

export const EVENT_VERBS: Record<FlagEventType, string> = {
  uphold: "upheld",
  reject: "rejected",
  reopen: "reopened",
  comment: "commented",
};

export function samePerson(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}

export interface ReviewRules {
  /** Nobody may uphold a flag that they raised. */
  secondReviewer: boolean;
}

export const NO_RULES: ReviewRules = { secondReviewer: false };

export const SECOND_REVIEWER = "On this server, a flag must be upheld by someone other than its author.";

export function mayUphold(flag: Pick<Flag, "author">, person: string, { secondReviewer }: ReviewRules): boolean {
  return !secondReviewer || !samePerson(flag.author, person);
}

/** The event that gave the flag its state; none while it is as it was raised. */
export function decidingEvent({ events }: Pick<Flag, "events">): FlagEvent | undefined {
  return events.findLast((event) => event.type !== "comment");
}

export function isSelfUpheld(flag: Pick<Flag, "state" | "author" | "events">): boolean {
  return flag.state === "upheld" && samePerson(decidingEvent(flag)?.author ?? "", flag.author);
}

/** A flag as it travels between studies, whose sequences have nothing to do with each other. */
export interface CarriedFlag extends Pick<Flag, "id" | "proposed" | "reason" | "author" | "state" | "createdAt"> {
  /** Its place among the trial's upheld flags, from 1; the highest wins. Null unless it is upheld. */
  precedence: number | null;
  events: Pick<FlagEvent, "type" | "author" | "note" | "createdAt">[];
}

/** What has happened to a trial since it was logged, oldest first. */
export interface History {
  decisions: (Decision & { createdAt: string })[];
  flags: CarriedFlag[];
  labels?: Label[];
  /** The settings of the study that it came from. */
  grading: Grading;
  /** The scorer that was chosen for its probe there. */
  choice?: ScorerChoice;
  /** The run that it was in there, where the export says. */
  run?: CarriedRun;
  /** The row has less than the study that it came from, so it never replaces a trial that a study has. */
  abridged?: boolean;
}

/** `uphold` also flags the answers that have no such flag yet. */
export const BATCH_ACTIONS = ["flag", "uphold", "reject"] as const;
export type BatchAction = (typeof BATCH_ACTIONS)[number];
