import type { Json } from "@/lib/core/trial";
import { MAX_LABEL_CHARS } from "../limits";
import { printable, quoted, RowProblem } from "../problem";
import type { Field, Fields } from "./fields";
import { booleanOf, DECIMAL_MARKS, isNothing, plainNumber, wordFor, type Words } from "./spellings";
import { DATE_ORDERS, timeOf } from "./times";

// Each reader also takes its value spelled as text, which is how `--set` gives it.

const DECIMAL = /^-?(\d+(\.\d+)?|\.\d+)(e[+-]?\d+)?$/i;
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

/** A structured reply is kept as its JSON text. */
export function readReply(fields: Fields): string | null {
  const { answer = null } = fields;
  return answer !== null && typeof answer === "object" ? JSON.stringify(answer) : readText(fields, "answer");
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

/** Milliseconds since 1970. */
export function readTime(fields: Fields, field: Field): number | null {
  const value = given(fields, field);
  if (isNothing(value)) return null;
  const order = readChoice(fields, "date_order", DATE_ORDERS);
  const times = (order ? [order] : DATE_ORDERS).map((each) => timeOf(value, each)).filter((time) => time !== null);
  const [time, another] = new Set(times);
  if (another !== undefined)
    refuse(fields, field, "a date that reads one way: add --set date_order=day-first or month-first");
  return time ?? refuse(fields, field, "a date such as 2026-03-11 14:30 or 11 Mar 2026, or seconds since 1970");
}
