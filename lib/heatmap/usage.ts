import { type Cell, costPerPass } from "@/lib/core/cell";
import { costPerPassText, formatDollars, formatSeconds, latencyText } from "@/lib/core/format";
import type { Colouring } from "@/lib/core/view";

/** The colourings by what the calls took, not by how they went. */
export const USAGES = {
  cost: {
    name: "Cost per right answer",
    contents: "cost per right answer (~ is an estimate from tokens), right answers, n",
    valueOf: costPerPass,
    format: formatDollars,
    describe: costPerPassText,
  },
  latency: {
    name: "Median latency",
    contents: "median latency, and the number of calls timed",
    valueOf: (cell: Cell) => cell.latency?.median ?? null,
    format: formatSeconds,
    describe: latencyText,
  },
};
export type UsageColouring = keyof typeof USAGES;

export function isUsage(colouring: Colouring): colouring is UsageColouring {
  return colouring in USAGES;
}

/** The ends of a logarithmic colour scale. */
export interface Range {
  low: number;
  high: number;
}

/** A narrower scale would paint a difference of a few percent as the whole range. */
const LEAST_RATIO = 4;
const STEPS = [0, 0.25, 0.5, 0.75, 1];

/** The scale that these cells need; null where none has a value above 0, or the colouring has a fixed scale. */
export function usageRange(cells: (Cell | null)[], colouring: Colouring): Range | null {
  if (!isUsage(colouring)) return null;
  const values = cells.map((cell) => (cell && USAGES[colouring].valueOf(cell)) ?? 0).filter((value) => value > 0);
  if (values.length === 0) return null;
  const low = values.reduce((least, value) => Math.min(least, value));
  return { low, high: values.reduce((most, value) => Math.max(most, value), low * LEAST_RATIO) };
}

/** Where a cell lies on the scale, from 0 to 1. Money spent on no right answer is at its top. */
export function levelOf(cell: Cell, colouring: UsageColouring, range: Range | null): number | null {
  const value = USAGES[colouring].valueOf(cell);
  if (value === null) return colouring === "cost" && cell.spend?.missing === 0 && cell.n > 0 ? 1 : null;
  return range && value > range.low ? Math.log(value / range.low) / Math.log(range.high / range.low) : 0;
}

export function legendSteps(colouring: UsageColouring, range: Range | null): { level: number; label: string }[] {
  if (!range) return [];
  return STEPS.map((level) => ({
    level,
    label: USAGES[colouring].format(range.low * (range.high / range.low) ** level),
  }));
}

/** In pixels: a digit of a cell's figure, and the room for a "~" and a group's border. */
const DIGIT_WIDTH = 8;
const SPARE_WIDTH = 16;
const LEAST_DIGITS = 5;

/** Wide enough for the longest figure on the scale, as one that lost its last digit would be another number. */
export function usageCellWidth(colouring: UsageColouring, range: Range | null): number {
  const lengths = legendSteps(colouring, range).map(({ label }) => label.length);
  return Math.max(LEAST_DIGITS, ...lengths) * DIGIT_WIDTH + SPARE_WIDTH;
}
