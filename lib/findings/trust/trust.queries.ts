import { eq, ne, sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import {
  bucketCondition,
  bucketsOf,
  bucketValue,
  conditionScope,
  counted,
  inScope,
  ownColumns,
  stateTrial,
  total,
} from "@/db/ledger/scope";
import { rollup, trialStates } from "@/db/schema/states";
import { conditions, trials } from "@/db/schema/trials";
import type { Verdict } from "@/lib/core/trial";
import type { Basis } from "../series";
import type { Losses } from "./lost-answers";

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
