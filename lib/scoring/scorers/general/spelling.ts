import { replaced } from "../benchmarks/literal";
import { type Folded, foldKeepingMarks, type Range } from "../text";

export const CJK = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー`;
const MARKDOWN = /```\w{1,20}\r?\n|\*{2,}|`+/g;
/** Writers of Chinese and Japanese put a space beside a number or a Latin word, or not, as they please. */
const OPTIONAL_SPACE = new RegExp(`(?<=[${CJK}]) (?![${CJK}])|(?<![${CJK}]) (?=[${CJK}])`, "gu");

/** The spelling in which an answer and its gold are compared: folded, with single spaces and no bold or code marks. */
export function plainly(text: string): Folded {
  const spaced = replaced(replaced(foldKeepingMarks(text), MARKDOWN, ""), /\s{2,}|[^\S ]/g, " ");
  return replaced(spaced, OPTIONAL_SPACE, "");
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
