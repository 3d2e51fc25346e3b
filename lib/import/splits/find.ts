import normalCdf from "@stdlib/stats-base-dists-normal-cdf";
import { coordinatesKey, DIMENSIONS } from "@/lib/core/condition";
import { formatCount, percent, plural } from "@/lib/core/format";
import { groupBy } from "@/lib/core/group";
import { contentId } from "@/lib/core/ids";
import type { HiddenSplit } from "@/lib/core/split";
import type { Proportion } from "@/lib/core/stats/difference";
import { stratifiedTest } from "@/lib/core/stats/stratified";
import { displayLine } from "@/lib/core/text";
import { factorFor } from "../factors/values";
import { isRestatement, kindOfName, type Valued } from "./restatements";
import { type Observation, TrialSample } from "./sample";

/** For all the columns together. Strict, because a warning that is often false is soon ignored. */
const SPLIT_ALPHA = 0.01;
/** A smaller difference within cells is not worth a factor, however sure it is. */
const LEAST_DIFFERENCE = 0.1;
const MOST_SPLITS = 3;
const VALUES_NAMED = 4;
const VALUE_CHARS = 40;

const isScored = ({ outcome }: Observation) => outcome === "pass" || outcome === "fail";
const proportionOf = (rows: Observation[]): Proportion => ({
  n: rows.length,
  passed: rows.filter(({ outcome }) => outcome === "pass").length,
});

/** The scored trials of a cell in which a column takes several values. */
interface DividedCell {
  rows: Valued[];
  all: Proportion;
  byValue: Map<string, Proportion>;
}

function dividedCells(cells: Valued[][]): DividedCell[] {
  return cells.flatMap((cell) => {
    const rows = cell.filter(isScored);
    const groups = [...groupBy(rows, ({ value }) => value)];
    if (groups.length < 2) return [];
    return {
      rows,
      all: proportionOf(rows),
      byValue: new Map(groups.map(([value, own]) => [value, proportionOf(own)])),
    };
  });
}

/** Whether items recur, and keep their value of the column. Their trials then tell no more than the items do. */
function belongsToItems(cells: DividedCell[]): boolean {
  const items = cells.flatMap(({ rows }) => rows.flatMap(({ item }) => item ?? []));
  const keepsValue = ({ rows }: DividedCell) =>
    [...groupBy(rows, ({ item, id }) => item ?? id).values()].every((own) =>
      own.every(({ value }) => value === own[0]?.value),
    );
  return new Set(items).size < items.length && cells.every(keepsValue);
}

/** The p of a value's excess of passes with each item as one observation: a score test with a sandwich variance. */
function pByItems(cells: DividedCell[], value: string, excess: number): number {
  const terms = new Map<string, number>();
  for (const { rows, all, byValue } of cells) {
    const share = (byValue.get(value)?.n ?? 0) / all.n;
    for (const row of rows) {
      const term = (Number(row.value === value) - share) * (Number(row.outcome === "pass") - all.passed / all.n);
      const item = row.item ?? row.id;
      terms.set(item, (terms.get(item) ?? 0) + term);
    }
  }
  const variance = [...terms.values()].reduce((sum, term) => sum + term ** 2, 0);
  return 2 * normalCdf(-Math.abs(excess) / Math.sqrt(variance), 0, 1);
}

/** Tests each value against the rest. One that could not reach significance is not counted as a test (Tarone, 1990). */
function testsOf(cells: DividedCell[]): { p: number; difference: number }[] {
  const values = [...new Set(cells.flatMap(({ byValue }) => [...byValue.keys()]))];
  const byItems = belongsToItems(cells);
  return values.slice(values.length === 2 ? 1 : 0).flatMap((value) => {
    const test = stratifiedTest(
      cells.map(({ all, byValue }) => ({ all, group: byValue.get(value) ?? { n: 0, passed: 0 } })),
    );
    if (!test || test.leastP > SPLIT_ALPHA) return [];
    const p = byItems && test.p < SPLIT_ALPHA ? Math.max(test.p, pByItems(cells, value, test.excess)) : test.p;
    return { p, difference: Math.abs(test.difference) };
  });
}

/** Equal for columns that divide the trials alike, whatever they call their values. */
function partitionOf(cells: DividedCell[]): string {
  const numbers = new Map<string, number>();
  const rows = cells.flatMap((cell) => cell.rows);
  for (const { value } of rows) numbers.set(value, numbers.get(value) ?? numbers.size);
  return contentId(rows.map(({ id, value }) => id + String(numbers.get(value))).join(), 16);
}

