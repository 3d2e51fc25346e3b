import { isUtf8 } from "node:buffer";
import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { Command, Option } from "commander";
import type { Database } from "@/db/connection";
import { messageOf, UserError } from "@/lib/core/errors";
import { formatDollars, plural } from "@/lib/core/format";
import { isActive } from "@/lib/core/job";
import { checkSlug } from "@/lib/core/study";
import { displayLine } from "@/lib/core/text";
import { validate } from "@/lib/core/validate";
import {
  budgetSchema,
  estimateSchema,
  estimateSentence,
  type Job,
  type JobEstimate,
  jobListSchema,
  type JobRequest,
  jobSchema,
  judgeRequestSchema,
  progressSentence,
  totalOf,
} from "@/lib/runs/jobs/jobs";
import { estimateJob, listJobs, requireJob, resumeJob, startJob, stopJob } from "@/lib/runs/jobs/jobs.service";
import { startWorker } from "@/lib/runs/jobs/worker.service";
import { requireStudy } from "@/lib/studies/studies.service";
import { callRoute, type Server, withBackend } from "../backend";
import { chooseConfiguration, configOption, studyOption } from "../options";
import { print, printAside, printJson, progressLine } from "../terminal";

const POLL_MS = 500;

interface Flags {
  study: string;
  probe: string;
  model?: string;
  rubric?: string;
  rubricFile?: string;
  budget?: string;
  config?: string;
  estimate?: boolean;
  json?: boolean;
}

/** A study's jobs, here or on a server. */
interface Jobs {
  estimate: (request: JobRequest) => Promise<JobEstimate>;
  list: () => Promise<Job[]>;
  start: (request: JobRequest, budget?: number) => Promise<Job>;
  resume: (id: number, budget?: number) => Promise<Job>;
  stop: (id: number) => Promise<Job>;
  get: (id: number) => Promise<Job>;
  /** Where no server is sure to work on the job, this process does. */
  work?: (id: number) => { stop: () => Promise<void> };
}

async function jobsHere(database: Database, { study: slug, config }: Flags): Promise<Jobs> {
  const { db } = database;
  const study = await requireStudy(db, slug);
  await chooseConfiguration(config);
  return {
    estimate: (request) => estimateJob(db, study, request),
    list: () => listJobs(db, study),
    start: (request, budget) => startJob(db, study, request, { budget, reserved: true }),
    resume: (id, budget) => resumeJob(db, study, id, { budget, reserved: true }),
    stop: (id) => stopJob(db, study, id, null),
    get: (id) => requireJob(db, study, id),
    work: (id) => startWorker(database, { only: { studyId: study.id, id } }),
  };
}

function jobsOn(server: Server, { study, config }: Flags): Jobs {
  if (config) printAside("The server does the judging, with its own configuration.");
  const path = `studies/${study}/jobs`;
  return {
    estimate: (request) => callRoute(server, estimateSchema, "POST", `${path}/estimate`, { request }),
    list: async () => (await callRoute(server, jobListSchema, "GET", path)).jobs,
    start: (request, budget) => callRoute(server, jobSchema, "POST", path, { request, budget }),
    resume: (id, budget) => callRoute(server, jobSchema, "POST", `${path}/${id}/resume`, { budget }),
    stop: (id) => callRoute(server, jobSchema, "POST", `${path}/${id}/stop`),
    get: (id) => callRoute(server, jobSchema, "GET", `${path}/${id}`),
  };
}

async function requestOf({ probe, model, rubric, rubricFile }: Flags): Promise<JobRequest> {
  const bytes =
    rubricFile === undefined
      ? undefined
      : await readFile(rubricFile).catch((error: unknown) => {
          throw new UserError("not_found", `The rubric ${rubricFile} cannot be read: ${messageOf(error)}`);
        });
  if (rubricFile && bytes && (!isUtf8(bytes) || bytes.includes(0)))
    throw new UserError("invalid", `Save the rubric ${rubricFile} as UTF-8 text.`);
  return validate(
    judgeRequestSchema,
    { kind: "judge", probe, model, rubric: bytes?.toString() ?? rubric },
    "An option",
  );
}

