import type { CSSProperties, ReactNode } from "react";
import { Term } from "@/components/ui/term";
import type { View } from "@/lib/core/view";
import { detailOf, drawsInterval } from "@/lib/heatmap/cell-text";
import type { Paint, Theme } from "@/lib/heatmap/colour";
import { isDense } from "@/lib/heatmap/grid-layout";
import type { MapCell } from "@/lib/heatmap/heatmap";
import { CHANGE_STEPS, legendOf, type Step } from "@/lib/heatmap/legend";
import type { Grid } from "@/lib/heatmap/pivot";

export type Variables = CSSProperties & Record<`--${string}`, string | undefined>;

/** The style of a `.painted` element. The server does not know the reader's theme, so it gives both. */
export function paintStyle(paint: (theme: Theme) => Paint | null): Variables | undefined {
  const light = paint("light");
  const dark = paint("dark");
  if (!light || !dark) return undefined;
  return { "--fill": light.fill, "--text": light.ink, "--fill-dark": dark.fill, "--text-dark": dark.ink };
}

function Swatches({ steps }: { steps: Step[] }) {
  return (
    <span className="flex gap-px">
      {steps.map(({ label, paint }, index) => (
        <span
          key={index}
          className="painted min-w-7 px-1 text-center text-[10px] leading-4 tabular-nums"
          style={paintStyle(paint)}
        >
          {label}
        </span>
      ))}
    </span>
  );
}

export function LegendEntry({ children }: { children: ReactNode }) {
  return <li className="flex items-center gap-1.5">{children}</li>;
}

export const ChangeScale = () => <Swatches steps={CHANGE_STEPS} />;

function Mark({ className, children }: { className: string; children: ReactNode }) {
  return (
    <LegendEntry>
      <span aria-hidden className="relative size-3.5 border">
        <span className={className} />
      </span>
      {children}
    </LegendEntry>
  );
}

const SAMPLE_INTERVAL: Variables = { "--from": "45%", "--to": "85%", width: 28, margin: 0 };

export function Legend({ view, grid }: { view: View; grid: Grid<MapCell> }) {
  const { name, steps, note, marks } = legendOf(view, grid);
  const dense = isDense(grid, detailOf(view));
  return (
    <ul aria-label="Legend" className="flex flex-wrap items-center gap-x-4 gap-y-1.5 text-xs text-muted">
      <LegendEntry>
        {name} <Swatches steps={steps} />
      </LegendEntry>
      {!dense && drawsInterval(view.color) && (
        <LegendEntry>
          <span aria-hidden className="cell-interval text-ink" style={SAMPLE_INTERVAL} />
          <Term name="bounds">{view.level}% bounds</Term>
        </LegendEntry>
      )}
      {view.color === "accuracy" && <LegendEntry>paler: fewer trials</LegendEntry>}
      {dense ? <LegendEntry>Numbers show on hover or focus</LegendEntry> : note && <LegendEntry>{note}</LegendEntry>}
      {marks.notRun && (
        <LegendEntry>
          <span aria-hidden>·</span> not run
        </LegendEntry>
      )}
      {marks.blank && <Mark className="hatched absolute inset-0">{marks.blank}</Mark>}
      {marks.uncounted && <Mark className="cell-uncounted">some not scored</Mark>}
      {marks.flagged && <Mark className="cell-flag">flagged</Mark>}
      {marks.unlike && <LegendEntry>* not comparable: the models have different probes</LegendEntry>}
    </ul>
  );
}
