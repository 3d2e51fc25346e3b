import { UserError } from "@/lib/core/errors";
import type { Trial } from "@/lib/core/trial";
import { columnValue, leafPaths, MAX_LISTED_COLUMNS } from "../columns";
import { type Field, fieldEntries, FIELDS, type Fields } from "../fields/fields";
import { readTrial } from "../fields/trial";
import { trialIds } from "../ids/trial-ids";
import type { RecordLine } from "../json/json-lines";
import type { JsonObject } from "../json/object";
import { quoted, RowProblem } from "../problem";
import type { Note } from "../question";
import type { Carried, Opened, ReadOptions, Row, SourceFile, Unopened } from "../types";
import { FailedCalls } from "./failed-calls";
import { Observations } from "./observations";
import { contextOf, isOverridden, type Overrides, readOverrides } from "./overrides";
import type { Sources } from "./sources";
import { OptionalValues } from "./usage";

/** A log may write these only on the rows that they apply to, so a whole file can lack their column. */
const SPARSE_FIELDS: readonly Field[] = ["error", "truncated"];

/** The rows whose columns are listed, where the format does not list them. */
const LISTED_ROWS = 100;

/** Marks tries at the same thing, of which only the highest rank counts. */
export type SlotOf = (record: JsonObject, trial: Trial) => Trial["slot"];

/** Sees the trials of one pass over a file, and then says what it noticed. */
export interface Watcher {
  add(trial: Trial, record: JsonObject): void;
  notes(): Note[];
}

/** What is particular to one file of one format. `--map`, `--set`, ids, checks and problems are the same for all. */
export interface FileSpec {
  format: string;
  records: () => AsyncIterable<RecordLine>;
  sources: Sources;
  /** Changes or checks a row's fields, once the sources, `--map` and `--set` have filled them. */
  adjust?: (fields: Fields, record: JsonObject) => void;
  /** Called once for each pass over the file, so that what it gives can count the rows that look alike. */
  slots?: () => SlotOf | undefined;
  /** Called once for each pass too. */
  watcher?: () => Watcher;
  /** What a tool logged of how the whole file was made. They join each condition and tell files apart, but are in no id. */
  settings?: Record<string, string>;
  /** The same, where they differ from row to row. */
  rowSettings?: (record: JsonObject) => Record<string, string>;
  /** For a file that no known tool wrote, in which a failed call may be logged as a wrong answer. */
  failedCalls?: () => FailedCalls;
  isAnchor?: (record: JsonObject) => boolean;
  /** Parts a record from the texts that it carries for the study. */
  unload?: (record: JsonObject) => { record: JsonObject } & Carried;
  /** What goes into ids from outside the records, besides the constants of the sources. */
  context?: Record<string, string>;
  /** Printed before the notes of the sources. */
  notes?: Note[];
  /** Printed after them. */
  closingNotes?: Note[];
  /** Without these, the columns are listed as the first rows are read. */
  columns?: string[];
  /** Why the file is not read as it is. The mapping is added, for a person to correct. */
  stop?: Unopened;
}

/**
 * Maps a file's records to trials, for every format. `--map` and `--set` win over the sources. A source or a hook may
 * throw a `RowProblem`, which spoils only its own row.
 */
