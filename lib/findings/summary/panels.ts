import { costPerPass } from "@/lib/core/cell";
import { MISSING, numberIn } from "@/lib/core/condition";
import { formatDollars } from "@/lib/core/format";
import { groupBy } from "@/lib/core/group";
import { valueLabel } from "@/lib/core/labels";
import { type Axis, logTicks } from "../line-chart";
import { lengthsOf, usualLength } from "./figures";
import type { ModelRow, Point, Summary } from "./types";

// What the summary's chart shows: which points lie where along each kind of axis.

export const CHART_KINDS = ["length", "window", "cost"] as const;
export type ChartKind = (typeof CHART_KINDS)[number];

export interface Against {
  /** What accuracy is drawn against. */
  kind?: ChartKind;
  /** The length at which costs are compared. */
  length?: string;
  /** Each model's context window in tokens. */
  windows?: ReadonlyMap<string, number>;
}

export interface Trace {
  row: ModelRow;
  /** Its place among the rows, which gives it the same look against any axis. */
  place: number;
  points: { x: number; point: Point }[];
}

export interface Panel extends Axis {
  traces: Trace[];
}

type Placing = (row: ModelRow, point: Point) => number | null;

function tracesOf(rows: ModelRow[], placing: Placing): Trace[] {
  return rows.flatMap((row, place) => {
    const points = row.curve.flatMap((point) => {
      const x = placing(row, point);
      return x === null ? [] : [{ x, point }];
    });
    return points.length > 0 ? [{ row, place, points }] : [];
  });
}

function lengthPanel(rows: ModelRow[], unit: string): Panel {
  const lengths = lengthsOf(rows);
  const logged = lengths.every((length) => numberIn(length));
  const scale = new Map(lengths.map((length, rank) => [length, logged ? Math.log2(Number(length)) : rank]));
  const ticks = [...scale].map(([length, x]) => ({ x, label: valueLabel("length", length) }));
  const name = unit === MISSING || unit === "label" ? "Context length" : `Context length in ${unit}`;
  return {
    title: lengths.length > 1 ? `${name} (${logged ? "log scale" : "evenly spaced"})` : name,
    ticks: [...ticks.slice(-1), ...ticks.slice(0, -1)],
    traces: tracesOf(rows, (_, { length }) => scale.get(length) ?? null),
  };
}

function logPanel(title: string, traces: Trace[], label: (value: number) => string): Panel {
  const xs = traces.flatMap(({ points }) => points.map(({ x }) => x));
  return { title, ticks: logTicks(xs, label), traces };
}

const logOf = (value: number | null) => (value ? Math.log10(value) : null);

/** A length as a share of its model's window, where both are in tokens and known. */
export function windowShare({ at }: ModelRow, length: string, windows: Against["windows"]): number | null {
  const window = windows?.get(at.model);
  const tokens = at.unit === "tokens" ? numberIn(length) : null;
  return window && tokens !== null ? tokens / window : null;
}

export function panelsOf(
  { rows }: Summary,
  { kind = "length", length = usualLength(rows), windows }: Against,
): Panel[] {
  if (kind === "length") return [...groupBy(rows, ({ at }) => at.unit)].map(([unit, own]) => lengthPanel(own, unit));
  if (kind === "window") {
    const traces = tracesOf(rows, (row, point) => logOf(windowShare(row, point.length, windows)));
    return [
      logPanel(
        "Share of the model's window (log scale)",
        traces,
        (share) => `${Number((share * 100).toPrecision(2))}%`,
      ),
    ];
  }
  const traces = tracesOf(rows, (_, point) => (point.length === length ? logOf(costPerPass(point)) : null));
  const estimated = traces.some(({ points }) => points.some(({ point }) => point.spend?.estimated));
  const where = length === MISSING ? "" : ` at ${valueLabel("length", length)}`;
  return [
    logPanel(`Dollars per right answer${where} (${estimated ? "estimated, " : ""}log scale)`, traces, formatDollars),
  ];
}

/** The rows that a chart of this kind has no place for. */
export function undrawnRows(summary: Summary, options: Against): ModelRow[] {
  const drawn = new Set(panelsOf(summary, options).flatMap(({ traces }) => traces.map(({ row }) => row)));
  return summary.rows.filter((row) => !drawn.has(row));
}
