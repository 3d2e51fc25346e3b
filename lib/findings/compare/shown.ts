import { compareLink } from "@/lib/core/compare-url";
import type { Dimension } from "@/lib/core/condition";
import { pageLink, uiLink } from "@/lib/core/links";
import { listedValues } from "@/lib/core/study";
import { carried, namedIn, type View } from "@/lib/core/view";
import { cellsIn, type Fold, foldGrid } from "@/lib/heatmap/fold";
import { pivot } from "@/lib/heatmap/pivot";
import { isSignificant } from "./text";
import { both, type Comparison, SIDES } from "./types";

/** A comparison as its page is given it: with only the cells that it draws, and counts of them all. */
export interface ShownComparison extends Comparison {
  tally: { cells: number; tested: number; differing: number };
  tooLarge: boolean;
  fold: Fold | null;
}

export function shownComparison(comparison: Comparison, view: View): ShownComparison {
  const { a, b, cells, axes, values } = comparison;
  const grid = pivot(cells, axes, values.run);
  const part = "cells" in grid && foldGrid(grid);
  const drawn = "tooLarge" in grid ? [] : part ? cellsIn(part) : cells;
  // A run that is drawn must be listed, as the list gives the runs their order.
  const named = (name: Dimension) => [
    ...namedIn(view, name),
    ...SIDES.flatMap((side) => comparison[side].at[name] ?? []),
    ...(name === "run" ? drawn.flatMap(({ at }) => at.run ?? []) : []),
  ];
  const link = compareLink(a.study, { a: a.at, b: b.at, with: b.study }, carried(view));
  const url = link.replace(pageLink(a.study, "findings/compare"), uiLink(a.study, "comparison"));
  return {
    ...comparison,
    ...both((side) => ({ ...comparison[side], values: listedValues(comparison[side].values, named) })),
    values: listedValues(values, named),
    cells: drawn,
    tally: {
      cells: cells.length,
      tested: cells.filter(({ test, unlike }) => test && unlike.length === 0).length,
      differing: cells.filter(isSignificant).length,
    },
    tooLarge: "tooLarge" in grid,
    fold: part ? { shown: drawn.length, of: cells.length, url } : null,
  };
}

export interface WholeMap extends Pick<Comparison, "cells"> {
  /** Oldest first. */
  runs: string[];
}