function totalsOf(cells: DividedCell[]): HiddenSplit["values"] {
  return [
    ...groupBy(
      cells.flatMap(({ rows }) => rows),
      ({ value }) => value,
    ),
  ]
    .map(([value, rows]) => ({ value, ...proportionOf(rows) }))
    .sort((a, b) => b.passed / b.n - a.passed / a.n || (a.value < b.value ? -1 : 1));
}

function sentenceOf(column: string, values: HiddenSplit["values"], partial: boolean): string {
  const ends =
    values.length > VALUES_NAMED ? [...values.slice(0, VALUES_NAMED / 2), ...values.slice(-VALUES_NAMED / 2)] : values;
  const parts = ends.map(({ value, passed, n }) => {
    const short = value.length > VALUE_CHARS ? `${value.slice(0, VALUE_CHARS)}…` : value;
    return `${percent(passed / n, 0)}% right (${formatCount(passed)} of ${formatCount(n)}) where it is ${short || "blank"}`;
  });
  const others =
    values.length > ends.length ? `, with ${plural(values.length - ends.length, "more value")} in between` : "";
  return displayLine(
    `The column ${column} is not a factor, but it divides trials that share a cell far beyond chance` +
      `${partial ? ", in a sample" : ""}: ${parts.join(", ")}${others}.`,
  );
}

/** The cell of the default view that a trial is in. */
export const cellOf = ({ condition }: Observation, factors: string[]) =>
  coordinatesKey(condition, [...DIMENSIONS, ...factors]);

/** Each trial once, and of tries at the same thing the one that counts. The first of two equals is kept. */
function countedOnce(rows: Observation[]): Observation[] {
  const kept = new Map<string, Observation>();
  for (const row of rows) {
    const key = row.slot?.key ?? row.id;
    const rival = kept.get(key);
    if (!rival || (row.slot?.rank ?? 0) > (rival.slot?.rank ?? 0)) kept.set(key, row);
  }
  return [...kept.values()];
}

export interface SplitSearch {
  splits: HiddenSplit[];
  /** The columns that vary enough within cells to be tested. */
  tested: number;
}

/** Finds the columns that divide outcomes within cells, the surest first. `factors` are the study's own. */
export function findSplits(sample: TrialSample, observations: Observation[], factors: string[]): SplitSearch {
  const cells = [...groupBy(countedOnce(observations), (row) => cellOf(row, factors)).values()];
  const plainestFirst = sample
    .columns()
    .toSorted(
      (a, b) =>
        Number(kindOfName(b.path) === "setting") - Number(kindOfName(a.path) === "setting") ||
        a.path.length - b.path.length,
    );
  const partitions = new Set<string>();
  const tested = plainestFirst.flatMap(({ path, number }) => {
    const varies = (cell: Observation[]) => cell.some(({ values }) => values[number] !== cell[0]?.values[number]);
    if (!cells.some(varies)) return [];
    const valued = cells
      .map((cell) =>
        cell.flatMap((row) => (row.values[number] === undefined ? [] : { ...row, value: row.values[number] })),
      )
      .filter((cell) => cell.length > 0);
    const divided = dividedCells(valued);
    const partition = partitionOf(divided);
    if (divided.length === 0 || partitions.has(partition) || isRestatement(path, valued, sample.hidesGrade)) return [];
    partitions.add(partition);
    const tests = testsOf(divided);
    return tests.length > 0 ? { column: path, tests, values: totalsOf(divided) } : [];
  });
  const count = tested.reduce((sum, { tests }) => sum + tests.length, 0);
  const splits = tested.flatMap(({ column, tests, values }): HiddenSplit[] => {
    const p =
      count * Math.min(...tests.filter(({ difference }) => difference >= LEAST_DIFFERENCE).map((test) => test.p));
    if (p >= SPLIT_ALPHA) return [];
    return [
      { column, factor: factorFor(column, factors), values, p, sentence: sentenceOf(column, values, sample.partial) },
    ];
  });
  return { splits: splits.sort((a, b) => a.p - b.p).slice(0, MOST_SPLITS), tested: tested.length };
}

export function splitNote({ sentence, factor }: HiddenSplit): string {
  const word = /^[\w.=]+$/.test(factor) ? factor : `'${displayLine(factor).replaceAll("'", "'\\''")}'`;
  return `${sentence} To keep them apart, import with --factor ${word}.`;
}
