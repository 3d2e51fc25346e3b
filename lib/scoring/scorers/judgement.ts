import type { Judgement, Span } from "@/lib/core/decision";
import type { ScorerSettings, SettingName } from "@/lib/core/scorer-choice";
import type { Gold } from "@/lib/core/trial";
import type { Folded, Mark, Range } from "./text";

/** What a scorer may read of a trial. The logged outcome is left out, so that it cannot sway the decision. */
export interface ScorerInput {
  answer: string;
  gold: Gold | null;
  question: string | null;
  /** The log kept only the start of the answer. */
  truncated: boolean;
  probe: string;
  /** As chosen for the probe. */
  settings?: ScorerSettings;
}

export interface Scorer {
  name: string;
  /** Raised whenever any answer could get another judgement. */
  version: number;
  title: string;
  /** The rule in plain words, for a page. */
  description: string;
  /** The settings that it reads. */
  settings?: readonly SettingName[];
  /** Names the scorer that this one can stand in for in a preview. No probe chooses an alternative. */
  alternativeTo?: string;
  /** The log format whose own scorer this one copies. */
  rebuiltFrom?: string;
  score(input: ScorerInput): Judgement;
}

/** More marks than this no longer help a reader, and each is stored. */
export const MAX_SPANS = 50;
const MAX_QUOTED = 60;

/** What a rule found in the visible text, in folded offsets. Put the deciding marks first: they survive the cap. */
export interface Finding extends Pick<Judgement, "outcome" | "rule" | "reason" | "credit"> {
  marks?: Mark[];
  unsure?: boolean;
}

/** Text for a reason: on one line, short, and free of what a database or a terminal would choke on. */
export function quote(text: string): string {
  const characters = Array.from(
    text
      .slice(0, 4 * MAX_QUOTED)
      .replace(/[\s\p{Cc}]+/gu, " ")
      .trim(),
  );
  const shown = characters.slice(0, MAX_QUOTED).join("").toWellFormed();
  return `“${shown}${characters.length > MAX_QUOTED ? "…" : ""}”`;
}

/** Quotes a stretch of the answer as the model wrote it. */
export function quoteAt(folded: Folded, range: Range): string {
  const { start, end } = folded.locate(range);
  return quote(folded.original.slice(start, end));
}

export function mark({ start, end }: Range, supports: Span["supports"]): Mark {
  return { start, end, supports };
}

function spansOf(folded: Folded, marks: Mark[]): Span[] {
  const spans: Span[] = [];
  for (const each of marks.slice(0, MAX_SPANS)) {
    const { start, end } = folded.locate(each);
    if (start < end && spans.every((span) => span.end <= start || end <= span.start)) {
      spans.push({ start, end, supports: each.supports });
    }
  }
  return spans.sort((a, b) => a.start - b.start);
}

export function judge(input: ScorerInput, folded: Folded, { marks = [], unsure = false, ...rest }: Finding): Judgement {
  return { ...rest, spans: spansOf(folded, marks), unsure, partial: input.truncated };
}

export function unscored(input: ScorerInput, rule: string, reason: string): Judgement {
  return { outcome: "unscored", rule, reason, spans: [], unsure: false, partial: input.truncated };
}

export function cutShort(input: ScorerInput): Judgement {
  return unscored(input, "cut-short", "the log kept only the start of the answer, and the rest could decide it");
}

/** `wanted` completes "the log's expected answer is not …". */
export function withoutGold(input: ScorerInput, wanted: string): Judgement {
  return input.gold === null || input.gold.length === 0
    ? unscored(input, "no-gold", "the log has no expected answer for this probe")
    : unscored(input, "unusable-gold", `the log’s expected answer is not ${wanted}`);
}

/** For probes with an expected answer. The lost part of a cut answer could supply or correct it, so that never fails. */
export function judgeRecall(input: ScorerInput, folded: Folded, finding: Finding): Judgement {
  if (finding.outcome === "fail" && input.truncated) return cutShort(input);
  if (folded.text.trim() !== "") return judge(input, folded, finding);
  return judge(input, folded, { ...finding, rule: "empty-answer", reason: "the answer is empty" });
}

/** The accepted answers in a gold that is a string or a list of strings. */
export function acceptedAnswers({ gold }: ScorerInput): string[] {
  const parts = typeof gold === "string" ? [gold] : (gold ?? []);
  return parts.flatMap((part) => (typeof part === "string" && part.trim() !== "" ? [part.trim()] : []));
}
