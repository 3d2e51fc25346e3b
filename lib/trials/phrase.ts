import type { TextRange } from "@/lib/core/answer";

// Both classes are spelled out, because Postgres and JavaScript disagree on what \s holds.
const QUOTE = "['\"`´‘’‚‛“”„‟′″ʼ«»‹›＇＂]";
const SPACE = "[ \\t\\n\\v\\f\\r\\u00a0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000\\ufeff]+";

const PARTS = new RegExp(`(${QUOTE})|(${SPACE})|[\\\\^$.*+?()[\\]{}|]`, "g");

/**
 * A pattern, for Postgres and JavaScript alike, that matches the phrase as text. Any quote stands for any other, and so
 * does any run of white space.
 */
export function phrasePattern(phrase: string): string {
  return phrase.replace(PARTS, (part, quote, space) => (quote ? QUOTE : space ? SPACE : `\\${part}`));
}

const QUOTES = new RegExp(QUOTE, "g");
const SPACES = new RegExp(SPACE, "g");

/** A text on one line, with one kind of quote and single spaces. A phrase's pattern matches it if it matches the text. */
export const levelled = (text: string) => text.replace(SPACES, " ").replace(QUOTES, "'");

/** More marks than this no longer help a reader. */
const MOST_MATCHES = 200;

/** Where a search for the phrase matches the text. */
export function matchesOf(text: string, phrase: string): TextRange[] {
  const ranges: TextRange[] = [];
  if (phrase === "") return ranges;
  for (const { 0: match, index } of text.matchAll(new RegExp(phrasePattern(phrase), "giu"))) {
    if (ranges.push({ start: index, end: index + match.length }) === MOST_MATCHES) break;
  }
  return ranges;
}
