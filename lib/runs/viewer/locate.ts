import { literalPattern } from "@/lib/core/text";
import type { Json, Trial } from "@/lib/core/trial";
import { valueAt } from "@/lib/import/formats/json/object";
import { unwrapped } from "./messages";
import type { Part } from "./types";

type Known = Pick<Trial, "record" | "question" | "gold">;

/** A common word as the expected answer would otherwise mark, and unfold, the whole prompt. */
export const MAX_MARKS = 50;
/** A choice's letter or a small count occurs by chance. */
const MIN_SOUGHT_CHARS = 3;
/** Longer texts are matched as they are, since the size of a pattern is limited. */
const MAX_PATTERN_CHARS = 500;

const HOLDERS = ["", "metadata.", "vars.", "doc."];
const WORD = /[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}\p{N}]/u;
const RULER_NEEDLE = /One of the special magic \w+ for [^\n:]{1,100} is: ([\w-]+)\./g;

function strings(value: Json | undefined): string[] {
  const list = unwrapped(value);
  return (Array.isArray(list) ? list : [value]).filter((each) => typeof each === "string");
}

const named = (record: Json, name: string) => HOLDERS.flatMap((holder) => strings(valueAt(record, holder + name)));

function goldsOf({ gold }: Known): string[] {
  if (gold === null) return [];
  return typeof gold === "string" ? [gold] : gold.map((part) => (typeof part === "string" ? part : part.change));
}

function needlesOf(text: string, trial: Known): string[] {
  const { record } = trial;
  const golds = goldsOf(trial);
  const documents = valueAt(record, "model_documents");
  const key = valueAt(record, "key");
  const value = valueAt(record, "value");
  return [
    ...named(record, "needle"),
    ...named(record, "needles"),
    ...(Array.isArray(documents) ? documents : [])
      .filter((document) => valueAt(document, "isgold") === true)
      .flatMap((document) => strings(valueAt(document, "text"))),
    ...(typeof key === "string" && typeof value === "string" ? [`"${key}": "${value}"`] : []),
    ...Array.from(text.matchAll(RULER_NEEDLE)).flatMap(([line, held = ""]) => (golds.includes(held) ? [line] : [])),
  ];
}

/** Where a log names no question, the trial's is the prompt or its cut end, and marking that would hide the needle. */
function questionsOf(text: string, { record, question }: Known): string[] {
  const isStandIn = (asked: string) => asked.startsWith("…") || asked.length > text.length * 0.8;
  const own = named(record, "question");
  return (own.length > 0 || question === null ? own : [question]).filter((asked) => !isStandIn(asked));
}

function* starts(text: string, sought: string): Generator<number> {
  if (sought.length <= MAX_PATTERN_CHARS) {
    const pattern = new RegExp(literalPattern(sought), "gi");
    for (const { index } of text.matchAll(pattern)) yield index;
  } else for (let at = text.indexOf(sought); at >= 0; at = text.indexOf(sought, at + sought.length)) yield at;
}

const splitsWord = (text: string, at: number) => WORD.test(text.charAt(at - 1)) && WORD.test(text.charAt(at));

export function withFiller(marks: Part[], length: number): Part[] {
  const parts: Part[] = [];
  const fillTo = (end: number) => {
    const start = parts.at(-1)?.end ?? 0;
    if (start < end) parts.push({ kind: "filler", label: "other text", start, end });
  };
  for (const mark of marks.toSorted((a, b) => a.start - b.start)) {
    fillTo(mark.start);
    parts.push(mark);
  }
  fillTo(length);
  return parts;
}

/** Finds the needle, question and expected answer in a logged prompt. Where two overlap, the first of these stands. */
export function locateParts(text: string, trial: Known): { segments: Part[]; notes: string[] } {
  const marks: Part[] = [];
  const notes: string[] = [];
  function mark(kind: Part["kind"], label: string, texts: string[]): void {
    const given = [...new Set(texts.map((each) => each.trim()))].filter(Boolean);
    const sought = given.filter((each) => each.length >= MIN_SOUGHT_CHARS).sort((a, b) => b.length - a.length);
    let occurs = false;
    let marked = 0;
    for (const each of sought) {
      for (const start of starts(text, each)) {
        const end = start + each.length;
        if (splitsWord(text, start) || splitsWord(text, end)) continue;
        occurs = true;
        if (marks.some((other) => other.start < end && start < other.end)) continue;
        if (++marked > MAX_MARKS) {
          notes.push(`The ${label} occurs more often than the ${MAX_MARKS} times marked.`);
          return;
        }
        marks.push({ kind, label, start, end });
      }
    }
    if (occurs || given.length === 0) return;
    notes.push(`The ${label} ${sought.length > 0 ? "does not occur word for word" : "is too short to look for"}.`);
  }
  mark("needle", "needle", needlesOf(text, trial));
  mark("question", "question", questionsOf(text, trial));
  mark("gold", "expected answer", goldsOf(trial));
  return { segments: withFiller(marks, text.length), notes };
}
