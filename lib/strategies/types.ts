import type { Estimate } from "@/lib/core/cell";
import type { Coordinates } from "@/lib/core/condition";
import type { Mean } from "@/lib/core/stats/mean";

/** The setting that says how many turns rotmap meant to play, as in "40 turns of 3k". */
export const SIZE = "episode_size";

/** The settings that cross with a strategy. */
export const SETTINGS = ["on_error", "baseline"] as const;
export type Setting = (typeof SETTINGS)[number];

/** What is never pooled, whether or not the study lists it as a factor. */
export const NEVER_POOLED: readonly string[] = ["strategy", ...SETTINGS, SIZE];

/** The answers that a view counts. Those that a full window kept from being asked are in `n`, as failures. */
export interface Answers {
  passed: number;
  n: number;
  errors: number;
  unscored: number;
  /** Failures that were never asked: the window was full, or the model had claimed to be done. */
  overflowed: number;
  claimed: number;
}

/** Of every call, whatever the view filters. Null unless all of it is known. */
export interface Usage {
  tokens: number | null;
  /** In dollars. */
  cost: number | null;
  estimated: boolean;
}

/** One episode, as one model played it in one way. */
export interface Play extends Answers, Usage {
  /** Its set-up and its strategy. The plays of one way share this object. */
  at: Coordinates;
  item: string;
  seed: string;
  /** What the slots of its trials start with. Null where another tool played it. */
  id: string | null;
  turns: [turn: string, passed: number, n: number][];
  /** Its trials that resuming would not try again. */
  settled: number;
  /** Equal for plays that were asked the same turns and probes equally often. */
  asked: string;
  /** Each retry that got a reply: the failures before it in its turn, and whether it was right. */
  retries: [after: number, right: boolean][];
  simulated: boolean;
}

/** `same`: a difference above the margin is excluded. `unclear`: the episodes are too few. */
export type Finding = "better" | "worse" | "same" | "unclear";

/** One way less another, on the episodes that both finished. */
export interface Difference extends Mean {
  episodes: number;
  /** By Holm, over the comparisons of its kind in the set-up. */
  adjusted: number | null;
  finding: Finding;
  /** Its tokens over the other's. */
  tokenRatio: number | null;
  /** The furthest that the estimate could move, were the errors and unscored answers known. */
  doubt: number;
  /** The episodes in which the two were not asked the same. */
  unlike: number;
}

export interface Stretch {
  from: string;
  to: string;
  episodes: number;
  estimate: Estimate;
}

export interface Retries {
  after: number;
  passed: number;
  n: number;
}

/** One strategy in one set-up. Its figures rest on finished plays, apart from `spent` and `retries`. */
export interface Way extends Answers {
  strategy: string;
  title: string;
  episodes: number;
  unfinished: number;
  /** The mean over episodes. Null where none is finished. */
  estimate: Estimate | null;
  perEpisode: Usage;
  spent: Usage;
  /** Against one long run. Null for that itself, and where they share no finished episode. */
  difference: Difference | null;
  /** Against the same strategy with one setting at its plainest value. */
  settings: { setting: Setting; against: string; difference: Difference }[];
  byTurn: Stretch[];
  retries: Retries[];
}

/** Of the intervals at which one kind of strategy was played, the one that scored best on the episodes they share. */
export interface BestInterval {
  strategy: string;
  runnerUp: string;
  difference: Difference;
  /** Those that it is not shown to beat. */
  rivals: string[];
  /** Of it and its rivals. Null where tokens are unknown. */
  cheapest: string | null;
}

export interface ListedPlay extends Answers, Pick<Play, "item" | "seed" | "id" | "tokens"> {
  strategy: string;
  finished: boolean;
}

/** A model with all that it was given but the strategy. Strategies are compared only within one. */
export interface SetUp {
  at: Coordinates;
  simulated: boolean;
  ways: Way[];
  intervals: BestInterval[];
  plays: ListedPlay[];
}

export interface WordedSetUp extends SetUp {
  /** Names it in a URL. */
  key: string;
  name: string;
  sentence: string;
  cautions: string[];
}
