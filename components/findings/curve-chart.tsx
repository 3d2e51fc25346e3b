"use client";

import { useRouter } from "next/navigation";
import { type KeyboardEvent, memo, type MouseEvent, type SyntheticEvent, useCallback, useState } from "react";
import { CartesianGrid, ErrorBar, Line, LineChart, XAxis, YAxis } from "recharts";
import { useNames } from "@/components/studies/names";
import { useStudy } from "@/components/studies/study-context";
import { useView } from "@/components/studies/use-view";
import { formatAccuracy } from "@/lib/core/format";
import { coordinatesLabel } from "@/lib/core/labels";
import { heatmapLink } from "@/lib/core/links";
import type { FactorValues } from "@/lib/core/study";
import type { View } from "@/lib/core/view";
import { type Curve, type CurveLine, type CurvePoint, type Drawn, pointView } from "@/lib/findings/curve";
import { linkedView } from "@/lib/findings/series";
import type { SeriesKey } from "@/lib/findings/types";

const STRESSED = {
  colour: "var(--ink)",
  width: 2.25,
  dash: undefined,
  shape: "M-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
};

/** Hues after Okabe and Ito. The dash and the marker tell the lines apart without them. */
const LOOKS = [
  { colour: "light-dark(#0072b2, #56b4e9)", dash: "5 3", shape: "M0-4L4 3H-4Z" },
  { colour: "light-dark(#c45500, #f0a23c)", dash: "1.5 2.5", shape: "M-3-3H3V3H-3Z" },
  { colour: "light-dark(#00805d, #3cc9a0)", dash: "9 3", shape: "M0-4.2L4.2 0L0 4.2L-4.2 0Z" },
  { colour: "light-dark(#a8508a, #e3a0c8)", dash: "7 2 1.5 2", shape: "M0 4L4-3H-4Z" },
  { colour: "var(--muted)", dash: "3 5", shape: "M-3-4L4 0L-3 4Z" },
];

function styleOf(look: CurveLine["look"]) {
  return look === "stressed" ? STRESSED : { ...STRESSED, width: 1.25, ...LOOKS[look] };
}

function Marker({ look }: Pick<CurveLine, "look">) {
  const { colour, shape } = styleOf(look);
  return (
    <path d={shape} strokeWidth={1.5} style={{ stroke: colour, fill: look === "stressed" ? colour : "var(--page)" }} />
  );
}

function CurveLegend({ lines }: { lines: CurveLine[] }) {
  if (lines.every(({ name }) => name === "")) return null;
  return (
    <ul aria-label="Lines" className="flex min-h-4 flex-wrap gap-x-3 text-xs text-muted">
      {lines.map(({ name, look }, index) => {
        const { colour, width, dash } = styleOf(look);
        return (
          <li key={index} className="flex min-w-0 items-center gap-1">
            <svg aria-hidden viewBox="-14 -6 28 12" className="h-3 w-7 shrink-0">
              <path d="M-14 0H14" strokeWidth={width} strokeDasharray={dash} style={{ stroke: colour }} />
              <Marker look={look} />
            </svg>
            <span className={look === "stressed" ? "font-medium text-ink" : "truncate"}>{name}</span>
          </li>
        );
      })}
    </ul>
  );
}

const TICK = { fill: "var(--muted)", fontSize: 11 };

/** Lines are set apart by this share of the axis, so that points that all sit at 100% can each be seen and chosen. */
const DODGE = 0.028;

/** Beyond this many points on a line, markers shrink and bars fade so that they do not cover it. */
const CROWDED = 12;

interface CurvePlotProps {
  curve: Curve;
  linkOf: (point: CurvePoint) => string;
}

