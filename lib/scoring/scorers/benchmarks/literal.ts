import type { Judgement } from "@/lib/core/decision";
import { type Finding, judgeRecall, mark, quote, type ScorerInput, withoutGold } from "../judgement";
import type { Folded, Range } from "../text";

// A benchmark's numbers hold only under its own spelling rules, so these scorers do without the lenient `fold`.

export function asWritten(original: string): Folded {
  return { text: original, original, locate: (range) => range };
}

/** Replaces each match of a global pattern, and keeps the way back to what the model wrote. */
export function replaced(source: Folded, pattern: RegExp, replacement: string): Folded {
  function locate({ start, end }: Range): Range {
    const found = { start, end };
    // How far the source has run ahead of the new text.
    let lead = 0;
    for (const { 0: match, index } of source.text.matchAll(pattern)) {
      const past = index - lead + replacement.length;
      if (past > end) break;
      const removed = match.length - replacement.length;
      if (past <= start) found.start += removed;
      if (index - lead < end) found.end += removed;
      lead += removed;
    }
    return source.locate(found);
  }
  return { text: source.text.replace(pattern, () => replacement), original: source.original, locate };
}

export function lowerCased(original: string): Folded {
  // İ is the one letter that grows in lower case.
  const widened = replaced(asWritten(original), /İ/g, "i\u0307");
  return { ...widened, text: widened.text.toLowerCase() };
}

/** Where `part` first occurs, in the folded text. */
export function find({ text }: Folded, part: string): Range | null {
  const start = text.indexOf(part);
  return start < 0 ? null : { start, end: start + part.length };
}

/** The gold's strings, untrimmed. */
export function goldStrings({ gold }: ScorerInput): string[] {
  const parts = typeof gold === "string" ? [gold] : (gold ?? []);
  return parts.flatMap((part) => (typeof part === "string" ? [part] : []));
}

/** For a rule that reads part of the answer: `read` may be empty where the answer is not. */
export function judgePart(input: ScorerInput, read: Folded, finding: Finding): Judgement {
  return judgeRecall(input, { ...read, text: input.answer }, finding);
}

/** Passes when any one expected answer, in the spelling that `spell` gives it, occurs in `read`. */
export function containsAny(input: ScorerInput, read: Folded, spell: (gold: string) => string): Judgement {
  const golds = goldStrings(input);
  const [first] = golds;
  if (first === undefined) return withoutGold(input, "a string or a list of strings");
  for (const gold of golds) {
    const range = find(read, spell(gold));
    if (!range) continue;
    const reason = `contains ${quote(gold)}`;
    return judgePart(input, read, { outcome: "pass", rule: "contains-gold", reason, marks: [mark(range, "pass")] });
  }
  const others = golds.length > 1 ? " or any other accepted answer" : "";
  const reason = `does not contain ${quote(first)}${others}`;
  return judgePart(input, read, { outcome: "fail", rule: "gold-missing", reason });
}
