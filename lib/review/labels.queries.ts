import { and, asc, eq, isNull, type SQL, sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { among } from "@/db/ledger/bulk";
import type { Change } from "@/db/ledger/record-change";
import { counted } from "@/db/ledger/scope";
import { labels } from "@/db/schema/flags";
import { trialStates } from "@/db/schema/states";
import type { Label, LabelOutcome } from "@/lib/core/label";
import type { View } from "@/lib/core/view";
import { allMatches } from "@/lib/trials/list.queries";
import { agreedOutcome, standing } from "./audit";

async function labelsWhere(db: Db, studyId: number, where: SQL): Promise<Map<string, Label[]>> {
  const { trialId, id, author, outcome, blind, createdAt, withdrawnAt } = labels;
  const rows = await db
    .select({ trialId, id, author, outcome, blind, createdAt, withdrawnAt })
    .from(labels)
    .innerJoin(trialStates, and(eq(trialStates.studyId, labels.studyId), eq(trialStates.trialId, trialId)))
    .where(and(eq(labels.studyId, studyId), where))
    .orderBy(asc(createdAt), asc(id));
  const byTrial = new Map<string, Label[]>();
  for (const { trialId, ...row } of rows) {
    const label = {
      ...row,
      createdAt: row.createdAt.toISOString(),
      withdrawnAt: row.withdrawnAt?.toISOString() ?? null,
    };
    byTrial.set(trialId, [...(byTrial.get(trialId) ?? []), label]);
  }
  return byTrial;
}

/** By trial, oldest first, with those that were taken back. */
export const labelsOn = (db: Db, studyId: number, trialIds: string[]) =>
  labelsWhere(db, studyId, among(labels.trialId, trialIds));

/** What most of its reviewers say of each counted trial that has labels. A tie is left out. */
export async function agreedOutcomes(db: Db, studyId: number): Promise<Map<string, LabelOutcome>> {
  const agreed = new Map<string, LabelOutcome>();
  for (const [trialId, given] of await labelsWhere(db, studyId, counted(studyId))) {
    const outcome = agreedOutcome(standing(given));
    if (outcome) agreed.set(trialId, outcome);
  }
  return agreed;
}

export async function insertLabel({ tx, studyId }: Change, label: Omit<typeof labels.$inferInsert, "studyId">) {
  await tx.insert(labels).values({ studyId, ...label });
}

export async function markWithdrawn({ tx, studyId }: Change, trialId: string, ids: string[]): Promise<void> {
  await tx
    .update(labels)
    .set({ withdrawnAt: sql`now()` })
    .where(
      and(eq(labels.studyId, studyId), eq(labels.trialId, trialId), among(labels.id, ids), isNull(labels.withdrawnAt)),
    );
}

/** The first ids of a list, shuffled by the seed. A larger sample holds the smaller one, on any installation. */
export async function sampleIds(db: Db, studyId: number, view: View, seed: number, size: number): Promise<string[]> {
  const rows = await db.execute<{ id: string }>(sql`
    select ${trialStates.trialId} as id from ${allMatches(studyId, view, false)}
    order by sha256(convert_to(${`${seed} `} || ${trialStates.trialId}, 'UTF8')) limit ${size}`);
  return rows.map((row) => row.id);
}
