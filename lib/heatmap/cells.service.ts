import type { Db } from "@/db/connection";
import { gradingOf } from "@/db/ledger/grading";
import type { Cell, Level } from "@/lib/core/cell";
import { compareCoordinates, coordinatesKey, type Dimension } from "@/lib/core/condition";
import { DEFAULT_GRADING, passMarkOn } from "@/lib/core/grading";
import { cellJson } from "@/lib/core/json";
import { dependentTurnNotices, listFilterNotices, unknownValueNotices } from "@/lib/core/notices";
import { estimateOf } from "@/lib/core/stats/clopper-pearson";
import type { Study } from "@/lib/core/study";
import { type Filters, scopeOf, type View } from "@/lib/core/view";
import { perSequence } from "@/lib/studies/cache.service";
import { hasSimulated, runsInOrder } from "@/lib/studies/factors.queries";
import { markedCells } from "@/lib/studies/grading.queries";
import { studyValues, viewValues } from "@/lib/studies/studies.service";
import { axesOf, withRequiredSplits } from "./axes";
import { type CellQuery, countCells, hasLatencies, medianLatencies } from "./counts.queries";
import { markUnlikeProbes, unlikeProbesNotices } from "./unlike-probes";

export async function estimateCells(db: Db, study: Study, query: CellQuery, level: Level): Promise<Cell[]> {
  const counts = await countCells(db, study.id, query);
  const graded = counts.some(({ score }) => score);
  const grading = graded ? await gradingOf(db, study.id) : DEFAULT_GRADING;
  const isMarked = graded ? await markedCells(db, study.id, query.by, query.filters) : () => false;
  const runs = query.by.includes("run") ? await runsInOrder(db, study.id) : [];
  const cells = counts
    .map((cell) =>
      cell.score && isMarked(cell.at)
        ? { ...cell, passMark: cell.score.mixed ? null : passMarkOn(cell.score, grading) }
        : cell,
    )
    .map((cell) => ({ ...cell, estimate: estimateOf(cell, level) }))
    .sort((a, b) => compareCoordinates(query.by, a.at, b.at, runs));
  const poolsProbes = !query.by.includes("probe") && query.filters.probe?.length !== 1;
  if (!poolsProbes || new Set(cells.map(({ at }) => at.model)).size < 2) return cells;
  return markUnlikeProbes(cells, await countCells(db, study.id, { ...query, by: [...query.by, "probe"] }), query.by);
}

/** For a study that this request has just read, as only then is its sequence sure to be current. */
export const currentCells = perSequence(estimateCells);

export const isTimed = perSequence<[], boolean>((db, study) => hasLatencies(db, study.id));

/** The query's cells with their median latencies. Unlike their counts, those take longer as a study grows. */
export async function withLatencies<C extends Cell>(db: Db, study: Study, query: CellQuery, cells: C[]): Promise<C[]> {
  if (!(await hasLatencies(db, study.id))) return cells;
  const medians = await medianLatencies(db, study.id, query);
  const byCell = new Map(medians.map(({ at, latency }) => [coordinatesKey(at, query.by), latency]));
  return cells.map((cell) => ({ ...cell, latency: byCell.get(coordinatesKey(cell.at, query.by)) }));
}

const timedCells = perSequence(async (db, study, query: CellQuery, level: Level) =>
  withLatencies(db, study, query, await currentCells(db, study, query, level)),
);

export const currentlySimulated = perSequence((db, study, filters: Filters) => hasSimulated(db, study.id, filters));

export interface ViewCells {
  by: Dimension[];
  cells: Cell[];
  notices: string[];
}

/** A view's cells: split `by` what it says, or else as its heatmap is. */
export async function cellsOf(db: Db, study: Study, view: View): Promise<ViewCells> {
  const values = await viewValues(db, study, view);
  const filters = scopeOf(view);
  const { rows, columns } = axesOf(view, values);
  const by = view.by ? withRequiredSplits(view.by, filters, values) : [...columns, ...rows];
  const cells = await currentCells(db, study, { by, filters, verdict: view.verdict }, view.level);
  return { by, cells, notices: [...unknownValueNotices(view, values), ...listFilterNotices(view)] };
}

/** What the cells route answers and `rotmap cells --json` prints. */
export async function cellsReply(db: Db, study: Study, view: View) {
  const { by, notices: unusable } = await cellsOf(db, study, view);
  const cells = await timedCells(db, study, { by, filters: scopeOf(view), verdict: view.verdict }, view.level);
  const simulated = await currentlySimulated(db, study, scopeOf(view));
  const notices = [
    ...unusable,
    ...unlikeProbesNotices(cells),
    ...dependentTurnNotices(scopeOf(view), await studyValues(db, study)),
  ];
  return { cells: cells.map(cellJson), by, verdict: view.verdict, level: view.level, simulated, notices };
}
