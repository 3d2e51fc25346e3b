import type { Cell } from "@/lib/core/cell";
import {
  compareCoordinates,
  type Coordinates,
  coordinatesKey,
  type Dimension,
  MISSING,
  pickCoordinates,
} from "@/lib/core/condition";
import type { Axes } from "@/lib/core/view";

/** A view with more places than this is not drawn. */
export const MAX_GRID_PLACES = 12_000;

export interface Axis {
  dimensions: Dimension[];
  /** One for each row or column, in order. */
  lines: Coordinates[];
}

export interface Grid<C = Cell> {
  rows: Axis;
  columns: Axis;
  /** By row, then column; null where nothing was run. */
  cells: (C | null)[][];
  /** What its lengths count, where they all count the same. */
  unit?: string;
}

export interface TooLarge {
  tooLarge: { rows: number; columns: number };
}

/** A header that spans the neighbouring lines that share its value and those of the headers above it. */
export interface Header {
  at: Coordinates;
  dimension: Dimension;
  value: string;
  start: number;
  span: number;
}

/** The trials with no variant are the main experiment, so they come before its variants. */
function compareLines(dimensions: Dimension[], a: Coordinates, b: Coordinates, runs?: string[]): number {
  const parting = dimensions.find((name) => a[name] !== b[name]);
  const plainFirst = parting === "variant" ? Number(b.variant === MISSING) - Number(a.variant === MISSING) : 0;
  return plainFirst || compareCoordinates(dimensions, a, b, runs);
}

function axisOf(cells: { at: Coordinates }[], dimensions: Dimension[], runs?: string[]): Axis {
  const distinct = new Map(cells.map(({ at }) => [coordinatesKey(at, dimensions), at]));
  const lines = [...distinct.values()].map((at) => pickCoordinates(at, dimensions));
  return { dimensions, lines: lines.sort((a, b) => compareLines(dimensions, a, b, runs)) };
}

/** `runs` are the study's run labels, oldest first. */
export function pivot<C extends { at: Coordinates }>(
  cells: C[],
  axes: Axes,
  runs?: string[],
  unit?: string,
): Grid<C> | TooLarge {
  const rows = axisOf(cells, axes.rows, runs);
  const columns = axisOf(cells, axes.columns, runs);
  if (rows.lines.length * columns.lines.length > MAX_GRID_PLACES) {
    return { tooLarge: { rows: rows.lines.length, columns: columns.lines.length } };
  }
  const dimensions = [...axes.rows, ...axes.columns];
  const byKey = new Map(cells.map((cell) => [coordinatesKey(cell.at, dimensions), cell]));
  const cellAt = (at: Coordinates) => byKey.get(coordinatesKey(at, dimensions)) ?? null;
  return {
    rows,
    columns,
    unit,
    cells: rows.lines.map((row) => columns.lines.map((column) => cellAt({ ...row, ...column }))),
  };
}

/** An axis's headers, one list for each of its dimensions. */
export function headersOf({ dimensions, lines }: Axis): Header[][] {
  return dimensions.map((dimension, depth) => {
    const above = dimensions.slice(0, depth + 1);
    const headers: Header[] = [];
    lines.forEach((line, start) => {
      const last = headers.at(-1);
      if (last && above.every((name) => last.at[name] === line[name])) last.span++;
      else
        headers.push({
          at: pickCoordinates(line, above),
          dimension,
          value: line[dimension] ?? MISSING,
          start,
          span: 1,
        });
    });
    return headers;
  });
}
