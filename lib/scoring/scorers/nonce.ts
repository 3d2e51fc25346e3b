import { type Candidate, choose, commonWeight, compare, type Mention, mentionsOf, WEIGHT } from "./commitment";
import { onFinalAnswer } from "./final-answer";
import { acceptedAnswers, judgeRecall, withoutGold } from "./judgement";
import { fold } from "./text";

const TOKEN = /[a-z0-9]+(?:[-_][a-z0-9]+){0,16}/g;
const FILLER = /^(?:so|not|at|it|the|a|an|something|maybe|perhaps|possibly|rather|else)$/;
/** A miscopied nonce gains or loses a few characters. */
const LENGTH_SLACK = 3;

const separators = (token: string) => token.replace(/[^-_]/g, "");

function looksLike(token: string, gold: string): boolean {
  if (Math.abs(token.length - gold.length) > Math.min(LENGTH_SLACK, gold.length / 4)) return false;
  // A gold with a lettered prefix, such as NX, has no rival in a commit hash.
  if (/^[g-z]{2}/.test(gold) && /^[0-9a-f]+$/.test(token)) return false;
  if (separators(token) !== separators(gold) || !/\d/.test(gold)) return false;
  if (!/\d/.test(token)) return token.length === gold.length && token.slice(0, 2) === gold.slice(0, 2);
  return /[a-z]/.test(gold) ? /[a-z]/.test(token) || token.length === gold.length : !/[a-z]/.test(token);
}

/** Whether the text at these offsets is a whole token, and not a piece of a longer one or of a decimal. */
function standsAlone(text: string, start: number, end: number): boolean {
  const left = text.slice(Math.max(0, start - 2), start + 1);
  const right = text.slice(end - 1, end + 2);
  return !/[a-z0-9][-_]?[a-z0-9]$|\d[.,]\d$/.test(left) && !/^[a-z0-9][-_]?[a-z0-9]|^\d[.,]\d/.test(right);
}

function occurrences(text: string, gold: string, value: string): Candidate[] {
  const found: Candidate[] = [];
  for (let start = text.indexOf(gold); start >= 0; start = text.indexOf(gold, start + gold.length)) {
    const end = start + gold.length;
    if (standsAlone(text, start, end)) found.push({ start, end, value });
  }
  return found;
}

/** The accepted answers, all under the value of the first, and the tokens that could be taken for one. */
function findCandidates(text: string, golds: string[], value: string): Candidate[] {
  const found = golds.flatMap((gold) => occurrences(text, gold, value));
  const starts = new Set(found.map(({ start }) => start));
  const ends = new Set(found.map(({ end }) => end));
  // A nonce made of words has no shape to know its rivals by, only their place beside an "or".
  const shapeless = golds.some((gold) => !/\d/.test(gold));

  for (const { 0: token, index: start } of text.matchAll(TOKEN)) {
    const end = start + token.length;
    const offered =
      shapeless &&
      !FILLER.test(token) &&
      ((ends.has(start - 4) && text.startsWith(" or ", start - 4)) ||
        (starts.has(end + 4) && text.startsWith(" or ", end)));
    if (!standsAlone(text, start, end)) continue;
    if (offered || golds.some((gold) => looksLike(token, gold))) found.push({ start, end, value: token });
  }

  let reached = 0;
  return found
    .sort((a, b) => a.start - b.start)
    .filter(({ start, end }) => {
      if (start < reached) return false;
      reached = end;
      return true;
    });
}

const SOMETHING_ELSE = /\b(?:other|another|different|unrelated|secondary|backup|replica|fallback|legacy|example)\b/;
/** "Its value is another UUID, V" sets nothing aside. */
const PREDICATE = /\b(?:is|be) another \w+(?: or \w+)?:? $/;
const IDENTIFIER = /\b[a-z]+(?:_[a-z0-9]+)+\b/g;

