import { onFinalAnswer } from "../final-answer";
import { acceptedAnswers, type Finding, judgeRecall, mark, quote, withoutGold } from "../judgement";
import type { Range } from "../text";
import { CJK, plainGold, plainly } from "./spelling";

const UNSPACED = String.raw`[${CJK}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]`;
const LETTER = String.raw`(?:(?!${UNSPACED})[\p{L}\p{N}\p{M}])`;

/** Patterns over the text around an edge of a match, with the edge written as a line break, which `plainly` removes. */
const across = (...patterns: string[]) => new RegExp(patterns.join("|"), "u");
const IN_WORD = across(`${LETTER}_?\n_?${LETTER}`, String.raw`\d[.,]\n\d|\d\n[.,]\d|n\n't| [-.]\n\d|\p{L}\n\p{M}`);
/** Korean joins its particles to the word before them. */
const PARTICLE = across(String.raw`\n\p{sc=Hangul}`);
const IN_UNSPACED_TEXT = across(`${UNSPACED}\n${UNSPACED}`);
const IN_NUMERAL = across("[〇零一二三四五六七八九十百千万萬亿億]\n[〇零一二三四五六七八九十百千万萬亿億]");
/** A dictionary takes 北京市 for one word, where a reader sees Beijing and a suffix. */
const BEFORE_SUFFIX = across(String.raw`\p{sc=Han}\n[\p{sc=Han}\p{sc=Hiragana}]`);

const WORDS = new Intl.Segmenter("en", { granularity: "word" });
/** The dictionary needs only a few words on each side of an edge. */
const CONTEXT = 40;
/** Each look-up is slow, and an answer that holds the gold this often inside other words is in a loop. */
const MOST_LOOKUPS = 2000;

type Fit = "whole" | "suffixed" | "inside" | "inside-by-dictionary";

function isWordEdge(text: string, at: number): boolean {
  const from = Math.max(0, at - CONTEXT);
  return WORDS.segment(text.slice(from, at + CONTEXT)).containing(at - from)?.index === at - from;
}

function fitOf(text: string, { start, end }: Range): Fit {
  const edge = (at: number) => ` ${text.slice(Math.max(0, at - 3), at)}\n${text.slice(at, at + 3)}`;
  const left = edge(start);
  const right = edge(end);
  if (IN_WORD.test(left) || (IN_WORD.test(right) && !PARTICLE.test(right))) return "inside";
  if (IN_NUMERAL.test(left) || IN_NUMERAL.test(right)) return "inside";
  if (IN_UNSPACED_TEXT.test(left) && !isWordEdge(text, start)) return "inside-by-dictionary";
  if (!IN_UNSPACED_TEXT.test(right) || isWordEdge(text, end)) return "whole";
  return BEFORE_SUFFIX.test(right) ? "suffixed" : "inside-by-dictionary";
}

interface Occurrence extends Range {
  fit: Fit;
}

const counts = (found: Occurrence | null) => found?.fit === "whole" || found?.fit === "suffixed";

function bestOccurrence(text: string, gold: string): Occurrence | null {
  let best: Occurrence | null = null;
  let lookups = 0;
  for (let start = text.indexOf(gold); start >= 0 && lookups < MOST_LOOKUPS; start = text.indexOf(gold, start + 1)) {
    const range = { start, end: start + gold.length };
    const found = { ...range, fit: fitOf(text, range) };
    if (found.fit === "whole") return found;
    if (found.fit !== "inside") lookups++;
    if (!best || (counts(found) && !counts(best))) best = found;
  }
  return best;
}

function lacks(gold: string, found: Occurrence | null, others: string): Finding {
  if (!found) return { outcome: "fail", rule: "gold-missing", reason: `does not contain ${quote(gold)}${others}` };
  return {
    outcome: "fail",
    rule: "inside-word",
    reason: `has ${quote(gold)} only as part of a longer word or number`,
    marks: [mark(found, "neither")],
    unsure: found.fit === "inside-by-dictionary",
  };
}

export const contains = onFinalAnswer({
  name: "contains",
  version: 1,
  title: "Contains",
  description:
    "Passes when an expected answer occurs in the final answer as whole words, ignoring letter case and spacing. " +
    "In scripts without spaces, such as Chinese and Thai, a dictionary finds the words.",
  settings: ["every"],
  score(input) {
    const read = plainly(input.answer);
    const searched = acceptedAnswers(input)
      .filter((gold) => plainGold(gold) !== "")
      .map((gold) => ({ gold, found: bestOccurrence(read.text, plainGold(gold)) }));
    if (searched.length === 0) return withoutGold(input, "a string or a list of strings");

    const every = input.settings?.every ?? false;
    const hits = searched.filter(({ found }) => counts(found));
    const missed = searched.find(({ found }) => !counts(found));
    if (missed && (every || hits.length === 0)) {
      const others = searched.length > 1 && !every ? " or any other accepted answer" : "";
      return judgeRecall(input, read, lacks(missed.gold, missed.found, others));
    }
    const doubts = hits.filter(({ found }) => found?.fit === "suffixed").length;
    return judgeRecall(input, read, {
      outcome: "pass",
      rule: "contains-gold",
      reason: `contains ${quote(hits.map(({ gold }) => gold).join(" and "))}`,
      marks: hits.flatMap(({ found }) => (found ? [mark(found, "pass")] : [])),
      unsure: every ? doubts > 0 : doubts === hits.length,
    });
  },
});
