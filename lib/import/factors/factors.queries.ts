import { and, eq, sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import type { Change } from "@/db/ledger/record-change";
import { rollup } from "@/db/schema/states";
import { studies } from "@/db/schema/studies";
import { conditions } from "@/db/schema/trials";
import type { Coordinates } from "@/lib/core/condition";
import type { OwnFactor } from "@/lib/core/factors";
import type { Bucket } from "@/lib/core/tally";
import { type Settled, type Setup, withSettings } from "./settings";
import { withFactors } from "./values";

export async function listedFactors(db: Db, studyId: number): Promise<OwnFactor[]> {
  const [study] = await db.select({ factors: studies.factors }).from(studies).where(eq(studies.id, studyId));
  return study?.factors ?? [];
}

export async function listFactors({ tx, studyId }: Change, factors: OwnFactor[]): Promise<void> {
  await tx.update(studies).set({ factors }).where(eq(studies.id, studyId));
}

/** The set-ups of the study's counted trials, as they will be once the rollup has moved by `moves`. */
export async function countedSetups(db: Db, studyId: number, moves: Bucket[] = []): Promise<Setup[]> {
  const ids = sql.param(moves.map(({ conditionId }) => conditionId));
  const counts = sql.param(moves.map(({ trials }) => String(trials)));
  const rows = await db.execute<{ at: Coordinates; fresh: boolean }>(sql`
    select jsonb_build_object('model', model, 'probe', probe, 'variant', variant) || factors as at, sum(before) = 0 as fresh
    from ${conditions} c join (
      select condition_id as id, trials as before, trials as after from ${rollup} where study_id = ${studyId}
      union all select id, 0, trials from unnest(${ids}::text[], ${counts}::text[]::int[]) as moved (id, trials)
    ) counts on c.study_id = ${studyId} and c.id = counts.id
    group by model, probe, variant, factors having sum(after) > 0`);
  return [...rows];
}

async function hasOtherSettings(db: Db, studyId: number, listed: OwnFactor[]): Promise<boolean> {
  const names = sql.param(listed.map(({ name }) => name));
  const found = await db
    .select({ id: conditions.id })
    .from(conditions)
    .where(and(eq(conditions.studyId, studyId), sql`${conditions.factors} - ${names}::text[] <> '{}'`))
    .limit(1);
  return found.length > 0;
}

/**
 * Gives the study the factors that are asked for, and the logged settings that this change makes differ. Call once its
 * tally is complete.
 */
export async function splitBySettings(change: Change, asked: OwnFactor[] = []): Promise<Settled> {
  const { tx, studyId, tally } = change;
  const before = await listedFactors(tx, studyId);
  const listed = withFactors(before, asked);
  const setups = (await hasOtherSettings(tx, studyId, listed)) ? await countedSetups(tx, studyId, tally.buckets()) : [];
  const { factors, notes } = withSettings(listed, setups);
  if (JSON.stringify(factors) !== JSON.stringify(before)) await listFactors(change, factors);
  return { factors, notes };
}
