import type { TrialPage } from "@/lib/core/answer";
import type { Cell } from "@/lib/core/cell";
import { type DoubtNotice, type Doubts, shownDoubts } from "@/lib/core/doubts";
import type { Namer, ProbeTitles } from "@/lib/core/labels";
import { uiLink } from "@/lib/core/links";
import type { FactorValues } from "@/lib/core/study";
import { type Axes, carried, DEFAULT_VIEW, type View } from "@/lib/core/view";
import { cellsIn, type Fold, foldGrid } from "./fold";
import type { Grid, TooLarge } from "./pivot";

/** A cell's failures that gave one answer, but for letter case and punctuation. */
export interface FailureGroup {
  text: string;
  preview: string | null;
  /** Null where the group's trials have none, or not the same one. */
  expected: string | null;
  count: number;
}

export interface FailureGroups {
  groups: FailureGroup[];
  /** How many failures were grouped: all of them, up to a limit. */
  among: number;
}

export interface MapCell extends Cell {
  /** With `color=change`: its accuracy less that under the other verdict, where both have one. */
  change?: number | null;
}

export interface Heatmap {
  axes: Axes;
  grid: Grid<MapCell> | TooLarge;
  /** One for each mode, under the view's other filters. */
  totals: Cell[];
  values: FactorValues;
  titles: ProbeTitles;
  /** The study has latencies. */
  timed: boolean;
  doubts: Doubts[];
}

export interface CellSummary extends Cell {
  /** Null when no trial passed or failed. A detectable drop is a fall from 100%, so a cell far below that has none. */
  precision: { failureCeiling: number; detectableDrop: number | null } | null;
}

export interface CellPanel {
  /** One, unless the selection spans modes, which are never pooled; none when it holds no trial. */
  summaries: CellSummary[];
  failures: FailureGroups;
  answers: TrialPage;
}

/** A heatmap as its page is given it. */
export interface ShownHeatmap extends Omit<Heatmap, "doubts"> {
  doubts: DoubtNotice[];
  fold: Fold | null;
}

export function shownHeatmap(whole: Heatmap, study: string, view: View, namer: Namer): ShownHeatmap {
  const heatmap = { ...whole, doubts: shownDoubts(whole.doubts, namer) };
  const { grid } = heatmap;
  const part = "cells" in grid && foldGrid(grid);
  if (!part) return { ...heatmap, fold: null };
  const url = uiLink(study, "grid", { ...carried(view), target: DEFAULT_VIEW.target, bounds: DEFAULT_VIEW.bounds });
  return { ...heatmap, grid: part, fold: { shown: cellsIn(part).length, of: cellsIn(grid).length, url } };
}

/** The part of a view that its cell panel depends on. */
export function panelView(view: View): View {
  const { rows, columns, by, color, bounds, target, against, cursor } = DEFAULT_VIEW;
  return { ...view, rows, columns, by, color, bounds, target, against, cursor };
}
