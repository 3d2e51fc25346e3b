import type { ScorerSettings } from "@/lib/core/scorer-choice";
import { choose, commonWeight, compare, type Mention, mentionsOf, WEIGHT } from "../commitment";
import { isBound, onlyBound, RESULT } from "../count";
import { onFinalAnswer } from "../final-answer";
import { acceptedAnswers, judgeRecall, withoutGold } from "../judgement";
import { foldKeepingMarks } from "../text";
import { findQuantities, type Quantity } from "./quantities";

/** Covers the error of binary fractions, so that 0.3 is within 0.1 of 0.4. */
const ROUNDING = 4 * Number.EPSILON;
const EXPECTED = "expected";

function isNear(amount: number, expected: number, { tolerance = 0, relative = false }: ScorerSettings): boolean {
  const allowed = relative ? (Math.abs(expected) * tolerance) / 100 : tolerance;
  return Math.abs(amount - expected) <= allowed + ROUNDING * Math.abs(expected);
}

/** Where only one side has a percent sign, 50% is 50 and also 0.5. */
function matches(given: Quantity, gold: Quantity, settings: ScorerSettings): boolean {
  if (given.longDigits && gold.longDigits && !settings.tolerance) return given.longDigits === gold.longDigits;
  if (isNear(given.amount, gold.amount, settings)) return true;
  if (given.percent === gold.percent) return false;
  return isNear(given.percent ? given.amount / 100 : given.amount * 100, gold.amount, settings);
}

/** A gold is one number, perhaps with a unit. */
function goldQuantity(gold: string): Quantity[] {
  const found = findQuantities(foldKeepingMarks(gold).text);
  return found.length === 1 && found.every(({ amount }) => Number.isFinite(amount)) ? found : [];
}

/** Words are read only where there are no digits, and the numbers of a list's items only where there is nothing else. */
function statedIn(text: string, settings: ScorerSettings): Quantity[] {
  const all = findQuantities(text, settings.decimalMark);
  const numbersItem = ({ start, end }: Quantity) =>
    (start === 0 || text[start - 1] === "\n") && end - start <= 2 && /^[.)] +\S/.test(text.slice(end, end + 4));
  const inDigits = all.filter((quantity) => !quantity.spelled && !numbersItem(quantity));
  return inDigits.length > 0 ? inDigits : all;
}

const LONGEST_ASIDE = 60;
const OPERATOR = /^ ?(?:[-+x×*÷/^]|\\times) ?$/;
const SETS_SCENE = /\b(?:in|for|since|on|by|per|out of|line|step|page|section|document|table|q) $/;
const STATES =
  /(?:\b(?:is|are|was|were|equals?|costs?|be)|[:是为為は]|คือ)(?: about| approximately| roughly| exactly)? ?$/;

/** `aside`: the question gave this number, or the answer has it in brackets. */
function weigh(mention: Mention, aside: boolean): number {
  const { gap, before, rest, prominent } = mention;
  const common = commonWeight(mention);
  if (common === WEIGHT.rejected) return common;
  if (OPERATOR.test(rest) || /^ ?= ?$/.test(rest)) return WEIGHT.aside;
  if (/(?:\\boxed\{|#### ?|<answer>)$/.test(gap)) return WEIGHT.declared;
  if (common !== null) return common;
  if (prominent || RESULT.test(before) || /≈ ?$/.test(before)) return WEIGHT.concluded;
  if (aside || OPERATOR.test(gap) || SETS_SCENE.test(before) || gap === " of ") return WEIGHT.aside;
  return STATES.test(before) ? WEIGHT.onTopic : WEIGHT.named;
}

export const number = onFinalAnswer({
  name: "number",
  version: 1,
  title: "Number",
  description:
    "Passes when the number that the final answer commits to is the expected one, or within a tolerance that you " +
    "set. It reads signs, 1,234.5 and 1.234,5, percentages, fractions and powers of ten. A range fails.",
  settings: ["tolerance", "relative", "decimalMark"],
  score(input) {
    const { settings = {} } = input;
    const accepted = acceptedAnswers(input);
    const golds = accepted.flatMap(goldQuantity);
    if (golds.length === 0) return withoutGold(input, "a number");
    const isRight = (given: Quantity) => golds.some((gold) => matches(given, gold, settings));
    const valueOf = (given: Quantity) => (isRight(given) ? EXPECTED : String(given.amount));

    const folded = foldKeepingMarks(input.answer);
    const stated = statedIn(folded.text, settings);
    const mentions = mentionsOf(
      folded.text,
      stated.map((given) => ({ ...given, value: valueOf(given) })),
    );
    const question = stated.length > 1 ? foldKeepingMarks(input.question ?? "").text : "";
    const asked = new Set(findQuantities(question, settings.decimalMark).map(valueOf));
    const weightOf = (mention: Mention) => {
      if (mentions.length === 1) return commonWeight(mention) ?? WEIGHT.named;
      const bracketed = /\([^()\n]*$/.test(
        folded.text.slice(Math.max(0, mention.start - LONGEST_ASIDE), mention.start),
      );
      return weigh(mention, bracketed || asked.has(mention.value));
    };
    // What comes before "the answer is" is working, and casts no doubt on it.
    const declared = mentions.findIndex((mention) => weightOf(mention) === WEIGHT.declared);
    const commitment = choose(mentions.slice(Math.max(0, declared)), weightOf);
    const chosen = commitment.kind === "chosen" ? commitment.mention : null;
    if (chosen && isBound(chosen)) return judgeRecall(input, folded, onlyBound(folded, chosen, "number"));

    const leeway = settings.tolerance ? ` ± ${settings.tolerance}${settings.relative ? "%" : ""}` : "";
    const expected = { noun: "number", shown: accepted.join(" or ") + leeway, values: new Set([EXPECTED]) };
    const finding = compare(folded, mentions, commitment, expected);
    if (finding.outcome === "pass" && leeway) finding.reason += `, within${leeway}`;

    const given = stated.find(({ start }) => start === chosen?.start);
    if (given?.otherReading && finding.outcome === "fail" && isRight({ ...given, amount: given.otherReading })) {
      finding.reason += ", though its separator could be read the other way";
      finding.unsure = true;
    }
    return judgeRecall(input, folded, finding);
  },
});
