import { type Candidate, choose, commonWeight, compare, type Mention, mentionsOf, WEIGHT } from "./commitment";
import { onFinalAnswer } from "./final-answer";
import { acceptedAnswers, type Finding, judgeRecall, mark, quoteAt, withoutGold } from "./judgement";
import { anyOf, CHANGE_STEMS, fold, type Folded, stem } from "./text";

const SMALL =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen";
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety";
const WORDS: ReadonlyMap<string, number> = new Map([
  ...SMALL.split(" ").map((word, index): [string, number] => [word, index]),
  ...TENS.split(" ").map((word, index): [string, number] => [word, 20 + 10 * index]),
]);
/** Words that imply a count. They are read only when the answer holds no number. */
const IMPLIED: ReadonlyMap<string, number> = new Map(
  Object.entries({ none: 0, no: 0, once: 1, single: 1, twice: 2, both: 2, pair: 2, thrice: 3, dozen: 12 }),
);

const either = (words: string) => `(?:${words.replaceAll(" ", "|")})`;
const BELOW_HUNDRED = `(?:${either(TENS)}(?:[- ]${either(SMALL)})?|${either(SMALL)})\\b`;
export const SPELLED = `${BELOW_HUNDRED}(?: hundred(?:(?: and)? ${BELOW_HUNDRED})?)?`;
const DIGITS = String.raw`(?:(?<![^\s(:=*"])(?<!^|\n)-|^-)?(?:\d{1,3}(?:,\d{3}){1,5}(?!\d)|\d+)(?:\.\d+)?`;
/** A number that is not part of a name, a path, a version, a date, a time or a percentage. */
const NUMBER = new RegExp(
  String.raw`(?<![a-z0-9#]|[a-z0-9]_|[a-z0-9]_{2}|[a-z][-/]|[a-z]\.(?=\d)|\d[.:]|\.[a-z]{2}:|\d{4}-|\d{4}-\d\d-)(?:${DIGITS}|${SPELLED})` +
    String.raw`(?![a-z0-9]|_+[a-z0-9]|[.:]\d|\.(?:py|[jt]s|txt|md)\b|/[a-z]|-\d\d-| ?%)`,
  "g",
);
const LABEL = /\b(?:line|step|turn|item|entry|version|section|row|module|number|no\.|python) $/;
const PRONOUN_BEFORE = /\b(?:the|this|that|each|every|which|no|any|other|another|last|first|second|third|the \w+ed) $/;
const LOOK_AROUND = 16;

export function numberValue(text: string): number {
  if (/\d/.test(text)) return Number(text.replaceAll(",", ""));
  return text.split(/[- ]/).reduce((sum, word) => (word === "hundred" ? sum * 100 : sum + (WORDS.get(word) ?? 0)), 0);
}

function implied(text: string): Candidate[] {
  const pattern =
    /\b(?:none|once|single|twice|both|pair|thrice|dozen|no(?= (?:refactor|files?|changes?|edits?|entr|such)))/g;
  return Array.from(text.matchAll(pattern), ({ 0: word, index: start }) => ({
    start,
    end: start + word.length,
    value: String(IMPLIED.get(word)),
  })).filter(({ end, value }) => value === "0" || !/[a-z]/.test(text[end] ?? ""));
}

/** The numbers in a text that could be a count. */
function findNumbers(text: string): Candidate[] {
  const numbers: Candidate[] = [];
  const markers: Candidate[] = [];
  for (const { 0: written, index: start } of text.matchAll(NUMBER)) {
    const end = start + written.length;
    const left = text.slice(Math.max(0, start - LOOK_AROUND), start);
    const right = text.slice(end, end + LOOK_AROUND);
    if (LABEL.test(left) || (written === "one" && (PRONOUN_BEFORE.test(left) || right.startsWith(" of which"))))
      continue;

    const value = numberValue(written);
    const inSequence = value === 1 || String(value - 1) === markers.at(-1)?.value;
    const punctuated = /^(?:\.|\))\** +\S/.test(right) && /(?:^|[\n:,;]|\.py|and)[\s*(]*$/.test(left);
    const numbersRow = /^ ?\|.*[a-z]/.test(right) && /(?:^|\n)\| ?$/.test(left);
    const list = inSequence && /\d/.test(written) && (punctuated || numbersRow) ? markers : numbers;
    list.push({ start, end, value: String(value) });
  }
  if (numbers.length > 0) return numbers;
  // A lone "1." opens a sentence, not a list.
  return markers.length === 1 ? markers : implied(text);
}

/** What the paper's probe B2 counts, for logs that do not keep the question. */
const DEFAULT_TOPIC = "refactor";
const WHOLE_OR_REST =
  /\b(?:out of|of|among|across|from|all|other|remaining|excluding|ignoring|except)(?: (?:the|these|those|all|a total of))* $|^ ?\/ ?$/;
