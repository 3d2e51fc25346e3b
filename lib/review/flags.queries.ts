import { and, asc, count, desc, eq, or, sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { among, insertMany } from "@/db/ledger/bulk";
import type { Change } from "@/db/ledger/record-change";
import { inScope, stateCondition, visible } from "@/db/ledger/scope";
import { batches, flagEvents, flags } from "@/db/schema/flags";
import { trialStates } from "@/db/schema/states";
import { conditions } from "@/db/schema/trials";
import { type Flag, type FlagEvent, type FlagState, STATE_AFTER } from "@/lib/core/flag";
import type { Filters } from "@/lib/core/view";
import type { Neighbours } from "@/lib/trials/origin";
import { loadFlags, trialSummaries } from "@/lib/trials/trial.queries";
import type { Batch } from "./batch";
import type { Queue } from "./review";

export type NewFlag = Pick<Flag, "id" | "trialId" | "proposed" | "reason" | "author">;

export async function insertFlags({ tx, studyId, sequence }: Change, raised: NewFlag[]): Promise<void> {
  const stamp = { studyId, state: "open", raisedAt: sequence, changedAt: sequence } as const;
  await tx.execute(
    insertMany(
      flags,
      raised.map((flag) => ({ ...flag, ...stamp })),
    ),
  );
}

export type NewEvent = Omit<FlagEvent, "createdAt">;

/** Adds the same events to each flag's thread, and leaves it in the state that the last of them gives. */
export async function appendEvents({ tx, studyId, sequence }: Change, targets: Flag[], events: NewEvent[]) {
  const rows = targets.flatMap((flag) =>
    events.map((event, index) => ({ studyId, flagId: flag.id, number: flag.events.length + index + 1, ...event })),
  );
  if (rows.length === 0) return;
  await tx.execute(insertMany(flagEvents, rows));
  const type = events.at(-1)?.type;
  if (type === undefined || type === "comment") return;
  await tx
    .update(flags)
    .set({ state: STATE_AFTER[type], changedAt: sequence })
    .where(
      and(
        eq(flags.studyId, studyId),
        among(
          flags.id,
          targets.map((flag) => flag.id),
        ),
      ),
    );
}

export const flagsWithIds = (db: Db, studyId: number, ids: string[]) => loadFlags(db, studyId, among(flags.id, ids));

export const flagsOnTrials = (db: Db, studyId: number, ids: string[]) =>
  loadFlags(db, studyId, among(flags.trialId, ids));

export interface QueueQuery {
  /** Null for every state. */
  state: FlagState | null;
  author: string | null;
  /** Unlike a heatmap's, these leave the controls in unless they name a mode. */
  filters: Filters;
  /** The id of the flag that the page before ended on. */
  after: string | null;
  limit: number;
}

const flagState = and(eq(trialStates.studyId, flags.studyId), eq(trialStates.trialId, flags.trialId));

/** Flags on visible trials, oldest first. */
export async function flagQueue(
  db: Db,
  studyId: number,
  { state, author, filters, after, limit }: QueueQuery,
): Promise<Queue> {
  const matching = and(
    visible(studyId),
    inScope(studyId, filters),
    author === null ? undefined : eq(flags.author, author),
  );
  const beyond = sql`(${flags.raisedAt}, ${flags.id}) >
    (select last.raised_at, last.id from ${flags} last where last.study_id = ${studyId} and last.id = ${after})`;
  const [found, byState, authors] = await Promise.all([
    db
      .select({ id: flags.id, trialId: flags.trialId })
      .from(flags)
      .innerJoin(trialStates, flagState)
      .innerJoin(conditions, stateCondition)
      .where(and(matching, state === null ? undefined : eq(flags.state, state), after === null ? undefined : beyond))
      .orderBy(asc(flags.raisedAt), asc(flags.id))
      .limit(limit + 1),
    db
      .select({ state: flags.state, count: count() })
      .from(flags)
      .innerJoin(trialStates, flagState)
      .innerJoin(conditions, stateCondition)
      .where(matching)
      .groupBy(flags.state),
    db.selectDistinct({ name: flags.author }).from(flags).where(eq(flags.studyId, studyId)).orderBy(flags.author),
  ]);
  const page = found.slice(0, limit);
  const threads = await flagsWithIds(
    db,
    studyId,
    page.map((flag) => flag.id),
  );
  const trials = await trialSummaries(
    db,
    studyId,
    page.map((flag) => flag.trialId),
  );
  const counts = { open: 0, upheld: 0, rejected: 0 };
  for (const row of byState) counts[row.state] = row.count;
  return {
    entries: threads.flatMap((flag) => {
      const trial = trials.find(({ id }) => id === flag.trialId);
      return trial ? [{ flag, trial }] : [];
    }),
    counts,
    authors: authors.map(({ name }) => name),
    next: found.length > limit ? (page.at(-1)?.id ?? null) : null,
  };
}

/** The answers before and after this one in the queue, or around where it was. An answer stands at its first flag. */
export async function queueNeighbours(
  db: Db,
  studyId: number,
  { state, author, filters }: Pick<QueueQuery, "state" | "author" | "filters">,
  trialId: string,
): Promise<Neighbours> {
  const asked = and(
    eq(flags.studyId, studyId),
    state === null ? undefined : eq(flags.state, state),
    author === null ? undefined : eq(flags.author, author),
  );
  const [row] = await db.execute<{ previous: string | null; next: string | null }>(sql`
    with queue as (
      select distinct on (${flags.trialId}) ${flags.trialId}, ${flags.raisedAt}, ${flags.id}
      from ${flags} join ${trialStates} on ${flagState} join ${conditions} on ${stateCondition}
      where ${and(asked, visible(studyId), inScope(studyId, filters))}
      order by ${flags.trialId}, ${flags.raisedAt}, ${flags.id}
    )
    select
      (select trial_id from queue where (raised_at, id) < (here.raised_at, here.id) order by raised_at desc, id desc limit 1) as previous,
      (select trial_id from queue where (raised_at, id) > (here.raised_at, here.id) order by raised_at, id limit 1) as next
    from (
      select ${flags.raisedAt}, ${flags.id} from ${flags} where ${and(eq(flags.studyId, studyId), eq(flags.trialId, trialId))}
      order by (${asked}) desc, ${flags.raisedAt}, ${flags.id} limit 1
    ) as here`);
  return row ?? { previous: null, next: null };
}

const MOST_BATCHES_LISTED = 100;

/** Newest first. */
export async function listBatches(db: Db, studyId: number, id?: number): Promise<Batch[]> {
  const rows = await db
    .select()
    .from(batches)
    .where(and(eq(batches.studyId, studyId), id === undefined ? undefined : eq(batches.id, id)))
    .orderBy(desc(batches.id))
    .limit(MOST_BATCHES_LISTED);
  return rows.map(({ studyId: _, createdAt, ...batch }) => ({ ...batch, createdAt: createdAt.toISOString() }));
}

export async function insertBatch(
  { tx, studyId, sequence }: Change,
  batch: Omit<Batch, "id" | "undone" | "undoneBy" | "createdAt">,
) {
  await tx.insert(batches).values({ studyId, id: sequence, ...batch });
}

export async function markUndone({ tx, studyId }: Change, id: number, undone: number, undoneBy: string): Promise<void> {
  await tx
    .update(batches)
    .set({ undone, undoneBy })
    .where(and(eq(batches.studyId, studyId), eq(batches.id, id)));
}

/** The flags that a batch raised and that it resolved, less those on which someone has ruled since. */
export async function flagsOfBatch({ tx, studyId }: Change, id: number) {
  const untouched = eq(flags.changedAt, id);
  const raised = await loadFlags(tx, studyId, and(eq(flags.raisedAt, id), or(untouched, eq(flags.state, "open"))));
  const raisedIds = new Set(raised.map((flag) => flag.id));
  const resolved = (await loadFlags(tx, studyId, untouched)).filter((flag) => !raisedIds.has(flag.id));
  return { raised, resolved };
}
