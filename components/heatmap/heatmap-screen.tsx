"use client";

import { clsx } from "clsx";
import { type ReactNode, useEffect, useMemo } from "react";
import { Filters } from "@/components/studies/filters";
import { CoordinatesLabel, useNames } from "@/components/studies/names";
import { NoTrials } from "@/components/studies/no-trials";
import { useStudy } from "@/components/studies/study-context";
import { type Loaded, preloadLiveData } from "@/components/studies/use-live-data";
import { useView, type ViewControl } from "@/components/studies/use-view";
import { VerdictSwitch } from "@/components/studies/view-controls";
import { ListChips } from "@/components/trials/list-filters";
import { CopyLink } from "@/components/ui/copy-button";
import { EmptyState } from "@/components/ui/empty-state";
import { LoadingBar } from "@/components/ui/loading-bar";
import { Notices } from "@/components/ui/notice";
import { Shortcuts } from "@/components/ui/shortcuts";
import type { Coordinates } from "@/lib/core/condition";
import { formatAccuracy, formatCount, plural } from "@/lib/core/format";
import { dimensionLabel, namedView, viewTitle } from "@/lib/core/labels";
import { heatmapLink, uiLink } from "@/lib/core/links";
import { dependentTurnNotices, unknownValueNotices } from "@/lib/core/notices";
import { type FactorValues, valuesIn } from "@/lib/core/study";
import { carried, scopeOf, withoutList } from "@/lib/core/view";
import { axesOf } from "@/lib/heatmap/axes";
import { meetsTarget } from "@/lib/heatmap/colour";
import { within } from "@/lib/heatmap/grid-layout";
import { type CellPanel as PanelData, type MapCell, panelView, type ShownHeatmap } from "@/lib/heatmap/heatmap";
import { unlikeProbesNotices } from "@/lib/heatmap/unlike-probes";
import { isUsage, usageRange, USAGES } from "@/lib/heatmap/usage";
import { BoundsBar } from "./accuracy";
import { AxisPicker } from "./axis-picker";
import { BandsSwitch } from "./bands-switch";
import { accuracyDrawing } from "./cell-face";
import { type CellExtra, CellPanel } from "./cell-panel";
import { ColourControls } from "./colour-controls";
import { HeatmapGrid } from "./heatmap-grid";
import { Legend } from "./legend";
import { ChangedNotice, DoubtNotices, StudyTotals } from "./study-totals";
import { useUnfolded } from "./use-unfolded";

function HeatmapToolbar({
  control,
  values,
  children,
}: {
  control: ViewControl;
  values: FactorValues;
  children: ReactNode;
}) {
  const { view, go } = control;
  const picker = { axes: axesOf(view, values), values, onChange: go };
  return (
    <div className="flex flex-wrap items-center gap-2">
      <VerdictSwitch control={control} />
      <AxisPicker axis="rows" {...picker} />
      <AxisPicker axis="columns" {...picker} />
      <BandsSwitch {...picker} onChange={(axes) => go({ ...axes, cell: null })} />
      <Filters control={control} values={values} />
      <div className="flex items-center gap-2 lg:ml-auto">{children}</div>
    </div>
  );
}

/** Stands in for a grid that has no cells, or too many. */
function UndrawnGrid({
  heatmap: { grid, axes, values },
  control: { go, view },
}: {
  heatmap: ShownHeatmap;
  control: ViewControl;
}) {
  if (values.model.length === 0) return <NoTrials />;
  if (!("tooLarge" in grid)) {
    const filtered = Object.keys(view.filters).length > 0;
    return (
      <EmptyState title="No trials match this view">
        <p>Controls are shown only when a filter on mode asks for them.</p>
        {filtered && (
          <button className="button" onClick={() => go({ filters: {}, cell: null })}>
            Clear the filters
          </button>
        )}
      </EmptyState>
    );
  }
  const splitting = [...axes.columns, ...axes.rows].filter(
    (name) => valuesIn(values, name).length > 1 && name !== "mode" && name !== "unit",
  );
  const [firstModel] = view.filters.model ?? values.model;
  return (
    <EmptyState title="This view is too large to draw">
      <p>
        It has {formatCount(grid.tooLarge.rows)} rows and {formatCount(grid.tooLarge.columns)} columns. Add a filter, or
        pool a factor for a coarser grid.
      </p>
      <div className="flex flex-wrap justify-center gap-2">
        {firstModel !== undefined && (view.filters.model ?? values.model).length > 1 && (
          <button className="button" onClick={() => go({ filters: { ...view.filters, model: [firstModel] } })}>
            Only <CoordinatesLabel at={{ model: firstModel }} />
          </button>
        )}
        {splitting.map((pooled) => (
          <button
            key={pooled}
            className="button"
            onClick={() =>
              go({
                rows: axes.rows.filter((name) => name !== pooled),
                columns: axes.columns.filter((name) => name !== pooled),
              })
            }
          >
            Pool {dimensionLabel(pooled)}
          </button>
        ))}
      </div>
    </EmptyState>
  );
}

