import {
  coordinateEntries,
  type Coordinates,
  type Dimension,
  isOwnFactor,
  MISSING,
  numberIn,
} from "@/lib/core/condition";
import { dimensionLabel, type Namer } from "@/lib/core/labels";
import { type Axis, type Grid, type Header, headersOf } from "./pivot";
import { shortNames } from "./short-names";

const CHARACTER_WIDTH = 6.9;
const ROW_HEADER_CHARACTERS = 28;
const LEAST_CHARACTERS = 18;
const WIDEST_HEADER = 300;
/** What is left for cells in a window of 1280 pixels. */
const USUAL_WIDTH = 750;

/** In pixels, for a cell with no text, with one number, and with its bounds and n too. */
const SIZES = {
  dense: { width: { min: 11, max: 40 }, height: { min: 11, max: 28 } },
  plain: { width: { min: 34, max: 120 }, height: { min: 29, max: 64 } },
  detailed: { width: { min: 48, max: 280 }, height: { min: 50, max: 150 } },
};

/** A percent sign is half as wide again as a digit, and East Asian scripts are twice as wide. */
const widthOf = (text: string) =>
  (text.length + (text.includes("%") ? 0.5 : 0) + (text.match(/[\u2e80-\ud7ff]/g)?.length ?? 0)) * CHARACTER_WIDTH;

/** When a cell prints more than its one number. */
export type Detail = "where-room" | "unless-dense" | "always";

export interface LabelledHeader extends Header {
  name: string;
  /** The name, cut to fit. */
  label: string;
  /** What the paper calls a probe. */
  title: string | undefined;
}

interface Extent {
  min: number;
  max: number;
}

export interface GridLayout {
  /** Too many cells to write in. */
  dense: boolean;
  /** Cells print their bounds and n. */
  detailed: boolean;
  rowHeaders: LabelledHeader[][];
  columnHeaders: LabelledHeader[][];
  /** One for each column of row headers, and one for all the columns of cells. */
  rowTitles: string[];
  columnTitle: string;
  /** In pixels: each column of row headers, and the least and most for a cell. */
  sideWidths: number[];
  cellWidth: Extent;
  cellHeight: Extent;
  /** In pixels, by column: those of a dense grid that must be wider than the rest, to carry the name above them. */
  wideColumns: Map<number, number>;
  /** The lines that start a group under an outer header. */
  rowGroups: Set<number>;
  columnGroups: Set<number>;
}

const groupStarts = (levels: Header[][]) =>
  new Set(
    levels
      .at(-2)
      ?.map((header) => header.start)
      .filter(Boolean),
  );

type Shape = Pick<Grid<unknown>, "rows" | "columns">;

export const isDense = ({ rows, columns }: Shape, detail: Detail) =>
  detail !== "always" && columns.lines.length > 24 && rows.lines.length > 20;

export function isDetailed(shape: Shape, detail: Detail): boolean {
  if (detail !== "where-room") return !isDense(shape, detail);
  return shape.columns.lines.length <= 10 && shape.rows.lines.length <= 9;
}

function axisTitle(dimension: Dimension, { lines }: Axis, unit: string | undefined): string {
  if (dimension === "length" || dimension === "length_band") return unit ? `length (${unit})` : "length";
  if (dimension !== "position" && dimension !== "position_band") return dimensionLabel(dimension);
  const depths = dimension === "position_band" || lines.some(({ position = "" }) => numberIn(position) !== null);
  return depths ? "depth (%)" : "position";
}

function labelled(headers: Header[], namer: Namer, characters: number): LabelledHeader[] {
  // The axis's title already has an own factor's name, which can be long.
  const nameOf = ({ dimension, value }: Header) =>
    value === MISSING && isOwnFactor(dimension) ? "not given" : namer.label(dimension, value);
  const short = shortNames(headers.map(nameOf), characters);
  return headers.map((header) => {
    const name = nameOf(header);
    return { ...header, name, label: short.get(name) ?? name, title: namer.title(header.dimension, header.value) };
  });
}

const most = (numbers: number[], least: number) => numbers.reduce((a, b) => Math.max(a, b), least);

/** `narrowest` is in pixels, for a figure that needs more room than an accuracy does. */
export function layOut(grid: Grid<unknown>, namer: Namer, detail: Detail, narrowest = 0): GridLayout {
  const { rows, columns, unit } = grid;
  const dense = isDense(grid, detail);
  const detailed = isDetailed(grid, detail);
  const { width, height } = SIZES[dense ? "dense" : detailed ? "detailed" : "plain"];
  const least = dense ? width.min : Math.max(width.min, narrowest);
  const usual = Math.max(least, Math.min(width.max, USUAL_WIDTH / columns.lines.length));

  const rowHeaders = headersOf(rows).map((headers) =>
    labelled(headers, namer, dense ? LEAST_CHARACTERS : ROW_HEADER_CHARACTERS),
  );
  const rowTitles = rows.dimensions.map((dimension) => axisTitle(dimension, rows, unit));
  const sideWidths = rowHeaders.map((headers, depth) => {
    const texts = [rowTitles[depth] ?? "", ...headers.flatMap(({ label, title = "" }) => [label, title])];
    return Math.round(Math.min(WIDEST_HEADER, most(texts.map(widthOf), 0) + 14));
  });

  const columnHeaders = headersOf(columns).map((headers) => {
    const span = headers.reduce((fewest, header) => Math.min(fewest, header.span), Infinity);
    return labelled(headers, namer, Math.max(LEAST_CHARACTERS, Math.floor((span * usual) / CHARACTER_WIDTH) - 2));
  });
  // Columns widen until the names above them fit. A dense grid's innermost names stand upright.
  const wanted = (dense ? columnHeaders.slice(0, -1) : columnHeaders).flat().map(({ label, start, span }) => ({
    start,
    span,
    each: Math.ceil(Math.min(WIDEST_HEADER, widthOf(label) + (dense ? 16 : 6)) / span),
  }));
  const fitting = dense
    ? least
    : most(
        wanted.map(({ each }) => each),
        least,
      );
  const wideColumns = new Map<number, number>();
  for (const { start, span, each } of wanted) {
    for (let column = start; column < start + span; column++) {
      if (each > (wideColumns.get(column) ?? fitting)) wideColumns.set(column, each);
    }
  }
  return {
    dense,
    detailed,
    rowHeaders,
    columnHeaders,
    rowTitles,
    columnTitle: columns.dimensions.map((dimension) => axisTitle(dimension, columns, unit)).join(" · "),
    sideWidths,
    cellWidth: { min: fitting, max: Math.max(width.max, fitting) },
    cellHeight: height,
    wideColumns,
    rowGroups: groupStarts(rowHeaders),
    columnGroups: groupStarts(columnHeaders),
  };
}

/** Whether `at` has every value that `part` fixes. */
export function within(at: Coordinates, part: Coordinates): boolean {
  return coordinateEntries(part).every(([dimension, value]) => at[dimension] === value);
}

export const sameCoordinates = (a: Coordinates, b: Coordinates) => within(a, b) && within(b, a);
