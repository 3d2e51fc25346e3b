import type { Coordinates } from "@/lib/core/condition";
import { UserError } from "@/lib/core/errors";
import {
  isFactorName,
  MAX_FACTOR_VALUES,
  MAX_OWN_FACTORS,
  type OwnFactor,
  RESERVED_NAMES,
  settingName,
  spellName,
} from "@/lib/core/factors";
import { contentId } from "@/lib/core/ids";
import type { Json } from "@/lib/core/trial";
import { columnValue } from "../formats/columns";
import { isField } from "../formats/fields/fields";
import { plainNumber } from "../formats/fields/spellings";
import { canonicalJson } from "../formats/json/canonical";
import { isObject } from "../formats/json/object";
import { MAX_LABEL_CHARS } from "../formats/limits";
import { printable, quoted } from "../formats/problem";

/** Without a leading zero, which marks a code, and with no more digits than a double keeps. */
const DECIMAL = /^-?(0|[1-9]\d*)?(\.\d+)?(e[+-]?\d+)?$/i;
const EXACT_DIGITS = 15;
const BLANK = /^(|nan|#n\/a|<na>)$/i;
const MARK_CHARS = 6;

function canonicalText(text: string): string {
  if (/^(true|false)$/i.test(text)) return text.toLowerCase();
  const plain = /^[-.\d]/.test(text) ? plainNumber(text, null, "real") : null;
  if (plain === null || !DECIMAL.test(plain) || !Number.isFinite(Number(plain))) return text;
  const digits = plain.replace(/e.*|\D/gi, "").replace(/^0+|0+$/g, "");
  return digits.length > EXACT_DIGITS ? text : String(Number(plain));
}

/**
 * A value of an own factor in its one spelling, or undefined for none: 0.7, "0.70" and "0,7" are "0.7". Text that is too
 * long or holds control characters ends in a hash of the whole, so that different values stay different.
 */
export function factorValue(value: Json | undefined): string | undefined {
  if (value === undefined || value === null) return undefined;
  if (typeof value === "number" || typeof value === "boolean") return String(value);
  const text = (typeof value === "string" ? value : canonicalJson(value)).normalize("NFC").replace(/\s+/g, " ").trim();
  if (BLANK.test(text)) return undefined;
  if (text.length <= MAX_LABEL_CHARS && printable(text) === text) return canonicalText(text);
  const start = printable(text.slice(0, MAX_LABEL_CHARS - MARK_CHARS - 2));
  return `${start}… ${contentId(JSON.stringify(text), MARK_CHARS)}`;
}

/** A factor that is read from the records. */
export interface ColumnFactor extends OwnFactor {
  column: string;
}

export const hasColumn = (factor: OwnFactor): factor is ColumnFactor => factor.column !== null;

export function valueIn(record: Json, column: string): string | undefined {
  return isObject(record) ? factorValue(columnValue(record, column)) : undefined;
}

/** The values that a record gives these factors. */
export function valuesIn(record: Json, factors: ColumnFactor[]): Record<string, string> {
  const values: Record<string, string> = {};
  for (const { name, column } of factors) {
    const value = valueIn(record, column);
    if (value !== undefined) values[name] = value;
  }
  return values;
}

/** A dotted path is named after its last part: `metadata.topP` is `top_p`. */
const nameOf = (column: string) => spellName(column.split(".").findLast((part) => /\p{L}/u.test(part)) ?? column);

/** A name for a column that is valid and not among `taken`: its last part if that will do, or else its whole path. */
export function freeName(column: string, taken: string[]): string {
  const names = [nameOf(column), spellName(column), settingName(column), settingName(`${column} column`)];
  return names.find((name) => isFactorName(name) && !taken.includes(name)) ?? settingName(`${column} ${taken.length}`);
}

/** What to ask for to make a factor of a column, in a study that has the factors `taken`. */
export function factorFor(column: string, taken: string[]): string {
  const name = freeName(column, taken);
  return name === nameOf(column) && !column.includes("=") ? column : `${name}=${column}`;
}

/** `COLUMN`, or `NAME=COLUMN`. */
export function parseFactor(text: string): ColumnFactor {
  const at = text.indexOf("=");
  const column = text.slice(at + 1);
  const name = at < 0 ? nameOf(column) : text.slice(0, at);
  if (column.trim() === "") throw new UserError("invalid", "A factor needs the name of a column.");
  if (isFactorName(name)) return { name, column };
  const rename = `Give it another name, as in ${printable(`${freeName(column, [])}=${column}`)}.`;
  const cause = RESERVED_NAMES.has(name)
    ? "rotmap uses that name itself"
    : "a name is up to 40 lower-case letters, digits and underscores, and starts with a letter";
  const remap = isField(name) ? ` To read rotmap's own ${name} from it, use --map.` : "";
  throw new UserError("invalid", `A factor cannot be named ${quoted(name)}: ${cause}. ${rename}${remap}`);
}

export function parseFactors(texts: string[]): ColumnFactor[] {
  const factors = new Map<string, ColumnFactor>();
  for (const factor of texts.map(parseFactor)) {
    const { name, column } = factor;
    const other = factors.get(name)?.column ?? column;
    if (other !== column)
      throw new UserError(
        "invalid",
        `The columns ${quoted(other)} and ${quoted(column)} would both be the factor ${name}. Rename one with NAME=COLUMN.`,
      );
    factors.set(name, factor);
  }
  return [...factors.values()];
}

/** A study's factors with those that are asked for. One that it has keeps its place, and its column if it has one. */
export function withFactors(listed: OwnFactor[], asked: OwnFactor[]): OwnFactor[] {
  const kept = listed.map((own) => (own.column === null && asked.find(({ name }) => name === own.name)) || own);
  const all = [...kept, ...asked.filter(({ name }) => !listed.some((own) => own.name === name))];
  if (all.length <= MAX_OWN_FACTORS) return all;
  throw new UserError(
    "too_large",
    `A study can have ${MAX_OWN_FACTORS} factors of its own, and this would make ${all.length}. ` +
      "Remove one with `rotmap factor remove`, or put these trials in another study.",
  );
}

export const tooManyValues = (name: string, advice: string) =>
  new UserError(
    "too_large",
    `The factor ${name} would have more than ${MAX_FACTOR_VALUES} values, which is the limit. ${advice}`,
  );

/** Keeps each factor within its limit of values. */
export class ValueCount {
  private readonly seen: Map<string, Set<string>>;

  /** `advice` says what to do about a factor that has too many. */
  constructor(
    values: Iterable<[name: string, values: Iterable<string>]>,
    private readonly advice: (name: string) => string,
  ) {
    this.seen = new Map([...values].map(([name, known]) => [name, new Set(known)]));
  }

  add(condition: Coordinates): void {
    for (const [name, values] of this.seen) {
      const value = condition[name];
      if (value === undefined || values.has(value)) continue;
      if (values.add(value).size > MAX_FACTOR_VALUES) throw tooManyValues(name, this.advice(name));
    }
  }

  copy(): ValueCount {
    return new ValueCount(this.seen, this.advice);
  }
}

export const FEWER_VALUES =
  "Group them in a column with fewer values; or, if it names the question, use --map item=COLUMN.";
