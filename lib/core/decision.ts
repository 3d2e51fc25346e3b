/** A stretch of the answer, in UTF-16 offsets (`answer.slice(start, end)`), and the outcome that it argues for. */
export interface Span {
  start: number;
  end: number;
  supports: "pass" | "fail" | "neither";
}

/** What a scorer says of one answer. */
export interface Judgement {
  /** `unscored`: the log does not hold enough to decide, so the logged outcome stands. */
  outcome: "pass" | "fail" | "unscored";
  /** A stable kebab-case name for the deciding rule. Answers decided alike share it. */
  rule: string;
  /** The rule as a person would say it after "Pass: ", such as "declines with “can’t”, and proposes no edit". */
  reason: string;
  /** In order, not overlapping. */
  spans: Span[];
  /** The rule decided, but a person should read the answer. */
  unsure: boolean;
  /** Only the start of the answer was there to be read. */
  partial: boolean;
  /** The share of credit earned, 0 to 1, where the scorer gives partial credit. */
  credit?: number;
}

export interface Decision extends Judgement {
  scorer: string;
  version: number;
}

/** The rules of a scorer that lacks what it needs to decide. An index lists them too, in db/schema/states.ts. */
export const UNDECIDED_RULES = ["cut-short", "no-gold", "unusable-gold"] as const;
