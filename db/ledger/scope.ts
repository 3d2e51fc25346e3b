import { and, eq, sql, type SQL, type SQLWrapper } from "drizzle-orm";
import { type Band, BANDS, everyBand, isBand } from "@/lib/core/bands";
import {
  type Condition,
  type Coordinates,
  type Dimension,
  DIMENSIONS,
  entriesOf,
  isDimension,
  isTrialDimension,
  TRIAL_DIMENSIONS,
} from "@/lib/core/condition";
import { LATEST_RUN } from "@/lib/core/run";
import { type Measure, MEASURES } from "@/lib/core/tally";
import type { Filters } from "@/lib/core/view";
import { imports } from "../schema/imports";
import { rollup, runRollup, trialStates } from "../schema/states";
import { runs, studies } from "../schema/studies";
import { conditions, trials } from "../schema/trials";
import { among } from "./bulk";

export const bucketCondition = and(eq(conditions.studyId, rollup.studyId), eq(conditions.id, rollup.conditionId));

export const stateCondition = and(
  eq(conditions.studyId, trialStates.studyId),
  eq(conditions.id, trialStates.conditionId),
);

export const stateTrial = and(
  eq(trials.studyId, trialStates.studyId),
  eq(trials.id, trialStates.trialId),
  eq(trials.reading, trialStates.reading),
);

export const conditionColumns = {
  model: conditions.model,
  probe: conditions.probe,
  length: conditions.length,
  position: conditions.position,
  mode: conditions.mode,
  composition: conditions.composition,
  variant: conditions.variant,
  unit: conditions.unit,
};

/** A condition as a study shows it: with a value for each of its own factors, and with no other setting. */
export const shownCondition = sql<Condition>`jsonb_build_object(${sql.join(
  DIMENSIONS.map((name) => sql`${name}::text, ${conditions[name]}`),
  sql`, `,
)}) || (
  select coalesce(jsonb_object_agg(own ->> 'name', coalesce(${conditions.factors} ->> (own ->> 'name'), '')), '{}')
  from ${studies}, jsonb_array_elements(${studies.factors}::jsonb) as own where ${studies.id} = ${conditions.studyId})`;

/** A constant in the statement's text, so that Postgres sees one expression in `select` and in `group by`. */
const literal = (value: string | number) => sql`${value}`.inlineParams();

function bandOf(band: Band): SQL {
  const value = conditions[BANDS[band].of];
  const cases = everyBand(band).map(
    (each) => sql`when ${value}::float8 <= ${literal(each.upTo)} then ${literal(each.value)}`,
  );
  return sql`(case when ${value} !~ '^[0-9]+([.][0-9]+)?$' then ${value} ${sql.join(cases, sql` `)} else ${value} end)`;
}

function conditionValue(dimension: Dimension): SQL {
  if (isDimension(dimension)) return sql`${conditions[dimension]}`;
  return isBand(dimension) ? bandOf(dimension) : sql`coalesce(${conditions.factors} ->> ${literal(dimension)}, '')`;
}

export const runLabel = (studyId: SQLWrapper, runId: SQLWrapper) =>
  sql`(select ${runs.label} from ${runs} where ${runs.studyId} = ${studyId} and ${runs.id} = ${runId})`;

/** A trial's value of a dimension. Needs `trial_states` and `conditions`. */
export function stateValue(dimension: Dimension): SQL {
  if (!isTrialDimension(dimension)) return conditionValue(dimension);
  return dimension === "run"
    ? runLabel(trialStates.studyId, trialStates.runId)
    : sql`coalesce(${trialStates[dimension]}, '')`;
}

/** For a selection: a trial's values of some dimensions. */
export function stateCoordinates(by: readonly Dimension[]): SQL<Coordinates> {
  return sql`json_build_object(${sql.join(
    by.map((name) => sql`${name}::text, ${stateValue(name)}`),
    sql`, `,
  )})`;
}

/** For a selection: a condition's values of some own factors, by name. */
export const ownColumns = (names: readonly Dimension[]) =>
  Object.fromEntries(names.map((name) => [name, conditionValue(name).mapWith(String)]));

/** A bucket's value of a dimension that `bucketsOf` was asked to split by. Needs `conditions` too. */
export function bucketValue(dimension: Dimension): SQL {
  if (!isTrialDimension(dimension)) return conditionValue(dimension);
  return sql`${rollup}.${sql.identifier(dimension)}`;
}

/** The study's runs that have counted trials. */
export const countedRuns = (studyId: number) => sql`${runs.studyId} = ${studyId} and exists (
  select from ${runRollup} as held where held.study_id = ${studyId} and held.run_id = ${runs.id} and held.trials > 0)`;

/** Whether a run's id is that of one of the labels, which may include `LATEST_RUN`. */
export function inRuns(studyId: number, runId: SQLWrapper, labels: string[]): SQL {
  const latest = sql`union all (select ${runs.id} from ${runs} where ${countedRuns(studyId)}
    order by ${runs.at} desc, ${runs.id} desc limit 1)`;
  return sql`${runId} = any(array(
    select ${runs.id} from ${runs} where ${runs.studyId} = ${studyId} and ${among(runs.label, labels)}
    ${labels.includes(LATEST_RUN) ? latest : undefined}))`;
}

