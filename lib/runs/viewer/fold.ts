import type { Part } from "./types";

/** How many characters are shown at each end of a stretch. */
export interface Shown {
  head: number;
  tail: number;
}

/** What one press unfolds. */
export const PIECE_CHARS = 4000;
/** Hiding less than this saves no room. */
const MIN_FOLDED_CHARS = 200;

export function shownAtFirst(kind: Part["kind"]): Shown {
  const edge = kind === "filler" ? 100 : 1500;
  return { head: edge, tail: edge };
}

/** How far a cut may move. Under half of the least that is folded, so the two cuts never cross. */
const SLACK_CHARS = 80;

/** After a nearby line or else word, and never between the halves of a surrogate pair. */
function cutAt(text: string, at: number): number {
  const from = Math.max(0, at - SLACK_CHARS);
  const near = text.slice(from, at + SLACK_CHARS);
  const gap = [near.indexOf("\n"), near.indexOf(" ", at - from)].find((index) => index >= 0);
  if (gap !== undefined) return from + gap + 1;
  return /[\udc00-\udfff]/.test(text.charAt(at)) ? at + 1 : at;
}

/** The range of a stretch that stays folded, or null when all of it is shown. */
export function foldedRange(text: string, { start, end }: Part, { head, tail }: Shown) {
  if (end - tail - (start + head) < MIN_FOLDED_CHARS) return null;
  return { from: cutAt(text, start + head), to: cutAt(text, end - tail) };
}

/** Filler that adjoins filler folds as one. */
export function joinFiller(parts: Part[]): Part[] {
  const joined: Part[] = [];
  for (const part of parts) {
    const last = joined.at(-1);
    if (last?.kind === "filler" && part.kind === "filler") last.end = part.end;
    else joined.push({ ...part });
  }
  return joined;
}
