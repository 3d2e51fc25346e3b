import { CsvError, parse } from "csv-parse";
import { UserError } from "@/lib/core/errors";
import { MAX_RECORD_BYTES, MAX_RECORD_MB, MAX_TABLE_COLUMNS } from "../limits";
import type { SourceFile } from "../types";
import { through } from "./bytes";
import { findHeader, gridRecords, type GridRow, type Header } from "./grid";
import { firstReads, type Table } from "./table";
import { lineProblem, readLines } from "./text";

interface Dialect {
  separator: string;
  /** Spaces follow each separator, and are no part of the cell. */
  padded: boolean;
}

/** What csv-parse gives for a row. */
interface Parsed {
  record: string[];
  raw: string;
}

/** A row can be megabytes long. csv-parse passes stream options on, though its types leave them out. */
const ONE_ROW_AHEAD = { readableHighWaterMark: 1 };

const UNCLOSED = "a quote opens in this row and is never closed: the row is cut off, or the quote is a stray one";

function lineBreaksIn(cells: string[]): number {
  let count = 0;
  for (const cell of cells) for (let at = cell.indexOf("\n"); at >= 0; at = cell.indexOf("\n", at + 1)) count++;
  return count;
}

/** Loose quotes are let through within a line, as in `a 5" disk`. Across lines they would join separate rows. */
function joinsRows({ record, raw }: Parsed): boolean {
  let at = 0;
  for (const cell of record) {
    // csv-parse leaves the opening quote on a cell that is loosely quoted. Any other cell is in `raw` with its quotes doubled.
    if (cell.startsWith('"') && cell.includes("\n")) at = raw.indexOf(`"${cell.replaceAll('"', '""')}"`, at);
    if (at < 0) return true;
  }
  return false;
}

async function* readCsvRows(file: SourceFile, { separator, padded }: Dialect, width: number): AsyncGenerator<GridRow> {
  const problems = new Map<number, string>();
  let unendedLine = 0;
  async function* text() {
    // csv-parse is ten times slower on a row that is not as wide as the first, so the first must not be a title.
    yield Buffer.from(`${separator.repeat(width - 1)}\n`);
    for await (const lines of readLines(file)) {
      for (const line of lines) {
        if (line.fault) problems.set(line.number, lineProblem(line));
        if (!line.ended) unendedLine = line.number;
      }
      yield Buffer.from(lines.map((line) => `${line.text}\n`).join(""));
    }
  }
  const parser = parse({
    ...ONE_ROW_AHEAD,
    delimiter: separator,
    record_delimiter: "\n",
    ltrim: padded,
    from: 2,
    raw: true,
    relax_quotes: true,
    relax_column_count: true,
    max_record_size: MAX_RECORD_BYTES,
    // An error takes its turn among the rows. Thrown, it would discard those that are parsed but not yet read.
    skip_records_with_error: true,
    on_skip: (error) => void parser.push(error),
  });

  let line = 1;
  for await (const parsed of through<Parsed | CsvError>(text(), parser)) {
    if (parsed instanceof CsvError) {
      const tooLong = `the row runs past the limit of ${MAX_RECORD_MB} MB for one record, or its quote is never closed`;
      const cause = parsed.code === "CSV_MAX_RECORD_SIZE" ? tooLong : UNCLOSED;
      yield { line, problem: `${cause}; nothing after it was read` };
      return;
    }
    const lastLine = line + lineBreaksIn(parsed.record);
    let problem = joinsRows(parsed) ? UNCLOSED : undefined;
    for (let at = line; at <= lastLine; at++) {
      problem ??= problems.get(at);
      problems.delete(at);
    }
    if (problem)
      yield { line, problem: lastLine > line ? `${problem}; lines up to ${lastLine} were not read` : problem };
    else yield { line, lastLine, cells: parsed.record, size: parsed.raw.length, unended: lastLine === unendedLine };
    line = lastLine + 1;
  }
}

const SEPARATORS = new Map([
  [",", "commas"],
  ["\t", "tabs"],
  [";", "semicolons"],
  ["|", "vertical bars"],
]);

/** Excel's way to name the separator, on a first line of its own. */
const SEP_LINE = /^"?sep=([^\r\n"])"?[,;\t]*[\r\n]/i;

/** A file that is not named as a table must look like one in nearly every row, under names that are not sentences. */
const UNNAMED_FIT = 0.9;
const MAX_NAME_WORDS = 5;

function looksLikeTable({ fit, named, written }: Header): boolean {
  return named >= 2 && fit >= UNNAMED_FIT && written.every((name) => name.split(/\s+/).length <= MAX_NAME_WORDS);
}

/** A separator that splits the header and the rows alike wins, and then the one that gives more columns. */
function merit({ named, fit, line }: Header): number {
  return named < 2 ? 0 : (0.1 + fit) * (1 + Math.log(named)) * (1 + 1 / line);
}

/** `text` is the start of the file, trimmed. */
export async function csvTable(file: SourceFile, text: string): Promise<Table | null> {
  const declared = SEP_LINE.exec(text)?.[1];
  const isNamed = declared !== undefined || /\.(csv|tsv|tab|psv)$/i.test(file.path);

  async function* rows(dialect: Dialect, width = 1): AsyncGenerator<GridRow> {
    for await (const row of readCsvRows(file, dialect, width)) if (!declared || row.line > 1) yield row;
  }

  let best: { dialect: Dialect; header: Header } | null = null;
  let widest = 0;
  for (const separator of declared ? [declared] : SEPARATORS.keys()) {
    if (separator !== "," && !text.includes(separator)) continue;
    const dialect = { separator, padded: false };
    const first = await firstReads(rows(dialect));
    const [top] = first;
    if (isNamed && top && "cells" in top && top.cells.length > MAX_TABLE_COLUMNS) widest = top.cells.length;
    let header = findHeader(first);
    if (header?.padded && separator !== "\t") {
      dialect.padded = true;
      header = findHeader(await firstReads(rows(dialect)));
    }
    if (!header || !(isNamed || (separator !== "|" && looksLikeTable(header)))) continue;
    if (!best || merit(header) > merit(best.header)) best = { dialect, header };
  }
  if (widest > 0)
    throw new UserError(
      "too_large",
      `It has ${widest} columns, more than the limit of ${MAX_TABLE_COLUMNS} for one table.`,
    );
  if (!best) return null;
  const { dialect, header } = best;
  const { separator } = dialect;
  if (header.named < 2 && /\s/.test(header.written[0] ?? "")) return null;
  const parted = separator === "," ? [] : [`Cells are separated by ${SEPARATORS.get(separator) ?? "what sep= names"}.`];
  const notes = [...parted, ...header.notes];
  return {
    kind: "csv",
    separator,
    envelope: {},
    notes,
    records: () => gridRecords(rows(dialect, header.names.length), header),
  };
}
