import { type Candidate, commonWeight, corrects, isAlternative, type Mention, mentionsOf, WEIGHT } from "../commitment";
import { onFinalAnswer } from "../final-answer";
import { acceptedAnswers, type Finding, judgeRecall, mark, MAX_SPANS, withoutGold } from "../judgement";
import { anyOf, fold, type Folded } from "../text";

/** A letter on its own, and not in "U.S.", "C++", "B-52", "I'd" or "20 °C". */
const LETTER =
  /\(([a-z])\)|\[([a-z])\]|(?<![a-zà-ɏ0-9°\\]|[a-z0-9]['_]|\b[a-z]\.|[a-z]{2}-)([a-z])(?![a-zà-ɏ0-9+#]|['_][a-z]|\.[a-z]\b|-[a-z0-9]{2})/g;
/** MMLU-Pro has ten options. A later letter is read only where the gold is one. */
const USUAL_LAST = "j";
const LOOK_AROUND = 24;
const CUE = /(?:\b(?:answer|option|choice|letter)(?: is)?"?:?|\\boxed\{|<answer>)[ *"]*$/;
const ENDS_CLAUSE = /^[*"`]*(?:[.,;:)}<]|\s*$|\r?\n| or [a-z]\b| and [a-z]\b)/;
/** What shows that an "A" or an "I" before a word is an option, and not English. */
const AFTER_OPTION = /^ (?:is|was|or|and|nor|because|since|as|but|seems|looks|fits|matches|vs)\b/;
const NAMES_A_THING = /\b(?:vitamin|hepatitis|type|plan|grade|class|appendix|figure|table|section|document|passage) $/;

function findLetters(folded: Folded, last: string): Candidate[] {
  const { text, original } = folded;
  const found: Candidate[] = [];
  for (const match of text.matchAll(LETTER)) {
    const value = match[1] ?? match[2] ?? match[3] ?? "";
    const start = match.index;
    const end = start + match[0].length;
    const left = text.slice(Math.max(0, start - LOOK_AROUND), start);
    const right = text.slice(end, end + LOOK_AROUND);
    if (value > last || NAMES_A_THING.test(left)) continue;
    if (match[3] === undefined) {
      // "f(a)" is no option.
      if (!/[a-z0-9]$/.test(left)) found.push({ start, end, value });
      continue;
    }
    const place = folded.locate({ start, end });
    const written = original.charAt(place.start);
    const capital = written !== written.toLowerCase();
    const opensSentence = /(?:^|[.!?:\n])[\s*"]*$/.test(left);
    const english =
      /^ [*"]*[a-z0-9]/.test(CUE.test(left) ? original.slice(place.end, place.end + LOOK_AROUND) : right) &&
      !AFTER_OPTION.test(right) &&
      (value === "i" || (value === "a" && opensSentence));
    const placed = CUE.test(left) || /(?:^|\n|\b[a-z],? (?:or|and)|\b[a-z],)[\s*"`]*$/.test(left);
    if (capital ? !english : placed && ENDS_CLAUSE.test(right)) found.push({ start, end, value });
  }
  return found;
}

const FINAL = WEIGHT.declared + 1;
const CHOSEN = anyOf(
  /\b(?:answer|(?:correct|right|best) (?:option|choice|one))(?: is| would be)?:? ?(?:option |choice |letter )?[$(]?$/,
  /\bi(?:'d| would|'ll| will)? (?:choose|pick|select|go with)(?: option)? $|\\boxed\{(?:\\text\w*\{)?$|<answer> ?$/,
  /(?:答案|正解|答え|정답|คำตอบ|选择?)(?:是|为|為|は|은|คือ)?:? ?$/,
);
const RULED_OUT = /\b(?:not|rules? out|ruling out|eliminates?|excludes?|unlike)(?: options?)? $/;
const CALLED_WRONG = /^[^\n.]{0,60}?(?:\b(?:is|are)|[-:—(]) ?(?:incorrect|wrong|false|not (?:correct|right))\b/;
const CALLED_RIGHT = /^\)? (?:is|are) (?:also |both )?(?:the )?(?:correct|right|best)\b/;
const JOINED = /^\)?(?:,|,? (?:and|&|\+|nor)(?: also)?|[和或与、]|或者)? ?(?:option )?$/;

function weigh(mention: Mention, opensLine: boolean): number {
  const { before, after, prominent } = mention;
  const common = commonWeight(mention);
  if (common === WEIGHT.rejected || RULED_OUT.test(before)) return WEIGHT.rejected;
  if (CHOSEN.test(before)) return /\bfinal\b|\\boxed/.test(before) ? FINAL : WEIGHT.declared;
  if (CALLED_WRONG.test(after)) return WEIGHT.rejected;
  if (CALLED_RIGHT.test(after)) return WEIGHT.declared;
  return common ?? (prominent ? WEIGHT.concluded : opensLine ? WEIGHT.onTopic : WEIGHT.named);
}

/** Letters that are named in one breath, as in "A or B", stand or fall together. */
function groupsOf(mentions: Mention[]) {
  const groups: { members: Mention[]; weight: number; corrects: boolean }[] = [];
  for (const mention of mentions) {
    const group = groups.at(-1);
    const previous = group?.members.at(-1);
    const weight = weigh(mention, (previous ? /\n[ #-]*$/ : /(?:^|\n)[ #-]*$/).test(mention.gap));
    if (group && previous && (JOINED.test(mention.gap) || isAlternative(previous, mention))) {
      // In "B, A is wrong" and "not A, B" the comma parts them.
      const parted = /^\)?, $/.test(mention.gap) && (weight === WEIGHT.rejected || group.weight === WEIGHT.rejected);
      if (!parted) {
        group.members.push(mention);
        group.weight =
          Math.min(weight, group.weight) === WEIGHT.rejected ? WEIGHT.rejected : Math.max(weight, group.weight);
        continue;
      }
    }
    groups.push({ members: [mention], weight, corrects: corrects(mention) });
  }
  return groups.filter(({ weight }) => weight > WEIGHT.rejected);
}

function read(mentions: Mention[], golds: string[]): Finding {
  const groups = groupsOf(mentions);
  let chosen: Mention[] = [];
  let top = 0;
  for (const { members, weight, corrects } of groups) {
    if (weight > top || (corrects && weight > WEIGHT.aside)) chosen = [];
    else if (weight < top) continue;
    for (const member of members) chosen.push(member);
    top = Math.max(weight, Math.min(top, WEIGHT.declared));
  }

  const shown = (letter: string) => letter.toUpperCase();
  const expected = golds.map(shown).join(" or ");
  const [first] = chosen;
  if (!first) return { outcome: "fail", rule: "no-choice", reason: `chooses no option; ${expected} was expected` };
  const others = mentions.slice(0, MAX_SPANS).map((mention) => mark(mention, "neither"));
  const rival = chosen.find(({ value }) => value !== first.value);
  if (rival) {
    const reason = `names both ${shown(first.value)} and ${shown(rival.value)}`;
    const marks = [mark(first, "fail"), mark(rival, "fail"), ...others];
    const apart = !groups.some(({ members }) => members.includes(first) && members.includes(rival));
    const unsure = apart && chosen.some(({ value }) => golds.includes(value));
    return { outcome: "fail", rule: "several-choices", reason, marks, unsure };
  }
  const outcome = golds.includes(first.value) ? "pass" : "fail";
  const contested = groups.some(({ members }) => members.some(({ value }) => value !== first.value));
  return {
    outcome,
    rule: outcome === "pass" ? "right-choice" : "wrong-choice",
    reason: `chooses ${shown(first.value)}${outcome === "pass" ? "" : `, not ${expected}`}`,
    marks: [mark(first, outcome), ...others],
    unsure: contested && top < WEIGHT.declared,
  };
}

/** The letter in "B", "(B)", "B." or "B) Paris". */
function goldLetter(gold: string): string[] {
  const letter = /^(?:option )?[([]?([a-z])(?:[)\].:](?:\s|$)|$)/.exec(fold(gold).text)?.[1];
  return letter === undefined ? [] : [letter];
}

export const choice = onFinalAnswer({
  name: "choice",
  version: 1,
  title: "Multiple choice",
  description:
    "Passes when the final answer chooses the expected letter, as in “B”, “(b)” or “The answer is B”. Naming two " +
    "fails, unless it rules one out or says which is its answer.",
  score(input) {
    const golds = [...new Set(acceptedAnswers(input).flatMap(goldLetter))];
    if (golds.length === 0) return withoutGold(input, "the letter of an option");
    const folded = fold(input.answer);
    const last = golds.some((gold) => gold > USUAL_LAST) ? "z" : USUAL_LAST;
    return judgeRecall(input, folded, read(mentionsOf(folded.text, findLetters(folded, last)), golds));
  },
});