/** Shows a job's progress until it ends. Ctrl-C asks it to stop. */
async function follow(jobs: Jobs, first: Job): Promise<Job> {
  const line = progressLine();
  const worker = jobs.work?.(first.id);
  const interrupt = new AbortController();
  const onSignal = () => interrupt.abort();
  process.on("SIGINT", onSignal).on("SIGTERM", onSignal);
  let job = first;
  try {
    while (isActive(job)) {
      line.show(
        `${job.state === "stopping" ? "Stopping once the calls in flight have ended: " : ""}${progressSentence(job)}`,
      );
      await sleep(POLL_MS);
      job = await (interrupt.signal.aborted ? jobs.stop(job.id) : jobs.get(job.id));
    }
    return job;
  } finally {
    process.off("SIGINT", onSignal).off("SIGTERM", onSignal);
    line.clear();
    await worker?.stop();
  }
}

async function judge(jobs: Jobs, request: JobRequest, budget: number | undefined, flags: Flags): Promise<void> {
  const estimate = await jobs.estimate(request);
  const most = estimate.needsBudget ? ` At most ${formatDollars(totalOf(estimate, "costAtMost"))}.` : "";
  const idle = totalOf(estimate, "trials") === 0;
  const told = idle
    ? "No answer is waiting for the judge."
    : [`To judge: ${estimateSentence(estimate)}${most}`, ...estimate.notes].join("\n");
  (flags.json ? printAside : print)(told);
  if (flags.estimate || idle) {
    if (flags.json) printJson({ estimate, job: null });
    return;
  }

  // The title names the probe, the model and the version.
  const latest = (await jobs.list()).find(({ kind }) => kind === "judge");
  const unfinished = latest?.title === estimate.title && latest.state !== "done" ? latest : null;
  if (unfinished) printAside(`Going on with job ${unfinished.id}: ${progressSentence(unfinished)}.`);
  else if (estimate.needsBudget && budget === undefined)
    throw new UserError("invalid", "This costs money, so give --budget DOLLARS.");
  const begun = !unfinished
    ? jobs.start(request, budget)
    : isActive(unfinished)
      ? unfinished
      : jobs.resume(unfinished.id, budget);
  const job = await follow(jobs, await begun);

  if (flags.json) printJson({ estimate, job });
  else print(`Judged ${progressSentence(job)}.${estimate.simulated ? " Simulated data." : ""}`);
  if (job.lastError !== null)
    printAside(`An answer with an error is left as it was. The last error: ${displayLine(job.lastError)}`);
  if (job.state !== "done")
    throw new UserError("conflict", `${displayLine(job.message ?? "Stopped.")} The same command resumes it.`);
  const waiting = totalOf(await jobs.estimate(request), "trials");
  if (waiting > 0)
    printAside(`Still waiting for the judge: ${plural(waiting, "answer")}. The same command asks for those.`);
}

export const judgeCommand = new Command("judge")
  .description("have a configured model grade a probe's answers by your rubric")
  .addOption(studyOption())
  .requiredOption("--probe <name>", "the probe whose answers it grades")
  .option("--model <name>", "a model of the configuration (default: the probe's judge)")
  .option("--rubric <text>", "what makes an answer right (default: the probe's rubric)")
  .addOption(new Option("--rubric-file <file>", "the same, from a file").conflicts("rubric"))
  .option("--budget <dollars>", "a hard stop, which counts what this job spent before it was resumed")
  .addOption(configOption())
  .option("--estimate", "print the answers, tokens and cost, and call nothing")
  .option("--json", "print the estimate and the job as JSON")
  .action(async (flags: Flags) => {
    checkSlug(flags.study);
    const request = await requestOf(flags);
    const dollars = flags.budget?.trim() === "" ? NaN : Number(flags.budget);
    const budget = flags.budget === undefined ? undefined : validate(budgetSchema, dollars, "--budget");
    await withBackend({
      direct: async (database) => judge(await jobsHere(database, flags), request, budget, flags),
      viaServer: (server) => judge(jobsOn(server, flags), request, budget, flags),
    });
  });
