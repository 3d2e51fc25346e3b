import type { Counts, Estimate } from "@/lib/core/cell";
import type { Coordinates } from "@/lib/core/condition";
import type { Verdict } from "@/lib/core/trial";
import type { Finding, FindingKind } from "../types";

/** What some trials scored and cost. Bounds are at 95%. */
export interface ModelScore extends Pick<Counts, "n" | "passed" | "errors" | "unscored" | "spend"> {
  estimate: Estimate;
}

export type ProbeScore = ModelScore & { probe: string };

/** One length of a model, with its probes pooled. */
export interface Point extends ModelScore {
  length: string;
  probes: ProbeScore[];
}

/** All that is known of a model before a target is set. */
export interface ModelCurve extends Pick<Finding, "endTrend" | "pooledTrend" | "drop"> {
  /** The model, variant, unit and own factors. */
  at: Coordinates & { model: string; unit: string };
  /** The chosen probes on which it has a scored trial. */
  probes: string[];
  /** Whether it has trials of other probes too. */
  hasOtherProbes: boolean;
  /** Shortest first, at the lengths where every one of its probes has a scored trial. */
  curve: Point[];
  /** The other lengths that it was asked at. */
  lengthsLeftOut: string[];
  finding: FindingKind | null;
  /** Null unless it gets worse with length. */
  decline: Decline | null;
}

export interface Decline {
  /** The probes that it is found in. None, where it is told of the model as a whole. */
  probes: string[];
  /** The accuracy at the shortest length and where it is most surely lower. Null where several probes each have theirs. */
  fall: { from: number; to: number } | null;
}

/** The first length that is not safe. `probes` are those shown to be below the target there. */
export interface Limit {
  length: string;
  reason: "below" | "underpowered";
  probes: string[];
}

export interface ModelRow extends ModelCurve {
  /** Its display name, with whatever tells it from the other rows. */
  name: string;
  /** Null also where the trials give no length. */
  safeLength: string | null;
  /** Null where every length is safe. */
  limit: Limit | null;
  /** The first length shown to be below the target, which may come after `limit`. */
  firstBelow: Limit | null;
  missingProbes: string[];
}

export interface Summary {
  /** As a share. */
  target: number;
  verdict: Verdict;
  simulated: boolean;
  /** Rows with the same unit and probes stand together, and only among those does the best come first. */
  rows: ModelRow[];
  /** The chosen probes, each with its name in words. */
  probes: { probe: string; name: string }[];
  /** Whether the rows were all asked the same. */
  comparable: boolean;
  sentence: string;
  /** Why the rows cannot be taken at face value. They belong wherever the table or the chart is shown. */
  cautions: string[];
}
