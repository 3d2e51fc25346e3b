"use client";

import { clsx } from "clsx";
import { type CSSProperties, memo, type ReactNode, type RefObject, useEffect, useMemo, useRef, useState } from "react";
import { useNames } from "@/components/studies/names";
import type { Coordinates } from "@/lib/core/condition";
import { coordinatesLabel, dimensionLabel, namerOf, type ProbeTitles } from "@/lib/core/labels";
import { type Detail, type GridLayout, type LabelledHeader, layOut, sameCoordinates } from "@/lib/heatmap/grid-layout";
import type { Grid } from "@/lib/heatmap/pivot";
import type { Variables } from "./legend";
import { elementAt, type Place, placeAttribute, placeOf, useGridKeys } from "./use-grid-keys";

interface HeaderProps {
  layout: GridLayout;
  selected: Coordinates | null;
}

function headerProps({ at, dimension, name, label }: LabelledHeader, selected: Coordinates | null) {
  const isSelected = selected !== null && sameCoordinates(at, selected);
  return {
    tabIndex: -1,
    title: `${dimensionLabel(dimension)} ${name}`,
    "aria-label": label === name ? undefined : name,
    "aria-selected": isSelected || undefined,
  };
}

function ColumnHeaders({ layout, selected }: HeaderProps) {
  const { columnHeaders, rowTitles, sideWidths, columnGroups } = layout;
  return (
    <thead>
      {columnHeaders.map((headers, depth) => (
        <tr key={depth}>
          {depth === 0 && rowTitles.length > 0 && (
            <th className="corner" colSpan={rowTitles.length} rowSpan={columnHeaders.length}>
              {rowTitles.map((title, index) => (
                <span key={index} style={{ width: sideWidths[index] }}>
                  {title}
                </span>
              ))}
            </th>
          )}
          {headers.map((header) => (
            <th
              key={header.start}
              role="columnheader"
              colSpan={header.span}
              data-place={placeAttribute(depth - columnHeaders.length, header.start, 1, header.span)}
              className={clsx(
                depth < columnHeaders.length - 1 && "outer",
                columnGroups.has(header.start) && "starts-group",
              )}
              style={{ top: `calc(${depth} * var(--head-height))` }}
              {...headerProps(header, selected)}
            >
              <span>
                {header.label} <span className="font-normal text-muted">{header.title}</span>
              </span>
            </th>
          ))}
        </tr>
      ))}
    </thead>
  );
}

/** The headers that begin at one row. */
function RowHeaders({ layout, selected, row }: HeaderProps & { row: number }) {
  const { rowHeaders, sideWidths } = layout;
  return rowHeaders.map((headers, depth) => {
    const header = headers.find(({ start }) => start === row);
    if (!header) return null;
    return (
      <th
        key={depth}
        role="rowheader"
        rowSpan={header.span}
        data-place={placeAttribute(row, depth - rowHeaders.length, header.span, 1)}
        className={clsx(depth < rowHeaders.length - 1 && "outer")}
        style={{ left: sideWidths.slice(0, depth).reduce((sum, width) => sum + width, 0) }}
        {...headerProps(header, selected)}
      >
        {header.label} <span className="block font-normal text-muted">{header.title}</span>
      </th>
    );
  });
}

const WIDTH = 300;
const HEIGHT = 70;

/** One tooltip for the whole grid. It shows a cell's accessible name, which screen readers have already. */
function GridTooltip({ table }: { table: RefObject<HTMLTableElement | null> }) {
  const [tip, setTip] = useState<{ text: string; left: number; top: number } | null>(null);

  useEffect(() => {
    function show({ target, type }: Event) {
      const cell = target instanceof Element ? target.closest("td") : null;
      if (!cell?.ariaLabel || (type === "focusin" && !cell.matches(":focus-visible"))) {
        setTip(null);
        return;
      }
      const box = cell.getBoundingClientRect();
      const top = box.bottom + HEIGHT > window.innerHeight ? box.top - HEIGHT : box.bottom + 6;
      setTip({ text: cell.ariaLabel, top, left: Math.max(8, Math.min(box.left, window.innerWidth - WIDTH - 8)) });
    }
    const hide = () => setTip(null);
    const listening = new AbortController();
    const options = { signal: listening.signal };
    for (const type of ["pointerover", "focusin"]) table.current?.addEventListener(type, show, options);
    for (const type of ["pointerleave", "focusout", "click"]) table.current?.addEventListener(type, hide, options);
    window.addEventListener("wheel", hide, options);
    return () => listening.abort();
  }, [table]);

  if (!tip) return null;
  const split = tip.text.lastIndexOf(": ");
  return (
    <div
      aria-hidden
      className="floating pointer-events-none fixed px-2.5 py-1.5 text-xs"
      style={{ left: tip.left, top: tip.top, maxWidth: WIDTH }}
    >
      <div className="font-medium">{tip.text.slice(0, split)}</div>
      <div className="text-muted tabular-nums">{tip.text.slice(split + 2)}</div>
    </div>
  );
}

/** What a grid's cells look like and say. Keep it the same object from one render to the next. */
export interface CellDrawing<C> {
  /** Undefined where there is nothing to colour by. */
  paint(cell: C): CSSProperties | undefined;
  face(cell: C, dense: boolean, detailed: boolean): ReactNode;
  describe(cell: C): string;
  /** In pixels, for a face that needs more room than an accuracy does. */
  narrowest?: number;
  /** Left out, the face has three lines wherever it has any. */
  detail?: Detail;
}

