import { clsx } from "clsx";
import type { Estimate } from "@/lib/core/cell";
import { cellText, describeCell, detailOf, drawsInterval, isPartlyScored } from "@/lib/heatmap/cell-text";
import { type Look, paintCell } from "@/lib/heatmap/colour";
import type { MapCell } from "@/lib/heatmap/heatmap";
import { isUsage, type Range, usageCellWidth } from "@/lib/heatmap/usage";
import type { CellDrawing } from "./heatmap-grid";
import { paintStyle, type Variables } from "./legend";

/** The most characters that the narrowest cell holds in its usual type. */
const FIGURE_CHARACTERS = 4;

function intervalStyle({ lower, upper }: Pick<Estimate, "lower" | "upper">): Variables {
  return { "--from": `${(lower * 100).toFixed(1)}%`, "--to": `${(upper * 100).toFixed(1)}%` };
}

function CellWords({ cell, look, detailed }: { cell: MapCell; look: Look; detailed: boolean }) {
  const { figure, n, below, stressed } = cellText(cell, look);
  const tight = !detailed && figure.length > FIGURE_CHARACTERS;
  return (
    <>
      <div className={clsx("cell-figure", stressed && "failing", tight && "tight")}>{figure}</div>
      {cell.estimate && drawsInterval(look.color) && (
        <div className="cell-interval" style={intervalStyle(cell.estimate)} />
      )}
      {detailed && (
        <>
          <div>{below}</div>
          <div>{n}</div>
        </>
      )}
    </>
  );
}

/** How the heatmap draws a cell. `range` is the scale of a cost or a latency. */
export function accuracyDrawing(look: Look, range: Range | null = null): CellDrawing<MapCell> {
  return {
    paint: (cell) => paintStyle((theme) => paintCell(cell, look, theme, range)),
    narrowest: isUsage(look.color) ? usageCellWidth(look.color, range) : undefined,
    detail: detailOf(look),
    face: (cell, dense, detailed) => (
      <>
        {!dense && <CellWords cell={cell} look={look} detailed={detailed} />}
        {cell.flagged > 0 && <span className="cell-flag" />}
        {isPartlyScored(cell) && <span className="cell-uncounted" />}
      </>
    ),
    describe: (cell) => describeCell(cell, look.color),
  };
}
