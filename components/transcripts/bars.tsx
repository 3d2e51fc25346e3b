import type { ReactNode } from "react";
import { roundStep } from "@/lib/transcripts/sawtooth";

export interface Bar {
  /** Shares, stacked from the bottom, each with its series' place. */
  parts: { share: number; series: number }[];
  bounds?: { lower: number; upper: number } | null;
}

export interface Column {
  /** Written under its right edge, as columns are bands that meet. */
  edge: string;
  /** Shown on hover. */
  hint: string;
  bars: Bar[];
}

interface Props {
  title: string;
  axis: string;
  series: { name: string; colour: string }[];
  columns: Column[];
  /** Drawn upright, at a share of the width. */
  rules?: { at: number; label: string }[];
}

const heightOf = ({ parts }: Bar) => parts.reduce((total, { share }) => total + share, 0);

/** Shares by band. It is a picture of a table that the page also has, so a screen reader skips it. */
export function Bars({ title, axis, series, columns, rules = [] }: Props): ReactNode {
  // Wide bounds on a few calls are cut off at the top, so that they do not flatten the rest.
  const bars = columns.flatMap((column) => column.bars);
  const tallest = Math.max(0.01, ...bars.map(heightOf));
  const reach = Math.min(tallest * 1.5, Math.max(tallest, ...bars.map(({ bounds }) => bounds?.upper ?? 0)));
  const step = roundStep(reach * 100, 4);
  const lines = Array.from({ length: Math.ceil((reach * 100) / step) + 1 }, (_, line) => line * step);
  const up = (share: number) => `${Math.min(100, (share * 1e4) / (lines.at(-1) ?? 100)).toFixed(1)}%`;
  return (
    <figure className="min-w-0 space-y-2">
      <figcaption className="flex flex-wrap gap-x-3 text-xs text-muted">
        <span className="font-medium text-ink">{title}</span>
        {series.map(({ name, colour }) => (
          <span key={name} className="flex items-center gap-1">
            <span className="size-2.5 rounded-xs" style={{ background: colour }} /> {name}
          </span>
        ))}
      </figcaption>
      <div aria-hidden className="pt-3 pr-4 pl-9 text-[0.6875rem] text-muted tabular-nums">
        <div className="relative flex h-36">
          {lines.map((line) => (
            <div key={line} className="absolute inset-x-0 border-t" style={{ bottom: up(line / 100) }}>
              <span className="absolute -top-2 right-full pr-1.5">{line}%</span>
            </div>
          ))}
          {columns.map(({ edge, hint, bars: own }, index) => (
            <div
              key={edge}
              title={hint}
              className="relative flex min-w-0 flex-1 justify-center gap-px px-[0.8%] hover:bg-hover/60"
            >
              {own.map(({ parts, bounds }, place) => (
                <div key={place} className="relative flex max-w-12 flex-1 flex-col-reverse">
                  {parts.map((part) => (
                    <div
                      key={part.series}
                      style={{ height: up(part.share), background: series[part.series]?.colour }}
                    />
                  ))}
                  {bounds && (
                    <div
                      className="absolute left-1/2 w-px bg-ink"
                      style={{ bottom: up(bounds.lower), top: `calc(100% - ${up(bounds.upper)})` }}
                    />
                  )}
                </div>
              ))}
              <span
                className={`absolute top-full right-0 translate-x-1/2 pt-1 ${columns.length > 7 && index % 2 === 0 ? "max-sm:hidden" : ""}`}
              >
                {edge}
              </span>
            </div>
          ))}
          {rules.map(({ at, label }) => (
            <div
              key={label}
              className="pointer-events-none absolute inset-y-0 border-l border-dashed border-ink"
              style={{ left: `${at * 100}%` }}
            >
              <span className="absolute -top-4 -translate-x-1/2 whitespace-nowrap text-ink">{label}</span>
            </div>
          ))}
        </div>
        <p className="mt-6 text-center">{axis}</p>
      </div>
    </figure>
  );
}
