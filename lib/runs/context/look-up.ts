/*
 * How a simulated model reads an own probe: it finds the statement that shares the most of the question's rarer words,
 * and answers with what that statement adds. It does not reason, so it misses paraphrases and cannot follow hops.
 */
import { groupBy } from "@/lib/core/group";
import { literalPattern } from "@/lib/core/text";
import type { Candidate, Solution } from "./solve";
import { OUTDATED, QUESTION } from "./v1/own";

const COMMON = new Set(
  (
    "a an and are as at be by did do does for from had has have how in is it its many much of on or our that the " +
    "this to was we were what when where which who whom whose why will with"
  ).split(" "),
);
/** Words that agree this far are taken for one, as "deploys" and "deployed". */
const STEM_CHARS = 5;
/** A longer line is read sentence by sentence. */
const LINE_CHARS = 300;
/** The least share of the question, by weight, that a statement must have. */
const LEAST_MATCH = 0.3;
const MAX_DECOYS = 3;

const NONCES = /NX[0-9A-F]{10}/g;
const SENTENCE_END = /(?<=\w{3}[.!?]\s|[。！？])/;
const CHOICE = /(?:^|\s)\(?([A-J])[).:] +(.+?)(?=\s+\(?[A-J][).:] |$)/gm;

const segmenter = new Intl.Segmenter("en", { granularity: "word" });
const wordsIn = (text: string) => [...segmenter.segment(text)].filter(({ isWordLike }) => isWordLike);
const isCommon = (word: string) => COMMON.has(word.toLowerCase());
const stemOf = (word: string) => word.toLowerCase().slice(0, /\d/.test(word) ? undefined : STEM_CHARS);

interface Statement {
  text: string;
  offset: number;
  stems: string[];
}

function statementsWith(stems: string[], text: string): Statement[] {
  const escaped = stems.map(literalPattern);
  const pattern = new RegExp(`(?<![a-z])(?:${escaped.sort((a, b) => b.length - a.length).join("|")})`, "gi");
  const found: Statement[] = [];
  let offset = 0;
  for (const line of text.split("\n")) {
    for (const part of line.length > LINE_CHARS ? line.split(SENTENCE_END) : [line]) {
      const matches = part.match(pattern);
      if (matches) found.push({ text: part, offset, stems: [...new Set(matches.map((each) => each.toLowerCase()))] });
      offset += part.length;
    }
    offset += "\n".length;
  }
  return found;
}

/** The statements that bear on the question, the best first. Of two that match alike, one with a nonce or else the shorter wins. */
function ranked(stems: string[], text: string): Statement[] {
  const statements = statementsWith(stems, text);
  const uses = groupBy(
    statements.flatMap((statement) => statement.stems),
    (stem) => stem,
  );
  const weightOf = (some: string[]) =>
    some.toSorted().reduce((sum, stem) => sum + 1 / Math.log(10 + (uses.get(stem)?.length ?? 0)), 0);
  const least = LEAST_MATCH * weightOf(stems);
  const hasNonce = ({ text }: Statement) => Number(text.search(NONCES) >= 0);
  return statements
    .map((statement) => ({ ...statement, weight: weightOf(statement.stems) }))
    .filter(({ weight }) => weight >= least)
    .sort((a, b) => b.weight - a.weight || hasNonce(b) - hasNonce(a) || a.text.length - b.text.length);
}

/** The letter of the choice that a statement names, or its nonce, or its words without the question's at either end. */
function answerIn({ text: line }: Statement, question: string, stems: string[]): string {
  const shared = (sentence: string) => stems.filter((stem) => sentence.toLowerCase().includes(stem)).length;
  const [text = line] = line.split(SENTENCE_END).sort((a, b) => shared(b) - shared(a));
  const choice = [...question.matchAll(CHOICE)].find(([, , option = ""]) => text.includes(option.trim()));
  const nonce = line.match(NONCES)?.find((each) => !question.includes(each));
  const added = wordsIn(text).filter(({ segment }) => !isCommon(segment) && !stems.includes(stemOf(segment)));
  const first = added.at(0);
  const last = added.at(-1);
  return choice?.[1] ?? nonce ?? (first && last ? text.slice(first.index, last.index + last.segment.length) : text);
}

export function lookUp(text: string, question: string): Solution {
  const asked = wordsIn(question.split(/(?<=[?？])/)[0] ?? question).map(({ segment }) => segment);
  const stems = [...new Set(asked.filter((word) => !isCommon(word)).map(stemOf))];
  const before = text.slice(0, -(QUESTION + question).length);
  const statements = stems.length > 0 ? ranked(stems, before) : [];

  const outdatedEnd = before.lastIndexOf(`\n${OUTDATED}\n`);
  const outdatedStart = before.lastIndexOf("\n\n", outdatedEnd);
  const isStale = ({ offset }: Statement) => outdatedStart < offset && offset < outdatedEnd;
  const [best, ...others] = statements.filter((statement) => !isStale(statement));
  const answerOf = (statement: Statement) => answerIn(statement, question, stems);
  const answer = best ? answerOf(best) : null;
  const wrong = [
    ...statements.filter(isStale).map((each): Candidate => ({ kind: "stale", answer: answerOf(each) })),
    ...others.slice(0, MAX_DECOYS).map((each): Candidate => ({ kind: "decoy", answer: answerOf(each) })),
  ];
  return {
    probe: "own",
    answer,
    wrong: wrong.filter((candidate) => candidate.answer !== answer),
    evidence: best ? [best.offset] : [],
  };
}
