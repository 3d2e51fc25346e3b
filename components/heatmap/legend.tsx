import type { CSSProperties, ReactNode } from "react";
import { Term } from "@/components/ui/term";
import { points } from "@/lib/core/format";
import type { View } from "@/lib/core/view";
import { type Paint, paintChange, paintLevel, paintShare, type Theme } from "@/lib/heatmap/colour";
import { isUsage, legendSteps, type Range, USAGES } from "@/lib/heatmap/usage";

export type Variables = CSSProperties & Record<`--${string}`, string | undefined>;

/** The style of a `.painted` element. The server does not know the reader's theme, so it gives both. */
export function paintStyle(paint: (theme: Theme) => Paint | null): Variables | undefined {
  const light = paint("light");
  const dark = paint("dark");
  if (!light || !dark) return undefined;
  return { "--fill": light.fill, "--text": light.ink, "--fill-dark": dark.fill, "--text-dark": dark.ink };
}

const SHARES = [0, 0.25, 0.5, 0.75, 0.9, 0.99, 1];
const SHARE_NAMES = { accuracy: "Accuracy", lower: "Lower bound", score: "Mean score, % of its scale" };
const CHANGES = [-1, -0.5, -0.1, 0, 0.1, 0.5, 1];

function Swatch({ paint, children }: { paint: (theme: Theme) => Paint; children: ReactNode }) {
  return (
    <span className="painted min-w-7 px-1 text-center text-[10px] leading-4 tabular-nums" style={paintStyle(paint)}>
      {children}
    </span>
  );
}

export function LegendEntry({ children }: { children: ReactNode }) {
  return <li className="flex items-center gap-1.5 whitespace-nowrap">{children}</li>;
}

export function ChangeScale() {
  return (
    <span className="flex gap-px">
      {CHANGES.map((change) => (
        <Swatch key={change} paint={(theme) => paintChange(change, theme)}>
          {points(change, 0)}
        </Swatch>
      ))}
    </span>
  );
}

function Scale({ view, range }: { view: View; range: Range | null }) {
  if (isUsage(view.color)) {
    return (
      <LegendEntry>
        {USAGES[view.color].name}
        <span className="flex gap-px">
          {legendSteps(view.color, range).map(({ level, label }) => (
            <Swatch key={level} paint={(theme) => paintLevel(level, theme)}>
              {label}
            </Swatch>
          ))}
        </span>
      </LegendEntry>
    );
  }
  if (view.color === "change") {
    return (
      <LegendEntry>
        Points, {view.verdict} less {view.against} <ChangeScale />
      </LegendEntry>
    );
  }
  return (
    <LegendEntry>
      {SHARE_NAMES[view.color]}
      <span className="flex gap-px">
        {SHARES.map((share) => (
          <Swatch key={share} paint={(theme) => paintShare(share, 0, theme)}>
            {share * 100}
          </Swatch>
        ))}
      </span>
    </LegendEntry>
  );
}

const Mark = ({ className }: { className: string }) => (
  <span aria-hidden className="relative size-3.5 border">
    <span className={className} />
  </span>
);

function Contents({ view: { color, level } }: { view: View }) {
  if (isUsage(color)) return USAGES[color].contents;
  if (color === "score") return "mean score, n";
  return (
    <>
      accuracy{color === "change" && " or its change"}, <Term name="bounds">{level}% bounds</Term>, n
    </>
  );
}

export function Legend({ view, dense = false, range = null }: { view: View; dense?: boolean; range?: Range | null }) {
  return (
    <ul aria-label="Legend" className="flex flex-wrap items-center gap-x-4 gap-y-1.5 text-xs text-muted">
      <Scale view={view} range={range} />
      {view.color === "accuracy" && (
        <LegendEntry>
          <Swatch paint={(theme) => paintShare(1, 0.84, theme)}>100</Swatch> faded: wide bounds
        </LegendEntry>
      )}
      <LegendEntry>
        <span className="whitespace-normal">
          {dense ? "On hover or focus" : "In a cell"}: <Contents view={view} />
        </span>
      </LegendEntry>
      <LegendEntry>
        <span aria-hidden>·</span> not run
      </LegendEntry>
      <LegendEntry>
        <Mark className="hatched absolute inset-0" /> {isUsage(view.color) ? "unknown" : "none scored"}
      </LegendEntry>
      <LegendEntry>
        <Mark className="cell-uncounted" /> some not scored
      </LegendEntry>
      <LegendEntry>
        <Mark className="cell-flag" /> flagged
      </LegendEntry>
    </ul>
  );
}
