import type { TrialSummary } from "@/lib/core/answer";
import { samePerson } from "@/lib/core/flag";
import { formatCount, plural } from "@/lib/core/format";
import type { Label, LabelOutcome } from "@/lib/core/label";
import * as param from "@/lib/core/params";
import type { Filters, View } from "@/lib/core/view";
import type { ShownTexts } from "@/lib/trials/shown-trial";

export const SAMPLE_SIZES = [20, 50, 100, 300] as const;

/** The results; labelling blind; and labelling with the verdicts and others' labels in sight. */
export const AUDIT_PARTS = ["results", "blind", "open"] as const;
export type AuditPart = (typeof AUDIT_PARTS)[number];

/** With a view's filters and verdict, these name a sample. `size` is of the passes, and again of the failures. */
export const drawParams = param.ownParams({
  draw: [param.wholeNumber(0, 999_999), 1],
  size: [param.oneOf(SAMPLE_SIZES), 20],
});
export const partParams = param.ownParams({ show: [param.oneOf(AUDIT_PARTS), "results"] });
export const AUDIT_PARAMS = [...drawParams.names, ...partParams.names];

export interface Draw {
  filters: Filters;
  /** Whose outcomes are audited: the log's own scorer's, or ours. */
  verdict: "logged" | "rescored";
  draw: number;
  size: (typeof SAMPLE_SIZES)[number];
}

export function drawOf({ filters, verdict }: View, query: URLSearchParams, problems?: string[]): Draw {
  return {
    filters,
    verdict: verdict === "logged" ? "logged" : "rescored",
    draw: drawParams.read(query, "draw", problems),
    size: drawParams.read(query, "size", problems),
  };
}

/** Each person's label that stands, from labels that are oldest first. */
export function standing(labels: Label[]): Label[] {
  const kept = labels.filter(({ withdrawnAt }) => withdrawnAt === null);
  // Two copies of a study that are merged can each bring one.
  return kept.filter((label) => label === kept.findLast(({ author }) => samePerson(author, label.author)));
}

export const labelBy = (labels: Label[], person: string) => labels.find(({ author }) => samePerson(author, person));

/** What most of an answer's standing labels say. Null for a tie. */
export function agreedOutcome(labels: Label[]): LabelOutcome | null {
  const lead = labels.reduce((sum, { outcome }) => sum + (outcome === "pass" ? 1 : -1), 0);
  if (lead === 0) return null;
  return lead > 0 ? "pass" : "fail";
}

export interface Sampled {
  trial: TrialSummary;
  /** The audited scorer's outcome. */
  scored: LabelOutcome;
  /** Those that stand. */
  labels: Label[];
}

/** An answer of the sample, as one reviewer is shown it. Only `revealed` says anything of its outcome. */
export interface AuditEntry {
  id: string;
  probe: string;
  preview: string | null;
  own: LabelOutcome | null;
  revealed: Sampled | null;
}

/** All that a blind reviewer is sent of an answer. Its model, length and position would hint at its outcome. */
export interface BlindAnswer extends ShownTexts {
  truncated: boolean;
  mode: string;
  /** The probe tests the rule against editing tests, and has no gold. */
  refusal: boolean;
}

export const reviewersDiffer = ({ labels }: Sampled) => new Set(labels.map(({ outcome }) => outcome)).size > 1;
export const scorerIsWrong = ({ labels, scored }: Sampled) => (agreedOutcome(labels) ?? scored) !== scored;

/** How often the scorer is wrong when it gives one outcome. */
export interface Direction {
  /** The answers to which it gave that outcome, and how many of them were drawn and then labelled. */
  population: number;
  drawn: number;
  labelled: number;
  wrong: number;
  /** Labelled, but by reviewers who are evenly split. */
  tied: number;
  /** Answers whose upheld flag says that the scorer is wrong, while no label does. The rate leaves flags out. */
  flaggedOnly: number;
  /** Of the labelled answers that are not tied. */
  rate: number | null;
  /** Exact, at 95%, and wide enough to hold whichever way the ties are settled. */
  bounds: { lower: number; upper: number } | null;
}

export interface PairAgreement {
  reviewers: [string, string];
  /** The answers that both labelled, and those of them that both labelled blind. */
  shared: number;
  blind: number;
  agreed: number;
  /** Of the share that they agreed on. */
  bounds: { lower: number; upper: number };
  kappa: number | null;
}

export interface Audit {
  falsePasses: Direction;
  falseFailures: Direction;
  pairs: PairAgreement[];
  /** The answers whose reviewers differ. */
  disagreements: number;
}

export function auditSentence({ falsePasses, falseFailures }: Audit, verdict: Draw["verdict"]): string {
  const scorer = verdict === "logged" ? "the log’s scorer" : "the scorer";
  const share = ({ labelled, tied, wrong }: Direction, one: string, many: string) =>
    labelled > tied ? [`${formatCount(wrong)} of ${plural(labelled - tied, one, many)}`] : [];
  const shares = [...share(falsePasses, "pass", "passes"), ...share(falseFailures, "failure", "failures")];
  if (shares.length === 0) return `Until reviewers label this sample, how often ${scorer} is wrong is unknown.`;
  const done = [falsePasses, falseFailures].every(({ labelled, drawn }) => labelled === drawn);
  return `${done ? "Reviewers" : "So far, reviewers"} found ${scorer} wrong on ${shares.join(" and ")}.`;
}

/** Why the rates may mislead. */
export function auditNotices({ falsePasses, falseFailures }: Audit): string[] {
  const both = (count: (direction: Direction) => number) => count(falsePasses) + count(falseFailures);
  if (both(({ labelled }) => labelled) === 0) return [];
  const left = both(({ drawn, labelled }) => drawn - labelled);
  const tied = both((direction) => direction.tied);
  const flagged = both(({ flaggedOnly }) => flaggedOnly);
  return [
    left > 0 &&
      `The rates are provisional, with ${plural(left, "answer")} still to label. Skipping or picking answers biases them.`,
    tied > 0 &&
      `Reviewers are evenly split on ${plural(tied, "answer")}. The rates leave ties out, and the bounds allow for either outcome.`,
    flagged > 0 &&
      `On ${plural(flagged, "answer")} here, an upheld flag says that the scorer is wrong and the labels do not. Only labels count, so the rates may be too low.`,
  ].filter((text) => text !== false);
}
