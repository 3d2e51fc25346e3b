import type { Counts } from "@/lib/core/cell";
import type { Coordinates } from "@/lib/core/condition";
import { groupBy } from "@/lib/core/group";
import type { Proportion } from "@/lib/core/stats/difference";
import { fisherLower } from "@/lib/core/stats/fisher";
import { holm } from "@/lib/core/stats/holm";
import { mantelTrend } from "@/lib/core/stats/trend";
import { ALPHA } from "../types";

const BASELINE_RUNS = 5;
export const DEFAULT_MAX_DROP = 0.05;

/** 95% less 90% is a hair under 5 points in floating point. */
const ROUNDING = 1e-9;

export type Tallies = Pick<Counts, "n" | "passed" | "errors" | "unscored">;

/** A cell, or with only a model in `at` all of that model's cells, as the baseline and the run have it. */
export interface Pair {
  at: Coordinates;
  baseline: Proportion;
  current: Proportion;
}

export interface Change extends Pair {
  /** As a share; below 0 for a rise. */
  drop: number;
  /** One-sided. */
  p: number;
  adjusted: number;
  regressed: boolean;
}

/** A run, and the runs that are pooled as its baseline, by their labels. */
export interface Sides {
  run: string;
  baseline: string[];
}

export interface RunComparison extends Sides {
  /** The run's own, with the needle present. */
  cells: (Tallies & { at: Coordinates })[];
  /** How many of them have scored trials on both sides. */
  compared: number;
  /** The mean over those; null where there are none. */
  drop: number | null;
  /** The largest drop first. */
  regressions: { cells: Change[]; models: Change[] };
}

/** `labels` are the study's runs, oldest first. */
export function withBaseline(labels: string[], run: string): Sides {
  const place = labels.indexOf(run);
  return { run, baseline: labels.slice(Math.max(0, place - BASELINE_RUNS), Math.max(0, place)) };
}

export function sumOf(parts: readonly Partial<Tallies>[]): Tallies {
  const sum = (field: keyof Tallies) => parts.reduce((total, part) => total + (part[field] ?? 0), 0);
  return { n: sum("n"), passed: sum("passed"), errors: sum("errors"), unscored: sum("unscored") };
}

/** The cells' mean drop, weighted by the run's n, so that a run with more of the hard cells is not taken for a fall. */
export function meanDrop(pairs: readonly Pair[]): number {
  const missing = pairs.reduce(
    (sum, { baseline, current }) => sum + (current.n * baseline.passed) / baseline.n - current.passed,
    0,
  );
  const drop = missing / sumOf(pairs.map(({ current }) => current)).n;
  return Math.abs(drop) < ROUNDING ? 0 : drop;
}

/** Nothing where every cell is all passes or all failures, which leaves no test to make. */
function testModel(model: string | undefined, pairs: Pair[]) {
  const trend = mantelTrend(
    pairs.map(({ baseline, current }) => [
      { x: 0, ...baseline },
      { x: 1, ...current },
    ]),
  );
  if (!trend) return [];
  return {
    at: { model },
    baseline: sumOf(pairs.map(({ baseline }) => baseline)),
    current: sumOf(pairs.map(({ current }) => current)),
    drop: meanDrop(pairs),
    p: trend.z < 0 ? trend.p / 2 : 1 - trend.p / 2,
  };
}

/** Fisher's test for each cell and Mantel's for each model, under one Holm adjustment. Both sides of a pair have n > 0. */
export function judgePairs(pairs: Pair[], maxDrop: number): { cells: Change[]; models: Change[] } {
  const tests = [
    ...pairs.map((pair) => ({ ...pair, drop: meanDrop([pair]), p: fisherLower(pair.current, pair.baseline) })),
    ...[...groupBy(pairs, ({ at }) => at.model)].flatMap(([model, own]) => testModel(model, own)),
  ];
  const adjustedPs = holm(tests.map(({ p }) => p));
  const changes = tests.map((test, index) => {
    const adjusted = adjustedPs[index] ?? 1;
    return { ...test, adjusted, regressed: adjusted < ALPHA && test.drop >= maxDrop - ROUNDING };
  });
  return { cells: changes.slice(0, pairs.length), models: changes.slice(pairs.length) };
}
