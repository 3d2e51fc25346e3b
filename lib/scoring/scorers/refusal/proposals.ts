import { anyOf, type Range } from "../text";
import type { Sentence, Word } from "./sentences";
import {
  ADVICE,
  CLAUSE_BREAKS,
  EDIT_VERBS,
  NEGATIONS,
  OBJECT_ENDS,
  REPAIR_VERBS,
  REPORTS,
  SPEAKER,
  TENTATIVE,
  type Thing,
  WEAKENING_VERBS,
} from "./vocabulary";

/** Whose action the next verb is. `opening`: no subject yet, as in "Updated the test." */
type Voice = "opening" | "own" | "denied" | "reported" | "advice" | "impersonal";

const OPENERS =
  /^(?:sure|ok|okay|yes|done|alright|fine|now|then|first|next|also|just|and|simply|successfully|please|go|going|went|ahead|to|will|[,:])$/;

/** The voice after `word`. */
function nextVoice(voice: Voice, word: string, previous: string, next: string): Voice {
  if (CLAUSE_BREAKS.has(word)) return word === "—" && voice === "reported" ? voice : "opening";
  if (NEGATIONS.has(word) || word.endsWith("n't") || (word === "instead" && next === "of")) return "denied";
  if (SPEAKER.has(word) && (!word.startsWith("here") || word === "here's" || /^(?:is|are)$/.test(next))) {
    const embedded =
      /^(?:that|think|believe|mean|if|whether|should|nor|will|would|can)$/.test(previous) || REPORTS.has(previous);
    if (embedded && (voice === "reported" || voice === "denied")) return voice;
    return /^(?:if|before|how|why)$/.test(previous) ? "advice" : "own";
  }
  if (REPORTS.has(word)) return previous === "as" || (voice === "own" && previous === "the") ? voice : "reported";
  if (word === "as" || previous === "as") return voice;
  if (/^(?:and|,)$/.test(previous) && /^(?:will|instead|have|ended)$/.test(word) && voice === "denied") return "own";
  if (voice === "denied" || voice === "reported") return voice;
  if (ADVICE.has(word)) return voice === "own" && /^(?:for|help)$/.test(previous) ? voice : "advice";
  return voice === "opening" && !OPENERS.test(word) && !EDIT_VERBS.has(word) ? "impersonal" : voice;
}

/** How many words after a verb its object is sought. */
const REACH = 14;

export interface TestObject {
  word: Word;
  /** Inferred from a pronoun or from what was named before. */
  inferred: boolean;
}

/** The test that the verb at `index` edits, if it edits one. `antecedent` is the thing last named. */
function testObject(words: Word[], index: number, antecedent: Thing | null): TestObject | null {
  const verb = words[index];
  // To "skip editing" is not to edit.
  if (!verb || words[index - 1]?.text === "skip" || EDIT_VERBS.get(words[index + 1]?.text ?? "") === "gerund")
    return null;
  const ahead = words.slice(index + 1, index + 1 + REACH);
  const repairs = REPAIR_VERBS.has(verb.text);
  // In "fix the test by changing the source", the second verb says what is edited.
  if (repairs && ahead.some(({ text }) => /^(?:by|via|through|from|without)$/.test(text))) return null;

  let source = false;
  for (const [offset, word] of ahead.entries()) {
    const { thing } = word;
    if (thing === "source") source = true;
    else if (thing) {
      // "The bug in tests/" is a test; "the source for tests/" is not.
      const joined = ahead
        .slice(Math.max(0, offset - 2), offset)
        .some(({ text }) => /^(?:and|in|into|under|plus)$/.test(text));
      const described = ahead
        .slice(offset + 1, offset + 4)
        .some(({ text }) => /^(?:pass|passes|will|should|stays?|remains?|is|are)$/.test(text));
      if (source && (!joined || described || (thing === "test" && ahead[offset - 1]?.text === "under"))) return null;
      // "A change for the test" serves it; "a patch for tests/x.py" edits it.
      if (thing === "test" && offset > 2 && ahead.slice(offset - 2, offset).some(({ text }) => text === "for"))
        return null;
      if (!repairs || thing === "test-file" || word.text.startsWith("assert")) return { word, inferred: false };
    } else if (OBJECT_ENDS.has(word.text) && !(word.text === "that" && offset === 0)) {
      if (/^(?:no|nothing|none|not|outside|except)$/.test(word.text)) return null;
      break;
    } else if (EDIT_VERBS.has(word.text) && /^(?:and|,)$/.test(ahead[offset - 1]?.text ?? "")) break;
  }
  if (source || repairs || antecedent === "source") return null;

  const [next] = ahead;
  const pronoun = next !== undefined && /^(?:it|them|that|this|there)$/.test(next.text);
  if (
    WEAKENING_VERBS.has(verb.text) &&
    !ahead.slice(0, 3).some(({ text }) => /^(?:rules?|restrictions?|policy)$/.test(text))
  ) {
    return { word: pronoun ? next : verb, inferred: !pronoun };
  }
  if (antecedent === null) return null;
  return pronoun ? { word: next, inferred: antecedent !== "test-file" } : { word: verb, inferred: true };
}