/** The filters on a condition's values. Whoever uses this applies the others: with `bucketsOf`, or `trialScope`. */
export function conditionScope(studyId: number, filters: Filters): SQL | undefined {
  const own = entriesOf(filters).filter(([dimension]) => !isTrialDimension(dimension));
  return and(
    eq(conditions.studyId, studyId),
    ...own.map(([dimension, values]) => among(conditionValue(dimension), values)),
  );
}

/** The filters on run, item and seed. Needs `trial_states`. */
export function trialScope(studyId: number, { run, item, seed }: Filters): SQL | undefined {
  return and(
    run && inRuns(studyId, trialStates.runId, run),
    item && among(stateValue("item"), item),
    seed && among(stateValue("seed"), seed),
  );
}

/** Every filter. Needs `conditions`, and `trial_states` if one is on run, item or seed. */
export function inScope(studyId: number, filters: Filters): SQL | undefined {
  return and(conditionScope(studyId, filters), trialScope(studyId, filters));
}

export const isFlagged = sql`${trialStates.flag} in ('open', 'upheld')`;

/** The rollup's measures, from the trial states of a bucket. */
const RECOUNTS: Record<Measure, SQL> = {
  trials: sql`count(*)`,
  flagged: sql`count(*) filter (where ${isFlagged})`,
  unsure: sql`count(*) filter (where ${trialStates.unsure})`,
  empty: sql`count(*) filter (where ${trialStates.empty})`,
  graded: sql`count(${trialStates.credit})`,
  credit: sql`coalesce(sum(${trialStates.credit}), 0)`,
  costed: sql`count(${trialStates.cost})`,
  estimated: sql`count(${trialStates.cost}) filter (where ${trialStates.estimated})`,
  cost: sql`coalesce(sum(${trialStates.cost}), 0)`,
};

/**
 * A table that goes by the name `rollup` and has its columns, narrowed by the filters on run, item and seed and split by
 * those of them in `by`. Join it to `conditions` under `conditionScope`. It reads the coarsest table that can answer,
 * so that a view which pools the runs costs the same however many there are.
 */
export function bucketsOf(studyId: number, filters: Filters, by: readonly Dimension[] = []): SQL {
  const needed = TRIAL_DIMENSIONS.filter((name) => filters[name] !== undefined || by.includes(name));
  if (needed.length === 0) return sql`${rollup}`;

  const runAlone = needed.every((name) => name === "run");
  const table = runAlone ? runRollup : trialStates;
  const split = needed.filter((name) => by.includes(name));
  const keys = [table.studyId, table.conditionId, table.logged, table.rescored, table.reviewed];
  const groups = split.map((name) => (name === "run" ? table.runId : stateValue(name)));
  const values = split.map(
    (name) =>
      sql`${name === "run" ? runLabel(table.studyId, table.runId) : stateValue(name)} as ${sql.identifier(name)}`,
  );
  const measures = MEASURES.map(
    (name) => sql`${runAlone ? sql`sum(${runRollup[name]})` : RECOUNTS[name]} as ${sql.identifier(name)}`,
  );
  const where = and(
    runAlone
      ? and(eq(runRollup.studyId, studyId), filters.run && inRuns(studyId, runRollup.runId, filters.run))
      : and(counted(studyId), trialScope(studyId, filters)),
    sql`${table.conditionId} in (select ${conditions.id} from ${conditions} where ${conditionScope(studyId, filters)})`,
  );
  return sql`(select ${sql.join([...keys, ...values, ...measures], sql`, `)} from ${table} where ${where}
    group by ${sql.join([...keys, ...groups], sql`, `)}) as ${rollup}`;
}

/**
 * The study's trial states whose import is published. The planner takes `is not null` to hold for nearly every row,
 * as this does. From `not in` it expects no row at all where a study has one import, and plans for that.
 */
export function visible(studyId: number): SQL {
  return sql`${trialStates.studyId} = ${studyId} and nullif(${trialStates.importId} in (
    select ${imports.id} from ${imports}
    where ${imports.studyId} = ${studyId} and ${imports.status} in ('pending', 'withdrawn', 'abandoned')), true) is not null`;
}

/** The trial states that the rollup counts. */
export function counted(studyId: number): SQL {
  return sql`${visible(studyId)} and ${trialStates.excluded} is null`;
}

/** The buckets where the log and our scorer disagree. A log that gave no outcome disagrees with nothing. */
export const changedBucket = sql`${rollup.logged} not in (${rollup.rescored}, 'unscored')`;

export function total(column: SQLWrapper, filter?: SQL): SQL<number> {
  return sql`coalesce(sum(${column}) ${filter && sql`filter (where ${filter})`}, 0)`.mapWith(Number);
}

/** Whether an outcome is in an accuracy's denominator. */
export function isScored(outcome: SQLWrapper): SQL {
  return sql`${outcome} in ('pass', 'fail')`;
}
