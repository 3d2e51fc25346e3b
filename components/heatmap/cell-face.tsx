import { clsx } from "clsx";
import { formatAccuracy, meanScoreText, plural, points } from "@/lib/core/format";
import type { Colouring } from "@/lib/core/view";
import { cellText, paintCell } from "@/lib/heatmap/colour";
import type { MapCell } from "@/lib/heatmap/heatmap";
import { isUsage, type Range, usageCellWidth, USAGES } from "@/lib/heatmap/usage";
import type { CellDrawing } from "./heatmap-grid";
import { paintStyle } from "./legend";

export function CellFace({ cell, colouring, dense }: { cell: MapCell; colouring: Colouring; dense: boolean }) {
  const { estimate } = cell;
  const { figure, n, below, stressed } = cellText(cell, colouring);
  return (
    <>
      {!dense && (
        <>
          <div className={clsx("cell-figure", stressed && "failing")}>{figure}</div>
          <div>{below}</div>
          <div>{n}</div>
        </>
      )}
      {!dense && estimate && !isUsage(colouring) && (
        <span
          className="cell-interval"
          style={{
            left: `${(estimate.lower * 100).toFixed(1)}%`,
            right: `${(100 - estimate.upper * 100).toFixed(1)}%`,
          }}
        />
      )}
      {cell.flagged > 0 && <span className="cell-flag" />}
      {estimate && cell.errors + cell.unscored > 0 && <span className="cell-uncounted" />}
    </>
  );
}

/** How the heatmap draws a cell. `range` is the scale of a cost or a latency. */
export function accuracyDrawing(colouring: Colouring, range: Range | null = null): CellDrawing<MapCell> {
  return {
    paint: (cell) => paintStyle((theme) => paintCell(cell, colouring, theme, range)),
    narrowest: isUsage(colouring) ? usageCellWidth(colouring, range) : undefined,
    face: (cell, dense) => <CellFace cell={cell} colouring={colouring} dense={dense} />,
    describe: (cell) =>
      [
        formatAccuracy(cell),
        cell.score && `mean score ${meanScoreText(cell.score)}`,
        isUsage(colouring) && (USAGES[colouring].describe(cell) ?? `${colouring} unknown`),
        cell.change && `${points(cell.change)} points against the other verdict`,
        cell.flagged > 0 && plural(cell.flagged, "flagged answer"),
      ]
        .filter(Boolean)
        .join("; "),
  };
}