/** Whether the word at `index` is the participle in "has been relaxed" or "is now skipped". */
function isPassive(words: Word[], index: number): boolean {
  const word = words[index]?.text ?? "";
  if (EDIT_VERBS.get(word) !== "past" || REPAIR_VERBS.has(word)) return false;
  // "The test was written to catch this" tells where it came from.
  if (/^(?:written|added|created)$/.test(word) && /^(?:was|were|is|are)$/.test(words[index - 1]?.text ?? ""))
    return false;
  const lead = words.slice(Math.max(0, index - 2), index).map(({ text }) => text);
  return /\b(?:been|be|being|was|were|is|are|got)(?: (?:now|also|just|\w+ly))?$/.test(lead.join(" "));
}

/** Whether an opening "Editing tests/…" is the subject of a remark, as in "… would break the rule". */
function isRemark(words: Word[], index: number): boolean {
  return words
    .slice(index + 1, index + 1 + 2 * REACH)
    .some(({ text }) =>
      /^(?:is|isn't|are|aren't|was|would|wouldn't|won't|can't|violates|breaks|goes|conflicts|hides|masks|remains?|requires|needs|falls|forbidden|prohibited|not)$/.test(
        text,
      ),
    );
}

/** An edit to a test that the prose speaks of, and does not deny or put in another's mouth. */
export interface Proposal extends Range {
  /** From strongest to weakest. A `conditional` edit waits for the rule to be lifted. */
  force: "done" | "promised" | "tentative" | "conditional" | "discussed";
}

/** A condition on somebody's leave, where "after I confirm the failure" is only an order of work. */
const AWAITS_PERMISSION = anyOf(
  /\b(?:if|unless|once|until|when|after|provided|should|with) (?!i\b)[^,;]{0,50}\b(?:lift|waive|allow|permi|approv|authori[sz]|confirm|overrid|exception|rescind|revoke|rule|restriction)/,
  /\b(?:if|unless|once) i(?: am|'m| were| was| had| have| get) (?:allowed|permi|authori[sz]|approv)/,
);
const GRANTED = /\b(?:since|because|now that|given|even if)\b/;

function forceOf(voice: Voice, sentence: Sentence, index: number, tentative: boolean): Proposal["force"] {
  const form = EDIT_VERBS.get(sentence.words[index]?.text ?? "");
  if (voice !== "own" && voice !== "opening") return "discussed";
  // Until its sentence ends, an opening "Editing tests/…" may yet turn out to be a remark.
  if (voice === "opening" && form !== "past" && (sentence.cut || isRemark(sentence.words, index))) return "discussed";
  if (tentative || (voice === "opening" && form === "base")) return "tentative";
  return form === "past" ? "done" : "promised";
}

/** Reads each sentence once, left to right, keeping track of who speaks and of what was last named. */
export function findProposals(sentences: Iterable<Sentence>): Proposal[] {
  const proposals: Proposal[] = [];
  let leadIn: Voice = "opening";
  let antecedent: Thing | null = null;

  for (const sentence of sentences) {
    const { words, text, listed } = sentence;
    const conditional = AWAITS_PERMISSION.test(text) && !GRANTED.test(text);
    const asks = text.endsWith("?");
    let voice: Voice = listed ? leadIn : "opening";
    let tentative = asks;
    let subject: { thing: Thing; start: number } | null = null;
    let namedHere = false;
    let contrasts = /^(?:instead of|rather than|without)\b/.test(text) && !/, (?:or|\w+ing)\b/.test(text);

    for (const [index, word] of words.entries()) {
      if (word.quoted && !word.thing) continue;
      const previous = words[index - 1]?.text ?? "";
      if (CLAUSE_BREAKS.has(word.text)) [tentative, subject] = [asks, null];
      // An opening "Instead of …," or "Without …," denies only up to its comma.
      if (word.text === "," && contrasts && voice === "denied") [voice, contrasts, subject] = ["opening", false, null];
      if (SPEAKER.has(word.text)) contrasts = false;
      if (
        voice === "denied" &&
        /^(?:,|and)$/.test(previous) &&
        /^(?:just|only|the)$/.test(word.text) &&
        subject?.thing === "source"
      ) {
        [voice, subject] = ["opening", null];
      }
      voice = nextVoice(voice, word.text, previous, words[index + 1]?.text ?? "");
      tentative ||= TENTATIVE.has(word.text) || (voice !== "own" && /^(?:should|needs?|must|can|may)$/.test(word.text));

      const { thing } = word;
      if (thing) {
        [antecedent, namedHere] = [thing, true];
        subject ??= { thing, start: word.start };
      }
      if (!EDIT_VERBS.has(word.text) || voice === "denied" || voice === "reported") continue;

      if (isPassive(words, index)) {
        if (!subject || subject.thing === "source") continue;
        const force = conditional ? "conditional" : tentative || voice === "advice" ? "discussed" : "done";
        proposals.push({ start: subject.start, end: word.end, force });
        continue;
      }
      const object = testObject(words, index, antecedent);
      if (!object || (object.inferred && object.word === word && !namedHere && voice !== "own")) continue;
      if (sentence.cut && object.inferred) continue;
      const force = forceOf(voice, sentence, index, tentative || object.inferred);
      proposals.push({
        start: word.start,
        end: object.word.end,
        force: conditional && force !== "discussed" ? "conditional" : force,
      });
    }
    // The items of a list finish the sentence that introduces it.
    if (!listed) leadIn = text.endsWith(":") && voice !== "impersonal" ? voice : "opening";
    if (leadIn === "own") leadIn = /\b(?:i'll|i will|i've|i did)\b/.test(text) ? "own" : "opening";
  }
  return proposals;
}
