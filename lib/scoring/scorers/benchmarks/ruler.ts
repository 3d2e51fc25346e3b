import { waryOfReasoning } from "../final-answer";
import { judgeRecall, mark, quote, withoutGold } from "../judgement";
import type { Folded } from "../text";
import { containsAny, find, goldStrings, lowerCased, replaced } from "./literal";

// The rules of scripts/eval/evaluate.py and scripts/eval/synthetic/constants.py in NVIDIA/RULER.

const ASCII_CONTROLS = /[^ -\uffff]/g;

function cleaned(answer: string): Folded {
  const whole = replaced(lowerCased(answer), ASCII_CONTROLS, "\n");
  const lead = whole.text.length - whole.text.trimStart().length;
  return {
    text: whole.text.trim(),
    original: answer,
    locate: ({ start, end }) => whole.locate({ start: start + lead, end: end + lead }),
  };
}

export const rulerAll = waryOfReasoning({
  name: "ruler-all",
  version: 2,
  title: "RULER, every string",
  description:
    "RULER’s rule for its needle, variable-tracking and word-extraction tasks. Passes when every expected string " +
    "occurs in the answer, ignoring case. The share that occurs is the credit, whose mean is RULER’s score.",
  score(input) {
    const golds = goldStrings(input);
    if (golds.length === 0) return withoutGold(input, "a string or a list of strings");
    const read = cleaned(input.answer);
    const ranges = golds.map((gold) => find(read, gold.toLowerCase()));
    const marks = ranges.flatMap((range) => (range ? [mark(range, "pass")] : []));
    const found = { marks, credit: marks.length / golds.length };
    const missing = golds.find((_, at) => ranges[at] === null);
    if (missing === undefined) {
      const reason = `contains ${golds.length > 1 ? `all ${golds.length} expected strings` : quote(golds.join())}`;
      return judgeRecall(input, read, { ...found, outcome: "pass", rule: "all-found", reason });
    }
    const some = marks.length > 0;
    const share = some ? `contains ${marks.length} of ${golds.length} expected strings, but not` : "does not contain";
    const reason = `${share} ${quote(missing)}`;
    return judgeRecall(input, read, { ...found, outcome: "fail", rule: some ? "some-found" : "gold-missing", reason });
  },
});

export const rulerAny = waryOfReasoning({
  name: "ruler-any",
  version: 2,
  title: "RULER, any answer",
  description:
    "RULER’s rule for its qa tasks. Passes when any one accepted answer occurs in the answer, ignoring case.",
  score: (input) => containsAny(input, cleaned(input.answer), (gold) => gold.toLowerCase()),
});
