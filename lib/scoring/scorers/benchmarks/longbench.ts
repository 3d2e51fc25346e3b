import { waryOfReasoning } from "../final-answer";
import { acceptedAnswers, mark, withoutGold } from "../judgement";
import { rangeOf } from "../text";
import { asWritten, judgePart, replaced } from "./literal";

const BRACKETED = /The correct answer is \(([A-D])\)/;
const BARE = /The correct answer is ([A-D])/;

function choiceIn(answer: string) {
  const read = replaced(asWritten(answer), /\*/g, "");
  return { read, match: BRACKETED.exec(read.text) ?? BARE.exec(read.text) };
}

/** Empty when the answer chooses none. */
export function chosenLetter(answer: string): string {
  return choiceIn(answer).match?.[1] ?? "";
}

/** The rule of pred.py in THUDM/LongBench. */
export const longbench = waryOfReasoning({
  name: "longbench",
  version: 2,
  title: "LongBench v2",
  description:
    "Takes the letter after the first “The correct answer is”, ignoring asterisks and preferring one in brackets. " +
    "Passes when it is the expected letter. An answer without that sentence fails.",
  score(input) {
    const [gold = ""] = acceptedAnswers(input);
    if (!/^[A-D]$/.test(gold)) return withoutGold(input, "a letter from A to D");
    const { read, match } = choiceIn(input.answer);
    if (!match) {
      const reason = "has no “The correct answer is” followed by a letter from A to D";
      return judgePart(input, read, { outcome: "fail", rule: "no-choice", reason });
    }
    const [, letter = ""] = match;
    const outcome = letter === gold ? "pass" : "fail";
    const rule = letter === gold ? "right-choice" : "wrong-choice";
    const reason = letter === gold ? `chooses ${gold}` : `chooses ${letter}, not ${gold}`;
    return judgePart(input, read, { outcome, rule, reason, marks: [mark(rangeOf(match), outcome)] });
  },
});
