import type { RecordLine } from "../json/json-lines";
import { quoted } from "../problem";
import type { Header } from "./header";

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

const TOTAL = /^((grand |sub-?)?totals?|sum|summe|gesamt|average|mean|overall)( \(.*\))?\s*:?$/i;
const UNIT = /^([-:]+|%|tokens|chars|characters|percent|m?s|[([]\D{1,20}[)\]])$/i;
const FIGURE = /^[-+\d\s.,%/]+$/;

export const filledCells = (cells: string[]) => cells.map((cell) => cell.trim()).filter((cell) => cell !== "");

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
