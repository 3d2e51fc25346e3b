import { and, eq, sql, type SQL, type SQLWrapper } from "drizzle-orm";
import { DIMENSIONS } from "@/lib/core/condition";
import type { Filters } from "@/lib/core/view";
import { imports } from "../schema/imports";
import { rollup, trialStates } from "../schema/states";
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

/** The study's conditions that pass the filters. */
export function inScope(studyId: number, filters: Filters): SQL | undefined {
  const tests = DIMENSIONS.map((dimension) => filters[dimension] && among(conditions[dimension], filters[dimension]));
  return and(eq(conditions.studyId, studyId), ...tests);
}

/** The study's trial states whose import is published. */
export function visible(studyId: number): SQL {
  return sql`${trialStates.studyId} = ${studyId} and ${trialStates.importId} not in (
    select ${imports.id} from ${imports}
    where ${imports.studyId} = ${studyId} and ${imports.status} in ('pending', 'withdrawn', 'abandoned'))`;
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
