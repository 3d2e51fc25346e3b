import { useMemo } from "react";
import { accuracyDrawing } from "@/components/heatmap/cell-face";
import { HeatmapGrid } from "@/components/heatmap/heatmap-grid";
import { Legend } from "@/components/heatmap/legend";
import { Notice } from "@/components/ui/notice";
import { formatAccuracy, formatCount } from "@/lib/core/format";
import { paperTitles } from "@/lib/core/labels";
import { DEFAULT_VIEW } from "@/lib/core/view";
import { pivot } from "@/lib/heatmap/pivot";
import type { ImportPreview } from "@/lib/import/report";

const DRAWING = accuracyDrawing(DEFAULT_VIEW);

export function PreviewMap({ preview: { cells, axes, unit, totals, simulated } }: { preview: ImportPreview }) {
  const grid = useMemo(() => pivot(cells, axes, [], unit), [cells, axes, unit]);
  const titles = useMemo(() => paperTitles(cells.flatMap(({ at }) => at.probe ?? [])), [cells]);
  if (totals.length === 0) return null;
  return (
    <section className="space-y-2">
      <h3 className="font-semibold">The heatmap that these files give</h3>
      {simulated && <Notice>Simulated data: some or all of these answers came from no real model.</Notice>}
      {totals.map((cell) => (
        <p key={cell.at.mode} className="text-muted tabular-nums">
          {cell.at.mode === "present" ? "Overall" : `Control (${cell.at.mode ?? ""})`}: {formatAccuracy(cell)}
        </p>
      ))}
      {"tooLarge" in grid ? (
        <p className="text-muted">
          With {formatCount(grid.tooLarge.rows)} rows and {formatCount(grid.tooLarge.columns)} columns it is too large
          to draw. Check that no factor is read from a column that differs on every row.
        </p>
      ) : (
        cells.length > 0 && (
          <>
            <div className="isolate max-h-[70dvh] overflow-auto">
              <HeatmapGrid
                grid={grid}
                label="Preview of accuracy"
                titles={titles}
                drawing={DRAWING}
                selected={null}
                onSelect={() => undefined}
              />
            </div>
            <Legend view={DEFAULT_VIEW} grid={grid} />
          </>
        )
      )}
    </section>
  );
}
