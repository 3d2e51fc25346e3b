import type { Json } from "@/lib/core/trial";
import { MAX_LABEL_CHARS } from "../limits";
import { printable, quoted, RowProblem } from "../problem";
import type { Field, Fields } from "./fields";
import { booleanOf, DECIMAL_MARKS, isNothing, plainNumber, wordFor, type Words } from "./spellings";

// Each reader also takes its value spelled as text, which is how `--set` gives it.

const DECIMAL = /^-?(\d+(\.\d+)?|\.\d+)(e[+-]?\d+)?$/i;
const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/;
/** As seconds this is the year 5138, and as milliseconds 1973, so no real time is in doubt. */
const FIRST_MILLISECONDS = 1e11;
const LAST_TIME = Date.UTC(9999, 11, 31);
/** The largest 32-bit integer, and far longer than any context. */
const MAX_COUNT = 2 ** 31 - 1;

export function refuse(fields: Fields, field: Field, expected: string): never {
  throw new RowProblem(`${field} is ${quoted(fields[field] ?? null)}, but must be ${expected}`);
}

/** The field's value, or null when it is absent, null or blank. */
export function given(fields: Fields, field: Field): Json {
  const value = fields[field] ?? null;
  return typeof value === "string" && value.trim() === "" ? null : value;
}

/** Text exactly as logged, even when empty. */
export function readText(fields: Fields, field: Field): string | null {
  const value = fields[field] ?? null;
  if (value === null) return null;
  return typeof value === "object" ? refuse(fields, field, "text") : String(value);
}

/** A name that is safe to index, print and put in a URL. */
export function readLabel(fields: Fields, field: Field): string | null {
  const text = given(fields, field) === null ? null : readText(fields, field);
  if (text === null) return null;
  // A character is at most two code units, so the slice is enough to tell.
  if (text.length > MAX_LABEL_CHARS && Array.from(text.slice(0, 2 * MAX_LABEL_CHARS + 1)).length > MAX_LABEL_CHARS) {
    refuse(fields, field, `at most ${MAX_LABEL_CHARS} characters long`);
  }
  return printable(text);
}

function readChoice<Word extends string>(fields: Fields, field: Field, words: readonly Word[]): Word | null {
  const value = given(fields, field);
  if (value === null) return null;
  const text = typeof value === "object" ? null : String(value).trim().toLowerCase();
  return words.find((word) => word === text) ?? refuse(fields, field, `one of ${words.join(", ")}`);
}

export function readWord<Word extends string>(fields: Fields, field: Field, words: Words<Word>): Word | null {
  const value = given(fields, field);
  if (value === null) return null;
  return wordFor(value, words) ?? refuse(fields, field, `one of ${words.map(([word]) => word).join(", ")}`);
}

export function readBoolean(fields: Fields, field: Field): boolean {
  const value = given(fields, field);
  return !isNothing(value) && (booleanOf(value) ?? refuse(fields, field, "true or false"));
}

function numberOf(value: Json): number {
  if (typeof value === "number") return value;
  return typeof value === "string" && DECIMAL.test(value.trim()) ? Number(value) : NaN;
}

/** The field's text without thousands separators and with a decimal point. A JSON number is never in doubt. */
export function numberText(fields: Fields, field: Field, text: string, kind: "count" | "real"): string {
  if (typeof fields[field] !== "string") return text;
  const plain = plainNumber(text, readChoice(fields, "decimal_mark", DECIMAL_MARKS), kind);
  return plain ?? refuse(fields, field, "a number that reads one way: add --set decimal_mark=point or comma");
}

export function readNumber(fields: Fields, field: Field, kind: "count" | "real" = "real"): number | null {
  const value = given(fields, field);
  if (isNothing(value)) return null;
  const number = numberOf(typeof value === "string" ? numberText(fields, field, value, kind) : value);
  return Number.isFinite(number) ? number : refuse(fields, field, "a number");
}

export function readCount(fields: Fields, field: Field): number | null {
  const value = readNumber(fields, field, "count");
  if (value === null || (Number.isInteger(value) && value >= 0 && value <= MAX_COUNT)) return value;
  return refuse(fields, field, `a whole number from 0 to ${MAX_COUNT}`);
}

/** A time with no zone is UTC, so that it reads the same on every machine. */
function isoTime(value: Json): number {
  const [, day, time = "00:00", zone = "Z"] = (typeof value === "string" && ISO_TIME.exec(value.trim())) || [];
  // Date.parse would roll 30 February over into March.
  const exists = day !== undefined && new Date(day).getUTCDate() === Number(day.slice(-2));
  return exists ? Date.parse(`${day}T${time}${zone}`) : NaN;
}

/** Milliseconds since 1970. */
export function readTime(fields: Fields, field: Field): number | null {
  const value = given(fields, field);
  if (isNothing(value)) return null;
  const number = numberOf(value);
  const time = Number.isNaN(number) ? isoTime(value) : Math.round(number < FIRST_MILLISECONDS ? number * 1000 : number);
  if (time >= 0 && time <= LAST_TIME) return time;
  return refuse(fields, field, "an ISO 8601 time, or seconds or milliseconds since 1970");
}
