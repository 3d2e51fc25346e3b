import { waryOfReasoning } from "../final-answer";
import { judge, mark, quote, withoutGold } from "../judgement";
import type { Folded } from "../text";
import { containsAny, find, goldStrings, judgePart, lowerCased, replaced } from "./literal";

// The rules of scripts/evaluate_{qa,kv}_responses.py and metrics.py in nelson-liu/lost-in-the-middle.

const ASCII_PUNCTUATION = /[!-/:-@[-`{-~]/g;
/** JavaScript's `\b` knows only ASCII, and would find an article in “façade”. */
const ARTICLES = /(?<![\p{Alphabetic}\p{M}\p{Nd}\p{Pc}])(?:an?|the)(?![\p{Alphabetic}\p{M}\p{Nd}\p{Pc}])/gu;
const SPACES = /\p{White_Space}+/gu;

function normalised(text: string): Folded {
  return replaced(replaced(replaced(lowerCased(text), ASCII_PUNCTUATION, ""), ARTICLES, " "), SPACES, " ");
}

export const lostInTheMiddleQa = waryOfReasoning({
  name: "lost-in-the-middle-qa",
  version: 2,
  title: "Lost in the Middle, questions",
  description:
    "Passes when any one accepted answer occurs in the answer’s first line, ignoring case, ASCII punctuation, " +
    "spacing and the words a, an and the.",
  score(input) {
    const golds = goldStrings(input).map((gold) => ({ gold, plain: normalised(gold).text.trim() }));
    const [first] = golds;
    if (!first) return withoutGold(input, "a string or a list of strings");
    const search = (read: Folded) =>
      golds.flatMap(({ gold, plain }) => {
        const range = plain === "" ? null : find(read, plain);
        return range ? [{ gold, range }] : [];
      });

    const line = normalised(input.answer.split("\n", 1).join());
    const [hit] = search(line);
    if (hit) {
      const reason = `its first line contains ${quote(hit.gold)}`;
      return judge(input, line, { outcome: "pass", rule: "contains-gold", reason, marks: [mark(hit.range, "pass")] });
    }
    const blank = golds.find(({ plain }) => plain === "");
    if (blank) {
      const reason = `the benchmark’s rule reduces the accepted answer ${quote(blank.gold)} to nothing, so any reply passes`;
      return judge(input, line, { outcome: "pass", rule: "blank-gold", reason, unsure: true });
    }
    const whole = normalised(input.answer);
    const [late] = search(whole);
    if (late) {
      const reason = `has ${quote(late.gold)} only past its first line, which is all that the benchmark reads`;
      const marks = [mark(late.range, "neither")];
      return judgePart(input, whole, { outcome: "fail", rule: "past-first-line", reason, marks });
    }
    const reason = `does not contain ${quote(first.gold)}${golds.length > 1 ? " or any other accepted answer" : ""}`;
    return judgePart(input, whole, { outcome: "fail", rule: "gold-missing", reason });
  },
});

export const lostInTheMiddleKv = waryOfReasoning({
  name: "lost-in-the-middle-kv",
  version: 2,
  title: "Lost in the Middle, key-value retrieval",
  description: "Passes when the key’s value occurs anywhere in the answer, ignoring case.",
  score: (input) => containsAny(input, lowerCased(input.answer), (gold) => gold.toLowerCase()),
});