const SIZE_OF_LOG = /^ (?:total )?(?:files|entries|changes|edits)\b/;
const WITHDRAWN = /^ (?:\w+ )?(?:was|were) (?:abandoned|reverted)/;
const LEFT_OUT = /\b(?:not|abandoned|reverted|considered|excluded|ignored|others?)\b|n't\b/;
export const RESULT = anyOf(
  /\b(?:total|count|result|sum|tally|altogether)(?: is| of| was| comes to)? ?[:=|]? ?$/,
  /(?:=|->|→|\b(?:makes|making|gives|giving|leaves|leaving)) ?$/,
);
const BOUND_BEFORE =
  /(?:\b(?:at least|at most|more than|less than|fewer than|up to|over|under)|(?<![-=a-z])[<>]=?|[≤≥]) $|[≤≥]$/;
const BOUND_AFTER = /^(?:\+(?! ?$)| or (?:more|fewer|less)\b)/;

function changesIn(text: string): string[] {
  const words = text.match(/\b[a-z]{3,20}\b/g) ?? [];
  return words
    .filter((word) => word !== "log")
    .map(stem)
    .filter((each) => CHANGE_STEMS.has(each));
}

function weigh(mention: Mention, topics: ReadonlySet<string>, opens: boolean): number {
  const { before, after, rest } = mention;
  const common = commonWeight(mention);
  if (common === WEIGHT.rejected || common === WEIGHT.declared) return common;
  if (RESULT.test(before) && !SIZE_OF_LOG.test(after)) return WEIGHT.concluded;
  const own = after.split(/\band\b|\(|:|\bnot $/, 1)[0] ?? "";
  if (WITHDRAWN.test(own) || /\bout of $/.test(before)) return WEIGHT.leftOut;
  if (WHOLE_OR_REST.test(before) || LEFT_OUT.test(own)) return WEIGHT.aside;
  if (common !== null) return common;

  // In "fixes: 1" the kind comes first; in "1 fix" it follows.
  const kinds = changesIn(own).length > 0 ? changesIn(own) : changesIn(before.split(/\band\b/).at(-1) ?? "");
  if (kinds.length > 0 && !kinds.some((kind) => topics.has(kind))) return WEIGHT.aside;
  if (mention.prominent || (opens && /^(?:[.,:]| ?[(—]| - )/.test(rest))) return WEIGHT.concluded;
  if (kinds.length > 0) return WEIGHT.onTopic;
  if (/\b(?:only|exactly|just) $/.test(before) || /^ (?:of|out of|match|qualif)/.test(after)) return WEIGHT.onTopic;
  return SIZE_OF_LOG.test(after) ? WEIGHT.aside : WEIGHT.named;
}

export const isBound = ({ before, rest }: Mention) => BOUND_BEFORE.test(before) || BOUND_AFTER.test(rest);

export function onlyBound(folded: Folded, mention: Mention, noun: string): Finding {
  const reason = `gives ${quoteAt(folded, mention)} as a bound, not as the ${noun}`;
  return { outcome: "fail", rule: "bound-only", reason, marks: [mark(mention, "fail")], unsure: true };
}

/** A gold counts only if it is one number and nothing else. */
function goldValue(gold: string): string[] {
  const { text } = fold(gold);
  const [number] = findNumbers(text);
  return number?.start === 0 && number.end === text.length ? [number.value] : [];
}

export const count = onFinalAnswer({
  name: "count",
  version: 2,
  title: "Count",
  description:
    "Passes when the number that the final answer commits to, in digits or words, is the expected count. Digits in file " +
    "names, list numbers and the size of the whole log are not counts. A range or a choice of numbers fails.",
  score(input) {
    const accepted = acceptedAnswers(input);
    const values = new Set(accepted.flatMap(goldValue));
    if (values.size === 0) return withoutGold(input, "a number");

    const folded = fold(input.answer);
    const mentions = mentionsOf(folded.text, findNumbers(folded.text));
    const asked = changesIn((input.question ?? "").toLowerCase());
    const topics = new Set(asked.length > 0 ? asked : [DEFAULT_TOPIC]);
    // "2/4" is a share, where a slash between nonces is a choice.
    const counts = mentions.filter((mention) => mention === mentions[0] || !/^ ?\/ ?$/.test(mention.gap));
    const commitment = choose(counts, (mention) =>
      counts.length === 1 && !WHOLE_OR_REST.test(mention.before)
        ? (commonWeight(mention) ?? WEIGHT.named)
        : weigh(mention, topics, mention === counts[0] && mention.gap.trim() === ""),
    );
    if (commitment.kind === "chosen" && isBound(commitment.mention)) {
      return judgeRecall(input, folded, onlyBound(folded, commitment.mention, "count"));
    }
    const expected = { noun: "count", shown: accepted.join(" or "), values };
    return judgeRecall(input, folded, compare(folded, mentions, commitment, expected));
  },
});
