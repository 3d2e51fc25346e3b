import { columnValue, leafPaths, plainName } from "./columns";
import { columnsOf } from "./describe";
import { surveyDates } from "./engine/dates";
import { FailedCalls } from "./engine/failed-calls";
import { type FileSpec, openFile } from "./engine/open-file";
import { isOverridden } from "./engine/overrides";
import { textOrEmpty } from "./engine/records";
import { fixed, fromPath, type Sources } from "./engine/sources";
import { usageSources } from "./engine/usage";
import { isExported } from "./export/row";
import { type Field, FIELDS, isField, isTellingName } from "./fields/fields";
import { listIn, plainNumber } from "./fields/spellings";
import { readJsonLines } from "./json/json-lines";
import type { JsonObject } from "./json/object";
import { quoted, RowProblem } from "./problem";
import { type Choice, type Note, offer, type Question, setting } from "./question";
import { hasJsonLinesName, type Sample } from "./sample";
import { findLookalikes } from "./table/names";
import { pathFactors, runFolder, twinSlots } from "./table/path";
import type { Format, ReadOptions, SourceFile } from "./types";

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

/** A later row may have a column that the first ones lack, so every field is looked for. */
function sourcesOf(headers: Headers): Sources {
  const sources: Sources = {};
  for (const field of FIELDS) {
    const header = headers.get(field);
    sources[field] = { from: header, read: (record) => record[header ?? field] };
  }
  return sources;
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
function isNative(file: SourceFile, sample: Sample, headers: Headers, unread: string[], options: ReadOptions): boolean {
  // With no good line to go by, a file that is meant as JSON Lines is still read, so that its lines are reported.
  if (sample.records.length === 0) return hasJsonLinesName(file) && sample.text.startsWith("{");
  const has = (field: Field) => headers.has(field);
  if (!has("model") && !("model" in options.set)) return false;
  const marked = typeof options.passMark === "number" || (options.scales ?? []).length > 0;
  const around = leafPaths(sample.table?.envelope ?? {});
  if (findLookalikes(has, [...unread, ...around]).size > 0 || needsSurvey(sample, headers, marked)) return false;
  if (!has("length") && pathFactors(file).length !== undefined) return false;
  const graded = (["outcome", "score", "answer", "scorer", "error"] as const).some(has);
  if (graded) return true;
  // With no results, a JSON document is a run's settings, and a sheet with columns of its own is a summary.
  const kind = sample.table?.kind;
  return kind === "jsonl" ? unread.length < FOREIGN_COLUMNS : kind !== "json" && unread.length === 0;
}

function lookalikeNotes(lookalikes: Map<Field, string>): Note[] {
  const map = Object.fromEntries(lookalikes);
  const read: Choice = { label: "Read them", options: { map }, blanks: [] };
  const names = [...lookalikes.values()].map(quoted).join(", ");
  return names ? [offer(`Some columns look like fields, but were not read as such: ${names}.`, read)] : [];
}

/** Adds the order of day and month to the sources, or gives the question that must settle it. */
async function readDateOrder(
  { table, records }: Sample,
  sources: Sources,
  options: ReadOptions,
): Promise<Question | undefined> {
  const column = options.map.collected_at ?? sources.collected_at?.from;
  if (!table || column === undefined || "collected_at" in options.set || isOverridden(options, "date_order"))
    return undefined;
  const endsInYear = (record: JsonObject) => /^\s*\d\d?[-/]\d/.test(textOrEmpty(columnValue(record, column)));
  if (!records.some(endsInYear)) return undefined;
  const dates = await surveyDates(table, column);
  if (dates.order) sources.date_order = fixed(dates.order, `Dates were read as ${dates.order}.`);
  return dates.question(column);
}

/** Rows whose columns are named for the fields. */
export const native: Format = {
  name: "native",
  async open(file, sample, options) {
    const forced = options.format === "native";
    const headers = headersOf(columnsOf(sample));
    const leaves = new Set(sample.records.flatMap(leafPaths));
    const unread = [...leaves].filter((column) => !isTellingName(plainName(column)));
    if (!forced && !isNative(file, sample, headers, unread, options)) return null;

    const { table } = sample;
    const sources = { ...sourcesOf(headers), ...usageSources([...leaves]) };
    const run = headers.has("variant") ? undefined : runFolder(file);
    if (run !== undefined) {
      sources.variant = fromPath(
        run,
        offer(`The variant ${quoted(run)} was taken from the path.`, setting("Pool the runs", { variant: "" })),
      );
    }
    const isRead = (field: Field) => sources[field]?.from !== undefined || isOverridden(options, field);
    const question = await readDateOrder(sample, sources, options);
    const logsReplies = sample.records.some((record) => (record[headers.get("answer") ?? "answer"] ?? null) !== null);
    const spec: FileSpec = {
      format: "native",
      records: () => table?.records() ?? readJsonLines(file),
      sources,
      adjust(fields, record) {
        // Reading an exported row as a plain one would drop its decisions and flags, so that must be asked for.
        if (!forced && isExported(record)) {
          throw new RowProblem("the row is from a rotmap export, but the file's first rows are not: import them apart");
        }
        if (table?.kind === "csv" || table?.kind === "xlsx") fields.gold = listIn(fields.gold);
      },
      failedCalls: () => new FailedCalls(logsReplies),
      stop: question && { questions: [question], columns: [...leaves] },
      slots: () => twinSlots(file),
      notes: table?.notes,
      closingNotes: lookalikeNotes(findLookalikes(isRead, unread)),
    };
    return openFile(spec, file, options);
  },
};
