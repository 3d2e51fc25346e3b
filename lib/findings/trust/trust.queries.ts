import { and, count, eq, ne, sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import {
  bucketCondition,
  bucketsOf,
  bucketValue,
  conditionScope,
  counted,
  inScope,
  isScored,
  ownColumns,
  stateCondition,
  stateTrial,
  stateValue,
  total,
  visible,
} from "@/db/ledger/scope";
import { rollup, trialStates } from "@/db/schema/states";
import { conditions, trials } from "@/db/schema/trials";
import type { Dimension } from "@/lib/core/condition";
import type { Verdict } from "@/lib/core/trial";
import type { Filters } from "@/lib/core/view";
import type { CellQuery } from "@/lib/heatmap/counts.queries";
import type { Basis } from "../series";
import type { SeriesKey } from "../types";
import { type DriftSums, FAR_APART } from "./drift";
import type { ItemSums } from "./items";
import type { Losses } from "./lost-answers";
import type { MeasuredLength } from "./measured-length";
import type { Contexts } from "./repeats";

/** How many distinct contexts each model's scored trials are. Another variant, own factor or question makes a context another. */
export function countContexts(
  db: Db,
  studyId: number,
  filters: Filters,
  own: Dimension[],
  verdict: Verdict,
): Promise<Contexts[]> {
  const { model, probe, mode } = conditions;
  const variant = sql.join(["variant", ...own].map(stateValue), sql` || chr(10) || `);
  // Numbers sort far faster than texts, and among 64 bits even a million contexts hardly ever collide.
  const context = sql`hashtextextended(${trials.contextHash},
    hashtextextended(coalesce(${trials.question}, ''), hashtextextended(${variant}, 0)))`;
  return db
    .select({
      at: { model, probe },
      mode,
      trials: count(),
      hashed: count(trials.contextHash),
      distinct: sql`count(distinct ${context})`.mapWith(Number),
    })
    .from(trialStates)
    .innerJoin(conditions, stateCondition)
    .innerJoin(trials, stateTrial)
    .where(and(counted(studyId), inScope(studyId, filters), isScored(trialStates[verdict])))
    .groupBy(model, probe, mode);
}

/**
 * Mantel's test of outcome against collection order, drift anchors included. Trials are compared only within their
 * condition, so running long lengths last is no drift. An item that was asked again much later is its own stratum.
 * The other items share one, whose variance is clustered by item, so running a hard item last is no drift either.
 */
export function driftSums(db: Db, studyId: number, filters: Filters, verdict: Verdict): Promise<DriftSums[]> {
  const outcome = trialStates[verdict];
  return db.execute<{ [Name in keyof DriftSums]: DriftSums[Name] }>(sql`
    with timed as (
      select ${conditions.model}, ${conditions.probe}, ${conditions.id}, ${trials.item}, ${trials.anchor},
        (${outcome} = 'pass')::int::float8 as y,
        percent_rank() over (partition by ${conditions.model}, ${conditions.probe} order by ${trials.collectedAt}) as x
      from ${trialStates} join ${conditions} on ${stateCondition} join ${trials} on ${stateTrial}
      where ${visible(studyId)} and ${trialStates.excluded} is distinct from 'superseded'
        and ${inScope(studyId, { ...filters, mode: ["present"] })}
        and ${isScored(outcome)} and ${trials.collectedAt} is not null
    ), paired as (
      select *, item is not null and max(x) over same - min(x) over same >= ${FAR_APART}::float8 as alone
      from timed window same as (partition by id, item)
    ), centred as (
      select *, case when max(x) over stratum > min(x) over stratum then x - avg(x) over stratum else 0 end as dx,
        y - avg(y) over stratum as dy, coalesce(var_samp(y) over stratum, 0) as variance,
        max(x) over stratum - min(x) over stratum >= ${FAR_APART}::float8 as far
      from paired window stratum as (partition by id, case when alone then item end)
    ), by_item as (
      select model, probe, alone, item, sum(dx * dy) as u, sum(dx * dx * variance) as v, sum(dx * dx) as spread,
        count(*) filter (where far) as far, count(*) filter (where anchor and dx <> 0) as anchors,
        count(*) filter (where dx < 0) as early, count(*) filter (where dx < 0 and y = 1) as early_passed,
        count(*) filter (where dx > 0) as late, count(*) filter (where dx > 0 and y = 1) as late_passed
      from centred group by model, probe, alone, item
    )
    select json_build_object('model', model, 'probe', probe) as at, sum(u) as u, sum(spread) as spread,
      coalesce(sum(v) filter (where alone), 0)
        + greatest(sum(v) filter (where not alone), sum(u * u) filter (where not alone and item is not null), 0) as v,
      sum(far)::int as "farApart", sum(anchors)::int as anchors,
      json_build_object('passed', sum(early_passed), 'n', sum(early)) as early,
      json_build_object('passed', sum(late_passed), 'n', sum(late)) as late
    from by_item group by model, probe`);
}

const MOST_LISTED = 20;

/** How each cell's failures fall among its items. Only the worst items leave the database. */
export async function itemSums(db: Db, studyId: number, { by, filters, verdict }: CellQuery): Promise<ItemSums[]> {
  const outcome = trialStates[verdict];
  const groups = by.map(stateValue);
  const rows = await db.execute<Omit<ItemSums, "at"> & { cell: string[] }>(sql`
    with by_item as (
      select array[${sql.join(groups, sql`, `)}]::text[] as cell, ${trialStates.item}, count(*)::int as n,
        (count(*) filter (where ${outcome} = 'fail'))::int as failed
      from ${trialStates} join ${conditions} on ${stateCondition}
      where ${counted(studyId)} and ${inScope(studyId, filters)} and ${isScored(outcome)}
      group by ${sql.join([...groups, trialStates.item], sql`, `)}
    ), ranked as (
      select *, item is not null as named, row_number() over same as place,
        (sum(failed) over same)::float8 / sum(n) over same as rate
      from by_item
      window same as (partition by cell, item is null order by failed desc, n, item
        rows between unbounded preceding and unbounded following)
    )
    select to_json(cell) as cell, count(item)::int as items,
      coalesce(sum(n) filter (where named), 0)::int as n,
      coalesce(sum(failed) filter (where named), 0)::int as failed,
      coalesce(sum(n) filter (where not named), 0)::int as "withoutItem",
      coalesce(sum((failed - rate * n) ^ 2) filter (where named), 0) as squares,
      coalesce(json_agg(json_build_object('item', item, 'failed', failed, 'n', n) order by place)
        filter (where named and place <= ${MOST_LISTED}), '[]') as worst
    from ranked group by ranked.cell`);
  return rows.map(({ cell, ...sums }) => ({
    at: Object.fromEntries(by.map((dimension, index) => [dimension, cell[index]])),
    ...sums,
  }));
}

/** The errors and empty answers of each series at each length. */
export function lossesOf(db: Db, studyId: number, { own, among }: Basis, verdict: Verdict): Promise<Losses[]> {
  const { model, probe, variant, unit, length } = conditions;
  return db
    .select({
      at: { model, probe, variant, unit, ...ownColumns(own) },
      length,
      trials: total(rollup.trials),
      errors: total(rollup.trials, eq(rollup[verdict], "error")),
      empty: total(rollup.empty, ne(rollup[verdict], "error")),
    })
    .from(bucketsOf(studyId, among))
    .innerJoin(conditions, bucketCondition)
    .where(conditionScope(studyId, { ...among, mode: ["present"] }))
    .groupBy(model, probe, variant, unit, length, ...own.map(bucketValue))
    .having(sql`sum(${rollup.trials}) > 0`);
}

/** Each model's mean token count at each length. A count of 0 is what a failed call logs, and is no measurement. */
export function measuredLengths(db: Db, studyId: number, filters: Filters): Promise<MeasuredLength[]> {
  const { model, length, unit } = conditions;
  return db
    .select({ model, length, unit, mean: sql<number | null>`avg(nullif(${trials.measured}, 0))` })
    .from(trialStates)
    .innerJoin(conditions, stateCondition)
    .innerJoin(trials, stateTrial)
    .where(and(counted(studyId), inScope(studyId, filters)))
    .groupBy(model, length, unit);
}

/** The models and probes whose no-needle trials ask for a nonce. One trial speaks for each bucket, so none is scanned. */
export async function nonceProbes(db: Db, studyId: number): Promise<{ model: string; probe: string }[]> {
  const scorer = sql`(
    select ${trials.scorer} from ${trialStates} join ${trials} on ${stateTrial}
    where ${counted(studyId)} and ${trialStates.conditionId} = ${rollup.conditionId}
      and ${trialStates.logged} = ${rollup.logged} and ${trialStates.rescored} = ${rollup.rescored}
      and ${trialStates.reviewed} = ${rollup.reviewed}
    order by ${trialStates.trialId} limit 1)`;
  return db.execute<{ model: string; probe: string }>(sql`
    select ${conditions.model}, ${conditions.probe} from ${rollup} join ${conditions} on ${bucketCondition}
    where ${inScope(studyId, { mode: ["absent"] })} and ${rollup.trials} > 0 and ${rollup.rescored} <> 'error'
    group by 1, 2 having bool_and(${scorer} is not distinct from 'nonce')`);
}

/** The series in which some trial was judged twice: by the log and a scorer, or by either and an upheld flag. */
export function secondOpinions(
  db: Db,
  studyId: number,
  filters: Filters,
  own: Dimension[],
): Promise<{ at: SeriesKey }[]> {
  const { model, probe, variant, unit } = conditions;
  const { logged, rescored, reviewed, rule } = trialStates;
  const twice = sql`((${isScored(logged)} and ${rule} is not null) or ${rescored} <> ${reviewed})`;
  return db
    .selectDistinct({ at: { model, probe, variant, unit, ...ownColumns(own) } })
    .from(trialStates)
    .innerJoin(conditions, stateCondition)
    .where(and(counted(studyId), inScope(studyId, { ...filters, mode: ["present"] }), twice));
}
