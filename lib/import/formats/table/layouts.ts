import type { Json } from "@/lib/core/trial";
import { columnValue, plainName } from "../columns";
import type { Table } from "../containers/table";
import { isOverridden } from "../engine/overrides";
import type { RecordLine } from "../json/json-lines";
import { isObject, type JsonObject, valueAt } from "../json/object";
import { quoted } from "../problem";
import { type Note, offer, typing } from "../question";
import type { ReadOptions } from "../types";
import { NAMES, NOT_A_GRADE } from "./names";

// Tables whose rows are not one trial each, but hold several.

const REPLY = "(?:pred|prediction|response|output|reply|completion|generation)";
/** A reply's column that bears another word, which may be its model's name. */
const NAMED_REPLY = new RegExp(`^(?<before>.+)[_ -]${REPLY}$|^${REPLY}[_ -](?<after>.+)$`, "i");
/** Words beside a reply's that are no model's name. */
const NOT_A_MODEL =
  /judge|grader|eval|expected|gold|reference|target|ideal|true|correct|tool|error|time|latency|token|len|cost|format|type|path|file|dir|score|status|reason|^(id|raw|parsed|clean|cleaned|full|final|first|second|has|max|(run|turn|step|try|attempt)?_?\d+)$/i;
const MAX_DEPTH = 3;

const isNamed = (key: string, names: RegExp[]) => names.some((name) => name.test(plainName(key)));
const isReply = ([key, value]: [string, Json]) =>
  typeof value === "string" && isNamed(key, [...NAMES.answer, /^answer$/]);
const isGrade = ([key, value]: [string, Json]) =>
  typeof value !== "object" &&
  isNamed(key, [...NAMES.outcome, ...NAMES.score]) &&
  !NOT_A_GRADE.test(plainName(key)) &&
  !isNamed(key, NAMES.gold);
const isVerdict = (entry: [string, Json]) => isGrade(entry) && typeof entry[1] !== "number";

/** The word beside the reply's in a column's name. */
export function replyOwner(column: string): string | undefined {
  const groups = NAMED_REPLY.exec(column)?.groups;
  const owner = groups?.before ?? groups?.after;
  return owner === undefined || NOT_A_MODEL.test(owner) ? undefined : owner;
}

function eachRow(table: Table, note: Note, trialsOf: (record: JsonObject) => Json[]): Table {
  async function* records(): AsyncGenerator<RecordLine> {
    for await (const read of table.records()) {
      if ("problem" in read) yield read;
      else {
        for (const record of trialsOf(read.record)) {
          yield isObject(record)
            ? { ...read, record }
            : { line: read.line, problem: `${quoted(record)} stands where a trial should` };
        }
      }
    }
  }
  return { ...table, notes: [...table.notes, note], records };
}

/** The keys of the lists that lead from a row with no reply or verdict of its own down to graded trials. */
function pathToTrials(record: JsonObject, depth = 1): string[] | undefined {
  const entries = Object.entries(record);
  if (depth > MAX_DEPTH || entries.some((entry) => isReply(entry) || isVerdict(entry))) return undefined;
  for (const [key, list] of entries) {
    const first = Array.isArray(list) ? list[0] : null;
    if (!isObject(first) || /judge|grader/i.test(key)) continue;
    const own = Object.entries(first);
    if (own.some(isGrade) && (own.some(isReply) || (/^(trials|attempts|samples)$/.test(key) && own.some(isVerdict))))
      return [key];
    const rest = pathToTrials(first, depth + 1);
    if (rest) return [key, ...rest];
  }
  return undefined;
}

/** Each trial with what the rows above it say, but for their grades, which are means. */
function trialsUnder(record: Json, [key, ...rest]: string[]): Json[] {
  if (key === undefined || !isObject(record)) return [record];
  const list = record[key];
  if (!Array.isArray(list)) return [list ?? null];
  const shared = Object.fromEntries(Object.entries(record).filter((entry) => entry[0] !== key && !isGrade(entry)));
  return list
    .flatMap((item) => trialsUnder(item, rest))
    .map((item) => (isObject(item) ? { ...shared, ...item } : item));
}

interface Trials {
  table: Table;
  /** The column that the layout shows to be the reply. */
  reply?: string;
}

function nested(table: Table, records: JsonObject[]): Trials | undefined {
  const holder = records.find((record) => pathToTrials(record));
  const path = holder && pathToTrials(holder);
  if (!holder || !path) return undefined;
  const note = `Each row sums up the trials in its ${quoted(path.join("."))}, so those were read in its place.`;
  const inner = valueAt(holder, path.map((key) => `${key}.0`).join("."));
  const replies = isObject(inner) && !("question" in inner) ? Object.entries(inner).filter(isReply) : [];
  return {
    table: eachRow(table, note, (record) => trialsUnder(record, path)),
    // The expected answer would be beside its question, and not in each attempt.
    reply: replies.length === 1 ? replies[0]?.[0] : undefined,
  };
}

/** A column's name without its model's: the longest that it starts or ends with. */
function ownedBy(column: string, models: string[]): [model: string, name: string] | undefined {
  for (const model of models.toSorted((a, b) => b.length - a.length)) {
    const { length } = model;
    if (column.startsWith(model) && /^[_ -]./.test(column.slice(length))) return [model, column.slice(length + 1)];
    if (column.endsWith(model) && /.[_ -]$/.test(column.slice(0, -length)))
      return [model, column.slice(0, -length - 1)];
  }
  return undefined;
}

function wide(table: Table, records: JsonObject[]): Trials | undefined {
  const entries = records.flatMap((record) => Object.entries(record));
  const columns = [...new Set(entries.map(([key]) => key))];
  const models = [...new Set(columns.flatMap((column) => replyOwner(column) ?? []))];
  if (models.length < 2) return undefined;
  const isOfOneTrial = (entry: [string, Json]) =>
    !ownedBy(entry[0], models) && (isNamed(entry[0], [...NAMES.model, ...NAMES.answer]) || isGrade(entry));
  if (entries.some(isOfOneTrial)) return undefined;
  const note = offer(
    `Each row has a reply of ${models.map(quoted).join(", ")}, and was read as one trial for each of these models.`,
    typing("Read only one column as the reply", "answer", "column"),
  );
  function trialsOf(record: JsonObject): JsonObject[] {
    const cells = Object.entries(record).map(([key, value]) => ({ key, value, owned: ownedBy(key, models) }));
    const shared = Object.fromEntries(cells.filter(({ owned }) => !owned).map(({ key, value }) => [key, value]));
    return models.flatMap((model) => {
      const own = cells.flatMap(({ owned, value }): [string, Json][] =>
        owned?.[0] === model ? [[owned[1], value]] : [],
      );
      return own.length > 0 ? { ...shared, ...Object.fromEntries(own), model } : [];
    });
  }
  return { table: eachRow(table, note, trialsOf) };
}

/** The table with one trial to a row. Whoever maps a row's own reply or grade means the rows as they are. */
export function oneTrialToARow(
  table: Table,
  records: JsonObject[],
  options: ReadOptions,
  modelInPath: boolean,
): Trials {
  const mapped = [options.map.answer, options.map.outcome, options.map.score].filter((column) => column !== undefined);
  if (mapped.some((column) => records.some((record) => columnValue(record, column) !== undefined))) return { table };
  const hasModel = modelInPath || isOverridden(options, "model");
  return nested(table, records) ?? (hasModel ? undefined : wide(table, records)) ?? { table };
}
