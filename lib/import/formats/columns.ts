import type { Json } from "@/lib/core/trial";
import { isObject, valueAt, type JsonObject } from "./json/object";
import { remembered } from "./remembered";

/** Records keyed by ids would otherwise give a column for every row. */
export const MAX_LISTED_COLUMNS = 1000;
const MAX_DEPTH = 6;

/** A column's name without its case, spaces and punctuation: "Context Length" and "contextLength" are `context_length`. */
export const plainName = remembered((column) =>
  column
    .replace(/(\p{Ll}{2})(\p{Lu})/gu, "$1_$2")
    .toLowerCase()
    .replaceAll("%", " pct")
    .replace(/[^\p{L}\p{N}]+/gu, "_")
    .replace(/^_|_$/g, ""),
);

/** Each value that `--map` can name, with its dotted path. A list of objects is entered when it holds just one. */
export function leavesOf(record: JsonObject, prefix = "", depth = 1, leaves: [string, Json][] = []): [string, Json][] {
  for (const [key, value] of Object.entries(record)) {
    const only = Array.isArray(value) && value.length === 1 ? value[0] : null;
    if (depth < MAX_DEPTH && isObject(value)) leavesOf(value, `${prefix}${key}.`, depth + 1, leaves);
    else if (depth < MAX_DEPTH && isObject(only)) leavesOf(only, `${prefix}${key}.0.`, depth + 1, leaves);
    else leaves.push([prefix + key, value]);
  }
  return leaves;
}

export function leafPaths(record: JsonObject): string[] {
  return leavesOf(record).map(([path]) => path);
}

/** The value in a column that a person named, who may not have typed its case and spaces as the header has them. */
export function columnValue(record: JsonObject, column: string): Json | undefined {
  const exact = valueAt(record, column);
  if (exact !== undefined) return exact;
  const name = plainName(column);
  const [only, another] = Object.keys(record).filter((key) => plainName(key) === name);
  return only === undefined || another !== undefined || name === "" ? undefined : record[only];
}
