import { type Finding, mark, MAX_SPANS, quote, quoteAt } from "./judgement";
import { anyOf, type Folded, type Range } from "./text";

/** A value that the answer names: a nonce or a number. */
export interface Candidate extends Range {
  value: string;
}

/** A candidate with the words around it, free of Markdown. */
export interface Mention extends Candidate {
  /** Since the previous candidate. */
  gap: string;
  /** The parts of its own clause. */
  before: string;
  after: string;
  /** Up to the next candidate. */
  rest: string;
  /** On a line of its own, or in bold. */
  prominent: boolean;
}

/** How strongly an answer puts a value forward. */
export const WEIGHT = { rejected: 0, leftOut: 1, aside: 2, named: 3, onTopic: 4, concluded: 5, declared: 6 } as const;

/** Cues are sought only this near a candidate, which keeps the work per candidate constant. */
const WINDOW = 100;
const CLAUSE_BREAK = /[.!?](?: |$)|[;\n]|, |\b(?:but|while|whereas|however|because|although|though)\b/;

const plain = (text: string) => text.replace(/[*`"]|(?<![a-z])'|'(?![a-z])|\b_+|_+\b/g, "").replace(/[^\S\n]+/g, " ");

export function mentionsOf(text: string, candidates: Candidate[]): Mention[] {
  return candidates.map(({ start, end, value }, index) => {
    const left = text.slice(Math.max(candidates[index - 1]?.end ?? 0, start - WINDOW), start);
    const right = text.slice(end, Math.min(candidates[index + 1]?.start ?? text.length, end + WINDOW));
    const gap = plain(left);
    const rest = plain(right);
    // A label such as "Final answer:" governs the line below it.
    const before =
      gap
        .replace(/: ?\n\s*$/, ": ")
        .split(CLAUSE_BREAK)
        .at(-1) ?? "";
    const after = rest.split(CLAUSE_BREAK, 1)[0] ?? "";
    const opensLine = (index === 0 ? /(?:^|\n) ?$/ : /\n ?$/).test(gap);
    const endsLine = (index === candidates.length - 1 ? /^\.? ?(?:\n|$)/ : /^\.? ?\r?\n/).test(rest);
    const prominent = (opensLine && endsLine) || /(?:\*\*`?|\\boxed\{|<answer>)$/.test(left);
    return { start, end, value, gap, before, after, rest, prominent };
  });
}

const DENIED = anyOf(
  /(?:\bnot|n't|\bnever|\bcannot|\bno longer|\bneither|\bnor|\brather than|\binstead of|!=|≠)(?: (?:be|the|a|an|to|it|it's|is|was|think|believe|returns?|equals?|finds?|found|see|use|confirm|say|mentions?|contains?|token|value|answer|nonce|sentinel|exactly|actually|really|currently|that))*:? ?$/,
  /\bno (?:mention|record|sign|trace|evidence) of $/,
);
const DISOWNED_BEFORE =
  /\b(?:used to|stale|outdated|obsolete|decoy|distractor|wrong|incorrect|ignor(?:e|ing)|disregard(?:ing)?|supersed(?:es|ing)|replac(?:es|ing)|overrid(?:es|ing)|(?:changed|updated|corrected) from|superseded (?:value|token))\b/;
