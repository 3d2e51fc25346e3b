import { and, eq, sql, type SQL, type SQLWrapper } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { among, insertMany } from "@/db/ledger/bulk";
import { imports } from "@/db/schema/imports";
import { importThreads, threadAnchors, threadCopies } from "@/db/schema/transcripts";
import { contentId } from "@/lib/core/ids";
import { anchorsOf } from "./count-once";
import type { Thread } from "./types";

export interface HeldCopy {
  importId: number;
  thread: Thread;
}

/** JSON that only this feature writes, after checking it. */
export const storedJson = <T>(column: SQLWrapper) => sql`${column}`.mapWith((text: string): T => JSON.parse(text));

/** Stores what files hold. It counts for nothing until their imports are published. */
export async function stageCopies(db: Db, studyId: number, held: HeldCopy[]): Promise<void> {
  if (held.length === 0) return;
  const rows = held.map(({ importId, thread }) => {
    const copy = { studyId, threadId: thread.id, digest: contentId(JSON.stringify(thread), 20) };
    return { copy: { ...copy, thread }, holder: { ...copy, importId } };
  });
  const anchors = held.flatMap(({ thread }) =>
    anchorsOf(thread).map((anchor) => ({ studyId, anchor, threadId: thread.id })),
  );
  await db.execute(
    sql`${insertMany(
      importThreads,
      rows.map(({ holder }) => holder),
    )} on conflict do nothing`,
  );
  await db.execute(
    sql`${insertMany(
      threadCopies,
      rows.map(({ copy }) => copy),
    )} on conflict do nothing`,
  );
  if (anchors.length > 0) await db.execute(sql`${insertMany(threadAnchors, anchors)} on conflict do nothing`);
}

export async function threadsOfImports(db: Db, studyId: number, importIds: number[]): Promise<string[]> {
  const rows = await db
    .selectDistinct({ id: importThreads.threadId })
    .from(importThreads)
    .where(
      and(
        eq(importThreads.studyId, studyId),
        sql`${importThreads.importId} = any(${sql.param(importIds.map(String))}::text[]::int[])`,
      ),
    )
    .orderBy(importThreads.threadId);
  return rows.map(({ id }) => id);
}

/** The threads that have any of these anchors, or share one with any of these threads. */
async function sharing(db: Db, studyId: number, anchors: SQL): Promise<string[]> {
  // `offset 0` makes each anchor one lookup in the index, whatever the planner believes of a table that has just grown.
  const rows = await db.execute<{ id: string }>(sql`
    select distinct other.thread_id as id from (${anchors}) as given (anchor), lateral (
      select thread_id from ${threadAnchors} where study_id = ${studyId} and anchor = given.anchor offset 0) other`);
  return rows.map(({ id }) => id);
}

/** These threads, and all that are joined to them by shared events, however indirectly. */
export async function withKin(db: Db, studyId: number, ids: string[]): Promise<string[]> {
  const found = new Set(ids);
  for (let fresh = ids; fresh.length > 0;) {
    const anchors = sql`select distinct anchor from ${threadAnchors} where study_id = ${studyId} and ${among(sql`thread_id`, fresh)}`;
    fresh = (await sharing(db, studyId, anchors)).filter((id) => !found.has(id));
    for (const id of fresh) found.add(id);
  }
  return [...found];
}

/** Every copy of these threads that a published import holds. */
export async function publishedCopies(db: Db, studyId: number, ids: string[]): Promise<Thread[]> {
  const published = sql`(
    select true from ${importThreads} held join ${imports} file on (file.study_id, file.id) = (held.study_id, held.import_id)
    where (held.study_id, held.thread_id, held.digest) = (${studyId}, thread_copies.thread_id, thread_copies.digest)
      and file.status = 'published' limit 1)`;
  const rows = await db
    .select({ thread: storedJson<Thread>(threadCopies.thread) })
    .from(threadCopies)
    .where(and(eq(threadCopies.studyId, studyId), among(threadCopies.threadId, ids), published))
    .orderBy(threadCopies.threadId, threadCopies.digest);
  return rows.map(({ thread }) => thread);
}
