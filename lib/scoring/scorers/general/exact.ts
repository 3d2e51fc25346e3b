import { onFinalAnswer } from "../final-answer";
import { acceptedAnswers, cutShort, judgeRecall, mark, quote, quoteAt, withoutGold } from "../judgement";
import type { Range } from "../text";
import { plainGold, plainly, trimmed } from "./spelling";

/** What a model puts around a whole answer to set it off. */
const WRAPPERS = [
  ['"', '"'],
  ["'", "'"],
  ["*", "*"],
  ["_", "_"],
  ["$", "$"],
  ["\\(", "\\)"],
  ["\\[", "\\]"],
  ["\\boxed{", "}"],
  ["\\text{", "}"],
  ["<answer>", "</answer>"],
] as const;
const MOST_WRAPPERS = 6;

/** The answer as it stands, and then inside each of its wrappers. */
function layersOf(text: string): Range[] {
  const layers = [trimmed(text)];
  for (const { start, end } of layers) {
    const pair = WRAPPERS.find(([open, close]) => text.startsWith(open, start) && text.endsWith(close, end));
    if (!pair || layers.length > MOST_WRAPPERS) break;
    layers.push(trimmed(text, { start: start + pair[0].length, end: end - pair[1].length }));
  }
  return layers;
}

export const exact = onFinalAnswer({
  name: "exact",
  version: 1,
  title: "Exact match",
  description:
    "Passes when the final answer is an expected answer and nothing more. Letter case, spacing, final punctuation, " +
    "and quotation marks or Markdown around it are ignored.",
  score(input) {
    const accepted = acceptedAnswers(input).filter((gold) => plainGold(gold) !== "");
    const [first] = accepted;
    if (first === undefined) return withoutGold(input, "a string or a list of strings");
    // Whatever was lost would make it another answer.
    if (input.truncated) return cutShort(input);

    const read = plainly(input.answer);
    const golds = new Set(accepted.map(plainGold));
    const match = layersOf(read.text).find(({ start, end }) => golds.has(read.text.slice(start, end)));
    if (match) {
      const reason = `is the expected answer, ${quoteAt(read, match)}`;
      return judgeRecall(input, read, { outcome: "pass", rule: "same-text", reason, marks: [mark(match, "pass")] });
    }
    const reason = `is ${quote(input.answer.trim())} where ${quote(accepted.join(" or "))} was expected`;
    const marks = [mark(trimmed(read.text), "fail")];
    return judgeRecall(input, read, { outcome: "fail", rule: "other-text", reason, marks });
  },
});
