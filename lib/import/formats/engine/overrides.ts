import { FACTORS } from "@/lib/core/condition";
import { UserError } from "@/lib/core/errors";
import { isFactorName, settingName } from "@/lib/core/factors";
import type { Json } from "@/lib/core/trial";
import { factorValue } from "@/lib/import/factors/values";
import { type Field, fieldEntries, FIELDS, type Fields, isField } from "../fields/fields";
import { readTrial } from "../fields/trial";
import { quoted, RowProblem } from "../problem";
import type { ReadOptions } from "../types";

/** `--map` and `--set`, checked. */
export interface Overrides {
  map: [field: Field, column: string][];
  set: Fields;
  /** All the factors that `--set` gives, in their canonical spelling. */
  context: Record<string, string>;
}

function notAField(option: string, name: string, advice = ""): UserError {
  const fields = `The fields are ${FIELDS.join(", ")}.`;
  return new UserError("invalid", `${option} names ${quoted(name)}, which is not a field. ${advice}${fields}`);
}

/** Whether a name is a field's with letters swapped, or with one more or fewer. */
function isSlip(name: string, field: string): boolean {
  const letters = (text: string) => text.split("").sort().join("");
  const shortened = (text: string) => text.split("").map((_, at) => text.slice(0, at) + text.slice(at + 1));
  const alike = letters(name) === letters(field) || shortened(name).includes(field) || shortened(field).includes(name);
  return name.length > 3 && name.startsWith(field.charAt(0)) && alike;
}

/** Any name that is not a field is an own factor, unless it looks like a field that was mistyped. */
export function ownValues(set: Record<string, string>): Record<string, string> {
  const own: Record<string, string> = {};
  for (const [name, text] of Object.entries(set)) {
    if (isField(name) || name === "run") continue;
    const meant = FIELDS.find((field) => isSlip(name, field));
    if (meant)
      throw notAField("--set", name, `Did you mean ${meant}? A factor of your own needs a name less like it. `);
    if (!isFactorName(name))
      throw notAField("--set", name, `A factor of your own could be named ${settingName(name)}. `);
    const value = factorValue(text);
    if (value === undefined) throw new UserError("invalid", `--set ${name}= needs a value.`);
    own[name] = value;
  }
  return own;
}

/** The options with `run`, which is the factor's name, spelled as its field. */
export function withFieldNames(options: ReadOptions): ReadOptions {
  const renamed = ({ run, ...rest }: Record<string, string>) =>
    run === undefined ? rest : { ...rest, run_label: run };
  return { ...options, map: renamed(options.map), set: renamed(options.set) };
}

export function readOverrides(options: ReadOptions): Overrides {
  const unknown = Object.keys(options.map).find((name) => !isField(name));
  if (unknown !== undefined) throw notAField("--map", unknown, "For a factor of your own, use --factor NAME=COLUMN. ");
  const own = ownValues(options.set);
  const map = fieldEntries(options.map);
  const set = Object.fromEntries(fieldEntries(options.set));
  for (const [field, column] of map) {
    if (column === "") throw new UserError("invalid", `--map ${field}= needs the name of a column.`);
    if (field in set) throw new UserError("invalid", `Both --map and --set give ${field}. Use one of them.`);
  }
  // An empty value leaves its field unread, which for an answer is not the same as an empty one.
  const values = Object.entries(set).map(([field, value]): [string, Json] => [field, value === "" ? null : value]);
  return { map, set: Object.fromEntries(values), context: { ...contextOf(set, "In --set"), ...own } };
}

/** The factors among values that every row gets, in their canonical spelling. `where` opens the error for a bad one. */
export function contextOf(values: Fields, where: string): Record<string, string> {
  try {
    // A row made of these alone shows a bad value once, and not on every line. A score's scale may be in the file.
    const { condition } = readTrial({ model: "any", ...values, score: null });
    const factors = FACTORS.filter((factor) => factor in values);
    return Object.fromEntries(factors.map((factor) => [factor, condition[factor]]));
  } catch (error) {
    throw error instanceof RowProblem ? new UserError("invalid", `${where}, ${error.message}.`) : error;
  }
}

/** Whether `--map` or `--set` gives the field. */
export function isOverridden(options: ReadOptions, field: Field): boolean {
  return field in options.map || field in options.set;
}

/** The options with no `--map` for these fields, which their format reads in a way of its own. */
export function withoutMapOf(options: ReadOptions, fields: Field[]): ReadOptions {
  const kept = fieldEntries(options.map).filter(([field]) => !fields.includes(field));
  return { ...options, map: Object.fromEntries(kept) };
}
