import { replaced } from "../benchmarks/literal";
import { type Folded, foldKeepingMarks, type Range } from "../text";

/** The spelling in which an answer and its gold are compared: folded, with single spaces and no bold or code marks. */
export function plainly(text: string): Folded {
  return replaced(replaced(foldKeepingMarks(text), /\*{2,}|`+/g, ""), /\s{2,}|[^\S ]/g, " ");
}

const FINAL_PUNCTUATION = /[ .,;:!?。、।؟،]/;

/** The range without the space around it and the punctuation that ends it, unless that is all there is. */
export function trimmed(text: string, { start, end }: Range = { start: 0, end: text.length }): Range {
  while (start < end && text[start] === " ") start++;
  while (end > start && text[end - 1] === " ") end--;
  let last = end;
  while (last > start && FINAL_PUNCTUATION.test(text.charAt(last - 1))) last--;
  return { start, end: last > start ? last : end };
}

export function plainGold(gold: string): string {
  const { text } = plainly(gold);
  const { start, end } = trimmed(text);
  return text.slice(start, end);
}
