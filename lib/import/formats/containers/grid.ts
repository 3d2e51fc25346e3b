import type { RecordLine } from "../json/json-lines";
import { MAX_TABLE_COLUMNS } from "../limits";
import { quoted } from "../problem";

export interface Cells {
  line: number;
  cells: string[];
  size: number;
  /** Where a row of text ends. A sheet's row has none, and leaves out its empty last cells. */
  lastLine?: number;
  /** No line break follows it. */
  unended?: boolean;
}

/** A row of a CSV file or a sheet, before any row is taken for the header. */
export type GridRow = Cells | { line: number; problem: string };

const MAX_TITLE_ROWS = 20;
const MAX_NAME_CHARS = 200;

export interface Header {
  line: number;
  /** As written, trimmed. */
  written: string[];
  /** Distinct and never empty. */
  names: string[];
  /** How many columns there are up to the last that has a name. */
  named: number;
  /** The share of the first rows below it that have as many cells. */
  fit: number;
  /** A space comes before every name but the first. */
  padded: boolean;
  notes: string[];
}

export const filledCells = (cells: string[]) => cells.map((cell) => cell.trim()).filter((cell) => cell !== "");

function usedWidth({ cells }: Cells): number {
  return cells.findLastIndex((cell) => cell.trim() !== "") + 1;
}

function commonest(values: number[]): number {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0]?.[0] ?? 0;
}

const isFigure = (cell: string) => /^[-+]?[\d.,]+%?$/.test(cell);

/**
 * The first row that is about as full as the rows of data. A title is one or two cells, padded or not.
 * A row that holds names wins over a fuller one that holds data, so that a short header is reported and not passed over.
 */
function pickHeader(rows: Cells[]): Cells | undefined {
  const usual = commonest(rows.map((row) => filledCells(row.cells).length));
  return rows.slice(0, MAX_TITLE_ROWS).find((row, at) => {
    const filled = filledCells(row.cells);
    if (filled.length < Math.min(2, usual) || filled.length * 2 < usual) return false;
    const below = filledCells(rows[at + 1]?.cells ?? []);
    if (below.length <= filled.length) return true;
    const isTitle = /^#|:$/.test(filled[0] ?? "") || (filled.length <= 2 && !below.some(isFigure) && usual > 3);
    return !isTitle && (usedWidth(row) >= usual || below.some(isFigure));
  });
}

function distinctNames(written: string[], notes: string[]): string[] {
  const taken = new Set(written);
  const seen = new Map<string, number>();
  return written.map((name, at) => {
    const count = (seen.get(name) ?? 0) + 1;
    seen.set(name, count);
    if (name !== "" && count === 1) return name;
    let distinct = name === "" ? `column ${at + 1}` : `${name} (${count})`;
    while (taken.has(distinct)) distinct += "_";
    taken.add(distinct);
    if (name !== "" && count === 2)
      notes.push(`${quoted(name)} heads several columns. The second is ${quoted(distinct)}.`);
    return distinct;
  });
}

/** Finds the header among a grid's first rows. */
export function findHeader(first: GridRow[]): Header | null {
  const rows = first.filter((row): row is Cells => "cells" in row && filledCells(row.cells).length > 0);
  const row = pickHeader(rows);
  if (!row || row.cells.length > MAX_TABLE_COLUMNS) return null;
  const written = row.cells.map((cell) => cell.trim());
  if (written.some((name) => name.length > MAX_NAME_CHARS)) return null;
  const named = usedWidth(row);
  const above = rows.filter((other) => other.line < row.line);
  const [title] = above.map((other) => filledCells(other.cells).join(" "));
  const notes: string[] = [];
  if (title !== undefined) {
    const count = above.length === 1 ? "The row above it was" : `The ${above.length} rows above it were`;
    notes.push(`The header is on line ${row.line}. ${count} left out as a title: ${quoted(title)}.`);
  }
  const below = rows.filter((other) => other.line > row.line);
  const fitting = below.filter((other) => other.cells.length >= named && usedWidth(other) <= written.length);
  const fit = below.length === 0 ? 0 : fitting.length / below.length;
  const padded = named > 1 && row.cells.slice(1, named).every((cell) => cell.startsWith(" "));
  return { line: row.line, padded, written, names: distinctNames(written, notes), named, fit, notes };
}

const TOTAL = /^((grand |sub-?)?totals?|sum|summe|gesamt|average|mean|overall)( \(.*\))?\s*:?$/i;
const UNIT = /^([-:]+|%|tokens|chars|characters|percent|m?s|[([]\D{1,20}[)\]])$/i;
const FIGURE = /^[-+\d\s.,%/]+$/;

/** A label such as "Total" with nothing but figures after it, in a row that leaves other cells empty. */
function isTotal(filled: string[], width: number): boolean {
  const [label = "", ...rest] = filled;
  return TOTAL.test(label) && filled.length < width && rest.every((cell) => FIGURE.test(cell));
}

function repeats({ cells }: Cells, header: Header): boolean {
  return header.written.every((name, at) => name.toLowerCase() === (cells[at] ?? "").trim().toLowerCase());
}

function raggedProblem(row: Cells, header: Header): string | null {
  const { cells, line, lastLine } = row;
  const width = header.names.length;
  const short = lastLine !== undefined && cells.length < header.named;
  if (!short && filledCells(cells.slice(width)).length === 0) return null;
  const span = lastLine !== undefined && lastLine > line ? `, which runs to line ${lastLine},` : "";
  const counts = `the row${span} has ${cells.length} ${cells.length === 1 ? "cell" : "cells"} and the header has ${width}`;
  if (short) return row.unended ? `the last line is cut off: ${counts}` : counts;
  return lastLine === undefined ? counts : `${counts}: a cell that holds the separator needs quotes`;
}

function toRecord(row: Cells, filled: string[], header: Header): RecordLine {
  const { line, cells, size } = row;
  if (isTotal(filled, header.named))
    return { line, problem: `the row is a total (${quoted(filled[0] ?? "")}), not a trial` };
  const problem = raggedProblem(row, header);
  if (problem) return { line, problem };
  const entries = header.names.map((name, at): [string, string] => [name, cells[at] ?? ""]);
  // Spreadsheets save empty columns beside a table. They are no part of it.
  const kept = entries.filter(([, value], at) => header.written[at] !== "" || value.trim() !== "");
  return { line, record: Object.fromEntries(kept), size };
}

/** A row with one cell of a wide table is a remark, such as "Exported on Monday". */
function isRemark(filled: string[], header: Header): boolean {
  return filled.length === 1 && header.named > 2 && /\S\s+\S|^#/.test(filled[0] ?? "");
}

/** Every row below the header gives one result, unless it is empty or repeats the header. */
export async function* gridRecords(rows: AsyncIterable<GridRow>, header: Header): AsyncGenerator<RecordLine> {
  for await (const row of rows) {
    // Above the header too: a row that cannot be read may be the true header.
    if ("problem" in row) yield row;
    if ("problem" in row || row.line <= header.line) continue;
    const filled = filledCells(row.cells);
    if (filled.length === 0 || repeats(row, header)) continue;
    if (row.line === header.line + 1 && filled.every((cell) => UNIT.test(cell))) {
      yield { line: row.line, problem: "the row gives the columns' units, or underlines them: it is not a trial" };
    } else if (isRemark(filled, header) && !row.unended) {
      yield { line: row.line, problem: `the row holds only ${quoted(filled[0] ?? "")}: it is a remark, not a trial` };
    } else yield toRecord(row, filled, header);
  }
}
