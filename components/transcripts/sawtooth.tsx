"use client";

import { type KeyboardEvent, type MouseEvent, useState } from "react";
import { Link } from "@/components/ui/link";
import { formatCount } from "@/lib/core/format";
import { valueLabel } from "@/lib/core/labels";
import { displayLine } from "@/lib/core/text";
import { type Lane, type Mark, type Point, roundStep, type Rule } from "@/lib/transcripts/sawtooth";

const MARKS: Record<Mark["kind"], { name: string; colour: string; dash?: string; letter?: string }> = {
  auto: { name: "Automatic compaction", colour: "var(--warn)", dash: "4 3", letter: "A" },
  manual: { name: "Manual compaction", colour: "var(--pass)", letter: "M" },
  cut: { name: "Compaction, trigger not logged", colour: "var(--muted)", dash: "1.5 3", letter: "C" },
  reset: { name: "Reset to its notes", colour: "var(--pass)", dash: "4 3", letter: "N" },
  rollback: { name: "Rollback", colour: "var(--ink)", dash: "8 3 2 3", letter: "R" },
  failure: { name: "Failed tool call", colour: "var(--fail)" },
};

const RULES = { window: { colour: "var(--muted)", dash: undefined }, safe: { colour: "var(--pass)", dash: "6 4" } };

/** A rule this many times higher than the line would flatten it, so it is named in the legend instead. */
const MOST_HEADROOM = 4;
/** Beyond this many, dots and letters would cover each other, and cuts would hide the line. */
const CROWDED = 40;

/** Each gives a place in percent of the plot. */
interface Scales {
  x: (step: number) => number;
  y: (tokens: number) => number;
}

function steps(from: number, to: number, most: number): number[] {
  const step = roundStep(to - from, most);
  const first = Math.ceil(from / step);
  return Array.from({ length: Math.floor(to / step) - first + 1 }, (_, index) => (first + index) * step);
}

/** Stretched to fill its box, so it needs no measuring and is whole in the server's HTML. */
function Trace({ lane: { points, marks }, scales: { x, y }, small }: { lane: Lane; scales: Scales; small?: boolean }) {
  const line = points.map((point) => `${x(point.x).toFixed(2)},${y(point.y).toFixed(1)}`).join(" ");
  const floor = [points.at(-1), points[0]].map((point) => `${x(point?.x ?? 0)},100`).join(" ");
  const crowded = marks.filter(({ kind }) => kind !== "failure").length > CROWDED;
  return (
    <>
      <svg viewBox="0 0 100 100" preserveAspectRatio="none" overflow="visible">
        <polygon points={`${line} ${floor}`} fill="var(--accent)" opacity={0.12} />
        <polyline
          points={line}
          fill="none"
          stroke="var(--accent)"
          strokeWidth={1.5}
          strokeLinejoin="round"
          vectorEffect="non-scaling-stroke"
        />
      </svg>
      {points.length <= CROWDED &&
        points.map((point) => (
          <circle key={point.x} cx={`${x(point.x)}%`} cy={`${y(point.y)}%`} r={2} fill="var(--accent)" />
        ))}
      {marks.map((mark, index) => {
        const { colour, dash, letter } = MARKS[mark.kind];
        const at = `${x(mark.x).toFixed(2)}%`;
        if (!letter) return <rect key={index} x={at} y="100%" width={1.5} height={7} fill={colour} />;
        return (
          <g key={index}>
            <line x1={at} x2={at} y2={crowded ? 8 : "100%"} stroke={colour} strokeDasharray={dash} />
            {!crowded && !small && (
              <text x={at} y={-3} textAnchor="middle" fill={colour} className="font-semibold">
                {letter}
              </text>
            )}
          </g>
        );
      })}
    </>
  );
}

function Legend({ lanes, above, names }: { lanes: Lane[]; above: Rule[]; names: Record<string, string> }) {
  const drawn = new Set<string>(lanes.flatMap(({ marks }) => marks.map(({ kind }) => kind)));
  return (
    <ul aria-label="Legend" className="flex flex-wrap gap-x-4 gap-y-1 text-xs text-muted">
      {Object.entries(MARKS)
        .filter(([kind]) => drawn.has(kind))
        .map(([kind, { name, colour, letter = "|" }]) => (
          <li key={kind}>
            <b style={{ color: colour }}>{letter}</b> {names[kind] ?? name}
          </li>
        ))}
      {above.map(({ label }) => (
        <li key={label}>↑ {displayLine(label)}, far above the chart</li>
      ))}
    </ul>
  );
}

interface Props {
  /** What a step is called, such as "Call". */
  step: string;
  /** The first is drawn large, and the rest under it on the same scales. `thin` makes a long one light. */
  lanes: [Lane, ...Lane[]];
  rules: Rule[];
  /** What the legend calls a kind of mark, where that is not what a transcript calls it. */
  markNames?: Partial<Record<Mark["kind"], string>>;
  /** The step that is marked, in the first lane. */
  chosen?: Point | null;
  onChoose?: (step: number) => void;
  /** For the arrow keys. */
  onStep?: (by: number) => void;
}

