import { and, count, eq, isNotNull, ne, sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import {
  bucketCondition,
  bucketsOf,
  bucketValue,
  changedBucket,
  conditionScope,
  counted,
  inScope,
  isScored,
  stateCondition,
  stateValue,
  total,
} from "@/db/ledger/scope";
import { fromStoredText } from "@/db/schema/columns";
import { rollup, trialStates } from "@/db/schema/states";
import { conditions, trials } from "@/db/schema/trials";
import type { Counts } from "@/lib/core/cell";
import type { Coordinates, Dimension } from "@/lib/core/condition";
import { DOLLAR } from "@/lib/core/cost";
import { meanScore, type Verdict } from "@/lib/core/trial";
import { type Axes, type Filters, type View, withoutList } from "@/lib/core/view";
import { allMatches } from "@/lib/trials/list.queries";
import { trialSummaries } from "@/lib/trials/trial.queries";
import type { FailureGroups } from "./heatmap";

export interface CellQuery {
  by: readonly Dimension[];
  filters: Filters;
  verdict: Verdict;
}

/** Sums the rollup into cells, so that a cell has the same counts on a page, in the API, the CLI and an export. */
export async function countCells(db: Db, studyId: number, query: CellQuery): Promise<(Counts & { at: Coordinates })[]> {
  const outcome = rollup[query.verdict];
  const groups = query.by.map(bucketValue);
  const scale = sql`coalesce(${conditions.scale}, '0-1')`;
  const graded = sql`filter (where ${rollup.graded} > 0)`;
  const rows = await db
    .select({
      values: sql<string[]>`array[${sql.join(groups, sql`, `)}]::text[]`,
      n: total(rollup.trials, isScored(outcome)),
      passed: total(rollup.trials, eq(outcome, "pass")),
      errors: total(rollup.trials, eq(outcome, "error")),
      unscored: total(rollup.trials, eq(outcome, "unscored")),
      flagged: total(rollup.flagged),
      changed: total(rollup.trials, changedBucket),
      graded: total(rollup.graded),
      credit: total(rollup.credit),
      costed: total(rollup.costed),
      estimated: total(rollup.estimated),
      cost: total(rollup.cost),
      missing: total(sql`${rollup.trials} - ${rollup.costed}`, ne(outcome, "error")),
      sharedScale: sql<string | null>`case when min(${scale}) ${graded} = max(${scale}) ${graded}
        then min(${scale}) ${graded} end`,
    })
    .from(bucketsOf(studyId, query.filters, query.by))
    .innerJoin(conditions, bucketCondition)
    .where(conditionScope(studyId, query.filters))
    .groupBy(...groups)
    .having(sql`count(*) > 0`);
  return rows.map(({ values, graded, credit, sharedScale, costed, estimated, cost, missing, ...counts }) => ({
    at: Object.fromEntries(query.by.map((dimension, index) => [dimension, values[index]])),
    ...counts,
    score: meanScore(credit, graded, sharedScale),
    ...(costed > 0 && { spend: { dollars: cost / DOLLAR, missing, estimated: estimated > 0 } }),
  }));
}

export async function hasLatencies(db: Db, studyId: number): Promise<boolean> {
  const found = await db
    .select({ latency: trialStates.latency })
    .from(trialStates)
    .where(and(counted(studyId), isNotNull(trialStates.latency)))
    // In the order of the index of timed trials, or the planner may expect an early match, and scan for one.
    .orderBy(trialStates.conditionId)
    .limit(1);
  return found.length > 0;
}

/** A median cannot be summed from the rollup, so this reads every timed trial of the cells. */
export async function medianLatencies(db: Db, studyId: number, { by, filters, verdict }: CellQuery) {
  const groups = by.map(stateValue);
  const rows = await db
    .select({
      values: sql<string[]>`array[${sql.join(groups, sql`, `)}]::text[]`,
      median: sql`percentile_cont(0.5) within group (order by ${trialStates.latency})`.mapWith(Number),
      timed: count(),
    })
    .from(trialStates)
    .innerJoin(conditions, stateCondition)
    .where(
      and(
        counted(studyId),
        inScope(studyId, filters),
        isNotNull(trialStates.latency),
        ne(trialStates[verdict], "error"),
      ),
    )
    .groupBy(...groups)
    .having(sql`count(*) > 0`);
  return rows.map(({ values, ...latency }) => ({
    at: Object.fromEntries(by.map((dimension, index) => [dimension, values[index]])),
    latency,
  }));
}

/** No factor value holds a line break, so joining by one keeps lines apart. */
function linesOf(dimensions: Dimension[]) {
  const values = [sql`''`, ...dimensions.map(bucketValue)];
  return sql`count(distinct concat_ws(chr(10), ${sql.join(values, sql`, `)}) collate "C")`.mapWith(Number);
}

/** How many rows and columns a view's grid has. */
export async function countLines(db: Db, studyId: number, axes: Axes, filters: Filters) {
  const [lines] = await db
    .select({ rows: linesOf(axes.rows), columns: linesOf(axes.columns) })
    .from(bucketsOf(studyId, filters, [...axes.rows, ...axes.columns]))
    .innerJoin(conditions, bucketCondition)
    .where(conditionScope(studyId, filters));
  return lines ?? { rows: 0, columns: 0 };
}

// A cell opens in the same time however large it is, so no more than this many of its failures are read.
const MOST_FAILURES_READ = 1000;
const MOST_GROUPS = 4;

/** The commonest wrong answers in a view's cell. */
export async function failureGroups(db: Db, studyId: number, view: View): Promise<FailureGroups> {
  const rows = await db.execute<{
    text: string;
    id: string;
    expected: string | null;
    count: number;
    among: number;
  }>(sql`
    select text_key as text, min(id) as id, count(*)::int as count, sum(count(*)) over ()::int as among,
      case when count(expected) = count(*) and count(distinct expected) = 1 then min(expected) end as expected
    from (
      select ${trials.id}, ${trials.textKey}, ${trials.expected}
      from ${allMatches(studyId, { ...withoutList(view), outcome: ["fail"] }, true)} limit ${MOST_FAILURES_READ}
    ) as failures
    group by text_key order by count desc, text_key limit ${MOST_GROUPS}`);
  const examples = await trialSummaries(
    db,
    studyId,
    rows.map((row) => row.id),
  );
  return {
    among: rows[0]?.among ?? 0,
    groups: rows.map(({ text, id, expected, count }) => ({
      text,
      preview: examples.find((example) => example.id === id)?.preview ?? null,
      expected: expected === null ? null : fromStoredText(expected),
      count,
    })),
  };
}
