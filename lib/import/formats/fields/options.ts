import { FACTORS } from "@/lib/core/condition";
import { UserError } from "@/lib/core/errors";
import { columnValue } from "../columns";
import type { JsonObject } from "../json/object";
import { quoted, RowProblem } from "../problem";
import type { ReadOptions } from "../types";
import { type Field, FIELDS, type Fields, isField } from "./fields";
import { readTrial } from "./trial";

/** `--map` and `--set`, checked. */
export interface Overrides {
  map: [field: Field, column: string][];
  set: Fields;
  /** The factors that `--set` gives, in their canonical spelling. */
  context: Record<string, string>;
  /** The fields of `set` that come from the file's path. */
  fromPath?: Field[];
}

function fieldEntries(flag: string, values: Record<string, string>): [Field, string][] {
  return Object.entries(values).map(([name, value]) => {
    if (isField(name)) return [name, value];
    throw new UserError(
      "invalid",
      `${flag} names ${quoted(name)}, which is not a field. The fields are ${FIELDS.join(", ")}.`,
    );
  });
}

export function readOverrides(options: ReadOptions): Overrides {
  const map = fieldEntries("--map", options.map);
  const set: Fields = Object.fromEntries(fieldEntries("--set", options.set));
  for (const [field, column] of map) {
    if (column === "") throw new UserError("invalid", `--map ${field}= needs the name of a column.`);
    if (field in set) throw new UserError("invalid", `Both --map and --set give ${field}. Use one of them.`);
  }
  return { map, set, context: contextOf(set, "In --set") };
}

function contextOf(values: Fields, where: string): Record<string, string> {
  try {
    // A row made of these alone shows a bad value once, and not on every line. A score's scale may be in the file.
    const { condition } = readTrial({ model: "any", ...values, score: null });
    const factors = FACTORS.filter((factor) => factor in values);
    return Object.fromEntries(factors.map((factor) => [factor, condition[factor]]));
  } catch (error) {
    throw error instanceof RowProblem ? new UserError("invalid", `${where}, ${error.message}.`) : error;
  }
}

/**
 * Adds what a file's path gives, for every row; null and undefined values are left out. `--set` and `--map` win over
 * the path. A factor that `--map` replaces still goes into ids, so that remapping keeps them.
 */
export function withPathFactors(overrides: Overrides, fields: Fields): Overrides {
  const known = FIELDS.filter((field) => (fields[field] ?? null) !== null);
  const used = known.filter((field) => !isOverridden(overrides, field));
  const pick = (names: Field[]): Fields => Object.fromEntries(names.map((field) => [field, fields[field]]));
  const inIds = pick(known.filter((field) => !(field in overrides.context)));
  return {
    map: overrides.map,
    set: { ...pick(used), ...overrides.set },
    context: { ...contextOf(inIds, "In the file's path"), ...overrides.context },
    fromPath: [...(overrides.fromPath ?? []), ...used],
  };
}

export function isOverridden({ map, set }: Overrides, field: Field): boolean {
  return field in set || map.some(([mapped]) => mapped === field);
}

/** A `Layout`'s mapping: the format's own, under the path and the flags. */
export function mappingOf(own: Record<string, string>, { map, set, fromPath = [] }: Overrides): Record<string, string> {
  const constants = FIELDS.filter((field) => field in set).map((field): [Field, string] => [
    field,
    `(${quoted(set[field] ?? null)}, from ${fromPath.includes(field) ? "the path" : "--set"})`,
  ]);
  return { ...own, ...Object.fromEntries([...constants, ...map]) };
}

/** The fields that `--map` and `--set` give a record, to be laid over those that its format finds. */
export function overriddenFields(record: JsonObject, { map, set }: Overrides): Fields {
  const fields = { ...set };
  for (const [field, column] of map) fields[field] = columnValue(record, column);
  return fields;
}
