import type { Counts } from "./cell";
import type { Condition } from "./condition";

export const OUTCOMES = ["pass", "fail", "error", "unscored"] as const;
export type Outcome = (typeof OUTCOMES)[number];

export const VERDICTS = ["logged", "rescored", "reviewed"] as const;
export type Verdict = (typeof VERDICTS)[number];
export const DEFAULT_VERDICT: Verdict = "reviewed";

/** One trial's outcome under each verdict. */
export type Outcomes = Record<Verdict, Outcome>;

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

export interface LoggedEdit {
  file: string;
  change: string;
}

export type Gold = string | string[] | LoggedEdit[];

/** A graded score and the ends of its scale. */
export interface Score {
  value: number;
  min: number;
  max: number;
}

/** What a call took, as far as its log says. */
export interface Usage {
  /** In dollars. */
  cost: number | null;
  /** In seconds. */
  latency: number | null;
  inputTokens: number | null;
  outputTokens: number | null;
}

/** One question put to one model, as read from a source record. */
export interface Trial extends Usage {
  /** From content, so the same on every installation. */
  id: string;
  condition: Condition;
  /** The run that its record names, in place of the import's. */
  runLabel: string | null;
  item: string | null;
  seed: string | null;
  question: string | null;
  /** Null when the log holds no answer, which is not the same as an empty one. */
  answer: string | null;
  /** The log kept only the start of the answer. */
  truncated: boolean;
  gold: Gold | null;
  /** What the file said; `unscored` when it said nothing, or gave only a graded score. */
  outcome: Outcome;
  score: Score | null;
  /** Why the call failed. */
  error: string | null;
  /** The name of the scorer of ours that applies, if one does. */
  scorer: string | null;
  /** The measured length of the context, in the condition's unit. */
  measured: number | null;
  contextHash: string | null;
  /** Milliseconds since 1970. */
  collectedAt: number | null;
  simulated: boolean;
  /** A repeat that watches for drift. It stays readable and is not counted. */
  anchor: boolean;
  /** Trials with one key are tries at the same thing: the highest rank counts, and supersedes the others. */
  slot: { key: string; rank: number } | null;
  record: Json;
}

/** A trial with nothing known but its identity; readers spread what their format holds over it. */
export const BLANK_TRIAL: Omit<Trial, "id" | "condition" | "record"> = {
  runLabel: null,
  item: null,
  seed: null,
  question: null,
  answer: null,
  truncated: false,
  gold: null,
  outcome: "unscored",
  score: null,
  error: null,
  scorer: null,
  measured: null,
  contextHash: null,
  collectedAt: null,
  simulated: false,
  anchor: false,
  slot: null,
  cost: null,
  latency: null,
  inputTokens: null,
  outputTokens: null,
};

export function goldText(gold: Gold): string {
  if (typeof gold === "string") return gold;
  return gold.map((part) => (typeof part === "string" ? part : `${part.file}: ${part.change}`)).join("; ");
}

export type Scale = Pick<Score, "min" | "max">;

/** Credit is kept in whole millionths, so that a running sum equals a recount exactly. */
export const FULL_CREDIT = 1_000_000;

export const UNIT_SCALE: Scale = { min: 0, max: 1 };

export const scaleName = ({ min, max }: Scale) => `${min}-${max}`;

export function parseScale(name: string): Scale | null {
  const match = /^(-?\d+(?:\.\d+)?)-(-?\d+(?:\.\d+)?)$/.exec(name);
  return match && Number(match[1]) < Number(match[2]) ? { min: Number(match[1]), max: Number(match[2]) } : null;
}

/** The mean of `graded` scores whose credits sum to `credit`, on the named scale or else on 0-1. */
export function meanScore(credit: number, graded: number, scale: string | null): Counts["score"] {
  if (graded === 0) return null;
  const { min, max } = parseScale(scale ?? "") ?? UNIT_SCALE;
  return { mean: min + (credit / FULL_CREDIT / graded) * (max - min), min, max, graded, mixed: scale === null };
}

/** Whether this could be the id of a trial, flag or pin. Anything else is not worth a query. */
export function isId(text: string): boolean {
  return /^[0-9a-z]{1,32}$/.test(text);
}
