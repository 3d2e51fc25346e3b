import type { RecordLine } from "../json/json-lines";
import { quoted } from "../problem";
import { mapping, type Note, offer } from "../question";
import type { SourceFile } from "../types";
import { filledCells, findHeader, gridRecords, type GridRow, type Header } from "./grid";
import { firstReads, type Table } from "./table";
import { readMerges, readSheet, readWorkbook, type Sheet } from "./xlsx";
import { openZip } from "./zip";

interface Grid extends Sheet {
  header: Header | null;
  rows: () => AsyncIterable<GridRow>;
}

const names = (sheets: Sheet[]) => sheets.map(({ name }) => quoted(name)).join(", ");
const columns = ({ header }: Grid) => header?.written.filter((name) => name !== "").sort() ?? [];
const isWide = (grid: Grid) => Number(columns(grid).length > 1);

/** `column`, when there are several sheets, is where each record gets its sheet's name. */
async function* recordsOf(grids: Grid[], column: string | null): AsyncGenerator<RecordLine> {
  for (const { name, header, rows } of grids) {
    if (!header) continue;
    for await (const read of gridRecords(rows(), header)) {
      if (column === null) yield read;
      else if ("record" in read) yield { ...read, record: { ...read.record, [column]: name } };
      else yield { ...read, problem: `on the sheet ${quoted(name)}, ${read.problem}` };
    }
  }
}

/** The largest visible sheet and every other with the same columns. Null when the zip is not a workbook. */
export async function workbookTable(file: SourceFile): Promise<Table | null> {
  const book = await readWorkbook(await openZip(file));
  if (!book) return null;
  const grids: Grid[] = [];
  for (const sheet of book.sheets) {
    const merges = await readMerges(sheet.part);
    const rows = () => readSheet(sheet.part, book, merges);
    const first = await firstReads(rows());
    const isEmpty = first.every((row) => "cells" in row && filledCells(row.cells).length === 0);
    if (!isEmpty) grids.push({ ...sheet, rows, header: findHeader(first) });
  }
  const [main] = grids
    .filter((grid) => grid.header)
    .sort((a, b) => Number(a.hidden) - Number(b.hidden) || isWide(b) - isWide(a) || b.part.size - a.part.size);
  const read = grids.filter((grid) => main?.hidden === grid.hidden && String(columns(grid)) === String(columns(main)));
  const unread = grids.filter((grid) => !read.includes(grid));

  const notes: Note[] = [...new Set(read.flatMap(({ header }) => header?.notes ?? []))];
  let column: string | null = null;
  if (main && read.length > 1) {
    column = columns(main).includes("sheet") ? "_sheet" : "sheet";
    notes.push(
      offer(
        `The sheets ${names(read)} have the same columns and were read as one table.`,
        mapping("variant", column, "Keep them apart"),
      ),
    );
  }
  if (unread.length > 0) {
    notes.push(
      `Only ${names(read)} of the workbook was read. Hidden, or with other columns: ${names(unread)}. ` +
        "To import such a sheet, save it as a file of its own.",
    );
  }
  return { kind: "xlsx", envelope: {}, notes, records: () => recordsOf(read, column) };
}
