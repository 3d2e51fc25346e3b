import { and, asc, between, eq } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { counted, stateTrial } from "@/db/ledger/scope";
import { trialStates } from "@/db/schema/states";
import { trials } from "@/db/schema/trials";
import { isPlayKey, type TurnTrial, turnFieldsSchema } from "./state";

/** The counted trials of one play, in order. Their slots are its key and four digits, so an index gives just these. */
export async function trialsOfPlay(db: Db, studyId: number, key: string): Promise<TurnTrial[]> {
  if (!isPlayKey(key)) return [];
  const { logged, rescored, reviewed } = trialStates;
  const rows = await db
    .select({ id: trials.id, record: trials.record, outcomes: { logged, rescored, reviewed } })
    .from(trials)
    .innerJoin(trialStates, stateTrial)
    .where(and(eq(trials.studyId, studyId), between(trials.slot, `${key}0000`, `${key}9999`), counted(studyId)))
    .orderBy(asc(trials.slot), asc(trials.id));
  return rows.flatMap(({ record, ...trial }) => {
    const fields = turnFieldsSchema.safeParse(record).data;
    return fields ? { ...fields, ...trial } : [];
  });
}
