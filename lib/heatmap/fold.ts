import { isDense } from "./grid-layout";
import type { Axis, Grid } from "./pivot";

/** What a map's cells may weigh in a page, which leaves room under a megabyte for all else. */
const MAP_BYTES = 780_000;
/** A place's markup, apart from the words that come from its data. That of a dense grid has no face. */
const MARKUP_BYTES = { dense: 270, usual: 400 };
/** A cell's data is in the page once as escaped JSON, and in part again as its label. */
const DATA_COPIES = 1.4;

/** How many places fit in a page, where these are the cells of `places` of them. */
function placesThatFit(cells: object[], places: number, markup: number): number {
  const each = markup + (DATA_COPIES * JSON.stringify(cells).length) / places;
  return Math.max(1, Math.floor(MAP_BYTES / each));
}

/** At most `most` lines, ending with a whole group where there is one, so that no model is shown by half. */
function leadingLines({ dimensions, lines }: Axis, most: number): number {
  if (lines.length <= most) return lines.length;
  const [outer = ""] = dimensions;
  const groupStart = lines.findIndex((line) => line[outer] === lines[most]?.[outer]);
  return groupStart > 0 ? groupStart : most;
}

/** The top left of a grid that is too heavy for a page. Null if all of it fits. */
export function foldGrid<C extends object>(grid: Grid<C>): Grid<C> | null {
  const { rows, columns } = grid;
  const [height, width] = [rows.lines.length, columns.lines.length];
  if (height * width === 0) return null;
  // A line's own weight counts, as a map of one column has as many headers as cells.
  const most = placesThatFit(
    [...rows.lines, ...rows.lines, ...columns.lines, ...columns.lines, grid.cells],
    height * width,
    MARKUP_BYTES[isDense(grid, "unless-dense") ? "dense" : "usual"],
  );
  if (height * width <= most) return null;
  const side = Math.floor(Math.sqrt(most));
  const across = leadingLines(columns, Math.max(side, Math.floor(most / height)));
  const down = leadingLines(rows, Math.floor(most / across));
  return {
    ...grid,
    rows: { ...rows, lines: rows.lines.slice(0, down) },
    columns: { ...columns, lines: columns.lines.slice(0, across) },
    cells: grid.cells.slice(0, down).map((row) => row.slice(0, across)),
  };
}

export const cellsIn = <C>({ cells }: Grid<C>): C[] => cells.flat().filter((cell) => cell !== null);

/** What a page holds of some cells, and the route that gives them all. */
export interface Fold {
  shown: number;
  of: number;
  url: string;
}
