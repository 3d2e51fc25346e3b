import { and, count, eq, inArray, ne, sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import {
  bucketCondition,
  bucketsOf,
  conditionScope,
  counted,
  inScope,
  isScored,
  stateCondition,
  total,
} from "@/db/ledger/scope";
import { rollup, trialStates } from "@/db/schema/states";
import { conditions } from "@/db/schema/trials";
import { UNDECIDED_RULES } from "@/lib/core/decision";
import { type Doubts, DoubtTally } from "@/lib/core/doubts";
import type { Filters } from "@/lib/core/view";

/** Each probe's unsure and unscored answers. */
export async function countDoubts(db: Db, studyId: number, filters: Filters): Promise<Doubts[]> {
  const { probe } = conditions;
  const [buckets, leftToLog] = await Promise.all([
    db
      .select({
        probe,
        answers: total(rollup.trials),
        unsure: total(rollup.unsure),
        unscored: total(rollup.trials, eq(rollup.rescored, "unscored")),
      })
      .from(bucketsOf(studyId, filters))
      .innerJoin(conditions, bucketCondition)
      .where(and(conditionScope(studyId, filters), ne(rollup.rescored, "error")))
      .groupBy(probe)
      .orderBy(probe),
    // Where the log has a verdict, it stands, and the rollup does not show that the scorer had none.
    db
      .select({ probe, unscored: count() })
      .from(trialStates)
      .innerJoin(conditions, stateCondition)
      .where(
        and(
          counted(studyId),
          inScope(studyId, filters),
          // Written into the statement, so that the planner sees that its index applies.
          sql`${inArray(trialStates.rule, UNDECIDED_RULES)}`.inlineParams(),
          isScored(trialStates.rescored),
        ),
      )
      .groupBy(probe),
  ]);
  const tally = new DoubtTally();
  for (const each of buckets) tally.add(each);
  for (const each of leftToLog) tally.add({ ...each, answers: 0, unsure: 0 });
  return tally.all();
}