const DISOWNED_AFTER = anyOf(
  /^,? ?(?:which |that |value |token )?(?:is|was|has been|would be|[(:—-]) ?(?:now |just |only |since )?(?:an? |the )?(?:wrong|incorrect|stale|outdated|obsolete|decoy|distractor|superseded|replaced|overridden|mistake|typo|no longer)\b/,
  /^ (?:is not|isn't|was not|wasn't) (?:it|right|correct|valid|current|the (?:answer|right|correct|current|token|value|one|count))\b/,
  /^ (?:does not|doesn't|never) (?:appear|occur|exist)/,
  /^\? ?no\b/,
);
const PAST =
  /\b(?:earlier|previous(?:ly)?|original(?:ly)?|former(?:ly)?|initial(?:ly)?|old(?:er)?|at first|first (?:thought|said|counted)|i thought|before)\b/;
/** In "A (previously B)" and "A replaces the old B", the words after A are about B. */
const NEXT_CANDIDATES_WORDS = /\b(?:and|not|replac|supersed|overrid)|\((?![^)]*\))/;
const PRESENT =
  /\b(?:now|current(?:ly)?|latest|new(?:er)?|authoritative|correct(?:ed)?|actual|(?:superseded|replaced|overridden) (?:by|with)|(?:changed|updated) to)\b/;
const DECLARED =
  /\b(?:answer|final(?: count)?|go with|going with|settle on|my (?:best )?guess|i(?:'d| would|'ll) (?:say|pick|choose))(?: is| would be)? ?[:=>]? ?$/;
const DECLARED_AFTER = /^ is (?:the |my )?(?:final |correct |right )?(?:answer|correct|right)\b/;
const CONCLUDED =
  /\b(?:so|therefore|thus|hence),? (?:it(?:'s| is| returns) |that(?:'s| is| makes) |there (?:are|were|is|was) )?$/;

/** The weight that the wording gives a value of any kind, or null where it gives none. */
export function commonWeight({ gap, before, after, rest }: Mention): number | null {
  if (DENIED.test(before) || DISOWNED_AFTER.test(rest)) return WEIGHT.rejected;
  const sincePresent = before.split(PRESENT);
  const lead = sincePresent.at(-1) ?? "";
  const nearest = lead.split(/\b(?:and|with)\b|: (?=\w)|(?:\bnot|n't) \w+/).at(-1) ?? "";
  if (DISOWNED_BEFORE.test(nearest) || (before.endsWith("~~") && rest.startsWith("~~"))) return WEIGHT.rejected;
  const [own = ""] = after.split(NEXT_CANDIDATES_WORDS, 1);
  if (PAST.test(lead) || PAST.test(own) || own.startsWith(" would ")) return WEIGHT.aside;
  if (DECLARED.test(before) || DECLARED_AFTER.test(after)) return WEIGHT.declared;
  const current = sincePresent.length > 1 || /^ ?(?:\(|is (?:the )?)(?:current|latest|authoritative)/.test(after);
  return current || CONCLUDED.test(gap) ? WEIGHT.concluded : null;
}

/** The value that an answer stands by, once its denials, corrections and hedges are read. */
type Commitment =
  | { kind: "none" }
  | { kind: "hedged"; between: [Mention, Mention]; explicit: boolean }
  | { kind: "chosen"; mention: Mention; doubtful: boolean };

const CORRECTION =
  /\b(?:wait|actually|correction|sorry|oops|i meant?|scratch that|make that|on second thoughts?|my mistake|re-?count(?:ing)?|re-?check(?:ing)?|or rather)\b|\bno[,:—]/;
const ALTERNATIVE = anyOf(
  /\bor(?:,? (?:else|maybe|perhaps|possibly|even|it(?:'s| is)?|could|might|may|be))*,? ?$/,
  /\b(?:maybe|perhaps|possibly|alternatively|(?:could|might|may)(?: also| instead| well)? be),? (?:it(?:'s| is) )?$/,
  /^ ?(?:[/|-]|vs\.?) ?$/,
);
const DOUBT =
  /\b(?:maybe|perhaps|possibly|probably|might|guess|not sure|unsure|about|around|roughly|approximately)\b|~/;

/** Whether the words before a mention take back what came earlier. */
export const corrects = ({ gap }: Mention) => CORRECTION.test(gap);

export function isAlternative(previous: Mention, mention: Mention): boolean {
  if (ALTERNATIVE.test(mention.gap)) return true;
  if (mention.gap === " and ") return /\bbetween $/.test(previous.before);
  return mention.gap === " to " && !/\bfrom $/.test(previous.before);
}

export function choose(mentions: Mention[], weigh: (mention: Mention) => number): Commitment {
  let best: { mention: Mention; weight: number; rival: Mention | null; explicit: boolean } | null = null;
  let previous: { mention: Mention; weight: number } | null = null;
  let contested = false;

  for (const mention of mentions) {
    const alternative: boolean = previous !== null && isAlternative(previous.mention, mention);
    // "Not 3 or 4" denies both.
    const denied: boolean = previous?.weight === WEIGHT.rejected && /^,? n?or $/.test(mention.gap);
    const weight: number = denied ? WEIGHT.rejected : weigh(mention);
    const followsBest = previous !== null && previous.mention.value === best?.mention.value;
    const replaces = /^ ?(?:->|→|=>|to) ?$/.test(mention.gap) && !alternative;
    previous = { mention, weight };
    if (weight === WEIGHT.rejected) {
      if (best?.mention.value === mention.value) best = null;
      continue;
    }

    const fresh = { mention, weight, rival: null, explicit: false };
    if (best === null) best = fresh;
    else if (best.mention.value === mention.value) {
      if (weight > best.weight || (weight === best.weight && weight >= WEIGHT.concluded)) best = fresh;
    } else if (alternative && followsBest) {
      best.rival = mention;
      best.explicit = true;
    } else if (weight > WEIGHT.aside && (corrects(mention) || replaces)) {
      contested = true;
      best = { ...fresh, weight: Math.max(weight, Math.min(best.weight, WEIGHT.concluded)) };
    } else if (weight > best.weight) {
      contested ||= best.rival !== null || (best.weight > WEIGHT.aside && weight < WEIGHT.concluded);
      best = fresh;
    } else if (weight === best.weight && weight >= WEIGHT.concluded && !mention.prominent) {
      contested = true;
      best = fresh;
    } else if (weight === best.weight) best.rival ??= mention;
    else contested ||= weight > WEIGHT.aside && best.weight < WEIGHT.concluded;
  }

  if (best === null) return { kind: "none" };
  const { mention, weight, rival, explicit } = best;
  if (rival) return { kind: "hedged", between: [mention, rival], explicit };
  const doubtful = contested || weight <= WEIGHT.aside || DOUBT.test(mention.gap) || /^\?/.test(mention.rest);
  return { kind: "chosen", mention, doubtful };
}

export interface Expected {
  /** Such as "nonce" or "count". */
  noun: string;
  /** As the log spells it. */
  shown: string;
  values: ReadonlySet<string>;
}

/** Compares the value that an answer stands by with the expected one. */
export function compare(folded: Folded, mentions: Mention[], commitment: Commitment, expected: Expected): Finding {
  const { noun, shown, values } = expected;
  const others = mentions.slice(0, MAX_SPANS).map((mention) => mark(mention, "neither"));
  const named = mentions.find((mention) => values.has(mention.value));

  if (commitment.kind === "none") {
    if (!named)
      return { outcome: "fail", rule: `no-${noun}`, reason: `gives no ${noun}; ${quote(shown)} was expected` };
    const reason = `names ${quoteAt(folded, named)} only to reject it`;
    return { outcome: "fail", rule: "gold-rejected", reason, marks: [mark(named, "fail"), ...others], unsure: true };
  }

  if (commitment.kind === "hedged") {
    const [first, second] = commitment.between;
    return {
      outcome: "fail",
      rule: "no-commitment",
      reason: `names ${quoteAt(folded, first)} and ${quoteAt(folded, second)}, and commits to neither`,
      marks: [mark(first, "fail"), mark(second, "fail"), ...others],
      unsure: named !== undefined && !commitment.explicit,
    };
  }

  const { mention, doubtful } = commitment;
  const given = quoteAt(folded, mention);
  if (values.has(mention.value)) {
    const reason = `gives the expected ${noun}, ${given}`;
    const marks = [mark(mention, "pass"), ...others];
    return { outcome: "pass", rule: `right-${noun}`, reason, marks, unsure: doubtful };
  }
  return {
    outcome: "fail",
    rule: `wrong-${noun}`,
    reason: `gives ${given} where ${quote(shown)} was expected`,
    marks: [mark(mention, "fail"), ...others],
    unsure: named !== undefined && doubtful,
  };
}
