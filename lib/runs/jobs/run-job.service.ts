import { z } from "zod";
import type { Db } from "@/db/connection";
import { UserError } from "@/lib/core/errors";
import { plural } from "@/lib/core/format";
import { contentId } from "@/lib/core/ids";
import type { Study } from "@/lib/core/study";
import { jsonLine } from "@/lib/import/formats/export/write";
import { importFiles } from "@/lib/import/import.service";
import { importFailure, importOptionsSchema } from "@/lib/import/report";
import { memoryFile } from "@/lib/import/sources";
import { holdingStudy, studySummary } from "@/lib/studies/studies.service";
import { connect } from "../caller";
import { configuredModel, configuredPlan, readConfiguration } from "../config";
import { modelTitle } from "../model";
import { sentFiles, sentSummary } from "../own/sent";
import type { Plan } from "../plan";
import { completePlan } from "../plan-file";
import { plannedTasks, planUnder, type Task } from "../schedule";
import { storedRunState } from "../state.service";
import { estimateWork, plannedWork, planNotes, remainingWork, tooLongAmong, trialsOfWork } from "../workload";
import { runRequestSchema } from "./jobs";
import { runsOfJobs } from "./jobs.queries";
import type { JobKind, Proposal, Sitting } from "./kind.service";
import { checkBudget, needsBudget, priceNotes } from "./spending";

/** A job's terms. The plan itself is read from the configuration for each sitting. */
const termsSchema = z.object({
  plan: z.string(),
  models: z.array(z.string()),
  label: z.string().optional(),
  /** Just so many trials at each length, of this part of the plan, from content seeds that the study has not used. */
  part: z
    .object({ grid: z.looseObject({}), contentSeed: z.int(), trials: z.array(z.tuple([z.number(), z.int()])) })
    .optional(),
  /** Of its trials, to tell whether the plan has been edited since. */
  digest: z.string().optional(),
});
export type RunTerms = z.infer<typeof termsSchema>;

/** Each repeat is shuffled, so the first trials at a length are spread over its positions and items. */
function firstAtEachLength(plan: Plan, trials: [length: number, trials: number][]): Task[] {
  const once = plannedTasks({ ...plan, repeats: 1 });
  const repeats = trials.map(([length, count]) => {
    const each = once.filter(({ recipe }) => recipe.length === length).length;
    return each === 0 ? 1 : Math.ceil(count / each);
  });
  const wanted = new Map(trials);
  return plannedTasks({ ...plan, repeats: Math.max(...repeats) }).filter(({ recipe }) => {
    const left = wanted.get(recipe.length) ?? 0;
    wanted.set(recipe.length, left - 1);
    return left > 0;
  });
}

async function planOf({ plan: name, models, label, part }: RunTerms) {
  const config = await readConfiguration();
  const { written, origin } = await configuredPlan(config, name);
  const chosen = {
    ...written,
    ...(part && { grid: { ...written.grid, ...part.grid }, contentSeed: part.contentSeed }),
    models: [...new Set(models)].map((title) => configuredModel(config, title)),
  };
  const plan = planUnder(await completePlan(chosen, origin), label);
  const planned = part ? { tasks: firstAtEachLength(plan, part.trials), plays: [] } : plannedWork(plan);
  return {
    plan,
    planned,
    digest: contentId([...planned.tasks.map(({ slot }) => slot), ...planned.plays.map(({ id }) => id)].join(), 20),
    limits: { needsBudget: needsBudget(plan.models), highestBudget: plan.budget ?? null },
    notes: [...planNotes(plan), ...priceNotes(plan.models)],
  };
}

export async function proposeRun(db: Db, study: Study, terms: RunTerms, title: string): Promise<Proposal> {
  const { plan, planned, digest, limits, notes } = await planOf(terms);
  await connect(plan.models, plan.timeoutSeconds);
  const work = remainingWork(plan, planned, await storedRunState(db, study.slug, terms.label));
  notes.push(...sentFiles(plan, work.tasks).map(sentSummary));
  const simulated = plan.models.some(({ provider }) => provider === "simulated");
  if (simulated && !(await studySummary(db, study)).simulated)
    notes.push("This adds simulated trials to a study of real ones. You can withdraw the run afterwards.");
  const models = (await estimateWork(work)).map(({ model, variant, trials, tokens, cost, costAtMost }) => ({
    model: modelTitle({ name: model, variant: variant ?? undefined }),
    trials,
    tokens,
    cost,
    costAtMost,
  }));
  const stored = trialsOfWork(planned) - trialsOfWork(work);
  return { terms: { ...terms, digest }, estimate: { title, models, stored, ...limits, simulated, notes } };
}

/** The label that the job's run has now, if it was given one. Refuses a run that has been withdrawn. */
async function currentLabel({ database, job }: Sitting): Promise<string | undefined> {
  const { label } = termsSchema.parse(job.terms);
  const [run] = await runsOfJobs(database.db, job.studyId, [job.path]);
  if (run?.withdrawn)
    throw new UserError("conflict", "Its run has been withdrawn. Restore that to go on, or start a new run.");
  return label === undefined ? undefined : (run?.label ?? label);
}

export const runJob: JobKind = {
  propose(db, study, request) {
    const { plan, models, label } = runRequestSchema.parse(request);
    const who = models.length > 3 ? plural(models.length, "model") : models.join(", ");
    return proposeRun(db, study, { plan, models, label }, `${plan} on ${who}`);
  },

  async work(sitting) {
    const { database, job } = sitting;
    const terms = termsSchema.parse(job.terms);
    const { plan, planned, digest, limits } = await planOf(terms);
    if (digest !== terms.digest)
      throw new UserError(
        "conflict",
        "The plan or a model's window has changed since this job began. Start a new one, which asks only what is missing.",
      );
    checkBudget(job.budget, limits);
    const study = await sitting.study();
    const state = await holdingStudy(database, study, async () =>
      storedRunState(database.db, study.slug, await currentLabel(sitting)),
    );
    const work = remainingWork(plan, planned, state);
    const total = trialsOfWork(planned);
    sitting.begin({ total, done: total - trialsOfWork(work), errors: tooLongAmong(planned, state) });
    const { anchors, ratios } = state;
    const order = { plan, ...work, anchors, ratios, limit: job.budget ?? Infinity, spent: job.spent };
    return sitting.perform(order, sitting.log, sitting.signals);
  },

  async publish(sitting, records) {
    const { database, job } = sitting;
    const run = await currentLabel(sitting);
    const text = records.map(jsonLine).join("");
    const report = await importFiles(database, {
      slug: (await sitting.study()).slug,
      files: [memoryFile(job.path, Buffer.from(text))],
      options: importOptionsSchema.parse({ format: "rotmap-run", continues: true, run }),
      author: job.author,
    });
    const failure = importFailure(report);
    if (failure !== null) throw new UserError("unreadable", `Results could not be stored: ${failure}`);
  },
};
