import type { Json } from "@/lib/core/trial";
import { plainName } from "../columns";
import { RowProblem } from "../problem";
import type { Fields } from "./fields";
import { isNothing } from "./spellings";
import { given, readNumber, refuse } from "./values";

/** Far above what one call costs or takes, and low enough for sums to stay exact. */
export const MAX_DOLLARS = 10_000;
const MAX_SECONDS = 1e7;

const DOLLAR_SIGN = /^(US ?)?\$|^USD|(\$|USD)$/i;
const MILLISECONDS = /(?<=[\d\s])(ms|msecs?|millis|milliseconds?)$/i;
const SECONDS = /(?<=[\d\s])(s|secs?|seconds?)$/i;

/** The number that is left of a field's text without its unit, or null where that is no number. */
function numberBeside(fields: Fields, text: Json, commaGroups: boolean): number | null {
  const mark = given(fields, "decimal_mark") ?? (commaGroups ? "point" : null);
  try {
    return readNumber({ cost: text, decimal_mark: mark }, "cost");
  } catch (error) {
    if (error instanceof RowProblem) return null;
    throw error;
  }
}

/** A cost, as 0.012, "$0.012" or "0.012 USD". */
export function readDollars(fields: Fields): number | null {
  const value = given(fields, "cost");
  if (isNothing(value)) return null;
  const signed = typeof value === "string" && DOLLAR_SIGN.test(value.trim());
  const dollars = signed
    ? numberBeside(fields, value.trim().replace(DOLLAR_SIGN, ""), true)
    : readNumber(fields, "cost");
  if (dollars !== null && dollars >= 0 && dollars <= MAX_DOLLARS) return dollars;
  return refuse(fields, "cost", `a number of dollars from 0 to ${MAX_DOLLARS}`);
}

/** A latency, as 1.2, "1.2 s" or "1,200 ms". */
export function readSeconds(fields: Fields): number | null {
  const value = given(fields, "latency");
  if (isNothing(value)) return null;
  const text = typeof value === "string" ? value.trim() : "";
  const unit = [MILLISECONDS, SECONDS].find((spelling) => spelling.test(text));
  const number = unit
    ? numberBeside(fields, text.replace(unit, ""), unit === MILLISECONDS)
    : readNumber(fields, "latency");
  const seconds = number !== null && unit === MILLISECONDS ? number / 1000 : number;
  if (seconds !== null && seconds >= 0 && seconds <= MAX_SECONDS) return seconds;
  return refuse(fields, "latency", "a number of seconds from 0, or a time such as 850 ms");
}

export function saysMilliseconds(column: string): boolean {
  return /(^|_)(ms|msecs?|millis|milliseconds?)(_|$)/.test(plainName(column));
}

/** A value of a column of milliseconds, as `latency` takes it. */
export function inMilliseconds(value: Json | undefined): Json | undefined {
  if (typeof value === "number") return value / 1000;
  return typeof value === "string" && /\d\s*$/.test(value) ? `${value} ms` : value;
}
