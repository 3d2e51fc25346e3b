import type { Estimate } from "@/lib/core/cell";
import type { Condition, Coordinates } from "@/lib/core/condition";
import type { Difference, Proportion } from "@/lib/core/stats/difference";
import type { Trend } from "@/lib/core/stats/trend";
import type { Verdict } from "@/lib/core/trial";
import { SERIES_DIMENSIONS, type View } from "@/lib/core/view";

export type SeriesKey = Pick<Condition, (typeof SERIES_DIMENSIONS)[number]> & Coordinates;

/** In the order in which they are tried. */
export const FINDING_KINDS = ["rot", "declines", "floor", "flat", "dip", "underpowered"] as const;
export type FindingKind = (typeof FINDING_KINDS)[number];

export const ALPHA = 0.05;
export const DEFAULT_MARGIN = 0.05;

export type Arm = "front" | "mid" | "end";

export type Adjusted<Test extends { p: number }> = Test & { adjusted: number };

export type Scored = Proportion & { estimate: Estimate };

/** Accuracy at the shortest length, less that at `length`. */
export type Drop = Difference & { length: string };

export interface ItemModel {
  /** The change in log odds for each doubling of length. */
  slope: number;
  standardError: number;
  itemDeviation: number;
  items: number;
}

export interface Finding {
  at: SeriesKey;
  /** Null for a series whose scored trials are at one length, or at lengths that count as one. */
  finding: FindingKind | null;
  total: Proportion;
  /** Of the total. Null where no trial passed or failed. */
  estimate: Estimate | null;
  /** Shortest first, positions pooled, leaving out lengths with no scored trial. Bounds are at 95%. */
  lengths: (Scored & { length: string })[];
  /** Pooled over lengths, each with the positions that it stands for. */
  arms: (Scored & { arm: Arm; positions: string[] })[];
  endTrend: Adjusted<Trend> | null;
  pooledTrend: Adjusted<Trend> | null;
  /** The drop that could be largest: the one with the highest upper bound. */
  drop: Drop | null;
  /** The drop that is surest: the one with the highest lower bound. Sentences quote it, as no stray trial can be it. */
  fall: Drop | null;
  /** Whether that fall is mostly away from the end, where the needle is far from the question. */
  fallsWhenFar: boolean;
  againstEnd: Partial<Record<Arm, Adjusted<{ p: number }>>>;
  positionEffect: boolean;
  effectiveLength: string | null;
  assuredLength: string | null;
}

/** A finding under one verdict, which knows what the others make of the same series. */
export interface StudyFinding extends Finding {
  byVerdict: Record<Verdict, FindingKind | null>;
}

/** Words in which a figure can link to the answers that it counts, and give its bounds and n as `detail`. */
export type Phrase = (string | { text: string; detail?: string; answers: Partial<View> })[];

export function phraseText(phrase: Phrase): string {
  return phrase.map((part) => (typeof part === "string" ? part : part.text)).join("");
}

/** A reason to doubt the numbers of a series, of a model and probe, or of the whole study. */
export interface Concern {
  kind: "leak" | "counterfactual" | "items" | "errors" | "verdict" | "repeats" | "length" | "drift" | "split";
  /** What it is about: as many of a series' dimensions as it is confined to. */
  at: Coordinates;
  /** One sentence, which does not name `at`. */
  phrase: Phrase;
}
