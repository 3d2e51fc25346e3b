import { and, eq, sql } from "drizzle-orm";
import { UserError } from "@/lib/core/errors";
import type { ChangeKind } from "@/lib/core/study";
import { MEASURES, Tally } from "@/lib/core/tally";
import type { Db } from "../connection";
import { rollup, rollupChanges } from "../schema/states";
import { changes, studies } from "../schema/studies";
import { among, insertMany } from "./bulk";

/** A change in progress. Whatever it does to counted trials goes into `tally`. */
export interface Change {
  tx: Db;
  studyId: number;
  sequence: number;
  tally: Tally;
}

export interface ChangeNote {
  kind: ChangeKind;
  summary: string;
  author: string | null;
}

async function applyTally({ tx, studyId, sequence, tally }: Change): Promise<void> {
  const buckets = tally.buckets();
  if (buckets.length === 0) return;
  const sums = sql.raw(MEASURES.map((name) => `${name} = rollup.${name} + excluded.${name}`).join(", "));
  const rows = buckets.map((bucket) => ({ studyId, sequence, ...bucket }));
  await tx.execute(sql`${insertMany(rollup, rows)} on conflict on constraint rollup_pk do update set ${sums}`);
  const moved = rows.filter((row) => row.trials !== 0);
  if (moved.length > 0) await tx.execute(insertMany(rollupChanges, moved));
  const shrunk = moved.filter((row) => row.trials < 0).map((row) => row.conditionId);
  if (shrunk.length === 0) return;
  await tx
    .delete(rollup)
    .where(and(eq(rollup.studyId, studyId), among(rollup.conditionId, shrunk), eq(rollup.trials, 0)));
}

/**
 * The only way to change what a study shows. One transaction advances the sequence, does the work and moves the
 * rollup. Advancing locks the study's row, so changes run one at a time, and each sees all those before it.
 */
export function recordChange<T>(
  db: Db,
  studyId: number,
  work: (change: Change) => Promise<{ note: ChangeNote; result: T }>,
  tally = new Tally(),
): Promise<T> {
  return db.transaction(async (tx) => {
    const [study] = await tx
      .update(studies)
      .set({ sequence: sql`${studies.sequence} + 1` })
      .where(eq(studies.id, studyId))
      .returning({ sequence: studies.sequence });
    if (!study) throw new UserError("not_found", "The study has been deleted, or replaced from a backup.");
    const change = { tx, studyId, sequence: study.sequence, tally };
    const { note, result } = await work(change);
    await applyTally(change);
    await tx.insert(changes).values({ studyId, sequence: study.sequence, ...note });
    return result;
  });
}
