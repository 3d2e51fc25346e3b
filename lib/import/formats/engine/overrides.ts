import { FACTORS } from "@/lib/core/condition";
import { UserError } from "@/lib/core/errors";
import type { Json } from "@/lib/core/trial";
import { type Field, fieldEntries, FIELDS, type Fields, isField } from "../fields/fields";
import { readTrial } from "../fields/trial";
import { quoted, RowProblem } from "../problem";
import type { ReadOptions } from "../types";

/** `--map` and `--set`, checked. */
export interface Overrides {
  map: [field: Field, column: string][];
  set: Fields;
  /** The factors that `--set` gives, in their canonical spelling. */
  context: Record<string, string>;
}

function checkNames(option: string, values: Record<string, string>): void {
  const unknown = Object.keys(values).find((name) => !isField(name));
  if (unknown === undefined) return;
  throw new UserError(
    "invalid",
    `${option} names ${quoted(unknown)}, which is not a field. The fields are ${FIELDS.join(", ")}.`,
  );
}

/** The options with `run`, which is the factor's name, spelled as its field. */
export function withFieldNames(options: ReadOptions): ReadOptions {
  const renamed = ({ run, ...rest }: Record<string, string>) =>
    run === undefined ? rest : { ...rest, run_label: run };
  return { ...options, map: renamed(options.map), set: renamed(options.set) };
}

export function readOverrides(options: ReadOptions): Overrides {
  checkNames("--map", options.map);
  checkNames("--set", options.set);
  const map = fieldEntries(options.map);
  const { set } = options;
  for (const [field, column] of map) {
    if (column === "") throw new UserError("invalid", `--map ${field}= needs the name of a column.`);
    if (field in set) throw new UserError("invalid", `Both --map and --set give ${field}. Use one of them.`);
  }
  // An empty value leaves its field unread, which for an answer is not the same as an empty one.
  const values = Object.entries(set).map(([field, value]): [string, Json] => [field, value === "" ? null : value]);
  return { map, set: Object.fromEntries(values), context: contextOf(set, "In --set") };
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
