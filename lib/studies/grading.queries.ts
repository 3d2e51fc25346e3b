import { and, eq, isNotNull, isNull, or, sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { among } from "@/db/ledger/bulk";
import { gradingOf } from "@/db/ledger/grading";
import type { Change } from "@/db/ledger/record-change";
import {
  bucketCondition,
  bucketValue,
  conditionScope,
  counted,
  stateCondition,
  stateTrial,
  total,
} from "@/db/ledger/scope";
import { rollup, trialStates } from "@/db/schema/states";
import { gradings } from "@/db/schema/studies";
import { conditions, trials } from "@/db/schema/trials";
import { type Coordinates, coordinatesKey, type Dimension, isTrialDimension } from "@/lib/core/condition";
import type { Grading, GradingOverview } from "@/lib/core/grading";
import type { Filters } from "@/lib/core/view";

export async function appendGrading({ tx, studyId, sequence }: Change, grading: Grading): Promise<void> {
  await tx.insert(gradings).values({ studyId, sequence, grading });
}

const isEstimable = sql`${trials.cost} is null and ${trials.inputTokens} > 0 and ${trials.outputTokens} is not null`;

const LISTED_AT_ONCE = 5000;

/**
 * The trials that a change of settings can bear on: empty answers, graded ones if `graded`, and those of the `repriced`
 * models whose cost rests on a price. Withdrawn ones are among them, so that they come back right.
 */
export async function trialsToRegrade(db: Db, studyId: number, graded: boolean, repriced: string[]): Promise<string[]> {
  const priced = sql`(select ${among(conditions.model, repriced)} from ${conditions} where ${stateCondition})
    and (select ${isEstimable} from ${trials} where ${stateTrial})`;
  const wanted = or(
    eq(trialStates.empty, true),
    graded ? isNotNull(trialStates.credit) : undefined,
    repriced.length > 0 ? priced : undefined,
  );
  const ids: string[] = [];
  for (let after: string | undefined = ""; after !== undefined;) {
    const page: { id: string; wanted: boolean }[] = await db.execute(sql`
      select trial_id as id, ${wanted} as wanted from (
        select * from ${trialStates} where study_id = ${studyId} and trial_id > ${after}
        order by trial_id limit ${LISTED_AT_ONCE}) as ${trialStates} order by trial_id`);
    for (const row of page) if (row.wanted) ids.push(row.id);
    after = page[LISTED_AT_ONCE - 1]?.id;
  }
  return ids;
}

/** So that the settings open in the same time however large the study, tokens are looked for in this many trials. */
const SAMPLED_TRIALS = 2000;

export async function hasTokens(db: Db, studyId: number, model: string): Promise<boolean> {
  const sample = db
    .select({ estimable: sql`${isEstimable}`.as("estimable") })
    .from(trialStates)
    .innerJoin(conditions, stateCondition)
    .innerJoin(trials, stateTrial)
    .where(and(eq(trialStates.studyId, studyId), eq(conditions.model, model), isNull(trialStates.cost)))
    .limit(SAMPLED_TRIALS);
  const found = await db.execute(sql`select 1 from (${sample}) sample where estimable limit 1`);
  return found.length > 0;
}

/** The real models whose logs leave the cost of some trials out. */
export async function uncostedModels(db: Db, studyId: number) {
  const rows = await db
    .select({
      model: conditions.model,
      estimated: total(rollup.estimated),
      unknown: total(sql`${rollup.trials} - ${rollup.costed}`),
    })
    .from(rollup)
    .innerJoin(conditions, bucketCondition)
    .where(and(eq(rollup.studyId, studyId), eq(conditions.simulated, false)))
    .groupBy(conditions.model)
    .orderBy(conditions.model);
  return rows.filter(({ estimated, unknown }) => estimated + unknown > 0);
}

/** Whether a pass mark decides some of a condition's trials. A file's own verdict outranks a score beside it. */
const isMarked = (studyId: number) => sql`exists (
    select from ${rollup} as graded where graded.study_id = ${studyId} and graded.condition_id = ${conditions.id} and graded.graded > 0)
  and exists (
    select from ${trials} join ${trialStates} on ${stateTrial}
    where ${trials.studyId} = ${studyId} and ${trials.conditionId} = ${conditions.id} and ${trials.outcome} = 'unscored'
      and ${trialStates.credit} is not null and ${counted(studyId)} offset 0)`;

/** Says of a cell whether a pass mark decides some of its trials. */
export async function markedCells(db: Db, studyId: number, by: readonly Dimension[], filters: Filters) {
  const dimensions = by.filter((dimension) => !isTrialDimension(dimension));
  const rows = await db.execute<{ values: string[] }>(sql`
    select distinct array[${sql.join(dimensions.map(bucketValue), sql`, `)}]::text[] as values
    from ${conditions} where ${conditionScope(studyId, filters)} and ${isMarked(studyId)}`);
  const keys = new Set(rows.map(({ values }) => values.join("\n")));
  return (at: Coordinates) => keys.has(coordinatesKey(at, dimensions));
}

/** The scales on which a pass mark decides trials. */
export async function markedScales(db: Db, studyId: number): Promise<string[]> {
  const rows = await db.execute<{ name: string }>(sql`
    select distinct coalesce(${conditions.scale}, '0-1') as name from ${conditions}
    where ${conditions.studyId} = ${studyId} and ${isMarked(studyId)} order by 1`);
  return rows.map(({ name }) => name);
}

export async function gradingOverview(db: Db, studyId: number): Promise<GradingOverview> {
  const name = sql<string>`coalesce(${conditions.scale}, '0-1')`;
  const rows = await db
    .select({ name, trials: total(rollup.graded), empty: total(rollup.empty) })
    .from(rollup)
    .innerJoin(conditions, bucketCondition)
    .where(eq(rollup.studyId, studyId))
    .groupBy(name)
    .orderBy(name);
  const marked = await markedScales(db, studyId);
  return {
    ...(await gradingOf(db, studyId)),
    scales: rows.filter((row) => marked.includes(row.name)).map((row) => ({ name: row.name, trials: row.trials })),
    emptyAnswers: rows.reduce((sum, row) => sum + row.empty, 0),
  };
}
