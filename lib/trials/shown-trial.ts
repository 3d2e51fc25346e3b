import type { Cause, TextRange, TrialDetail } from "@/lib/core/answer";
import { plural } from "@/lib/core/format";
import { countCharacters } from "@/lib/core/text";
import { type Gold, goldText } from "@/lib/core/trial";
import { matchesOf } from "./phrase";
import { shortenRecord } from "./shorten";

// A trial's texts can run to megabytes. A page gets their ends, and what lies around each mark.

export const TEXT_FIELDS = ["answer", "question", "gold", "error"] as const;
export type TextField = (typeof TEXT_FIELDS)[number];

type Texts = Pick<TrialDetail, TextField>;

export function textOf(trial: Texts, field: TextField): string | null {
  if (field !== "gold") return trial[field];
  return trial.gold === null ? null : goldLines(trial.gold);
}

/** An expected answer with each of its parts on a line. */
export function goldLines(gold: Gold): string {
  return typeof gold === "string"
    ? gold
    : gold.map((part) => (typeof part === "string" ? part : goldText([part]))).join("\n");
}

/** The most bytes of a page that each text may take and still be shown whole. */
const WHOLE_BYTES: Record<TextField, number> = { answer: 300_000, question: 40_000, gold: 40_000, error: 40_000 };
const END_CHARS = 1500;
const AROUND_CHARS = 80;
const MOST_MATCHES_KEPT = 20;

/** A page holds a text twice, as HTML and as data, and each escapes some characters with several. */
function fits(text: string, bytes: number): boolean {
  if (2 * text.length > bytes) return false;
  const escaped = text.match(/[^ -~]|["&'<>\\]/g)?.length ?? 0;
  return 2 * text.length + 9 * escaped <= bytes;
}

/** Moves an offset off the middle of a surrogate pair. */
const between = (text: string, offset: number) => offset - Number((text.codePointAt(offset - 1) ?? 0) > 0xffff);

/** The stretches to leave out: all but the ends, and the surroundings of both edges of each mark. */
function omissionsOf(text: string, marks: TextRange[]): TextRange[] {
  const edges = marks.flatMap(({ start, end }) => [start, end]).sort((a, b) => a - b);
  const omissions: TextRange[] = [];
  let start = END_CHARS;
  for (const edge of [...edges, Infinity]) {
    const end = Math.min(edge - AROUND_CHARS, text.length - END_CHARS);
    // A shorter stretch takes less room than the words that would stand for it.
    if (end - start > AROUND_CHARS) omissions.push({ start: between(text, start), end: between(text, end) });
    start = Math.max(start, edge + AROUND_CHARS);
  }
  return omissions;
}

interface Abridged {
  text: string;
  /** Where in `text` the words stand that say how much is left out. */
  gaps: TextRange[];
  /** Moves one of the marks to its place in `text`. */
  place: <R extends TextRange>(mark: R) => R;
}

function abridge(whole: string, marks: TextRange[]): Abridged {
  const gaps: TextRange[] = [];
  const shifts: { from: number; by: number }[] = [];
  let text = "";
  let reached = 0;
  for (const { start, end } of omissionsOf(whole, marks)) {
    const words = `[… ${plural(countCharacters(whole.slice(start, end)), "character")} left out …]`;
    text += whole.slice(reached, start);
    gaps.push({ start: text.length, end: text.length + words.length });
    text += words;
    shifts.push({ from: end, by: text.length - end });
    reached = end;
  }
  const moved = (offset: number) => offset + (shifts.findLast(({ from }) => from <= offset)?.by ?? 0);
  return {
    text: text + whole.slice(reached),
    gaps,
    place: (mark) => ({ ...mark, start: moved(mark.start), end: moved(mark.end) }),
  };
}

export interface ShownTexts extends Texts {
  /** For each text that is abridged, where its gaps are. */
  gaps: Partial<Record<TextField, TextRange[]>>;
}

/** `marks` are in the answer, and `phrase` is what the reader searched for. */
export function abridgeTexts(trial: Texts, marks: TextRange[] = [], phrase = "") {
  const { answer, question, gold, error } = trial;
  const texts: ShownTexts = { answer, question, gold, error, gaps: {} };
  let place: Abridged["place"] = (mark) => mark;
  for (const field of TEXT_FIELDS) {
    const whole = textOf(trial, field);
    if (whole === null || fits(whole, WHOLE_BYTES[field])) continue;
    const matches = field === "answer" || field === "error" ? matchesOf(whole, phrase).slice(0, MOST_MATCHES_KEPT) : [];
    const abridged = abridge(whole, field === "answer" ? [...marks, ...matches] : matches);
    texts[field] = abridged.text;
    texts.gaps[field] = abridged.gaps;
    if (field === "answer") place = abridged.place;
  }
  return { texts, place };
}

/** A trial as its page or pane is given it. */
export interface ShownTrial extends TrialDetail, ShownTexts {
  cause: Cause | null;
  recordShortened: boolean;
}

export function shownTrial(trial: TrialDetail, cause: Cause | null, phrase = ""): ShownTrial {
  const latest = trial.decisions.at(-1);
  const { texts, place } = abridgeTexts(trial, [...(latest?.spans ?? []), ...(cause?.ranges ?? [])], phrase);
  const { record, shortened } = shortenRecord(trial.record);
  return {
    ...trial,
    ...texts,
    // Only the latest decision's evidence is drawn.
    decisions: trial.decisions.map((each) => ({ ...each, spans: each === latest ? each.spans.map(place) : [] })),
    cause: cause && { ...cause, ranges: cause.ranges.map(place) },
    record,
    recordShortened: shortened,
  };
}
