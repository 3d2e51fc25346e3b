import { and, eq, notInArray, sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { among } from "@/db/ledger/bulk";
import { counted, stateCondition, stateTrial } from "@/db/ledger/scope";
import { bySize, trialBytes } from "@/db/ledger/sized";
import { trialStates } from "@/db/schema/states";
import { conditions, trials } from "@/db/schema/trials";
import { EPISODE_PROBE_NAMES } from "@/lib/core/episode";
import type { Verdict } from "@/lib/core/trial";
import { storedTrial } from "../factors/reread.queries";
import { type Observation, TrialSample } from "./sample";

/** Records that hold whole prompts give a smaller sample, and not a slower one. */
const SAMPLE_BYTES = 32 * 2 ** 20;

/** Reads the study's counted trials with the lowest ids into `sample`, under the verdict's outcomes. */
export async function observeStored(db: Db, studyId: number, verdict: Verdict, sample: TrialSample, most: number) {
  const first = await db
    .select({
      id: trialStates.trialId,
      bytes: sql<number>`(select ${trialBytes} from ${trials} where ${stateTrial})`,
    })
    .from(trialStates)
    .where(counted(studyId))
    .orderBy(trialStates.trialId)
    .limit(most);
  let bytes = 0;
  const affordable = first.filter((row) => (bytes += row.bytes) <= SAMPLE_BYTES);
  sample.partial ||= affordable.length < first.length || first.length === most;

  const observations: Observation[] = [];
  for (const batch of bySize(affordable)) {
    const ids = batch.map(({ id }) => id);
    const rows = await db
      .select({ row: trials, condition: conditions, outcome: trialStates[verdict] })
      .from(trialStates)
      .innerJoin(trials, stateTrial)
      .innerJoin(conditions, stateCondition)
      .where(
        and(
          eq(trialStates.studyId, studyId),
          among(trialStates.trialId, ids),
          among(trials.id, ids),
          eq(conditions.mode, "present"),
          notInArray(conditions.probe, EPISODE_PROBE_NAMES),
        ),
      )
      .orderBy(trialStates.trialId);
    for (const { row, condition, outcome } of rows)
      observations.push(sample.observe(storedTrial(row, condition), outcome, null));
  }
  return observations;
}