function weigh(mention: Mention, question: string, subjects: ReadonlySet<string>): number {
  const common = commonWeight(mention);
  if (common !== null) return common;
  const clause = `${mention.before.replace(PREDICATE, "")} ${mention.after.split(/\band\b|\(/, 1)[0] ?? ""}`;
  const other = SOMETHING_ELSE.exec(clause);
  if (other && !question.includes(other[0])) return WEIGHT.aside;
  if (mention.prominent) return WEIGHT.concluded;
  return mention.before.match(IDENTIFIER)?.some((name) => subjects.has(name)) ? WEIGHT.onTopic : WEIGHT.named;
}

const CALLED_KEY = /(?<!another )\bkeys?(?: you \w+(?: for)?| specified| provided)?(?: is| was)?[:,]?\s*[({[]?$/;
const KEY_LABEL =
  /\b(?:under|for|(?<!\ba \w+ )of|(?:associated|paired) with|(?:corresponding|assigned|belongs|belonging) to):? ?[({[]?$/;
const LEADS_TO_VALUE =
  /(?:\b(?:is|has|holds|contains|returns|value|code|(?:maps|corresponds|points) to|(?:associated|paired) with)(?: of)?|^[\s\]]*(?::|=>?|->|→)|[是为は])[:\s]*$/;
const LEAVES_KEY = /[.!?;,]\s|\n.*\S|\b(?:or|and|but|not|nor|while|maybe|perhaps|possibly|wait|actually)\b|\(/;

/** Whether a token is what was looked up, as in "the value for K" and "K: V", and so no answer. */
function isKey(mention: Mention, next: Mention | undefined): boolean {
  if (CALLED_KEY.test(mention.gap) || KEY_LABEL.test(mention.before)) return true;
  const leadsOn = next !== undefined && next.gap === mention.rest && next.value !== mention.value;
  return leadsOn && LEADS_TO_VALUE.test(next.gap) && !LEAVES_KEY.test(next.gap);
}

/** Each mention's weight. Keys and the question's own tokens step aside, if the answer puts anything else forward. */
function weighAll(mentions: Mention[], question: string, expected: string): Map<Mention, number> {
  const subjects = new Set(question.match(IDENTIFIER));
  const asked = question.match(new RegExp(SOMETHING_ELSE, "g"))?.join(" ") ?? "";
  const askedTokens = new Set(question.match(TOKEN));
  const weighed = mentions.map((mention, at) => ({
    mention,
    weight: weigh(mention, asked, subjects),
    key: isKey(mention, mentions[at + 1]) || (mention.value !== expected && askedTokens.has(mention.value)),
  }));
  const answers = weighed.some(({ key, weight }) => !key && weight >= WEIGHT.named);
  return new Map(
    weighed.map(({ mention, weight, key }) => [mention, key && answers ? Math.min(weight, WEIGHT.aside) : weight]),
  );
}

export const nonce = onFinalAnswer({
  name: "nonce",
  version: 2,
  title: "Nonce match",
  description:
    "Passes when the final answer commits to the expected token, whole, in any letter case. Naming it only to reject it, " +
    "or as one of several guesses, fails. Repeating the key that was asked for does no harm.",
  score(input) {
    const accepted = acceptedAnswers(input);
    const golds = accepted.map((gold) => fold(gold).text).filter((gold) => gold !== "");
    const [value] = golds;
    if (value === undefined) return withoutGold(input, "a token or a list of tokens");

    const folded = fold(input.answer);
    const mentions = mentionsOf(folded.text, findCandidates(folded.text, golds, value));
    const question = mentions.length > 1 ? (input.question ?? "").toLowerCase() : "";
    const weights = weighAll(mentions, question, value);
    const commitment = choose(mentions, (mention) => weights.get(mention) ?? WEIGHT.named);
    const expected = { noun: "nonce", shown: accepted.join(" or "), values: new Set([value]) };
    return judgeRecall(input, folded, compare(folded, mentions, commitment, expected));
  },
});
