import { and, asc, desc, eq, sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import type { Change } from "@/db/ledger/record-change";
import { bucketCondition, counted, stateTrial } from "@/db/ledger/scope";
import { rollup, trialStates } from "@/db/schema/states";
import { changes, scorerChoices } from "@/db/schema/studies";
import { conditions, decisions, trials } from "@/db/schema/trials";
import type { ScorerChoice, ScorerChoices } from "@/lib/core/scorer-choice";

/** The choice in force for each probe that has had one. */
export async function choicesOf(db: Db, studyId: number): Promise<ScorerChoices> {
  const rows = await db
    .selectDistinctOn([scorerChoices.probe], { probe: scorerChoices.probe, choice: scorerChoices.choice })
    .from(scorerChoices)
    .where(eq(scorerChoices.studyId, studyId))
    .orderBy(asc(scorerChoices.probe), desc(scorerChoices.sequence));
  return new Map(rows.map(({ probe, choice }) => [probe, choice]));
}

export async function appendChoice({ tx, studyId, sequence }: Change, probe: string, choice: ScorerChoice) {
  await tx.insert(scorerChoices).values({ studyId, sequence, probe, choice });
}

/** Every choice, newest first. */
export function choiceHistory(db: Db, studyId: number) {
  const { probe, choice, sequence } = scorerChoices;
  return db
    .select({ probe, choice, author: changes.author, createdAt: changes.createdAt })
    .from(scorerChoices)
    .innerJoin(changes, and(eq(changes.studyId, studyId), eq(changes.sequence, sequence)))
    .where(eq(scorerChoices.studyId, studyId))
    .orderBy(desc(sequence), asc(probe));
}

/**
 * Each probe's trials, with the scorers that they name and that decided them. One trial speaks for each bucket, so none
 * is scanned. It is the last by id, which a rescoring reaches last.
 */
export function scorersInUse(db: Db, studyId: number) {
  return db.execute<{ probe: string; trials: number; named: string[]; deciding: string[] }>(sql`
    select ${conditions.probe}, sum(${rollup.trials})::int as trials,
      array_remove(array_agg(distinct sample.named), null) as named,
      array_remove(array_agg(distinct sample.deciding), null) as deciding
    from ${rollup} join ${conditions} on ${bucketCondition}
    left join lateral (
      select ${trials.scorer} as named, (
        select ${decisions.scorer} from ${decisions}
        where (${decisions.studyId}, ${decisions.trialId}, ${decisions.reading}) = (${studyId}, ${trials.id}, ${trials.reading})
        order by ${decisions.number} desc limit 1) as deciding
      from ${trialStates} join ${trials} on ${stateTrial}
      where ${counted(studyId)} and ${trialStates.conditionId} = ${rollup.conditionId}
        and ${trialStates.logged} = ${rollup.logged} and ${trialStates.rescored} = ${rollup.rescored}
        and ${trialStates.reviewed} = ${rollup.reviewed}
      order by ${trialStates.trialId} desc limit 1) sample on true
    where ${rollup.studyId} = ${studyId} and ${rollup.trials} > 0
    group by 1`);
}
