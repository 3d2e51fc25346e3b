import { formatCount } from "@/lib/core/format";
import { linkable } from "@/lib/core/study";
import { columnsOf, lengthsOf, pointAt, probeName, probesText, safeText, weakestProbe } from "./figures";
import type { Limit, ModelRow, Point, ProbeScore, Summary } from "./types";

// A summary names every probe several times for each model. Its page is given some rows, and what is said of probes.

const MOST_ROWS = 50;
/** Each is drawn, with a hint and a link. Rows of very many lengths come fewer to a page. */
const MOST_POINTS = 500;

/** Of its lists of probes, only `probes` is kept, where a link names them, and the weakest's score at one length. */
export interface ShownRow extends ModelRow {
  safe: { value: string; why: string };
  weakest: (ProbeScore & { name: string }) | null;
  coverage: { value: string; why: string; several: boolean; comparable: boolean };
}

export interface ShownSummary extends Summary {
  rows: ShownRow[];
  columns: ReturnType<typeof columnsOf>;
  lengths: string[];
  /** The probes that all the rows have, where some have others too. */
  shared: string[];
  paging: { page: number; size: number; total: number };
}

const bare = (limit: Limit | null) => limit && { ...limit, probes: [] };

function shownRow(summary: Summary, row: ModelRow, length: string, comparable: boolean): ShownRow {
  const point = pointAt(row, length);
  const weakest = point ? weakestProbe(point) : null;
  const trim = (each: Point) => ({ ...each, probes: each === point && weakest ? [weakest] : [] });
  return {
    ...row,
    safe: safeText(summary, row),
    weakest: weakest && { ...weakest, name: probeName(summary, weakest.probe) },
    coverage: { ...probesText(summary, row), several: row.probes.length > 1, comparable },
    curve: row.curve.map(trim),
    probes: row.hasOtherProbes ? row.probes : linkable(row.probes),
    missingProbes: [],
    limit: bare(row.limit),
    firstBelow: bare(row.firstBelow),
    decline: row.decline && { ...row.decline, probes: [] },
  };
}

/** The rows of one page, or of the last if there is no such page. `length` is the one that the table shows. */
export function shownSummary(summary: Summary, length: string, asked: number): ShownSummary {
  const { rows, probes } = summary;
  const longest = rows.reduce((most, { curve }) => Math.max(most, curve.length), 1);
  const size = Math.min(MOST_ROWS, Math.ceil(MOST_POINTS / longest));
  const page = Math.min(asked, Math.ceil(rows.length / size) || 1);
  const start = (page - 1) * size;
  const shown = rows.slice(start, start + size);
  const lacked = new Set(rows.flatMap(({ missingProbes }) => missingProbes));
  const comparable = new Set(rows.map((row) => row.probes.join())).size === 1;
  const part = `The chart and table show rows ${formatCount(start + 1)} to ${formatCount(start + shown.length)} of ${formatCount(rows.length)}.`;
  return {
    ...summary,
    rows: shown.map((row) => shownRow(summary, row, length, comparable)),
    probes: [],
    cautions: rows.length > size ? [part, ...summary.cautions] : summary.cautions,
    columns: columnsOf(summary),
    lengths: lengthsOf(rows),
    shared: comparable ? [] : linkable(probes.map(({ probe }) => probe).filter((probe) => !lacked.has(probe))),
    paging: { page, size, total: rows.length },
  };
}
