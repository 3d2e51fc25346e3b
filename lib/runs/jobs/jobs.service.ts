import type { Db } from "@/db/connection";
import { UserError } from "@/lib/core/errors";
import { isActive } from "@/lib/core/job";
import type { Study } from "@/lib/core/study";
import { DEFAULT_VIEW } from "@/lib/core/view";
import { heatmapOf } from "@/lib/heatmap/heatmap.service";
import { studyValues } from "@/lib/studies/studies.service";
import { planNames, readConfiguration } from "../config";
import { withListPrices } from "../cost";
import { judgesIn } from "../judge/judge.service";
import { modelTitle } from "../model";
import {
  canResume,
  type Configured,
  type Job,
  type JobEstimate,
  type JobMap,
  type JobRequest,
  totalOf,
  underWayText,
} from "./jobs";
import { askToStop, insertJob, inTurn, latestJobs, reopenJob, runsOfJobs } from "./jobs.queries";
import { KINDS } from "./kinds.service";
import { checkBudget } from "./spending";

export async function readConfigured(): Promise<Configured> {
  const config = await readConfiguration();
  const models = (await withListPrices(config.models)).map((model) => {
    const price = model.price ?? model.listPrices?.[0];
    return {
      name: modelTitle(model),
      simulated: model.provider === "simulated",
      price: price ? { input: price.input, output: price.output } : null,
      window: model.window ?? null,
    };
  });
  return { models, plans: planNames(config), judges: judgesIn(config).map(modelTitle) };
}

/** Those under way, and then the newest; or the one with this id. */
export async function listJobs(db: Db, study: Study, id?: number): Promise<Job[]> {
  const rows = await latestJobs(db, study.id, id);
  const runs =
    rows.length === 0
      ? []
      : await runsOfJobs(
          db,
          study.id,
          rows.map(({ job }) => job.path),
        );
  return rows.map(({ job, lapsed }) => ({
    id: job.id,
    kind: job.kind,
    title: job.title,
    author: job.author,
    createdAt: job.createdAt.toISOString(),
    state: job.state,
    message: job.message,
    unattended: lapsed && isActive(job) && job.state !== "waiting",
    ...job.progress,
    budget: job.budget,
    spent: job.spent,
    run: runs.find(({ path }) => path === job.path)?.label ?? null,
  }));
}

export async function requireJob(db: Db, study: Study, id: number): Promise<Job> {
  const [job] = await listJobs(db, study, id);
  if (job) return job;
  throw new UserError("not_found", `The study has no job ${id}.`);
}

export async function estimateJob(db: Db, study: Study, request: JobRequest): Promise<JobEstimate> {
  return (await KINDS[request.kind].propose(db, study, request)).estimate;
}

export interface StartOptions {
  /** In dollars, for the whole job, however often it is resumed. */
  budget?: number;
  author?: string | null;
  /** The caller will work on it itself. */
  reserved?: boolean;
}

/** A study has one job of a kind under way at a time, so a second click, or a second admin, starts nothing. */
export async function startJob(db: Db, study: Study, request: JobRequest, options: StartOptions = {}): Promise<Job> {
  const { budget = null, author = null, reserved = false } = options;
  const { estimate, terms } = await KINDS[request.kind].propose(db, study, request);
  const id = await inTurn(db, study.id, request.kind, (tx, rival) => {
    if (rival) throw new UserError("conflict", underWayText(rival));
    const trials = totalOf(estimate, "trials");
    if (trials === 0) throw new UserError("conflict", "There is nothing left to ask.");
    checkBudget(budget, estimate);
    const { stored, title } = estimate;
    const job = {
      studyId: study.id,
      kind: request.kind,
      terms,
      title,
      author,
      path: `${request.kind}-${new Date().toISOString()}.jsonl`,
      budget: estimate.needsBudget ? budget : null,
      progress: { done: stored, total: stored + trials, errors: 0, lastError: null, warnings: [] },
    };
    return insertJob(tx, job, reserved);
  });
  return requireJob(db, study, id);
}

/** No call starts after this has returned. A job that has ended stays as it is. */
export async function stopJob(db: Db, study: Study, id: number, author: string | null): Promise<Job> {
  await askToStop(db, { studyId: study.id, id }, author === null ? null : `Stopped by ${author}.`);
  return requireJob(db, study, id);
}

/** Asks what the job still lacks, errors included. What it has spent still counts against its budget. */
export async function resumeJob(db: Db, study: Study, id: number, { budget, reserved = false }: StartOptions = {}) {
  const { kind } = await requireJob(db, study, id);
  await inTurn(db, study.id, kind, async (tx, rival) => {
    if (rival) throw new UserError("conflict", underWayText(rival));
    if (!canResume(await requireJob(tx, study, id))) throw new UserError("conflict", `Job ${id} is done.`);
    await reopenJob(tx, { studyId: study.id, id }, budget, reserved);
  });
  return requireJob(db, study, id);
}

/** The heatmap of the newest job's run, as far as it has come. */
export async function jobMap(db: Db, study: Study, jobs: Job[]): Promise<JobMap | null> {
  const job = jobs.find(({ run }) => run !== null);
  if (!job?.run || !(await studyValues(db, study)).run.includes(job.run)) return null;
  const { grid, titles } = await heatmapOf(db, study, { ...DEFAULT_VIEW, filters: { run: [job.run] } });
  return { job: job.id, run: job.run, grid, titles };
}
