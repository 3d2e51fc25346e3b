import { and, desc, eq, sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import {
  bucketCondition,
  bucketsOf,
  conditionScope,
  counted,
  countedRuns,
  stateValue,
  trialScope,
} from "@/db/ledger/scope";
import { rollup, trialStates } from "@/db/schema/states";
import { runs } from "@/db/schema/studies";
import { conditions } from "@/db/schema/trials";
import { compareValues, type Dimension, isTrialDimension, MISSING } from "@/lib/core/condition";
import { type FactorValues, MOST_VALUES_LISTED, NO_VALUES, type Study } from "@/lib/core/study";
import { dimensionsOf } from "@/lib/core/url";
import type { Filters } from "@/lib/core/view";

/** The labels of the runs that have counted trials, oldest first. */
export async function runsInOrder(db: Db, studyId: number): Promise<string[]> {
  const rows = await db.select({ label: runs.label }).from(runs).where(countedRuns(studyId)).orderBy(runs.at, runs.id);
  return rows.map(({ label }) => label);
}

/** The latest run that has counted trials. */
export async function lastRun(db: Db, studyId: number): Promise<{ label: string; at: Date } | undefined> {
  const [run] = await db
    .select({ label: runs.label, at: runs.at })
    .from(runs)
    .where(countedRuns(studyId))
    .orderBy(desc(runs.at), desc(runs.id))
    .limit(1);
  return run;
}

const inOrder = (dimension: Dimension, values: string[]) => values.sort((a, b) => compareValues(dimension, a, b));

async function conditionValues(db: Db, studyId: number, dimensions: Dimension[]) {
  const each = dimensions.map((name) => sql`coalesce(json_agg(distinct ${stateValue(name)}), '[]')`);
  const [row] = await db.execute<{ lists: string[][] }>(sql`
    select to_json(array[${sql.join(each, sql`, `)}]) as lists from ${conditions}
    where ${conditions.studyId} = ${studyId} and exists (select from ${rollup} where ${bucketCondition})`);
  return Object.fromEntries(dimensions.map((name, index) => [name, inOrder(name, row?.lists[index] ?? [])]));
}

const TRIALS_SAMPLED = 500;
const VALUES_SAMPLED = 20;

/** A few items and seeds, to tell whether the study has any. A trial's id is a hash, so the first are a fair sample. */
async function sampledValues(db: Db, studyId: number) {
  const rows = await db
    .select({ item: trialStates.item, seed: trialStates.seed })
    .from(trialStates)
    .where(counted(studyId))
    .orderBy(trialStates.trialId)
    .limit(TRIALS_SAMPLED);
  const few = (name: "item" | "seed") =>
    inOrder(name, [...new Set(rows.map((row) => row[name] ?? MISSING))]).slice(0, VALUES_SAMPLED);
  return { item: few("item"), seed: few("seed") };
}

/** The values that each dimension takes among the study's counted trials. */
export async function factorValues(db: Db, study: Pick<Study, "id" | "factors">): Promise<FactorValues> {
  const dimensions = dimensionsOf(study).filter((name) => !isTrialDimension(name));
  const [values, run, sampled] = await Promise.all([
    conditionValues(db, study.id, dimensions),
    runsInOrder(db, study.id),
    sampledValues(db, study.id),
  ]);
  return { ...NO_VALUES, ...values, run, ...sampled };
}

/** Those of the given items or seeds that some counted trial has. */
export async function knownAmong(db: Db, studyId: number, dimension: "item" | "seed", asked: string[]) {
  const rows = await db.execute<{ value: string }>(sql`
    select distinct ${stateValue(dimension)} as value from ${trialStates}
    where ${and(counted(studyId), trialScope(studyId, { [dimension]: asked }))}`);
  return rows.map(({ value }) => value);
}

/** The first items or seeds that hold `text`, and one more if there are more than a menu lists. */
export async function valuesHolding(db: Db, studyId: number, dimension: "item" | "seed", text: string) {
  const rows = await db.execute<{ value: string }>(sql`
    select value from (select distinct ${stateValue(dimension)} as value from ${trialStates} where ${counted(studyId)}) as held
    where strpos(lower(value collate "default"), lower(${text})) > 0
    order by length(value), value limit ${MOST_VALUES_LISTED + 1}`);
  return inOrder(
    dimension,
    rows.map(({ value }) => value),
  );
}

export async function hasSimulated(db: Db, studyId: number, filters: Filters): Promise<boolean> {
  const found = await db
    .select({ id: conditions.id })
    .from(bucketsOf(studyId, filters))
    .innerJoin(conditions, bucketCondition)
    .where(and(conditionScope(studyId, filters), eq(conditions.simulated, true)))
    .limit(1);
  return found.length > 0;
}
