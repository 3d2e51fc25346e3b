import { and, eq, isNull, sql, type SQLWrapper } from "drizzle-orm";
import { z } from "zod";
import type { Db } from "@/db/connection";
import { among, insertMany } from "@/db/ledger/bulk";
import { textBytes } from "@/db/ledger/sized";
import { imports } from "@/db/schema/imports";
import { importThreads, threadAnchors, threadCopies, transcripts } from "@/db/schema/transcripts";
import { groupBy } from "@/lib/core/group";
import { contentId } from "@/lib/core/ids";
import { anchorsOf } from "./count-once";
import { type Thread, THREAD_KEYS } from "./types";

export interface Copy {
  threadId: string;
  digest: string;
}

export interface HeldCopy {
  importId: number;
  copy: Copy;
  /** Null if the study has it already. */
  thread: Thread | null;
}

/** Its keys are put in one order, so that a thread has the same digest read from a log, a server's upload or an export. */
export function copyOf(thread: Thread): Copy {
  return { threadId: thread.id, digest: contentId(JSON.stringify(thread, THREAD_KEYS), 20) };
}

/** JSON that only this feature writes, after checking it. */
export const storedJson = <T>(column: SQLWrapper) =>
  sql`${column}`.mapWith((text: string) => z.custom<T>().parse(JSON.parse(text)));

const isPublished = (studyId: number, importId: SQLWrapper) =>
  sql`(select status = 'published' from ${imports} file where file.study_id = ${studyId} and file.id = ${importId})`;

/** Stores what files hold. It counts for nothing until their imports are published. */
export async function stageCopies(db: Db, studyId: number, held: HeldCopy[]): Promise<void> {
  if (held.length === 0) return;
  const holders = held.map(({ importId, copy }) => ({ studyId, importId, ...copy }));
  await db.execute(sql`${insertMany(importThreads, holders)} on conflict do nothing`);

  const copies = held.flatMap(({ copy, thread }) => (thread ? { studyId, ...copy, thread } : []));
  if (copies.length === 0) return;
  const anchors = copies.flatMap(({ threadId, thread }) =>
    anchorsOf(thread).map((anchor) => ({ studyId, anchor, threadId })),
  );
  // Not `insertMany`, whose arrays would have every quote in the JSON escaped.
  await db.insert(threadCopies).values(copies).onConflictDoNothing();
  await db.execute(sql`${insertMany(threadAnchors, anchors)} on conflict do nothing`);
}

/** Deletes what only an import that has been swept away held. */
export async function sweepCopies(db: Db, studyId: number): Promise<void> {
  await db.execute(sql`
    delete from ${threadCopies} where study_id = ${studyId} and (thread_id, digest) in (
      select thread_id, digest from ${threadCopies} where study_id = ${studyId}
      except select thread_id, digest from ${importThreads} where study_id = ${studyId})`);
}

/** The digests of the copies that count, by thread. */
export async function publishedDigests(db: Db, studyId: number): Promise<Map<string, Set<string>>> {
  const rows = await db
    .selectDistinct({ threadId: importThreads.threadId, digest: importThreads.digest })
    .from(importThreads)
    .where(and(eq(importThreads.studyId, studyId), isPublished(studyId, importThreads.importId)));
  const byThread = groupBy(rows, ({ threadId }) => threadId);
  return new Map([...byThread].map(([id, copies]) => [id, new Set(copies.map(({ digest }) => digest))]));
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

/** The threads that share an anchor with any of these. */
async function sharing(db: Db, studyId: number, ids: string[]): Promise<string[]> {
  // `offset 0` makes each a lookup in an index, whatever the planner believes of a table that has just grown.
  const rows = await db.execute<{ id: string }>(sql`
    select distinct other.thread_id as id from (
      select distinct own.anchor from unnest(${sql.param(ids)}::text[]) as given (id), lateral (
        select anchor from ${threadAnchors} where study_id = ${studyId} and thread_id = given.id offset 0) own
    ) found, lateral (
      select thread_id from ${threadAnchors} where study_id = ${studyId} and anchor = found.anchor offset 0) other`);
  return rows.map(({ id }) => id);
}

/** These threads, and all that are joined to them by shared events, however indirectly. */
export async function withKin(db: Db, studyId: number, ids: string[]): Promise<string[]> {
  const found = new Set(ids);
  for (let fresh = ids; fresh.length > 0;) {
    fresh = (await sharing(db, studyId, fresh)).filter((id) => !found.has(id));
    for (const id of fresh) found.add(id);
  }
  return [...found];
}

/** Every copy of these threads that a published import holds. */
export async function publishedCopies(db: Db, studyId: number, ids: string[]): Promise<Thread[]> {
  const published = sql`(
    select true from ${importThreads} held
    where (held.study_id, held.thread_id, held.digest) = (${studyId}, thread_copies.thread_id, thread_copies.digest)
      and ${isPublished(studyId, sql`held.import_id`)} limit 1)`;
  const rows = await db
    .select({ thread: storedJson<Thread>(threadCopies.thread) })
    .from(threadCopies)
    .where(and(eq(threadCopies.studyId, studyId), among(threadCopies.threadId, ids), published))
    .orderBy(threadCopies.threadId, threadCopies.digest);
  return rows.map(({ thread }) => thread);
}

/** Without subagents. */
export function countTranscripts(db: Db, studyId: number): Promise<number> {
  return db.$count(transcripts, and(eq(transcripts.studyId, studyId), isNull(transcripts.parent)));
}

/** What each thread's copies weigh, in the order of their ids. */
export function copyBytes(db: Db, studyId: number, ids: string[]) {
  return db
    .select({ id: threadCopies.threadId, bytes: sql`sum(${textBytes([threadCopies.thread])})`.mapWith(Number) })
    .from(threadCopies)
    .where(and(eq(threadCopies.studyId, studyId), among(threadCopies.threadId, ids)))
    .groupBy(threadCopies.threadId)
    .orderBy(threadCopies.threadId);
}