const LISTED = 6;

/** What the panel shows until a cell is chosen: the cells that most surely fall short of the target. */
function WeakestCells({
  cells,
  target,
  partial,
  onSelect,
}: {
  cells: (MapCell | null)[];
  target: number;
  /** The cells are only some of the view's. */
  partial: boolean;
  onSelect: (at: Coordinates) => void;
}) {
  const below = cells
    .flatMap((cell) => (cell?.estimate && cell.at.mode !== "absent" ? [{ ...cell, estimate: cell.estimate }] : []))
    .filter(({ estimate }) => !meetsTarget(estimate.accuracy, target))
    .sort((a, b) => a.estimate.upper - b.estimate.upper);
  return (
    <div className="space-y-4 py-3.5">
      <p className="px-4 text-muted">Choose a cell or a header to read its answers.</p>
      {below.length > 0 && (
        <section>
          <h2 className="caption px-4 pb-1">
            {plural(below.length, "cell is", "cells are")} below the {target}% target{partial && " in the part drawn"}
            {below.length > LISTED && ". The weakest:"}
          </h2>
          {below.slice(0, LISTED).map((cell) => (
            <button
              key={JSON.stringify(cell.at)}
              onClick={() => onSelect(cell.at)}
              className="block w-full space-y-0.5 px-4 py-2 text-left -outline-offset-2 hover:bg-wash"
            >
              <span className="block font-medium wrap-anywhere">
                <CoordinatesLabel at={cell.at} />
              </span>
              <span className="block text-muted tabular-nums">{formatAccuracy(cell)}</span>
              <BoundsBar estimate={cell.estimate} />
            </button>
          ))}
        </section>
      )}
    </div>
  );
}

interface Props {
  heatmap: ShownHeatmap;
  /** Reasons to doubt the map, shown above it. */
  warnings: ReactNode;
  share: ReactNode;
  CellExtra: CellExtra;
  /** What could not be read of the URL. */
  problems: string[];
  loadedPanel: Loaded<PanelData> | null;
}

const GRID_KEYS = [
  { key: "← ↑ → ↓", does: "Move over cells and headers" },
  { key: "Enter", does: "Open the answers" },
];

