import type { Json } from "@/lib/core/trial";
import { isObject, type JsonObject } from "../json/object";

const isIndex = (key: string) => /^\d+$/.test(key);

function splitRows({ columns, data }: JsonObject): Json[] | null {
  if (!Array.isArray(columns) || !Array.isArray(data) || !columns.every((name) => typeof name === "string"))
    return null;
  return data.map((row) =>
    Array.isArray(row) && row.length === columns.length
      ? Object.fromEntries(columns.map((name, at) => [name, row[at] ?? null]))
      : row,
  );
}

/** A column's cells by their row's number. */
function cellsOf(column: Json): Map<string, Json> | null {
  if (Array.isArray(column)) return column.some(isObject) ? null : new Map(Object.entries(column));
  return isObject(column) && Object.keys(column).every(isIndex) ? new Map(Object.entries(column)) : null;
}

function columnRows(document: JsonObject): Json[] | null {
  const columns = Object.entries(document).map(([name, column]) => ({ name, cells: cellsOf(column) }));
  const rows = [...(columns[0]?.cells?.keys() ?? [])];
  const even = columns.every(({ cells }) => cells?.size === rows.length && rows.every((row) => cells.has(row)));
  if (!even || columns.length < 2 || rows.length === 0) return null;
  return rows.map((row) => Object.fromEntries(columns.map(({ name, cells }) => [name, cells?.get(row) ?? null])));
}

/** The rows of a data frame in pandas' `columns`, `split` or `index` layout, or as a list for each column. */
export function frameRows(document: JsonObject): Json[] | null {
  const keys = Object.keys(document);
  if (!keys.some(isIndex)) {
    const split = keys.every((key) => ["columns", "index", "data"].includes(key)) ? splitRows(document) : null;
    return split ?? columnRows(document);
  }
  // Other numbers than 0, 1, 2 and so on may be lengths, which the rows would lose.
  const rows = Object.values(document);
  return keys.every((key, at) => key === String(at)) && rows.every(isObject) ? rows : null;
}
