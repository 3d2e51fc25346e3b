import { and, asc, desc, eq, inArray, lte, not, or, sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { insertMany } from "@/db/ledger/bulk";
import { imports } from "@/db/schema/imports";
import { studyTransaction } from "@/db/ledger/record-change";
import { jobResults, jobs } from "@/db/schema/jobs";
import { runs, studies } from "@/db/schema/studies";
import { ACTIVE_STATES, type JobState } from "@/lib/core/job";

/** A worker renews its lease every second. Every time here is the database's, so no two clocks are compared. */
const LEASE_END = sql`now() + interval '20 seconds'`;
const NOW = sql`now()`;
const MOST_LISTED = 20;
const RESULTS_BATCH = 500;

export type JobRow = typeof jobs.$inferSelect;
export type JobKey = Pick<JobRow, "studyId" | "id">;

const theJob = ({ studyId, id }: JobKey) => and(eq(jobs.studyId, studyId), eq(jobs.id, id));
const active = inArray(jobs.state, ACTIVE_STATES);
const lapsed = lte(jobs.leasedUntil, NOW);
const studyExists = sql`exists (select from ${studies} where ${studies.id} = ${jobs.studyId} and not ${studies.deleted})`;

/** The fence. It fails once another worker has the job, or its study is deleted or replaced from a backup. */
const stillHeld = (job: JobRow) => and(theJob(job), eq(jobs.lease, job.lease), active, studyExists);

/** Those under way, and then the newest. */
export function latestJobs(db: Db, studyId: number, id?: number) {
  return db
    .select({ job: jobs, lapsed: sql<boolean>`${lapsed}` })
    .from(jobs)
    .where(and(eq(jobs.studyId, studyId), id === undefined ? undefined : eq(jobs.id, id)))
    .orderBy(desc(active), desc(jobs.id))
    .limit(MOST_LISTED);
}

/** The run that each of these jobs' trials went to, and whether any of them has been withdrawn. */
export function runsOfJobs(db: Db, studyId: number, paths: string[]) {
  return db
    .select({
      path: imports.path,
      label: runs.label,
      withdrawn: sql<boolean>`bool_or(${imports.status} = 'withdrawn')`,
    })
    .from(imports)
    .innerJoin(runs, and(eq(runs.studyId, studyId), eq(runs.id, imports.runId)))
    .where(and(eq(imports.studyId, studyId), inArray(imports.path, paths)))
    .groupBy(imports.path, runs.label);
}

/** Runs `work` in a transaction, one at a time for each study, and tells it of any job of this kind that is under way. */
export function inTurn<T>(db: Db, studyId: number, kind: string, work: (tx: Db, rival?: JobRow) => Promise<T>) {
  return studyTransaction(db, studyId, async (tx) => {
    await tx.select({ id: studies.id }).from(studies).where(eq(studies.id, studyId)).for("no key update");
    const [rival] = await tx
      .select()
      .from(jobs)
      .where(and(eq(jobs.studyId, studyId), eq(jobs.kind, kind), active));
    return work(tx, rival);
  });
}

type NewJob = Pick<JobRow, "studyId" | "kind" | "terms" | "title" | "author" | "path" | "progress" | "budget">;

/** A `reserved` job is left alone for the length of a lease, so that the command that made it can take it. */
const waiting = (reserved: boolean) => ({ state: "waiting" as const, leasedUntil: reserved ? LEASE_END : NOW });

export async function insertJob(tx: Db, job: NewJob, reserved: boolean): Promise<number> {
  const id = sql`(select coalesce(max(id), 0) + 1 from ${jobs} where study_id = ${job.studyId})`;
  const [row] = await tx
    .insert(jobs)
    .values({ ...job, id, ...waiting(reserved) })
    .returning({ id: jobs.id });
  if (!row) throw new Error("An insert gave no row");
  return row.id;
}

export async function reopenJob(tx: Db, key: JobKey, budget: number | undefined, reserved: boolean): Promise<void> {
  await tx
    .update(jobs)
    .set({ budget, message: null, ...waiting(reserved) })
    .where(theJob(key));
}

/** A job that has a worker is ended by that worker, or by the next. */
export async function askToStop(db: Db, key: JobKey, message: string | null): Promise<void> {
  await db
    .update(jobs)
    .set({ message, state: sql`case ${jobs.state} when 'waiting' then 'stopped' else 'stopping' end` })
    .where(and(theJob(key), inArray(jobs.state, ["waiting", "running"])));
}

export interface Claim {
  /** Take this job and no other, even if it is reserved. */
  only?: JobKey;
  /** Those that this process is working on. */
  own: JobKey[];
  /** No other process can use the database, so a lease need not run out first. */
  alone: boolean;
}

/** Takes the oldest job that nobody is working on. The calls that its last worker left in flight count as spent. */
export async function claimJob(db: Db, { only, own, alone }: Claim): Promise<JobRow | undefined> {
  const free = alone ? undefined : or(lapsed, only && eq(jobs.state, "waiting"));
  const others = own.map((key) => not(theJob(key) ?? sql`false`));
  const next = db
    .select({ studyId: jobs.studyId, id: jobs.id })
    .from(jobs)
    .where(and(active, free, studyExists, only && theJob(only), ...others))
    .orderBy(asc(jobs.createdAt), asc(jobs.studyId), asc(jobs.id))
    .limit(1)
    .for("update", { skipLocked: true });
  const [job] = await db
    .update(jobs)
    .set({
      state: sql`case ${jobs.state} when 'stopping' then 'stopping' else 'running' end`,
      lease: sql`${jobs.lease} + 1`,
      leasedUntil: LEASE_END,
      spent: sql`${jobs.spent} + ${jobs.held}`,
      held: 0,
    })
    .where(sql`(${jobs.studyId}, ${jobs.id}) = ${next}`)
    .returning();
  return job;
}

export async function holdsLease(db: Db, job: JobRow): Promise<boolean> {
  return (await db.$count(jobs, stillHeld(job))) > 0;
}

export type Standing = Pick<JobRow, "progress" | "spent" | "held">;
export type NumberedResult = Pick<typeof jobResults.$inferSelect, "number" | "result">;

/** Stores how a job stands, with its new results, and renews its lease. Gives its state, or null if the lease is lost. */
export function renewLease(db: Db, job: JobRow, standing: Standing, results: NumberedResult[]) {
  async function renew(tx: Db): Promise<JobState | null> {
    const [row] = await tx
      .update(jobs)
      .set({ ...standing, leasedUntil: LEASE_END })
      .where(stillHeld(job))
      .returning({ state: jobs.state });
    if (!row || results.length === 0) return row?.state ?? null;
    const rows = results.map((result) => ({ studyId: job.studyId, jobId: job.id, lease: job.lease, ...result }));
    await tx.execute(sql`${insertMany(jobResults, rows)} on conflict do nothing`);
    return row.state;
  }
  return results.length === 0 ? renew(db) : db.transaction(renew);
}

/** With no `message`, the one that was given when it was asked to stop stays. */
export async function endJob(db: Db, job: JobRow, state: JobState, message?: string | null): Promise<void> {
  await db.update(jobs).set({ state, message }).where(stillHeld(job));
}

/** Leaves a job for the next worker to take at once. */
export async function releaseJob(db: Db, job: JobRow): Promise<void> {
  await db.update(jobs).set({ leasedUntil: NOW }).where(stillHeld(job));
}

const resultsOf = ({ studyId, id }: JobKey) => and(eq(jobResults.studyId, studyId), eq(jobResults.jobId, id));

/** Hands a job's stored results to `publish` a batch at a time, oldest first, and drops each batch once that is done. */
export async function drainResults(db: Db, job: JobKey, publish: (results: unknown[]) => Promise<void>): Promise<void> {
  const { lease, number } = jobResults;
  for (let more = true; more;) {
    const rows = await db
      .select()
      .from(jobResults)
      .where(resultsOf(job))
      .orderBy(asc(lease), asc(number))
      .limit(RESULTS_BATCH);
    const last = rows.at(-1);
    if (!last) return;
    await publish(rows.map(({ result }) => result));
    await db
      .delete(jobResults)
      .where(and(resultsOf(job), sql`(${lease}, ${number}) <= (${last.lease}, ${last.number})`));
    more = rows.length === RESULTS_BATCH;
  }
}

export async function slugOfStudy(db: Db, studyId: number): Promise<string> {
  const [study] = await db.select({ slug: studies.slug }).from(studies).where(eq(studies.id, studyId));
  return study?.slug ?? "";
}
