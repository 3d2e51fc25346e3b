import { coordinateEntries, type Coordinates } from "@/lib/core/condition";
import { type Namer, namerOf, type ProbeTitles } from "@/lib/core/labels";
import type { DisplayName } from "@/lib/core/study";
import { type Grid, type Header, headersOf } from "./pivot";

const CHARACTER_WIDTH = 6.7;
const WIDEST_ROW_HEADER = 220;
const NARROWEST_CELL = 44;

/** A percent sign is half as wide again as a digit. */
const widthInCharacters = (text: string) => text.length + (text.includes("%") ? 0.5 : 0);

export interface GridLayout {
  /** Too many cells to write in. */
  dense: boolean;
  rowHeaders: Header[][];
  columnHeaders: Header[][];
  /** In pixels: each column of row headers, and the least and most for a column of cells. */
  sideWidths: number[];
  cellWidth: { min: number; max: number };
  /** The lines that start a group under an outer header. */
  rowGroups: Set<number>;
  columnGroups: Set<number>;
}

function labelWidth(headers: Header[], namer: Namer): number {
  const lengthOf = ({ dimension, value }: Header) =>
    Math.max(widthInCharacters(namer.label(dimension, value)), namer.title(dimension, value)?.length ?? 0);
  return headers.reduce((widest, header) => Math.max(widest, lengthOf(header)), 2) * CHARACTER_WIDTH + 17;
}

const groupStarts = (levels: Header[][]) =>
  new Set(
    levels
      .at(-2)
      ?.map((header) => header.start)
      .filter(Boolean),
  );

export const isDense = ({ rows, columns }: Pick<Grid<unknown>, "rows" | "columns">) =>
  columns.lines.length > 24 && rows.lines.length > 20;

export function layOut(
  { rows, columns }: Grid<unknown>,
  titles: ProbeTitles,
  names: DisplayName[] = [],
  narrowest = NARROWEST_CELL,
): GridLayout {
  const namer = namerOf(names, titles);
  const dense = isDense({ rows, columns });
  const rowHeaders = headersOf(rows);
  const columnHeaders = headersOf(columns);
  const fitting = Math.min(150, Math.max(narrowest, labelWidth(columnHeaders.at(-1) ?? [], namer)));
  return {
    dense,
    rowHeaders,
    columnHeaders,
    sideWidths: rowHeaders.map((headers) => Math.round(Math.min(WIDEST_ROW_HEADER, labelWidth(headers, namer)))),
    cellWidth: dense ? { min: 16, max: 30 } : { min: fitting, max: Math.max(92, fitting) },
    rowGroups: groupStarts(rowHeaders),
    columnGroups: groupStarts(columnHeaders),
  };
}

/** Whether `at` has every value that `part` fixes. */
export function within(at: Coordinates, part: Coordinates): boolean {
  return coordinateEntries(part).every(([dimension, value]) => at[dimension] === value);
}

export const sameCoordinates = (a: Coordinates, b: Coordinates) => within(a, b) && within(b, a);