/** Memoised, because a redraw would replace the point that has the focus. */
const CurvePlot = memo(function CurvePlot({ curve: { ticks, lines }, linkOf }: CurvePlotProps) {
  const { titled } = useNames();
  const first = ticks[0]?.x ?? 0;
  const last = ticks.at(-1)?.x ?? 0;
  const span = last - first || 1;
  const step = span * Math.min(DODGE, 1 / (ticks.length * (lines.length + 1)));
  const pad = span * 0.05 + (step * (lines.length - 1)) / 2;
  return (
    <LineChart
      responsive
      width="100%"
      height="100%"
      accessibilityLayer={false}
      margin={{ top: 16, right: 8, bottom: 0, left: 0 }}
    >
      <CartesianGrid vertical={false} stroke="var(--line)" />
      <XAxis
        type="number"
        dataKey="x"
        domain={[first - pad, last + pad]}
        ticks={ticks.map(({ x }) => x)}
        tickFormatter={(x) => ticks.find((tick) => tick.x === x)?.label ?? ""}
        interval="preserveStartEnd"
        height={22}
        tick={TICK}
        stroke="var(--edge)"
      />
      <YAxis
        domain={[0, 1]}
        ticks={[0, 0.25, 0.5, 0.75, 1]}
        tickFormatter={(share: number) => `${share * 100}%`}
        width={42}
        tick={TICK}
        tickLine={false}
        axisLine={false}
      />
      {lines.map(({ name, look, points }, row) => {
        const { colour, width, dash } = styleOf(look);
        const data = points.map(({ x, estimate: { accuracy, lower, upper } }) => ({
          x: x + step * (row - (lines.length - 1) / 2),
          accuracy,
          reach: [accuracy - lower, upper - accuracy],
        }));
        function dot({ cx = 0, cy = 0, index }: { cx?: number; cy?: number; index: number }) {
          const point = points[index];
          if (!point) return null;
          const named = point.positions || Object.keys(point.at).length === 1 ? ` · ${name}` : "";
          return (
            <a
              key={index}
              href={linkOf(point)}
              aria-label={`${coordinatesLabel(titled(point.at))}${named}: ${formatAccuracy(point)}`}
              tabIndex={row === 0 && index === 0 ? 0 : -1}
              data-point={`${row} ${index}`}
              className="group outline-none"
            >
              <g transform={`translate(${cx} ${cy}) scale(${points.length > CROWDED ? 0.6 : 1})`}>
                <circle
                  r={7}
                  strokeWidth={2}
                  className="fill-transparent group-hover:stroke-edge group-focus-visible:stroke-accent"
                />
                <Marker look={look} />
              </g>
            </a>
          );
        }
        return (
          <Line
            key={row}
            data={data}
            dataKey="accuracy"
            stroke={colour}
            strokeWidth={width}
            strokeDasharray={dash}
            dot={dot}
            activeDot={false}
            isAnimationActive={false}
          >
            <ErrorBar
              dataKey="reach"
              direction="y"
              width={2}
              stroke={colour}
              strokeWidth={1}
              strokeOpacity={points.length > CROWDED ? 0.12 : 0.5}
              isAnimationActive={false}
            />
          </Line>
        );
      })}
    </LineChart>
  );
});

const MOVES: Record<string, [lines: number, points: number]> = {
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
};

const pointUnder = ({ target }: SyntheticEvent) => (target instanceof Element ? target.closest("[data-point]") : null);

interface Props {
  label: string;
  curve: Drawn;
  at: SeriesKey;
  values: FactorValues;
  view: Pick<View, "verdict" | "level">;
}

/** One tab stop. Its height is fixed before Recharts measures it, so nothing moves when it draws. */
export function CurveChart({ label, curve, at, values, view: { verdict, level } }: Props) {
  const { slug } = useStudy();
  const { shown } = useView();
  const router = useRouter();
  const [readout, setReadout] = useState<string | null>(null);
  const linkOf = useCallback(
    (point: CurvePoint) => heatmapLink(slug, linkedView(shown, { verdict, level, ...pointView(at, point, values) })),
    [slug, shown, verdict, level, at, values],
  );
  if ("missing" in curve) {
    return (
      <p className="grid h-52 place-items-center rounded-md bg-wash p-4 text-center text-muted">{curve.missing}</p>
    );
  }
  const { lines } = curve;

  const read = (event: SyntheticEvent) => setReadout(pointUnder(event)?.getAttribute("aria-label") ?? null);
  function open(event: MouseEvent) {
    const href = pointUnder(event)?.getAttribute("href");
    if (!href || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    router.push(href);
  }
  function move(event: KeyboardEvent) {
    const step = MOVES[event.key];
    const from = pointUnder(event)?.getAttribute("data-point");
    if (!step || !from || event.altKey || event.metaKey) return;
    event.preventDefault();
    const [row = 0, index = 0] = from.split(" ").map(Number);
    const last = (lines[row + step[0]]?.points.length ?? 0) - 1;
    const to = `${row + step[0]} ${Math.min(index + step[1], last)}`;
    event.currentTarget.querySelector<SVGElement>(`[data-point="${to}"]`)?.focus();
  }

  return (
    <div role="group" aria-label={label} className="min-w-0">
      <CurveLegend lines={lines} />
      <div
        className="h-40 [&_:not(a)]:outline-none"
        onClick={open}
        onKeyDown={move}
        onFocus={read}
        onMouseOver={read}
        onBlur={() => setReadout(null)}
        onMouseLeave={() => setReadout(null)}
      >
        <CurvePlot curve={curve} linkOf={linkOf} />
      </div>
      <p className="line-clamp-2 h-8 text-center text-xs tabular-nums">
        {readout ?? <span className="text-muted">{curve.axis}</span>}
      </p>
    </div>
  );
}
