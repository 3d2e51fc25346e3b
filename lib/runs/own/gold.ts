import { textHash } from "@/lib/core/ids";
import { literalPattern } from "@/lib/core/text";
import { goldText } from "@/lib/core/trial";
import { findScorer } from "@/lib/scoring/registry";
import { regex } from "@/lib/scoring/scorers/general/regex";
import { NONCE } from "../context/v1/own/probe";
import type { ItemDefinition } from "./definition";

/** A text that is sent beside an item's needle, and must not give its answer. */
export interface Searched {
  text: string;
  /** In lower case, with single spaces. */
  plain: string;
}

const plainOf = (text: string) => text.toLowerCase().replace(/\s+/g, " ");
export const searched = (text: string): Searched => ({ text, plain: plainOf(text) });

const LETTER = String.raw`[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}\p{N}]`;
/** Matches inside a word or a number. Scripts without spaces have no such places. */
const INSIDE = new RegExp(String.raw`(?<=${LETTER})${LETTER}|(?<=\d)[.,]\d|(?<=\d[.,])\d`, "uy");

function isInside(text: string, place: number): boolean {
  INSIDE.lastIndex = place;
  return INSIDE.test(text);
}

/** Whether the gold is whole words of the text. */
function holds(plain: string, gold: string): boolean {
  const sought = plainOf(gold);
  for (let at = plain.indexOf(sought); at >= 0; at = plain.indexOf(sought, at + 1)) {
    if (!isInside(plain, at) && !isInside(plain, at + sought.length)) return true;
  }
  return false;
}

const fixedGolds = ({ gold }: ItemDefinition) =>
  [gold].flat().flatMap((each) => (typeof each === "string" && !each.includes(NONCE) ? [each] : []));

/** A letter, a yes or no, or a number that must be worked out is in any text, and gives nothing away there. */
function isTelling(gold: string, scorer: string, evidence: string): boolean {
  if (scorer === "choice" || /^(yes|no|true|false)$/i.test(gold)) return false;
  return Number.isNaN(Number(gold)) || holds(evidence, gold);
}

/** Gives the function that names the gold that a text gives away, if it gives one away. */
export function goldFinder(item: ItemDefinition, scorer: string, evidence: string[]) {
  const stated = plainOf(evidence.join("\n"));
  const golds = fixedGolds(item).filter((gold) => isTelling(gold, scorer, stated));
  const matches = (answer: string, gold: string) =>
    regex.score({ answer, gold, question: null, truncated: false, probe: "" }).outcome === "pass";
  return ({ text, plain }: Searched) =>
    golds.find((gold) => (scorer === "regex" ? matches(text, gold) : holds(plain, gold)));
}

/** Why the scorer could never pass an answer to this item; null if it could. */
export function whyUnscorable({ gold, question }: ItemDefinition, scorer: string): string | null {
  const sample = (text: string) => text.replaceAll(NONCE, "NX0123456789");
  const golds = [gold].flat();
  const filled = golds.every((each) => typeof each === "string") ? golds.map(sample) : gold;
  const input = { answer: goldText(filled), question, truncated: false, probe: "" };
  const judged = findScorer(scorer)?.score({ ...input, gold: typeof gold === "string" ? sample(gold) : filled });
  return judged?.rule === "unusable-gold" ? judged.reason.replace("the log’s expected answer", "it") : null;
}

/** A value of the gold's kind that does not pass for it: other digits, or else a token. */
function otherThan(gold: string): string {
  if (/\d/.test(gold)) return gold.replace(/\d/g, (digit) => String((Number(digit) % 9) + 1));
  return `NX${textHash(gold).slice(0, 10).toUpperCase()}`;
}

/** The evidence's statement of the gold, with another value. Null where it does not state the gold word for word. */
export function staleOf(item: ItemDefinition, scorer: string, evidence: string[]): string | null {
  if (item.stale !== undefined) return item.stale;
  if (JSON.stringify(item.gold).includes(NONCE)) return evidence.filter((part) => part.includes(NONCE)).join("\n");
  const stated = plainOf(evidence.join("\n"));
  const golds = fixedGolds(item).filter((gold) => isTelling(gold, scorer, stated));
  const statements = item.needle ?? evidence.flatMap((text) => text.split(/\n|(?<=[.!?]) +|(?<=[。！？])/));
  const statement = statements.find((each) => golds.some((gold) => holds(plainOf(each), gold)));
  if (statement === undefined) return null;
  const escaped = golds
    .toSorted((a, b) => b.length - a.length)
    .map((gold) => literalPattern(gold).replace(/\s+/g, "\\s+"));
  return statement.trim().replace(new RegExp(escaped.join("|"), "giu"), otherThan);
}
