import type { Db } from "@/db/connection";
import type { Cell } from "@/lib/core/cell";
import { coordinatesKey, type Dimension } from "@/lib/core/condition";
import { failureCeiling } from "@/lib/core/stats/clopper-pearson";
import { detectableDrop } from "@/lib/core/stats/detectable-drop";
import type { Study } from "@/lib/core/study";
import { type Axes, type Filters, scopeOf, type View } from "@/lib/core/view";
import { perSequence } from "@/lib/studies/cache.service";
import { probeTitlesOf } from "@/lib/studies/names.service";
import { pageValues, studyValues } from "@/lib/studies/studies.service";
import { listTrials } from "@/lib/trials/list.queries";
import { axesOf, unitOf } from "./axes";
import { currentCells, estimateCells, isTimed, withLatencies } from "./cells.service";
import { countLines, failureGroups } from "./counts.queries";
import { countDoubts } from "./doubts.queries";
import type { CellPanel, Heatmap, MapCell } from "./heatmap";
import { MAX_GRID_PLACES, pivot } from "./pivot";

type GridQuery = Pick<View, "filters" | "verdict" | "level"> & { against: View["against"] | null; timed: boolean };

function withChange(cells: Cell[], others: Cell[], by: Dimension[]): MapCell[] {
  const before = new Map(others.map((cell) => [coordinatesKey(cell.at, by), cell.estimate]));
  return cells.map((cell) => {
    const other = before.get(coordinatesKey(cell.at, by));
    return { ...cell, change: cell.estimate && other ? cell.estimate.accuracy - other.accuracy : null };
  });
}

/** A view's rows and columns are counted before its cells are, so that one too large to draw costs little. */
const gridOf = perSequence(async (db, study, axes: Axes, { filters, verdict, level, against, timed }: GridQuery) => {
  const query = { by: [...axes.rows, ...axes.columns], filters, verdict };
  const { rows, columns } = await countLines(db, study.id, axes, filters);
  if (rows * columns > MAX_GRID_PLACES) return { tooLarge: { rows, columns } };
  const [counts, others] = await Promise.all([
    estimateCells(db, study, query, level),
    against && estimateCells(db, study, { ...query, verdict: against }, level),
  ]);
  const cells = timed ? await withLatencies(db, study, query, counts) : counts;
  const values = await studyValues(db, study);
  return pivot<MapCell>(
    others ? withChange(cells, others, query.by) : cells,
    axes,
    values.run,
    unitOf(filters, values),
  );
});

export const doubtsOf = perSequence((db, study, filters: Filters) => countDoubts(db, study.id, filters));

export async function heatmapOf(db: Db, study: Study, view: View): Promise<Heatmap> {
  const values = await pageValues(db, study, view);
  const axes = axesOf(view, values);
  const { verdict, level } = view;
  const against = view.color === "change" ? view.against : null;
  const [grid, totals, titles, timed, doubts] = await Promise.all([
    gridOf(db, study, axes, {
      filters: scopeOf({ ...view, cell: null }),
      verdict,
      level,
      against,
      timed: view.color === "latency",
    }),
    currentCells(db, study, { by: ["mode"], filters: { ...view.filters, mode: undefined }, verdict }, level),
    probeTitlesOf(db, study),
    isTimed(db, study),
    // No scorer has a say in the logged verdict.
    verdict === "logged" ? [] : doubtsOf(db, study, scopeOf({ ...view, cell: null })),
  ]);
  return { axes, grid, totals, values, titles, timed, doubts };
}

/** One failure in 20. */
const NEARLY_PERFECT = 0.95;

export async function cellPanelOf(db: Db, study: Study, view: View): Promise<CellPanel> {
  const query = { by: ["mode"], filters: scopeOf(view), verdict: view.verdict };
  const [cells, failures, answers] = await Promise.all([
    estimateCells(db, study, query, view.level).then((counts) => withLatencies(db, study, query, counts)),
    failureGroups(db, study.id, view),
    listTrials(db, study.id, view),
  ]);
  const precisionOf = ({ n, passed }: Cell) =>
    n === 0
      ? null
      : {
          failureCeiling: failureCeiling(n - passed, n, view.level / 100),
          detectableDrop: passed / n >= NEARLY_PERFECT ? detectableDrop(n) : null,
        };
  return { summaries: cells.map((cell) => ({ ...cell, precision: precisionOf(cell) })), failures, answers };
}
