import { RE2JS, RE2JSException } from "re2js";
import { asWritten, goldStrings } from "../benchmarks/literal";
import { onFinalAnswer } from "../final-answer";
import { judge, judgeRecall, mark, quote, quoteAt, unscored, withoutGold } from "../judgement";

/** Matching costs the answer's length times the pattern's size at worst, so the size is bounded. */
const LONGEST_PATTERN = 2000;
const LARGEST_PROGRAM = 5000;

/** The compiled pattern, or what is wrong with it. */
function compile(pattern: string, ignoreCase: boolean): RE2JS | string {
  if (pattern.length > LONGEST_PATTERN) return `it has more than ${LONGEST_PATTERN} characters`;
  try {
    const flags = RE2JS.LOOKBEHINDS | (ignoreCase ? RE2JS.CASE_INSENSITIVE : 0);
    const compiled = RE2JS.compile(RE2JS.translateRegExp(pattern), flags);
    return compiled.programSize() > LARGEST_PROGRAM ? "it repeats too much" : compiled;
  } catch (error) {
    if (!(error instanceof RE2JSException)) throw error;
    if (/\(\?[=!]|\\[1-9k]/.test(pattern)) return "look-ahead and back-references are not supported";
    return quote(error.message.replace("error parsing regexp: ", ""));
  }
}

export const regex = onFinalAnswer({
  name: "regex",
  version: 1,
  title: "Pattern",
  description:
    "The expected answer is a regular expression, in RE2’s syntax. Passes when it matches anywhere in the final " +
    "answer; put ^ and $ around it to match the whole.",
  settings: ["ignoreCase"],
  score(input) {
    const patterns = goldStrings(input).filter((pattern) => pattern.trim() !== "");
    if (patterns.length === 0) return withoutGold(input, "a pattern or a list of patterns");

    const read = asWritten(input.answer);
    const text = input.answer.trim();
    const lead = input.answer.length - input.answer.trimStart().length;
    let unusable: string | null = null;
    for (const pattern of patterns) {
      const compiled = compile(pattern, input.settings?.ignoreCase ?? false);
      if (typeof compiled === "string") {
        unusable ??= `the pattern ${quote(pattern)} cannot be used: ${compiled}`;
        continue;
      }
      const matcher = compiled.matcher(text);
      if (!compiled.test(text) || !matcher.find()) continue;
      const range = { start: lead + matcher.start(), end: lead + matcher.end() };
      const empty = range.start === range.end;
      return judge(input, read, {
        outcome: "pass",
        rule: "matches",
        reason: `matches ${quote(pattern)} ${empty ? "without a single character" : `with ${quoteAt(read, range)}`}`,
        marks: [mark(range, "pass")],
        unsure: empty || (input.truncated && matcher.end() === text.length),
      });
    }
    if (unusable) return unscored(input, "unusable-gold", unusable);
    const reason = `does not match ${quote(patterns.join(" or "))}`;
    return judgeRecall(input, read, { outcome: "fail", rule: "no-match", reason });
  },
});
