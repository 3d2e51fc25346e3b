import { MAX_COLUMNS } from "../limits";
import { quoted } from "../problem";
import { type Cells, filledCells, type GridRow } from "./grid";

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
  if (!row || row.cells.length > MAX_COLUMNS) return null;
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