/** The context's size, step by step. */
export function Sawtooth({ step, lanes, rules, markNames = {}, chosen = null, onChoose, onStep }: Props) {
  const [hovered, hover] = useState<Point | null>(null);
  const [main, ...others] = lanes;
  const first = main.points[0]?.x ?? 1;
  const last = Math.max(first, ...lanes.map(({ points }) => points.at(-1)?.x ?? first));
  const peak = Math.max(1, ...lanes.flatMap(({ points }) => points.map(({ y }) => y)));
  const near = rules.filter(({ y }) => y <= peak * MOST_HEADROOM);
  const top = Math.max(peak, ...near.map(({ y }) => y)) * 1.08;
  const scales: Scales = {
    x: (at) => ((at - first + 0.5) / (last - first + 1)) * 100,
    y: (tokens) => 100 - (tokens / top) * 100,
  };

  function pointUnder({ clientX, currentTarget }: MouseEvent): Point | null {
    const { left, width } = currentTarget.getBoundingClientRect();
    const gap = (point: Point) => Math.abs(scales.x(point.x) - ((clientX - left) / width) * 100);
    return main.points.reduce<Point | null>((best, point) => (best && gap(best) <= gap(point) ? best : point), null);
  }

  function move(event: KeyboardEvent) {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by || event.altKey || event.metaKey) return;
    event.preventDefault();
    onStep?.(by);
  }

  const read = hovered ?? chosen;
  return (
    <figure className="space-y-2">
      <Legend names={markNames} lanes={lanes} above={rules.filter((rule) => !near.includes(rule))} />
      <div className="pt-4 pr-2 pl-11 text-[0.6875rem] tabular-nums">
        <svg
          role="img"
          aria-label={`${displayLine(main.label)}.${onStep ? " Use the arrow keys to step through it." : ""}`}
          tabIndex={onStep && 0}
          className={`h-64 w-full overflow-visible ${onChoose ? "cursor-pointer" : ""}`}
          onMouseMove={(event) => hover(pointUnder(event))}
          onMouseLeave={() => hover(null)}
          onClick={(event) => onChoose?.(pointUnder(event)?.x ?? first)}
          onKeyDown={move}
        >
          {steps(0, top, 6).map((tokens) => (
            <svg key={tokens} y={`${scales.y(tokens)}%`} overflow="visible">
              <line x2="100%" stroke="var(--line)" />
              <text x={-6} y={4} textAnchor="end" fill="var(--muted)">
                {valueLabel("length", String(tokens))}
              </text>
            </svg>
          ))}
          {steps(first, last, 8).map((at) => (
            <text key={at} x={`${scales.x(at)}%`} y="100%" dy={20} textAnchor="middle" fill="var(--muted)">
              {formatCount(at)}
            </text>
          ))}
          <Trace lane={main} scales={scales} />
          {near.map(({ y, kind, label }) => (
            <svg key={label} y={`${scales.y(y)}%`} overflow="visible">
              <line x2="100%" stroke={RULES[kind].colour} strokeDasharray={RULES[kind].dash} />
              <text
                x={kind === "window" ? "100%" : 4}
                y={-4}
                textAnchor={kind === "window" ? "end" : "start"}
                fill={RULES[kind].colour}
                className="stroke-page stroke-3 [paint-order:stroke]"
              >
                {displayLine(label)}
              </text>
            </svg>
          ))}
          {[chosen, hovered].map(
            (point, index) =>
              point && (
                <svg key={index} x={`${scales.x(point.x)}%`} overflow="visible" opacity={point === chosen ? 1 : 0.5}>
                  <line y2="100%" stroke="var(--ink)" />
                  <circle cy={`${scales.y(point.y)}%`} r={3.5} fill="var(--ink)" />
                </svg>
              ),
          )}
        </svg>
        <p className="mt-6 text-center text-xs">
          {read ? (
            `${step} ${formatCount(read.x)}: ${formatCount(read.y)} tokens`
          ) : (
            <span className="text-muted">Tokens in context, by {step.toLowerCase()}</span>
          )}
        </p>
        {others.map((lane, index) => (
          <div key={index} className="mt-2">
            <p className="truncate text-xs text-muted">
              {lane.href ? (
                <Link href={lane.href} className="link">
                  {displayLine(lane.label)}
                </Link>
              ) : (
                displayLine(lane.label)
              )}
            </p>
            <svg aria-hidden className="h-10 w-full overflow-visible border-b">
              <Trace lane={lane} scales={scales} small />
            </svg>
          </div>
        ))}
      </div>
    </figure>
  );
}
