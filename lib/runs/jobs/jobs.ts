// What a browser or a command sends and is sent. A request picks models and plans by name, and can hold no address, key or path.
import { z } from "zod";
import { formatCount, formatDollars, plural } from "@/lib/core/format";
import { JOB_STATES } from "@/lib/core/job";
import { MAX_RUN_LABEL } from "@/lib/core/run";
import { scorerSettingsSchema } from "@/lib/core/scorer-choice";
import type { Heatmap } from "@/lib/heatmap/heatmap";

const name = z.string().min(1).max(500);

export const runRequestSchema = z.strictObject({
  kind: z.literal("run"),
  plan: name,
  models: z.array(name).min(1).max(100),
  /** As with `rotmap run --run`. */
  label: z.string().max(MAX_RUN_LABEL).optional(),
});

/** Brings each length of one model on one probe up to so many trials. */
export const topUpRequestSchema = z.strictObject({
  kind: z.literal("top-up"),
  model: name,
  probe: name,
  variant: z.string().max(500).default(""),
  /** Of an own probe: the version to add to. It is refused unless the probe and its files still have it. */
  material: z.string().max(64).optional(),
  perLength: z.int().min(1).max(20_000),
});

/** A model or rubric that is left out is the one that the probe's judge has. */
export const judgeRequestSchema = z.strictObject({
  kind: z.literal("judge"),
  probe: z.string().max(500),
  model: scorerSettingsSchema.shape.model,
  rubric: scorerSettingsSchema.shape.rubric,
});

export const jobRequestSchema = z.discriminatedUnion("kind", [
  runRequestSchema,
  topUpRequestSchema,
  judgeRequestSchema,
]);
export type JobRequest = z.infer<typeof jobRequestSchema>;

/** In dollars. */
export const budgetSchema = z.number().min(0).max(1_000_000);

export const estimateSchema = z.object({
  title: z.string(),
  models: z.array(
    z.object({
      model: z.string(),
      trials: z.int(),
      tokens: z.number(),
      cost: z.number().nullable(),
      costAtMost: z.number().nullable(),
    }),
  ),
  /** Those of its trials that the study has already. */
  stored: z.int(),
  needsBudget: z.boolean(),
  /** The plan's own budget, which a job's may not pass. */
  highestBudget: z.number().nullable(),
  simulated: z.boolean(),
  notes: z.array(z.string()),
});
export type JobEstimate = z.infer<typeof estimateSchema>;

export const totalOf = ({ models }: JobEstimate, field: "trials" | "tokens" | "cost" | "costAtMost") =>
  models.reduce((sum, row) => sum + (row[field] ?? 0), 0);

export function estimateSentence(estimate: JobEstimate): string {
  const trials = totalOf(estimate, "trials");
  if (trials === 0) return "There is nothing left to ask.";
  const cost = totalOf(estimate, "cost");
  const unpriced = estimate.models.some((row) => row.cost === null);
  const money =
    cost > 0
      ? `about ${formatDollars(cost)}${unpriced ? " for the models with a price" : ""}`
      : unpriced
        ? "at an unknown cost"
        : "at no cost";
  const stored =
    estimate.stored > 0
      ? ` Another ${formatCount(estimate.stored)} ${estimate.stored === 1 ? "is" : "are"} done already.`
      : "";
  return `${plural(trials, "trial")}, ${formatCount(totalOf(estimate, "tokens"))} input tokens, ${money}.${stored}`;
}

export const jobSchema = z.object({
  id: z.int(),
  kind: z.string(),
  title: z.string(),
  author: z.string().nullable(),
  createdAt: z.string(),
  state: z.enum(JOB_STATES),
  message: z.string().nullable(),
  /** It is under way, but no process is working on it just now. */
  unattended: z.boolean(),
  done: z.int(),
  total: z.int(),
  errors: z.int(),
  lastError: z.string().nullable(),
  warnings: z.array(z.string()),
  budget: z.number().nullable(),
  spent: z.number(),
  /** The label of the run that holds its trials, once it has any. */
  run: z.string().nullable(),
});
export type Job = z.infer<typeof jobSchema>;

export const jobListSchema = z.object({ jobs: z.array(jobSchema) });

export const canResume = ({ state, errors }: Pick<Job, "state" | "errors">) =>
  state === "stopped" || state === "failed" || (state === "done" && errors > 0);

/** "120 of 180 trials, 2 errors, $1.20 of $5.00 spent". */
export function progressSentence({ done, total, errors, spent, budget }: Job): string {
  return [
    `${formatCount(done)} of ${plural(total, "trial")}`,
    errors > 0 && plural(errors, "error"),
    budget !== null && `${formatDollars(spent)} of ${formatDollars(budget)} spent`,
  ]
    .filter(Boolean)
    .join(", ");
}

/** What the operator has configured, less addresses, keys and paths. */
export const configuredSchema = z.object({
  models: z.array(
    z.object({
      name: z.string(),
      simulated: z.boolean(),
      price: z.object({ input: z.number(), output: z.number() }).nullable(),
      window: z.number().nullable(),
    }),
  ),
  plans: z.array(z.string()),
  judges: z.array(z.string()),
});
export type Configured = z.infer<typeof configuredSchema>;

/** The heatmap of the run that a job is filling. */
export interface JobMap extends Pick<Heatmap, "grid" | "titles"> {
  job: number;
  run: string;
}

export function underWayText({ id, title, author }: Pick<Job, "id" | "title" | "author">): string {
  const by = author === null ? "" : `, started by ${author}`;
  return `Job ${id} is under way (${title}${by}). Wait for it, or stop it on the Runs tab.`;
}

/** A probe's answers that its judge has not graded. */
export interface Awaiting {
  probe: string;
  waiting: number;
}
