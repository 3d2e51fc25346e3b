import { leavesOf, plainName } from "../columns";
import type { Table } from "../containers/table";
import { columnsOf } from "../describe";
import { isExported } from "../export/row";
import { type Field, FIELDS, type Fields, isField } from "../fields/fields";
import { isOverridden, readOverrides, withPathFactors } from "../fields/options";
import { listIn, plainNumber } from "../fields/spellings";
import { readJsonLines } from "../json/json-lines";
import { quoted, RowProblem } from "../problem";
import { readRecords, type RecordFormat } from "../reading";
import { hasJsonLinesName, type Sample } from "../sample";
import { pathFactors, runFolder } from "../table/path";
import { twinSlots } from "../table/twins";
import type { Format, SourceFile } from "../types";
import { findLookalikes, mapFlags } from "./lookalikes";

/** With only `model` in common, this many columns of its own mark a file as something else, such as a billing log. */
const FOREIGN_COLUMNS = 3;

type Headers = Map<Field, string>;

/** The column that has each field's name, whatever its case and spaces. */
function headersOf(columns: string[]): Headers {
  const headers: Headers = new Map();
  for (const column of columns) {
    const name = plainName(column);
    if (isField(name) && (name === column || !headers.has(name))) headers.set(name, column);
  }
  return headers;
}

function recordsOf(file: SourceFile, table: Table | null, headers: Headers, forced: boolean): RecordFormat {
  const allText = table?.kind === "csv" || table?.kind === "xlsx";
  const format: RecordFormat = {
    name: "native",
    records() {
      format.slot = twinSlots(file);
      return table?.records() ?? readJsonLines(file);
    },
    mapping: Object.fromEntries(headers),
    fields(record, overridden) {
      // Reading an exported row as a plain one would drop its decisions and flags, so that must be asked for.
      if (!forced && isExported(record)) {
        throw new RowProblem("the row is from a rotmap export, but the file's first rows are not: import them apart");
      }
      const fields: Fields = {};
      for (const field of FIELDS)
        fields[field] = field in overridden ? overridden[field] : record[headers.get(field) ?? field];
      return allText ? { ...fields, gold: listIn(fields.gold) } : fields;
    },
  };
  return format;
}

/** Whether the first rows have our columns' names, but values whose scale only the whole file can settle. */
function needsSurvey({ records }: Sample, headers: Headers, marked: boolean): boolean {
  const texts = (field: Field) =>
    records
      .map((record) => record[headers.get(field) ?? field])
      .flatMap((value) => (typeof value === "string" || typeof value === "number" ? String(value) : []));
  const numbers = (field: Field) =>
    texts(field)
      .map((text) => Number(plainNumber(text, null, "real") ?? NaN))
      .filter(Number.isFinite);
  const unscaled = headers.has("score") && !headers.has("score_max");
  if (records.length < 2) return unscaled && marked && numbers("score").some((score) => score > 1);
  const depths = numbers("position");
  const fractions = depths.some((depth) => depth > 0 && depth < 1) && depths.every((depth) => depth <= 1);
  const offsets = depths.filter((depth) => depth > 100).length > 1;
  const lengths = new Set(numbers("length").filter((length) => length % 50 !== 0 && length % 64 !== 0));
  return (
    ((fractions || offsets) && !headers.has("position_unit")) ||
    (unscaled && (!headers.has("outcome") || numbers("score").some((score) => score > 1))) ||
    (lengths.size > 5 && lengths.size * 2 > records.length) ||
    texts("length").some((text) => plainNumber(text, null, "count") === null)
  );
}

/** `--map` plays no part in this, so that remapping a file never changes its format, and with that its ids. */
function isNative(file: SourceFile, sample: Sample, headers: Headers, unread: string[], marked: boolean): boolean {
  const has = (field: Field) => headers.has(field);
  const around = leavesOf(sample.table?.envelope ?? {}).map(([column]) => column);
  if (findLookalikes(has, [...unread, ...around]).size > 0 || needsSurvey(sample, headers, marked)) return false;
  if (!has("length") && pathFactors(file).length !== undefined) return false;
  const graded = (["outcome", "score", "answer", "scorer", "error"] as const).some(has);
  if (graded) return true;
  // With no results, a JSON document is a run's settings, and a sheet with columns of its own is a summary.
  const kind = sample.table?.kind;
  return kind === "jsonl" ? unread.length < FOREIGN_COLUMNS : kind !== "json" && unread.length === 0;
}

export const native: Format = {
  name: "native",
  open(file, sample, options) {
    const forced = options.format === "native";
    const headers = headersOf(columnsOf(sample));
    const leaves = new Set(sample.records.flatMap((record) => leavesOf(record).map(([column]) => column)));
    const unread = [...leaves].filter((column) => !isField(plainName(column)));
    if (!forced && sample.records.length === 0) {
      // With no good line to go by, a file that is meant as JSON Lines is still read, so that its lines are reported.
      if (!hasJsonLinesName(file) || !sample.text.startsWith("{")) return null;
    } else if (
      !forced &&
      !(
        (headers.has("model") || "model" in options.set) &&
        isNative(file, sample, headers, unread, typeof options.passMark === "number")
      )
    ) {
      return null;
    }

    const variant = headers.has("variant") ? undefined : runFolder(file);
    const overrides = withPathFactors(readOverrides(options), { variant });
    const notes = [...(sample.table?.notes ?? [])];
    if (overrides.fromPath?.length)
      notes.push(`The variant ${quoted(variant ?? null)} was taken from the path. Use --set variant= to pool runs.`);
    const flags = mapFlags(findLookalikes((field) => headers.has(field) || isOverridden(overrides, field), unread));
    if (flags) notes.push(`Some columns look like fields, but were not read as such. To read them, add ${flags}.`);
    return { reading: readRecords(recordsOf(file, sample.table, headers, forced), file, overrides, notes) };
  },
};
