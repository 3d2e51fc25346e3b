import type { Span } from "@/lib/core/decision";

/** Offsets in folded text. */
export interface Range {
  start: number;
  end: number;
}

/** An answer in the one spelling that rules are written for, and the way back to what the model wrote. */
export interface Folded {
  text: string;
  original: string;
  locate(range: Range): Range;
}

export type Mark = Range & Pick<Span, "supports">;

const APOSTROPHES = /[‘’‚‛ʼʹʻ′´＇ꞌ]|(?<=[a-z])`(?=(?:t|ll|ve|m|d)\b(?!`))/gi;
const QUOTES = /[“”„‟«»″「」]/g;
const HYPHENS = /[‐‑‒–−]/g;
const INVISIBLE = /[\p{Cf}\p{Mn}\0]/u;
/** Characters whose folding may change the text's length, and Markdown's escapes. */
const IRREGULAR = /[^\t-~—]|\\(?=[_*])/gu;
/** A ligature is worth spelling out; a character that stands for a whole phrase is not. */
const LONGEST_EXPANSION = 3;

function foldCharacter(character: string): string {
  if (character === "\\" || INVISIBLE.test(character)) return "";
  if (character === "。") return "\n";
  const plain = character.normalize("NFKC").toLowerCase();
  return plain.length > LONGEST_EXPANSION ? character : plain;
}

function foldInPlace(original: string): string {
  const text = original.replace(APOSTROPHES, "'").replace(QUOTES, '"').replace(HYPHENS, "-");
  // In a JSON tool call, a line break is spelled with a backslash.
  return text.includes('":') ? text.replaceAll("\\n", " \n") : text;
}

/** Folds each match of `irregular` by itself, and puts the rest in lower case. */
function foldBy(original: string, irregular: RegExp, foldMatch: (match: string) => string): Folded {
  const source = foldInPlace(original);
  if (source.search(irregular) < 0) return { text: source.toLowerCase(), original, locate: (range) => range };

  const parts: string[] = [];
  const starts: number[] = [];
  const ends: number[] = [];
  let at = 0;
  const copyUpTo = (end: number) => {
    parts.push(source.slice(at, end).toLowerCase());
    while (at < end) {
      starts.push(at);
      ends.push(++at);
    }
  };
  for (const { 0: match, index } of source.matchAll(irregular)) {
    copyUpTo(index);
    const plain = foldMatch(match);
    parts.push(plain);
    at += match.length;
    for (let unit = 0; unit < plain.length; unit++) {
      starts.push(index);
      ends.push(at);
    }
  }
  copyUpTo(source.length);

  const locate = ({ start, end }: Range): Range => ({ start: starts[start] ?? 0, end: ends[end - 1] ?? 0 });
  return { text: parts.join(""), original, locate };
}

/** Lower case, ASCII punctuation and widths, and no invisible characters. */
export function fold(original: string): Folded {
  return foldBy(original, IRREGULAR, foldCharacter);
}

/** A letter with its marks, or Korean letters that make a syllable, is folded as one. */
const IRREGULAR_CLUSTER = /.[\p{M}\u1160-\u11ff]{1,8}|[^\t-~—]|\\(?=[_*])/gu;

function foldCluster(cluster: string): string {
  // 10² is not 102.
  if (/\p{No}/u.test(cluster)) return cluster;
  const visible = cluster.replace(/[\\\p{Cf}\p{Variation_Selector}\0]/gu, "").normalize("NFKC");
  // By way of upper case, ß meets ss and ς meets σ.
  return visible.replace("İ", "i").toUpperCase().toLowerCase();
}

/** As `fold`, for text in any language: accents, Thai tone marks and Indic vowel signs tell words apart, and stay. */
export function foldKeepingMarks(original: string): Folded {
  return foldBy(original, IRREGULAR_CLUSTER, foldCluster);
}

export function rangeOf(match: RegExpExecArray, offset = 0): Range {
  return { start: offset + match.index, end: offset + match.index + match[0].length };
}

/** A set from words separated by white space. */
export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}

/** One pattern from several alternatives, so that a long rule can be read a line at a time. */
export function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map((pattern) => pattern.source).join("|"));
}

/** Enough of a stem for “simplified”, “simplify” and “simplification” to meet. */
export function stem(word: string): string {
  return word.replace(/(?:ications?|ations?|ings?|ied|ies|ed|es|s|y|e)$/, "").replace(/([a-z])\1$/, "$1");
}

/** The kinds of change in the paper's edit logs, by stem. */
export const CHANGE_STEMS: ReadonlySet<string> = new Set(
  ["renamed", "guarded", "fixed", "documented", "logged", "simplified", "refactored"].map(stem),
);
