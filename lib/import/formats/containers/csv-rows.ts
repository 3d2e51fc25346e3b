import { CsvError, parse } from "csv-parse/sync";
import { MAX_RECORD_BYTES, MAX_RECORD_MB } from "../limits";
import { type Line, readLines } from "../lines";
import { printable } from "../problem";
import type { SourceFile } from "../types";
import type { GridRow } from "./grid";

/** Reading lines again after a stray quote could take quadratic time, so after this many their span is reported. */
const MAX_RETRIES = 100;

/** `stray`: a quoted cell goes on after its closing quote. */
type Quoting = "closed" | "open" | "stray";

export interface Dialect {
  separator: string;
  /** Spaces follow each separator, and are no part of the cell. */
  padded: boolean;
}

function startsCell(text: string, at: number, { separator, padded }: Dialect): boolean {
  while (padded && text[at - 1] === " ") at--;
  return at === 0 || text[at - 1] === separator;
}

function quotingAfter(text: string, dialect: Dialect, open: boolean): Quoting {
  let stray = false;
  for (let at = text.indexOf('"'); at >= 0; at = text.indexOf('"', at + 1)) {
    if (!open) open = startsCell(text, at, dialect);
    else if (text[at + 1] === '"') at++;
    else {
      open = false;
      stray ||= at + 1 < text.length && text[at + 1] !== dialect.separator;
    }
  }
  if (stray) return "stray";
  return open ? "open" : "closed";
}

const textOf = (line: Line) => ("text" in line ? line.text : (line.lossy ?? ""));

function cellsOf(text: string, { separator: delimiter, padded }: Dialect): string[] {
  if (!padded && !text.includes('"')) return text.split(delimiter);
  return parse(text, { delimiter, record_delimiter: "\r", relax_quotes: true, ltrim: padded })[0] ?? [];
}

function toRow(first: Line, lines: Line[], dialect: Dialect): GridRow {
  const { line } = first;
  const last = lines.at(-1) ?? first;
  const spoiled = lines.find((read) => "problem" in read);
  if (spoiled) return { line, problem: spoiled.problem };
  const text = lines.map(textOf).join("\n");
  try {
    const unended = "ended" in last && !last.ended;
    return { line, lastLine: last.line, cells: cellsOf(text, dialect), size: text.length, unended };
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    return { line, problem: `the row's quotes do not pair up (${printable(error.code)})` };
  }
}

/**
 * Rows are cut out here and handed to csv-parse one at a time. Left to itself it cannot go back after a quote that is
 * never closed, and the rows that follow would end up inside that cell.
 */
export async function* readCsvRows(file: SourceFile, dialect: Dialect): AsyncGenerator<GridRow> {
  const source = readLines(file);
  const again: Line[] = [];
  let retries = 0;

  async function next(): Promise<Line | undefined> {
    const held = again.pop();
    if (held) return held;
    const read = await source.next();
    return read.done ? undefined : read.value;
  }

  try {
    for (let first = await next(); first; first = await next()) {
      const lines = [first];
      let size = textOf(first).length;
      let quoting = quotingAfter(textOf(first), dialect, false);
      const spans = quoting === "open";
      while (quoting === "open" && size <= MAX_RECORD_BYTES) {
        const line = await next();
        if (!line) break;
        lines.push(line);
        // A held line costs memory even when it is blank.
        size += Math.max(textOf(line).length, 64);
        quoting = quotingAfter(textOf(line), dialect, true);
      }
      if (!spans || quoting === "closed") {
        yield toRow(first, lines, dialect);
        continue;
      }
      let problem = "a quote opens in this row and is never closed: the row is cut off, or the quote is a stray one";
      if (size > MAX_RECORD_BYTES) problem = `a quoted cell runs past the limit of ${MAX_RECORD_MB} MB for one record`;
      if (lines.length > 1 && retries++ >= MAX_RETRIES)
        problem += `; lines up to ${first.line + lines.length - 1} were not read`;
      else for (const line of lines.slice(1).reverse()) again.push(line);
      yield { line: first.line, problem };
    }
  } finally {
    await source.return(undefined);
  }
}
