import type { TextRange } from "@/lib/core/answer";
import { matchesOf } from "@/lib/trials/phrase";

export const HIGHLIGHTS = {
  match: { title: "Matches the search", look: "rounded-xs bg-accent-wash font-semibold text-ink ring-1 ring-accent" },
  gap: { title: "Left out of this page", look: "rounded-xs bg-hover px-1 font-sans text-muted italic" },
  cause: {
    title: "What the log’s scorer tripped on",
    look: "rounded-xs bg-warn-wash font-bold text-warn ring-2 ring-warn",
  },
};

export interface Highlight extends TextRange {
  kind: keyof typeof HIGHLIGHTS;
}

/** A text with its highlights marked. `start` is where it begins in the whole that they refer to. */
export function MarkedText({ text, start = 0, highlights }: { text: string; start?: number; highlights: Highlight[] }) {
  const inside = (offset: number) => offset > start && offset < start + text.length;
  const edges = highlights.flatMap((each) => [each.start, each.end]).filter(inside);
  const cuts = [...new Set([start, ...edges])].sort((a, b) => a - b);
  return cuts.map((cut, index) => {
    const part = text.slice(cut - start, (cuts[index + 1] ?? Infinity) - start);
    const kind = highlights.find((each) => each.start <= cut && cut < each.end)?.kind;
    return kind ? (
      <mark key={cut} title={HIGHLIGHTS[kind].title} className={HIGHLIGHTS[kind].look}>
        {part}
      </mark>
    ) : (
      part
    );
  });
}

export function searchHighlights(text: string, phrase: string): Highlight[] {
  return matchesOf(text, phrase).map((range) => ({ ...range, kind: "match" }));
}

export function gapHighlights(gaps: TextRange[] = []): Highlight[] {
  return gaps.map((range) => ({ ...range, kind: "gap" }));
}
