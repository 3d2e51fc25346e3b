import { setTimeout as sleep } from "node:timers/promises";
import type { Database } from "@/db/connection";
import { isUserError, messageOf, outageOf } from "@/lib/core/errors";
import { formatDollars } from "@/lib/core/format";
import { log, withoutParams } from "@/lib/core/log";
import { requireStudy } from "@/lib/studies/studies.service";
import type { RunStop } from "../caller";
import { announceRun } from "../check/announce.service";
import { claimJob, drainResults, endJob, type JobKey, releaseJob, runsOfJobs, slugOfStudy } from "./jobs.queries";
import type { JobKind, Sitting } from "./kind.service";
import { KINDS } from "./kinds.service";
import { Lease } from "./lease.service";
import { perform, type Perform } from "./perform.service";

const TICK_MS = 1000;
/** Each publication makes the study's pages count again. */
const TICKS_TO_PUBLISH = 3;
const MOST_AT_ONCE = 4;
/** At shutdown, how long the calls in flight may take, and then the saving. Container runtimes kill after ten seconds. */
const SHUTDOWN_GRACE_MS = 2000;
const SHUTDOWN_MS = 5000;

export interface WorkerOptions {
  /** A server has contexts built in a thread. */
  perform?: Perform;
  /** A command works only on its own job. */
  only?: JobKey;
  /** Where people reach the server, for the links in a webhook's message. */
  origin?: string;
  /** How often it looks for jobs and renews its leases. */
  tickMs?: number;
}

/** Runs `step` again and again, with a pause before each, until the signal comes. */
async function every(pauseMs: number, signal: AbortSignal, step: () => Promise<unknown>): Promise<void> {
  while (await sleep(pauseMs, true, { signal }).catch(() => false)) await step();
}

/** Works, and meanwhile publishes. What the last worker left is published first, so that it is not asked again. */
async function workAndPublish(kind: JobKind, sitting: Sitting, lease: Lease, tickMs: number): Promise<RunStop | null> {
  const publish = () => drainResults(sitting.database.db, lease.job, (results) => kind.publish(sitting, results));
  await lease.write();
  await publish();
  if (lease.signals.interrupt.aborted) return { why: "interrupted" };

  const ended = new AbortController();
  const failures: unknown[] = [];
  const publishing = every(TICKS_TO_PUBLISH * tickMs, ended.signal, () =>
    publish().catch((error: unknown) => {
      if (outageOf(error)) return;
      // Nothing more is paid for that could not be shown.
      failures.push(error);
      lease.windDown(SHUTDOWN_GRACE_MS);
    }),
  );
  const stop = await kind.work(sitting).finally(async () => {
    ended.abort();
    await publishing;
    await lease.write();
    await publish();
  });
  if (failures.length > 0) throw failures[0];
  return stop;
}

function failureOf(error: unknown, { id }: JobKey): RunStop {
  if (!isUserError(error)) log("error", "A job failed", { job: id, error });
  return { why: "failed", message: withoutParams(messageOf(error)) };
}

async function sit(database: Database, lease: Lease, options: WorkerOptions): Promise<void> {
  const { db } = database;
  const { job } = lease;
  const { tickMs = TICK_MS } = options;
  const kind = Object.entries(KINDS).find(([name]) => name === job.kind)?.[1];
  if (!kind) return endJob(db, job, "failed", `This version of rotmap has no job of the kind "${job.kind}".`);
  const sitting: Sitting = {
    database: lease.fenced(),
    study: async () => requireStudy(db, await slugOfStudy(db, job.studyId)),
    job,
    signals: lease.signals,
    begin: (progress) => lease.begin(progress),
    log: lease.log,
    perform: options.perform ?? perform,
  };
  const ended = new AbortController();
  const renewing = every(tickMs, ended.signal, () => lease.write());
  const stop = await workAndPublish(kind, sitting, lease, tickMs).catch((error: unknown): RunStop =>
    outageOf(error) ? { why: "interrupted" } : failureOf(error, job),
  );
  ended.abort();
  await renewing;
  await lease.write();
  if (lease.lost) return;

  if (stop === null) {
    await endJob(db, job, "done", null);
    const [run] = await runsOfJobs(db, job.studyId, [job.path]);
    await announceRun(db, await slugOfStudy(db, job.studyId), run?.label, options.origin);
  } else if (stop.why === "budget") {
    const budget = formatDollars(job.budget ?? 0);
    await endJob(db, job, "stopped", `The next call could have passed the budget of ${budget}. Raise it to go on.`);
  } else if (stop.why === "failed") await endJob(db, job, "failed", stop.message);
  else if (lease.stopAsked) await endJob(db, job, "stopped");
  else await releaseJob(db, job);
}

/** Takes up jobs until it is stopped. Any number of processes may do so on one database. */
export function startWorker(database: Database, options: WorkerOptions = {}): { stop: () => Promise<void> } {
  const sittings = new Map<Lease, Promise<void>>();
  const closing = new AbortController();

  async function takeNext(): Promise<void> {
    if (sittings.size >= MOST_AT_ONCE) return;
    const own = [...sittings.keys()].map(({ job }) => job);
    const job = await claimJob(database.db, { only: options.only, own, alone: database.kind === "embedded" });
    if (!job) return;
    const lease = new Lease(database, job);
    const sitting = sit(database, lease, options)
      .catch((error: unknown) => log("warn", "A job was left for the next worker", { job: job.id, error }))
      .finally(() => sittings.delete(lease));
    sittings.set(lease, sitting);
  }

  const look = () => takeNext().catch((error: unknown) => log("debug", "Jobs could not be read", { error }));
  const looking = look().then(() => every(options.tickMs ?? TICK_MS, closing.signal, look));

  async function finish(): Promise<void> {
    closing.abort();
    await looking;
    for (const lease of sittings.keys()) lease.windDown(SHUTDOWN_GRACE_MS);
    await Promise.all(sittings.values());
  }
  return { stop: () => Promise.race([finish(), sleep(SHUTDOWN_MS, undefined, { ref: false })]) };
}
