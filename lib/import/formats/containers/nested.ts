import type { Json } from "@/lib/core/trial";
import { isObject, type JsonObject } from "../json/object";
import { quoted } from "../problem";
import { mapping, type Note, offer } from "../question";

const MAX_DEPTH = 4;
const LISTED = 5;
const GROUP_COLUMN = "group";
const RECORD_LISTS = /^(results?|samples|records|rows|data|trials|examples|predictions|evaluations)$/i;
/** An object with one of these is itself a trial, whatever lists (messages, documents) it holds. */
const TRIAL_KEYS = /^(answer|model_answer|response|model_response|output|pred|prediction|outcome)$/i;
/** Among numbered entries, these mark a trial too. */
const KEYED_TRIAL_KEYS = /^(predictions|correct|is_correct|passed)$/i;

interface List {
  path: string[];
  items: Json[];
}

export interface Nested {
  items: Json[];
  envelope: JsonObject;
  recordsAt: string;
  notes: Note[];
}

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
function frameRows(document: JsonObject): Json[] | null {
  const keys = Object.keys(document);
  if (!keys.some(isIndex)) {
    const split = keys.every((key) => ["columns", "index", "data"].includes(key)) ? splitRows(document) : null;
    return split ?? columnRows(document);
  }
  // Other numbers than 0, 1, 2 and so on may be lengths, which the rows would lose.
  const rows = Object.values(document);
  if (!keys.every(isIndex)) return null;
  return keys.every((key, at) => key === String(at)) && rows.every(isObject) ? rows : keyedTrials(document);
}

/** A turn of a conversation is part of a record, never one itself. */
const isRecord = (item: Json) => isObject(item) && !("role" in item && "content" in item);

/** Trials under the keys "0", "1" and so on, as OpenCompass writes them. Other numbers may be lengths. */
function keyedTrials(object: JsonObject): Json[] | null {
  const keys = Object.keys(object).filter(isIndex);
  const start = keys[0] === "1" ? 1 : 0;
  const items = keys.map((key) => object[key] ?? null);
  const isTrial = (item: Json) =>
    isObject(item) && Object.keys(item).some((key) => TRIAL_KEYS.test(key) || KEYED_TRIAL_KEYS.test(key));
  return keys.every((key, at) => key === String(start + at)) && items.some(isTrial) ? items : null;
}

function listsIn(object: JsonObject, above: string[]): List[] {
  return Object.entries(object).flatMap(([key, value]) => {
    const path = [...above, key];
    if (Array.isArray(value)) return value.some(isRecord) ? [{ path, items: value }] : [];
    const items = isObject(value) && keyedTrials(value);
    if (items) return [{ path, items }];
    return isObject(value) && path.length < MAX_DEPTH ? listsIn(value, path) : [];
  });
}

function without(object: JsonObject, paths: string[][]): JsonObject {
  const byKey = new Map<string | undefined, string[][]>();
  for (const [key, ...rest] of paths) byKey.set(key, [...(byKey.get(key) ?? []), rest]);
  return Object.fromEntries(
    Object.entries(object).flatMap(([key, value]): [string, Json][] => {
      const inner = byKey.get(key);
      if (!inner) return [[key, value]];
      return isObject(value) && inner.every((rest) => rest.length > 0) ? [[key, without(value, inner)]] : [];
    }),
  );
}

const isNamed = (list: List) => RECORD_LISTS.test(list.path.at(-1) ?? "");
const nameOf = (list: List) => list.path.join(".");
const keysOf = (list: List) => String(Object.keys(list.items.find(isObject) ?? {}).sort());
const names = (lists: List[]) =>
  lists
    .slice(0, LISTED)
    .map((list) => `${quoted(nameOf(list))} (${list.items.length})`)
    .join(", ") + (lists.length > LISTED ? ", …" : "");

/** The records inside a document. Null when the document is itself the one record. */
export function findNested(document: JsonObject): Nested | null {
  const frame = frameRows(document);
  if (frame) {
    const notes = ["The document was read as a data frame. Its rows are numbered by their place, not by line."];
    return { items: frame, envelope: {}, recordsAt: "*", notes };
  }
  const lists = listsIn(document, []);
  lists.sort((a, b) => Number(isNamed(b)) - Number(isNamed(a)) || b.items.length - a.items.length);
  const [best] = lists;
  const isTrial = Object.entries(document).some(([key, value]) => TRIAL_KEYS.test(key) && typeof value === "string");
  if (!best || (isTrial && !isNamed(best))) return null;

  const keys = keysOf(best);
  const isAlike = (list: List) => list.path.length === best.path.length && keysOf(list) === keys;
  const alike = lists.filter(isAlike);
  const others = lists.filter((list) => !isAlike(list));
  const parts = best.path.map((key, at) => (alike.every((list) => list.path[at] === key) ? key : "*"));
  const notes: Note[] = [`Records were read from ${names(alike)}, and are numbered by their place, not by line.`];
  if (others.length > 0) notes.push(`Other lists in the document were not read as records: ${names(others)}.`);
  const paths = alike.map((list) => list.path);
  const found = { envelope: without(document, paths), recordsAt: parts.join("."), notes };
  if (alike.length === 1) return { ...found, items: best.items };

  const column = keys.split(",").includes(GROUP_COLUMN) ? `_${GROUP_COLUMN}` : GROUP_COLUMN;
  notes.push(
    offer(`The column "${column}" names each record's list.`, mapping("variant", column, "Keep the lists apart")),
  );
  const items = alike.flatMap(({ path, items }) => {
    const group = path.filter((_, at) => parts[at] === "*").join(".");
    return items.map((item) => (isObject(item) ? { [column]: group, ...item } : item));
  });
  return { ...found, items };
}
