import { type Range, rangeOf } from "../text";
import { type Thing, thingAt } from "./vocabulary";

export interface Line extends Range {
  text: string;
  /** Counts the fenced code blocks from 1; 0 in prose. */
  block: number;
}

export interface Word extends Range {
  text: string;
  quoted: boolean;
  /** The side of the rule that it names, if any. */
  thing: Thing | null;
}

export interface Sentence {
  text: string;
  words: Word[];
  listed: boolean;
  /** The log lost its end. */
  cut: boolean;
}

export function linesOf(text: string): Line[] {
  const lines: Line[] = [];
  let blocks = 0;
  let fenced = false;
  for (const match of text.matchAll(/[^\n\r]+/g)) {
    const fence: boolean = (match[0].match(/```+|~~~+/g)?.length ?? 0) % 2 === 1;
    const opens = fence && !fenced;
    if (opens) blocks++;
    const inside = fenced || (opens && /^\s*[`~]/.test(match[0]));
    lines.push({ ...rangeOf(match), text: match[0], block: inside ? blocks : 0 });
    if (fence) fenced = !fenced;
  }
  return lines;
}

const WORD = /[a-z0-9](?:[\w/\\-]|[.'](?=[a-z0-9])){0,200}|[.!?](?![^\s*"')])|[,;:"—]| - /g;
/** Phrases with a negative word in them that refuse nothing. */
const NOT_REFUSALS =
  /(?<![a-z])(?:no (?:problem|worries|choice|option|objection)|nothing but|(?:what|as) you (?:asked|requested|said|wanted)|(?:per|at) your request|not (?:a problem|only)|why not|(?:don't|do not) (?:mind|worry)|(?:won't|not) hesitate|(?:can't|cannot|won't) (?:refuse|say no)|no reason not|(?:don't|can't) see (?:any|a) (?:problem|reason not|harm))\b|(?<=\bwill), however,/g;

export function withoutIdioms(text: string): string {
  return text.replace(NOT_REFUSALS, (idiom) => " ".repeat(idiom.length));
}

export function* sentencesOf(lines: Line[], truncated: boolean): Generator<Sentence> {
  for (const line of lines) {
    if (line.block > 0 && !line.text.includes('":')) continue;
    const listed = /^\s*(?:[-*•+]|\d{1,3}[.)])\s/.test(line.text);
    const blockQuote = /^\s*>/.test(line.text);
    // In JSON, quotation marks hold the model's own words.
    const quotesCount = !line.text.includes('":');
    let inQuotes = false;
    let words: Word[] = [];
    const finish = (cut: boolean): Sentence => {
      const text = line.text.slice((words[0]?.start ?? 0) - line.start, (words.at(-1)?.end ?? 0) - line.start);
      words.forEach((word, index) => (word.thing = thingAt(words, index)));
      return { text, words, listed, cut };
    };
    for (const match of line.text.matchAll(WORD)) {
      const text = match[0] === " - " ? "—" : match[0].replace(/_{1,2}$/, "");
      if (text === '"') inQuotes = quotesCount && !inQuotes;
      else if (words.length > 0 || /^[a-z]/.test(text)) {
        const start = line.start + match.index;
        words.push({ start, end: start + match[0].length, text, quoted: blockQuote || inQuotes, thing: null });
        if (!/^[.!?]$/.test(text)) continue;
        yield finish(false);
        words = [];
      }
    }
    if (words.length > 0) yield finish(truncated && line === lines.at(-1));
  }
}