export function openFile(spec: FileSpec, file: SourceFile, options: ReadOptions): Opened {
  const overrides = readOverrides(options);
  const context = idContext(spec, overrides);
  const mapping = mappingOf(spec.sources, options);
  if (spec.stop) return { ...spec.stop, mapping };

  const used = fieldEntries(spec.sources).filter(([field]) => !isOverridden(options, field));
  const sourceNotes = FIELDS.flatMap((field) => (!isOverridden(options, field) && spec.sources[field]?.note) || []);
  const inferred = [...(spec.notes ?? []), ...sourceNotes, ...(spec.closingNotes ?? [])];
  const notes = [...inferred];
  const columns = [...(spec.columns ?? [])];
  let rowsToList = spec.columns ? 0 : LISTED_ROWS;

  async function* rows(): AsyncGenerator<Row> {
    const idOf = trialIds(file, context);
    const slotOf = spec.slots?.();
    const watcher = spec.watcher?.();
    const observations = new Observations(options.chosenProbes);
    const optional = new OptionalValues(options);
    const failedCalls = "error" in options.set ? undefined : spec.failedCalls?.();
    let unseen = overrides.map;
    let anyRecord = false;

    function trialOf(record: JsonObject): Trial {
      const fields = { ...overrides.set };
      for (const [field, column] of overrides.map) fields[field] = columnValue(record, column);
      unseen = unseen.filter(([field]) => fields[field] === undefined);
      for (const [field, source] of used) fields[field] = source.read(record, fields);
      spec.adjust?.(fields, record);
      failedCalls?.settle(fields, record);
      optional.settle(fields);

      const trial = { ...readTrial(fields), id: idOf(record), record };
      trial.condition = { ...spec.settings, ...spec.rowSettings?.(record), ...trial.condition };
      observations.add(trial, fields);
      watcher?.add(trial, record);
      if (slotOf) trial.slot = slotOf(record, trial);
      if (spec.isAnchor) trial.anchor = spec.isAnchor(record);
      return trial;
    }

    for await (const read of spec.records()) {
      if ("problem" in read) {
        yield read;
        continue;
      }
      anyRecord = true;
      if (rowsToList-- > 0) addColumns(columns, read.record);
      yield orProblem(read.line, () => {
        const { record, texts } = spec.unload?.(read.record) ?? { record: read.record };
        return { line: read.line, trial: trialOf(record), ...(texts && { texts }) };
      });
    }
    const missing = anyRecord ? unseen.map(missingColumn) : [];
    notes.splice(
      0,
      notes.length,
      ...inferred,
      ...(watcher?.notes() ?? []),
      ...(failedCalls?.notes() ?? []),
      ...observations.notes(),
      ...optional.notes(),
      ...missing,
    );
  }

  return {
    format: spec.format,
    context: { ...settingsContext(spec, options), ...context },
    rows,
    notes,
    columns,
    mapping,
  };
}

/** The row that `read` gives, or the `RowProblem` that it throws. */
export function orProblem(line: number, read: () => Row): Row {
  try {
    return read();
  } catch (error) {
    if (error instanceof RowProblem) return { line, problem: error.message };
    throw error;
  }
}

/** A constant that `--map` replaces still goes into ids, so that remapping keeps them. */
function idContext({ sources, context }: FileSpec, overrides: Overrides): Record<string, string> {
  const constants: Fields = {};
  for (const [field, { constant = null }] of fieldEntries(sources)) {
    if (constant !== null && !(field in overrides.context)) constants[field] = constant;
  }
  return { ...context, ...contextOf(constants, "In the file's path"), ...overrides.context };
}

function settingsContext({ sources, settings }: FileSpec, options: ReadOptions): Record<string, string> {
  const given = fieldEntries(sources).filter(
    ([field, { setting }]) => setting !== undefined && !isOverridden(options, field),
  );
  const values = Object.fromEntries(given.map(([field, { setting }]) => [field, setting]));
  return { ...settings, ...contextOf(values, "In the log's settings") };
}

function mappingOf(sources: Sources, { map, set }: ReadOptions): Record<string, string> {
  const mapping: Record<string, string> = {};
  for (const field of FIELDS) {
    const value = set[field];
    const from = value === undefined ? (map[field] ?? sources[field]?.from) : `(${quoted(value)}, from --set)`;
    if (from !== undefined) mapping[field] = from;
  }
  return mapping;
}

function addColumns(columns: string[], record: JsonObject): void {
  const all = new Set([...columns, ...leafPaths(record)]);
  columns.splice(0, columns.length, ...[...all].slice(0, MAX_LISTED_COLUMNS));
}

/** A stored trial never changes, so a mistyped column stops the import before it leaves a field empty for good. */
function missingColumn([field, column]: [Field, string]): string {
  const message = `No row has the column ${quoted(column)}, which --map gives for ${field}.`;
  if (SPARSE_FIELDS.includes(field)) return message;
  throw new UserError("invalid", message);
}