interface Props<C> {
  grid: Grid<C>;
  label: string;
  titles: ProbeTitles;
  drawing: CellDrawing<C>;
  selected: Coordinates | null;
  onSelect: (at: Coordinates) => void;
}

interface CellsProps<C> extends Pick<Props<C>, "grid" | "drawing"> {
  layout: GridLayout;
  row: number;
  selectedColumn: number;
}

function RowCells<C>({ grid, drawing, layout, row, selectedColumn }: CellsProps<C>) {
  const { named } = useNames();
  return grid.cells[row]?.map((cell, column) => {
    const style = cell === null ? undefined : drawing.paint(cell);
    const name = coordinatesLabel(named({ ...grid.rows.lines[row], ...grid.columns.lines[column] }));
    return (
      <td
        key={column}
        role="gridcell"
        tabIndex={row === 0 && column === 0 ? 0 : -1}
        data-place={placeAttribute(row, column)}
        aria-label={`${name}: ${cell === null ? "not run" : drawing.describe(cell)}`}
        aria-selected={column === selectedColumn || undefined}
        className={clsx(
          cell === null ? "not-run" : style ? "painted" : "hatched",
          layout.columnGroups.has(column) && "starts-group",
        )}
        style={style}
      >
        {cell === null ? "·" : drawing.face(cell, layout.dense, layout.detailed)}
      </td>
    );
  });
}

/** Choosing a cell redraws two rows, not the grid. */
const SteadyRowCells = memo(RowCells<unknown>);

/** In pixels, as in grid.css. */
const GROUP_GAP = 5;
const HEAD_HEIGHT = 22;
const UPRIGHT_HEAD_HEIGHT = 52;
const CAPTION_HEIGHT = 18;

/** The grid takes its parent's width, and the height that an ancestor offers as `--room`. */
function sizeStyle(layout: GridLayout, { rows, columns }: { rows: number; columns: number }): Variables {
  const { cellWidth, cellHeight, wideColumns } = layout;
  const side = layout.sideWidths.reduce((sum, width) => sum + width, 0);
  const head = layout.columnHeaders.length * HEAD_HEIGHT + (layout.dense ? UPRIGHT_HEAD_HEIGHT - HEAD_HEIGHT : 0);
  const wide = [...wideColumns.values()].reduce((sum, width) => sum + width, 0);
  const widthAt = (width: number) =>
    side + wide + (columns - wideColumns.size) * width + layout.columnGroups.size * GROUP_GAP;
  const spent = CAPTION_HEIGHT + head + layout.rowGroups.size * GROUP_GAP;
  const filling = `round(down, (var(--room, 0px) - ${spent}px) / ${rows}, 1px)`;
  return {
    width: `clamp(${widthAt(cellWidth.min)}px, round(down, 100%, 1px), ${widthAt(cellWidth.max)}px)`,
    "--row-height": `clamp(${cellHeight.min}px, ${filling}, ${cellHeight.max}px)`,
    "--column-width": `calc((100cqw - ${side}px) / ${columns})`,
    "--side-total": `${side}px`,
    "--head-total": `${head + 4}px`,
  };
}

export function HeatmapGrid<C extends { at: Coordinates }>({
  grid,
  label,
  titles,
  drawing,
  selected,
  onSelect,
}: Props<C>) {
  const { names } = useNames();
  const namer = useMemo(() => namerOf(names, titles), [names, titles]);
  const layout = useMemo(
    () => layOut(grid, namer, drawing.detail ?? "unless-dense", drawing.narrowest),
    [grid, namer, drawing],
  );
  const table = useRef<HTMLTableElement>(null);
  const size = { rows: grid.rows.lines.length, columns: grid.columns.lines.length };

  function open({ row, column }: Place) {
    const at =
      row < 0
        ? layout.columnHeaders.at(row)?.find(({ start }) => start === column)?.at
        : column < 0
          ? layout.rowHeaders.at(column)?.find(({ start }) => start === row)?.at
          : grid.cells[row]?.[column]?.at;
    if (at) onSelect(at);
  }
  const keys = useGridKeys(size, open);

  useEffect(() => {
    table.current?.querySelector('[aria-selected="true"]')?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, []);

  const headers = { layout, selected };
  return (
    <>
      <table
        ref={table}
        role="grid"
        aria-label={label}
        className={clsx("heatmap", layout.dense && "dense")}
        style={sizeStyle(layout, size)}
        onClick={({ target }) => {
          const element = elementAt(target);
          if (element) open(placeOf(element));
        }}
        {...keys}
      >
        <caption>
          <span>{layout.columnTitle}</span>
        </caption>
        <colgroup>
          {layout.sideWidths.map((width, depth) => (
            <col key={depth} style={{ width }} />
          ))}
          {grid.columns.lines.map((_, column) => (
            <col key={`cell ${column}`} style={{ width: layout.wideColumns.get(column) }} />
          ))}
        </colgroup>
        <ColumnHeaders {...headers} />
        <tbody>
          {grid.cells.map((cells, row) => (
            <tr key={row} className={clsx(layout.rowGroups.has(row) && "starts-group")}>
              <RowHeaders {...headers} row={row} />
              <SteadyRowCells
                {...{ grid, drawing, layout, row }}
                selectedColumn={selected ? cells.findIndex((cell) => cell && sameCoordinates(cell.at, selected)) : -1}
              />
            </tr>
          ))}
        </tbody>
      </table>
      <GridTooltip table={table} />
    </>
  );
}
