import type { Condition } from "./condition";
import type { Decision } from "./decision";
import type { Flag, FlagState } from "./flag";
import type { Exclusion } from "./state";
import type { Outcomes, Trial, Usage } from "./trial";

export const PREVIEW_LENGTH = 240;

/** A trial as a list shows it. */
export interface TrialSummary {
  id: string;
  /** With each of the study's own factors, and no setting that it does not show. */
  condition: Condition;
  run: string;
  item: string | null;
  outcomes: Outcomes;
  /** The start of the answer, or of the error where the call failed. */
  preview: string | null;
  /** In a search: the part of the answer or error that holds the first match. */
  excerpt?: string | null;
  /** Equal for answers that differ only in letter case and punctuation. */
  text: string;
  expected: string | null;
  measured: number | null;
  flag: FlagState | null;
  counted: boolean;
  unsure: boolean;
  simulated: boolean;
}

export interface TrialPage {
  trials: TrialSummary[];
  total: number;
  next: string | null;
}

export interface TrialSource {
  file: string;
  line: number;
  format: string;
}

/** Offsets in a text, in UTF-16 code units. */
export interface TextRange {
  start: number;
  end: number;
}

/** Why a log's outcome differs from ours: a sentence, the experiment that shows it, and where it lies in the answer. */
export interface Cause {
  claim: string;
  proof: string;
  ranges: TextRange[];
}

/** All that is known of one trial. */
export interface TrialDetail
  extends
    TrialSummary,
    Omit<Usage, "cost">,
    Pick<Trial, "seed" | "question" | "answer" | "truncated" | "gold" | "score" | "error" | "contextHash" | "record"> {
  collectedAt: string | null;
  excluded: Exclusion | null;
  /** In dollars: as logged, or else estimated from its tokens. */
  cost: number | null;
  costEstimated: boolean;
  /** Oldest first; the last one counts. */
  decisions: (Decision & { createdAt: string })[];
  flags: Flag[];
  sources: TrialSource[];
}

/** An answer's words and numbers, with no letter case, apostrophes, Markdown or other punctuation. */
export function wordsOf(answer: string): string[] {
  const plain = answer
    .normalize("NFKC")
    .toLowerCase()
    .replace(/['‘’ʼ]/g, "");
  return plain.match(/(?<![\p{L}\p{N}])-?\d+(?:\.\d+)?(?![\p{L}\p{N}])|[\p{L}\p{N}\p{M}]+|\p{So}/gu) ?? [];
}

/** The share of neighbouring word pairs that two texts must have in common to be near-identical. */
const NEAR_IDENTICAL = 0.7;

function pairsOf(text: string): Set<string> {
  const words = ["", ...wordsOf(text), ""];
  return new Set(words.slice(1).map((word, index) => `${words[index] ?? ""} ${word}`));
}

/** A test of whether another text is near-identical to this one, by Dice's coefficient over word pairs. */
export function nearIdenticalTo(text: string): (other: string) => boolean {
  const own = pairsOf(text);
  return (other) => {
    const theirs = pairsOf(other);
    const shared = [...theirs].filter((pair) => own.has(pair)).length;
    return (2 * shared) / (own.size + theirs.size) >= NEAR_IDENTICAL;
  };
}
