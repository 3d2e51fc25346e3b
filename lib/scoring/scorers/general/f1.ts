import { plural } from "@/lib/core/format";
import { goldStrings, lowerCased, replaced } from "../benchmarks/literal";
import { onFinalAnswer } from "../final-answer";
import { cutShort, judge, mark, MAX_SPANS, quote, withoutGold } from "../judgement";
import { type Folded, type Range, rangeOf } from "../text";

// The rule of evaluate-v1.1.py, by Rajpurkar et al. (2016). The classes below are Python's \w and str.split().

const ASCII_PUNCTUATION = /[!-/:-@[-`{-~]/g;
const ARTICLES = /(?<![\p{L}\p{N}])(?:an?|the)(?![\p{L}\p{N}])/gu;
const WORD = /[^\p{White_Space}\x1c-\x1f]+/gu;
/** Fewer marks than other scorers give, since finding each in the answer takes a pass over it. */
const MOST_MARKS = MAX_SPANS / 5;

const normalised = (text: string) => replaced(replaced(lowerCased(text), ASCII_PUNCTUATION, ""), ARTICLES, " ");

function overlap(read: Folded, gold: string) {
  const expected = normalised(gold).text.match(WORD) ?? [];
  const left = new Map<string, number>();
  for (const word of expected) left.set(word, (left.get(word) ?? 0) + 1);
  const shared: Range[] = [];
  let words = 0;
  for (const match of read.text.matchAll(WORD)) {
    words++;
    const times = left.get(match[0]) ?? 0;
    if (times === 0) continue;
    left.set(match[0], times - 1);
    shared.push(rangeOf(match));
  }
  const credit = shared.length === 0 ? 0 : (2 * shared.length) / (words + expected.length);
  return { gold, shared, words, expected: expected.length, credit };
}

export const f1 = onFinalAnswer({
  name: "f1",
  version: 1,
  title: "Word overlap (F1)",
  description:
    "SQuAD’s F1: how far the final answer and the nearest expected answer share their words, from 0 to 1, ignoring " +
    "case, ASCII punctuation and the words a, an and the. It needs 1 to pass, unless you set a pass mark.",
  settings: ["passMark"],
  score(input) {
    const read = normalised(input.answer);
    const [best] = goldStrings(input)
      .map((gold) => overlap(read, gold))
      .filter(({ expected }) => expected > 0)
      .sort((a, b) => b.credit - a.credit);
    if (!best) return withoutGold(input, "words other than a, an and the");
    if (input.truncated) return cutShort(input);

    const { gold, shared, words, expected, credit } = best;
    const passMark = input.settings?.passMark ?? 1;
    const figure = `F1 ${Math.floor(credit * 1000 + 1e-9) / 1000}${passMark < 1 ? `, with ${passMark} needed` : ""}`;
    return judge(input, read, {
      outcome: credit >= passMark ? "pass" : "fail",
      rule: credit === 1 ? "same-words" : credit > 0 ? "some-words" : "no-words",
      reason: `has ${shared.length} of the ${expected} in ${quote(gold)} among its ${plural(words, "word")}: ${figure}`,
      marks: shared.slice(0, MOST_MARKS).map((range) => mark(range, "pass")),
      credit,
    });
  },
});
