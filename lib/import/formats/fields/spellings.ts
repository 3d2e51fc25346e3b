import type { MODES, POSITION_WORDS, UNITS } from "@/lib/core/condition";
import type { Json, Outcome } from "@/lib/core/trial";

export const DECIMAL_MARKS = ["point", "comma"] as const;
export type DecimalMark = (typeof DECIMAL_MARKS)[number];

const TRUE = /^(true|t|yes|y|1([.,]0+)?|wahr|vrai|verdadero|ja)$/;
const FALSE = /^(false|f|no|n|0([.,]0+)?|falsch|faux|falso|nein)$/;
/** How Python, R, SQL and spreadsheets write a missing value. */
const NOTHING = /^(|-|–|—|na|n\/a|#n\/a|<na>|nan|none|null)$/;
const OUTCOME_WORDS: [Outcome, RegExp][] = [
  ["pass", /^(pass|passed|c|correct|right|success|ok|hit|found|✓|✔|✅)$/],
  ["fail", /^(fail|failed|failure|i|incorrect|wrong|miss|missed|not[ _]found|✗|✘|❌)$/],
  ["error", /^(error|errored|err|api[ _]error|timeout|timed[ _]out|exception|rate[ _]limit(ed)?)$/],
  ["unscored", /^(unscored|ungraded|skip|skipped|-1([.,]0+)?)$/],
];
/** How scripts write a failed call where its answer would be. */
export const FAILED_CALL =
  /^\s*([[<(]?((API|FUTURE)[_ ])?ERROR([\]>):_]|$)|(Error|Exception): |Error code: \d{3}|\w*(API|Timeout|RateLimit|Connection)\w*Error\b)/;
const MACHINERY =
  /\b([45]\d\d|api|http|request|server|connection|timeout|timed out|rate.?limit\w*|quota|overloaded|context.(length|window)|out of memory)\b|(API|Timeout|RateLimit|Connection)\w*Error|^\W*(\w+_)?ERROR(_\w+|\W*$)/i;
const CALL = String.raw`(an? |the )?(model |llm |api )?(response|reply|answer|completion|output|request|model|llm|api|generation|inference|call)`;
const FAILURE_SENTENCE = new RegExp(
  String.raw`^\W*((error|exception) (while |during )?((generating|getting|calling|querying|fetching|processing) )?${CALL}|failed to (generate|get|fetch) ${CALL}|${CALL} (failed|timed out)|an error occurred|rate limit (exceeded|reached)|internal server error)\s*([:\])>]|\.?\s*$)`,
  "i",
);
const MESSAGE_CHARS = 300;

/** Whether a text is surely a script's or a server's word that the call failed, and not a reply that talks of errors. */
export function isCallFailure(text: string): boolean {
  const start = text.slice(0, MESSAGE_CHARS);
  return FAILURE_SENTENCE.test(start) || (FAILED_CALL.test(start) && MACHINERY.test(start));
}

export function mentionsError(value: Json): boolean {
  return /error|exception|failed|timed? ?out|rate limit/i.test(JSON.stringify(value));
}

export function oneLine(text: string): string {
  return text.trim().replace(/\s+/g, " ");
}

/** No word for a truth or an outcome is longer, so a whole answer is never lower-cased to find out. */
const WORD_CHARS = 40;

function wordOf(value: Json): string {
  if (value === null) return "";
  const text = typeof value === "object" ? "?" : String(value).trim();
  return text.length > WORD_CHARS ? "?" : text.toLowerCase();
}

export function isNothing(value: Json): boolean {
  return NOTHING.test(wordOf(value));
}

export function booleanOf(value: Json): boolean | null {
  const word = wordOf(value);
  if (TRUE.test(word)) return true;
  return FALSE.test(word) ? false : null;
}

/** Null for a value that spells no outcome. */
export function outcomeOf(value: Json): Outcome | null {
  if (isNothing(value)) return "unscored";
  const truth = booleanOf(value);
  if (truth !== null) return truth ? "pass" : "fail";
  const word = wordOf(value);
  return OUTCOME_WORDS.find(([, words]) => words.test(word))?.[0] ?? null;
}

const SPACED = /^-?[1-9]\d{0,2}([\s'’_]\d{3})+([.,]\d+)?$/;
/** R writes 100000 as 1e+05, and a spreadsheet as 1.00E+05. */
const EXPONENT = /^\d+(\.\d+)?e[+-]\d+$/i;
const IN_DOUBT = /^-?[1-9]\d{0,2}[.,]\d{3}$/;
const COMMA_GROUPS = /^-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/;
const POINT_GROUPS = /^-?[1-9]\d{0,2}(\.\d{3})+(,\d+)?$/;

/** The decimal mark that a number proves its file to use. "1,234" and "1.234" prove none. */
export function markOf(text: string): DecimalMark | "either" | null {
  if (IN_DOUBT.test(text)) return "either";
  if (COMMA_GROUPS.test(text) || /^-?\d*\.\d+$/.test(text)) return "point";
  return POINT_GROUPS.test(text) || /^-?\d+,\d+$/.test(text) ? "comma" : null;
}

/**
 * The text with no thousands separators and with a decimal point, or null where it could be either of two numbers.
 * In a count, "1,000" is a thousand; in any other number, "1.000" is one unless the mark is a comma.
 */
export function plainNumber(written: string, mark: DecimalMark | null, kind: "count" | "real"): string | null {
  const text = written.trim();
  if (EXPONENT.test(text) && Number.isFinite(Number(text))) return String(Number(text));
  if (SPACED.test(text)) return text.replace(/[\s'’_]/g, "").replace(",", ".");
  const proven = markOf(text);
  const usual = text.includes(",") === (kind === "count") ? "point" : null;
  const used = proven !== "either" ? proven : kind === "count" ? (usual ?? mark) : (mark ?? usual);
  if (proven === "either" && used === null) return null;
  if (used === "comma") return text.replaceAll(".", "").replace(",", ".");
  return used === "point" ? text.replaceAll(",", "") : text.replace(/^(\d+),(\d{1,2}\s?[km])$/i, "$1.$2");
}

const QUOTED_ITEM = String.raw`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`;
const MAX_PYTHON_LIST_CHARS = 100_000;

function isJsonList(value: unknown): value is Json[] {
  return Array.isArray(value);
}

/** The list that a cell spells, as JSON or as Python prints a list of strings; otherwise the value as it is. */
export function listIn(value: Json | undefined): Json | undefined {
  if (typeof value !== "string" || !/^\s*\[/.test(value)) return value;
  try {
    const parsed: unknown = JSON.parse(value);
    return isJsonList(parsed) ? parsed : value;
  } catch {
    if (value.length > MAX_PYTHON_LIST_CHARS) return value;
    const items = new RegExp(QUOTED_ITEM, "g");
    if (!/^\s*\[\s*\0(\s*,\s*\0)*\s*\]\s*$/.test(value.replace(items, "\0"))) return value;
    return (value.match(items) ?? []).map((item) =>
      item.slice(1, -1).replace(/\\([n'"\\])/g, (_, char: string) => (char === "n" ? "\n" : char)),
    );
  }
}

/** Each of our words, with the ways that people write it. */
export type Words<Word> = readonly (readonly [Word, RegExp])[];

export const MODE_WORDS: Words<(typeof MODES)[number]> = [
  ["present", /^((needle_)?present|(with_)?needle)$/],
  [
    "absent",
    /^((needle_)?absent|(no|without)_?needle(_control)?|needle_(removed|missing)|control_(absent|no_needle))$/,
  ],
  ["counterfactual", /^(needle_)?counter_?factual$/],
];

export const UNIT_WORDS: Words<(typeof UNITS)[number]> = [
  ["tokens", /^tok(en)?s?$/],
  ["characters", /^char(acter)?s?$/],
  ["words", /^words?$/],
  ["documents", /^doc(ument)?s?$/],
  ["label", /^label$/],
];

export const PLACE_WORDS: Words<(typeof POSITION_WORDS)[number]> = [
  ["front", /^(front|start|begin|beginning|top|first|early|head)$/],
  ["mid", /^(mid|middle|center|centre)$/],
  ["end", /^(end|bottom|last|late|back|tail)$/],
  ["na", /^(na|n\/a|nan|none|null|-|-1([.,]0+)?)$/],
];

export const POSITION_UNITS: Words<"percent" | "fraction" | "index" | "ordinal" | "offset"> = [
  ["percent", /^(percent|pct|%)$/],
  ["fraction", /^fraction$/],
  ["index", /^(index|documents?)$/],
  ["ordinal", /^ordinal$/],
  ["offset", /^(offset|tokens|characters)$/],
];

export function wordFor<Word>(value: Json, words: Words<Word>): Word | null {
  if (typeof value === "object") return null;
  const text = String(value).trim().toLowerCase();
  const joined = text.replace(/(?<=\p{L})[ -]/gu, "_");
  return words.find(([, spellings]) => spellings.test(joined))?.[0] ?? null;
}
