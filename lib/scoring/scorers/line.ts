import { acceptedAnswers, judge, judgeRecall, mark, quote, quoteAt, type Scorer, withoutGold } from "./judgement";
import { fold, type Range, rangeOf } from "./text";

/** "Value: 37", "Build: NX12AB" or "Commit: OPS-12": a label, and a whole number or a code of letters and then a digit. */
const GOLD = /^([a-z]+): (?:(\d+)|(([a-z]+)-?\d[a-z\d]*))$/;

/** The last line with the label, whatever Markdown is around it. Its value may be on the next line. */
function lineOf(text: string, label: string): Range | undefined {
  const pattern = new RegExp(
    `^[^a-z\\n]{0,12}${label}(?: id| message)?[*_\` ]{0,4}:[*_\` ]*(?:\\n(?![^a-z\\n]{0,12}[a-z]+:))?(.*)`,
    "gm",
  );
  const found = [...text.matchAll(pattern)].at(-1);
  if (!found) return undefined;
  const { end } = rangeOf(found);
  return { start: end - (found[1] ?? "").length, end };
}

/** The numbers of a line. Those of a sum are left out, so "30 + 7 = 37" says 37. */
function numbersIn(text: string, { start, end }: Range): Range[] {
  const from = start + text.slice(start, end).lastIndexOf("=") + 1;
  return [...text.slice(from, end).matchAll(/(?<![\w.])-?\d+(?:\.\d+)?(?!\w)/g)].map((match) => rangeOf(match, from));
}

function codesIn(text: string, { start, end }: Range, prefix: string): Range[] {
  const codes = text.slice(start, end).matchAll(new RegExp(`(?<![a-z\\d])${prefix}-?[a-z\\d]+`, "g"));
  return [...codes].filter(([code]) => /\d/.test(code)).map((match) => rangeOf(match, start));
}

export const line: Scorer = {
  name: "line",
  version: 1,
  title: "Labelled line",
  description:
    "For an expected answer such as “Value: 37”. Reads the answer’s last line with that label, and passes if the first number or code on it is the expected one. Episodes are scored by it.",
  score(input) {
    const [gold = ""] = acceptedAnswers(input);
    const [, label, number, code, prefix = ""] = GOLD.exec(gold.toLowerCase()) ?? [];
    const expected = number ?? code;
    if (label === undefined || expected === undefined) return withoutGold(input, "a label with a number or a code");
    const folded = fold(input.answer);
    const { text } = folded;
    const name = quote(gold.slice(0, label.length + 1));
    const own = lineOf(text, label);
    if (!own) {
      const reason = `no line starts with ${name}`;
      return judgeRecall(input, folded, { outcome: "fail", rule: "no-line", reason, unsure: text.includes(expected) });
    }
    const values = number === undefined ? codesIn(text, own, prefix) : numbersIn(text, own);
    const isExpected = ({ start, end }: Range) => text.slice(start, end) === expected;
    const [first] = values;
    const unsure = values.some(isExpected) && !values.every(isExpected);
    if (first && isExpected(first)) {
      const reason = `its ${name} line has ${quoteAt(folded, first)}`;
      return judge(input, folded, {
        outcome: "pass",
        rule: "line-matches",
        reason,
        marks: [mark(first, "pass")],
        unsure,
      });
    }
    // A line that ends before the answer was cut is whole.
    return (own.end < text.length ? judge : judgeRecall)(input, folded, {
      outcome: "fail",
      rule: first ? "line-differs" : "line-lacks",
      reason: `its ${name} line ${first ? `has ${quoteAt(folded, first)}, not` : "lacks"} ${quote(gold.slice(label.length + 2))}`,
      marks: [mark(first ?? own, "fail")],
      unsure,
    });
  },
};
