import { UserError } from "@/lib/core/errors";
import type { Trial } from "@/lib/core/trial";
import { leavesOf, MAX_COLUMNS } from "./columns";
import type { Field, Fields } from "./fields/fields";
import { mappingOf, overriddenFields, type Overrides } from "./fields/options";
import { readTrial } from "./fields/trial";
import { trialIds } from "./ids/trial-ids";
import type { RecordLine } from "./json/json-lines";
import type { JsonObject } from "./json/object";
import { Observations } from "./observations";
import { quoted, RowProblem } from "./problem";
import type { Reading, Row, SourceFile } from "./types";

/** A log may write these only on the rows that they apply to, so a whole file can lack their column. */
const SPARSE_FIELDS: readonly Field[] = ["error", "truncated"];

/** The rows whose columns are listed, where the format does not list them. */
const LISTED_ROWS = 100;

/** All that a format of records has to supply. Ids, checks and problems are the same for every one. */
export interface RecordFormat {
  name: string;
  records(file: SourceFile): AsyncIterable<RecordLine>;
  /** A record's fields, given those that the user overrides. May throw a `RowProblem`. */
  fields(record: JsonObject, overridden: Fields): Fields;
  /** Marks tries at the same thing, of which only the highest rank counts. */
  slot?(record: JsonObject, trial: Trial): Trial["slot"];
  /** For each field that `fields` reads, its column, or else words in brackets. */
  mapping?: Record<string, string>;
  /** Without these, a reading's columns are filled in as its first rows are read. */
  columns?: string[];
}

export function readRecords(
  format: RecordFormat,
  file: SourceFile,
  overrides: Overrides,
  opening: string[] = [],
): Reading {
  const notes = [...opening];
  const columns = [...(format.columns ?? [])];
  let listed = format.columns ? LISTED_ROWS : 0;

  function listColumns(record: JsonObject): void {
    const all = new Set([...columns, ...leavesOf(record).map(([column]) => column)]);
    columns.splice(0, columns.length, ...[...all].slice(0, MAX_COLUMNS));
  }

  async function* rows(): AsyncGenerator<Row> {
    const idOf = trialIds(file, overrides.context);
    const observations = new Observations();
    let unseen = overrides.map;
    let anyRecord = false;

    function toRow(line: number, record: JsonObject): Row {
      if (listed++ < LISTED_ROWS) listColumns(record);
      const overridden = overriddenFields(record, overrides);
      unseen = unseen.filter(([field]) => overridden[field] === undefined);
      try {
        const fields = format.fields(record, overridden);
        const trial = { ...readTrial(fields), id: idOf(record), record };
        if (format.slot) trial.slot = format.slot(record, trial);
        observations.add(trial, fields);
        return { line, trial };
      } catch (error) {
        if (error instanceof RowProblem) return { line, problem: error.message };
        throw error;
      }
    }

    for await (const read of format.records(file)) {
      anyRecord ||= "record" in read;
      yield "problem" in read ? read : toRow(read.line, read.record);
    }
    const found = [...opening, ...observations.notes(), ...(anyRecord ? unseen.map(missingColumn) : [])];
    notes.splice(0, notes.length, ...found);
  }

  const mapping = mappingOf(format.mapping ?? {}, overrides);
  return { format: format.name, context: overrides.context, rows, notes, columns, mapping };
}

/** A stored trial never changes, so a mistyped column stops the import before it leaves a field empty for good. */
function missingColumn([field, column]: [Field, string]): string {
  const message = `No row has the column ${quoted(column)}, which --map gives for ${field}.`;
  if (SPARSE_FIELDS.includes(field)) return message;
  throw new UserError("invalid", message);
}
