import type { Json } from "@/lib/core/trial";
import { MAX_JSON_OBJECTS, MAX_NESTING } from "../limits";
import { RowProblem } from "../problem";

/** As JSON or Python's `json.dumps` writes it. */
const NUMBER = /-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?|NaN|-?Infinity/y;
/** Too short for a double to change it, as nearly every number is. */
const SHORT_NUMBER = /-?\d{1,15}(?:\.\d+)?(?![\d.eE])/y;

const startsNumber = (char: string) => (char >= "0" && char <= "9") || char === "-" || char === "N" || char === "I";

/** Where a match that begins at `at` ends, or 0. */
function endOf(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : 0;
}

const TOO_MANY = `the value holds more than the limit of ${MAX_JSON_OBJECTS.toLocaleString("en")} objects and lists: save many records as JSON Lines`;

/**
 * `JSON.parse`, except that nesting and the number of objects are limited, Python's `NaN` is null, and a number that a double would change
 * (a 64-bit seed, an infinity) is kept as a string of its digits. Node 20's reviver cannot see a number's source text.
 * An `exported` line wraps its record in one more level, and its numbers were doubles when they were written.
 */
export function parseJson(text: string, exported = false): Json {
  // eslint-disable-next-line @typescript-eslint/no-unsafe-assignment -- JSON.parse can return nothing but JSON.
  const value: Json = JSON.parse(isPlain(text) ? text : checked(text, exported));
  return value;
}

/** The start of a value that a double may change. It can match inside a string too, which only costs time. */
const ODD_NUMBER = /[[:,]\s*-?(?:\d{16}|[\d.]+[eE]|NaN|Inf)/;

/** Whether a record surely needs no check, as few do. */
function isPlain(text: string): boolean {
  let brackets = 0;
  for (const bracket of "{[")
    for (let at = text.indexOf(bracket); at >= 0 && brackets <= MAX_NESTING; at = text.indexOf(bracket, at + 1))
      brackets++;
  return text.startsWith("{") && brackets <= MAX_NESTING && !ODD_NUMBER.test(text);
}

function checked(text: string, exported: boolean): string {
  const parts: string[] = [];
  let copied = 0;
  let depth = exported ? -1 : 0;
  let objects = 0;
  for (let at = 0; at < text.length;) {
    const start = at;
    const char = text.charAt(at++);
    if (char === " ") continue;
    if (char === '"') at = endOfString(text, start);
    else if (char === "]" || char === "}") depth--;
    else if (char === "[" || char === "{") {
      if (++depth > MAX_NESTING)
        throw new RowProblem(`the record is nested deeper than the limit of ${MAX_NESTING} levels`);
      if (++objects > MAX_JSON_OBJECTS) throw new RowProblem(TOO_MANY);
    } else if (startsNumber(char)) {
      const short = endOf(SHORT_NUMBER, text, start);
      const end = short || endOf(NUMBER, text, start);
      at = Math.max(at, end);
      if (short || !end) continue;
      const token = text.slice(start, end);
      if (exported ? Number.isFinite(Number(token)) : fitsDouble(token)) continue;
      parts.push(text.slice(copied, start), token === "NaN" ? "null" : `"${token}"`);
      copied = end;
    }
  }
  return parts.join("") + text.slice(copied);
}

function fitsDouble(token: string): boolean {
  const value = Number(token);
  return Number.isFinite(value) && (Math.abs(value) <= Number.MAX_SAFE_INTEGER || /[.e]/i.test(token));
}

function endOfString(text: string, opening: number): number {
  for (let quote = text.indexOf('"', opening + 1); quote >= 0; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text[quote - 1 - backslashes] === "\\") backslashes++;
    if (backslashes % 2 === 0) return quote + 1;
  }
  return text.length;
}