export function HeatmapScreen({ heatmap: given, warnings, share, CellExtra, problems, loadedPanel }: Props) {
  const { slug, sequence, simulated } = useStudy();
  const control = useView();
  const { shown: view, note } = control;
  const { whole, notice } = useUnfolded<ShownHeatmap["grid"]>(given.fold);
  const grid = whole ?? given.grid;
  const heatmap = { ...given, grid };
  const { totals, values, doubts } = given;
  const { color, target, bounds } = view;
  const namer = useNames();
  const cells = useMemo(() => ("cells" in grid ? grid.cells.flat() : []), [grid]);
  const drawing = useMemo(
    () => accuracyDrawing({ color, target, bounds }, usageRange(cells, color)),
    [cells, color, target, bounds],
  );

  function select(cell: Coordinates) {
    // What narrowed one cell's answers does not carry over to another's.
    const next = { ...withoutList(control.view), cell };
    preloadLiveData(uiLink(slug, "panel", panelView(next)), sequence);
    note(next);
  }
  function close() {
    document.querySelector<HTMLElement>('.heatmap [aria-selected="true"]')?.focus({ preventScroll: true });
    note(carried(control.view));
  }

  // The page may list only some of a factor's values, but one that is on the map is the study's.
  const isDrawn = cells.some((cell) => cell && view.cell && within(cell.at, view.cell));
  const inView = totals.filter((cell) => scopeOf(view).mode?.includes(cell.at.mode ?? ""));
  const title = view.cell ? null : viewTitle({ slug, simulated }, { ...view, ...namedView(view, namer) }, inView).title;
  useEffect(() => {
    if (title) document.title = `${title} · rotmap`;
  }, [title]);

  return (
    <main data-fills-screen className="flex min-h-0 flex-1 flex-col">
      {/* Painting a page whose HTML is still arriving would move its parts as the rest came. */}
      <link rel="expect" href="#heatmap-end" blocking="render" />
      <h1 className="sr-only">Heatmap of {slug}</h1>
      {control.pending && <LoadingBar />}
      <div className="space-y-2 border-b px-4 py-2.5">
        <div className="flex min-h-6.5 flex-wrap items-center justify-between gap-x-4 gap-y-2">
          <StudyTotals totals={totals} view={view} />
          <ChangedNotice totals={totals} view={view} />
        </div>
        <DoubtNotices doubts={doubts} view={view} />
        {warnings}
        {notice}
        <Notices
          texts={[
            ...problems,
            ...unknownValueNotices(isDrawn ? { ...view, cell: null } : view, values),
            ...unlikeProbesNotices(cells, namer),
          ]}
        />
        <HeatmapToolbar control={control} values={values}>
          <CopyLink path={heatmapLink(slug, view)} />
          {share}
          <Shortcuts keys={[...GRID_KEYS, { key: "Escape", does: "Close the answers", run: close }]} />
        </HeatmapToolbar>
      </div>
      {/* The panel's column is reserved, so the grid keeps its width when it is painted before the panel's HTML arrives. */}
      <div className="flex min-h-0 flex-1 flex-col lg:grid lg:grid-cols-[minmax(0,1fr)_22rem] lg:grid-rows-1 2xl:grid-cols-[minmax(0,1fr)_28rem]">
        <div
          className={clsx(
            "flex min-w-0 flex-1 flex-col gap-1.5 px-4 pt-1 pb-2 lg:[container-type:size]",
            view.cell && "max-lg:pb-[62dvh]",
          )}
        >
          {"cells" in grid && grid.cells.length > 0 ? (
            <>
              <div
                className={clsx(
                  "isolate min-h-0 overflow-auto max-lg:max-h-[80dvh] lg:[--room:calc(100cqh-3.75rem)]",
                  control.pending && "opacity-60 transition-opacity delay-150",
                )}
              >
                <HeatmapGrid
                  grid={grid}
                  label={`${isUsage(view.color) ? USAGES[view.color].name : "Accuracy"} under the ${view.verdict} verdict`}
                  titles={heatmap.titles}
                  drawing={drawing}
                  selected={view.cell}
                  onSelect={select}
                />
              </div>
              <Legend view={view} grid={grid} />
              <p className="text-xs text-warn empty:hidden">{dependentTurnNotices(view.filters, values)}</p>
              <ColourControls heatmap={heatmap} control={control} />
            </>
          ) : (
            <UndrawnGrid heatmap={heatmap} control={control} />
          )}
        </div>
        <aside
          aria-label="Answers"
          className={clsx(
            "shrink-0 overflow-auto bg-page max-lg:border-t lg:border-l",
            view.cell &&
              "max-lg:fixed max-lg:inset-x-0 max-lg:bottom-0 max-lg:z-20 max-lg:h-[60dvh] max-lg:rounded-t-xl max-lg:border-edge max-lg:shadow-[0_-8px_24px_#0002]",
          )}
        >
          {!view.cell && (
            <div className="flex flex-wrap gap-2 px-4 pt-3 empty:hidden">
              <ListChips view={view} onChange={note} except={[]} />
            </div>
          )}
          {view.cell ? (
            <CellPanel
              key={JSON.stringify([view.cell, view.filters, view.verdict, view.level])}
              control={control}
              loaded={loadedPanel}
              Extra={CellExtra}
              onClose={close}
            />
          ) : (
            "cells" in grid && (
              <WeakestCells cells={cells} target={target} partial={given.fold !== null && !whole} onSelect={select} />
            )
          )}
        </aside>
      </div>
      <span id="heatmap-end" />
    </main>
  );
}
