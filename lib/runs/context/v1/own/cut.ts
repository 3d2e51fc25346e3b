import type { CountTokens } from "@/lib/runs/context/tokenizer";
import type { Counted } from "../filler";

/*
 * Neither tokenizer merges across a line break into a line that is not blank (unless it starts with a slash), nor into
 * a space that starts a word. So counts add up exactly between such places, and no text need be counted twice.
 */
const COUNTABLE = /\n(?!\/)(?=[^\P{White_Space}\n]*\P{White_Space})|(?<=\P{White_Space})(?= \p{L})/gu;
const COUNTED_CHARS = 2000;

function opened(text: string): string {
  const rest = text.replace(/^\p{White_Space}*\n/u, "");
  return rest.startsWith("/") ? ` ${rest}` : rest;
}

/** The text as a paragraph whose count adds to that of others. */
export const paragraph = (text: string) => `${opened(text).trimEnd()}\n\n`;

/** Where text may be parted, the most natural first. Each match ends where the rest starts. */
const BOUNDARIES = [
  /\n[ \t]*\n(?=\S)/g,
  /\n[ \t]*\n(?=[ \t]*\S)/g,
  /[.!?;}。！？]["”’)]?[ \t]*\n(?=[ \t]*\S)/g,
  /\p{L}{2}[.!?]["”’)]? +(?=["“]?\p{Lu})|[。！？](?=\S)/gu,
  /\n(?=[ \t]*\S)/g,
];
const WORD_BOUNDARY = / (?=\S)/g;
/** Enough to either side for a boundary's pattern to match. */
const MARGIN_CHARS = 80;

interface Range {
  least: number;
  best: number;
  most: number;
}

function nearest(text: string, boundary: RegExp, { least, best, most }: Range): number | undefined {
  const from = Math.max(0, least - MARGIN_CHARS);
  return [...text.slice(from, most + MARGIN_CHARS).matchAll(boundary)]
    .map((match) => from + match.index + match[0].length)
    .filter((place) => least <= place && place <= most)
    .sort((a, b) => Math.abs(a - best) - Math.abs(b - best))[0];
}

/** The most natural place in a range of offsets. It is `ragged` where the range holds no end of a line or sentence. */
export function boundaryIn(text: string, range: Range): { place: number; ragged: boolean } {
  if (range.best >= text.length) return { place: text.length, ragged: false };
  for (const boundary of BOUNDARIES) {
    const place = nearest(text, boundary, range);
    if (place !== undefined) return { place, ragged: false };
  }
  const splitsPair = /[\udc00-\udfff]/.test(text.charAt(range.best));
  return { place: nearest(text, WORD_BOUNDARY, range) ?? range.best - Number(splitsPair), ragged: true };
}

/** Converts between a text's offsets and its tokens, counting only as far as it is asked. */
function rulerOf(text: string, count: CountTokens) {
  const start = { offset: 0, tokens: 0 };
  const marks = [start];

  function offsetAt(tokens: number): number {
    for (let last = marks.at(-1) ?? start; last.tokens <= tokens && last.offset < text.length;) {
      COUNTABLE.lastIndex = last.offset + COUNTED_CHARS;
      const offset = COUNTABLE.test(text) ? COUNTABLE.lastIndex : text.length;
      last = { offset, tokens: last.tokens + count(text.slice(last.offset, offset)) };
      marks.push(last);
    }
    const mark = marks.findLast((each) => each.tokens <= tokens) ?? start;
    let fits = mark.offset;
    let over = marks.find((each) => each.tokens > tokens)?.offset ?? text.length;
    while (over - fits > 1) {
      const middle = (fits + over) >>> 1;
      if (mark.tokens + count(text.slice(mark.offset, middle)) <= tokens) fits = middle;
      else over = middle;
    }
    return fits;
  }

  function upTo(offset: number, ending: string): Counted {
    const kept = text.slice(0, offset).trimEnd();
    if (kept === "") return { text: "", tokens: 0 };
    const mark = marks.findLast((each) => each.offset < kept.length) ?? start;
    return { text: kept + ending, tokens: mark.tokens + count(kept.slice(mark.offset) + ending) };
  }

  return { offsetAt, upTo };
}

/** Takes about `best` tokens from the start of a text, and never more than `most`, as whole paragraphs if it can. */
export function takeTokens(source: string, { least, best, most }: Range, count: CountTokens) {
  const text = opened(source);
  const ruler = rulerOf(text, count);
  // The paragraph's ending takes a token or a few.
  for (let limit = most - 1; limit > 0; limit--) {
    const { place, ragged } = boundaryIn(text, {
      least: ruler.offsetAt(Math.min(least, limit)),
      best: ruler.offsetAt(Math.min(best, limit)),
      most: ruler.offsetAt(limit),
    });
    const taken = ruler.upTo(place, ragged ? " […]\n\n" : "\n\n");
    if (taken.tokens <= most) return { ...taken, rest: text.slice(place) };
  }
  return { text: "", tokens: 0, rest: text };
}
