import { z } from "zod";

const count = z.int();
const size = z.number().nullable();
const work = z.object({ calls: count, cost: z.number() });
const band = { above: count, upTo: count };
const finding = z.enum(["rises", "falls", "none"]);

const rate = z.object({
  failed: count,
  n: count,
  bounds: z.object({ lower: z.number(), upper: z.number() }).nullable(),
});
export type Rate = z.infer<typeof rate>;

const test = z.object({
  finding,
  z: size,
  p: size,
  oddsRatio: z.object({ estimate: z.number(), lower: z.number(), upper: z.number() }).nullable(),
});
const around = test.extend({ before: rate, after: rate });

/** The five habits, of main threads. Every figure adds up over threads. */
export const habitsSchema = z.object({
  promptTokens: count,
  manyCompactions: count,
  manyCompactionsTokens: count,
  /** Threads that start from nothing, which a fork does not. */
  starts: count,
  firstTokens: count,
  /** The first call's tokens, as often as they were sent. */
  firstResent: count,
  largeResults: count,
  largeResent: count,
  retryRuns: count,
  retries: count,
  runsRolledBack: count,
  rollbacks: count,
  auto: count,
  manual: count,
  untriggered: count,
  /** The tokens before those whose size is known, and how many those are. */
  autoTokens: count,
  autoSized: count,
  manualTokens: count,
  manualSized: count,
});
export type Habits = z.infer<typeof habitsSchema>;

const figuresSchema = z.object({
  /** `unsized` threads logged no context size. */
  threads: z.object({ main: count, subagents: count, simulated: count, unsized: count }),
  work: work.extend({
    median: size,
    estimatedCalls: count,
    unpricedCalls: count,
    bands: z.array(work.extend(band)),
    fifths: z.array(work.extend({ fifth: count })),
    callsWithoutWindow: count,
    callsWithListedWindow: count,
  }),
  beyond: work
    .extend({
      study: z.string().nullable(),
      target: size,
      /** All the work of the models that have a length. */
      of: work,
      models: z.array(
        work.extend({ model: z.string(), length: z.number(), countedFrom: z.number(), longestTested: z.boolean() }),
      ),
      neverSafe: z.array(z.string()),
      unmeasured: z.array(z.string()),
    })
    .nullable(),
  failures: rate.extend({
    exits: count,
    leftOut: count,
    bands: z.array(rate.extend({ ...band, exits: count })),
    byLength: z.object({ any: test, exit: test, error: test }),
    compactions: count,
    afterCompaction: z.object({ any: around, exit: around, error: around }),
  }),
  habits: habitsSchema,
});
export type TranscriptFigures = z.infer<typeof figuresSchema>;

export const compactionsSchema = z.array(
  z.object({ before: size, after: size, trigger: z.enum(["auto", "manual"]).nullable(), messagesBefore: count }),
);

const lineSchema = z.object({
  id: z.string(),
  agent: z.string(),
  parent: z.string().nullable(),
  title: z.string().nullable(),
  model: z.string().nullable(),
  project: z.string().nullable(),
  startedAt: z.string().nullable(),
  simulated: z.boolean(),
  messages: count,
  calls: count,
  first: size,
  peak: size,
  toolCalls: count,
  toolErrors: count,
  compactions: compactionsSchema,
  meanBefore: size,
  /** In dollars; null unless every call has a cost. */
  cost: size,
  estimated: z.boolean(),
  /** The tokens that large tool results added to its later calls. */
  largeResults: z.number(),
  /** Its failed tool calls in long runs. */
  retries: count,
  autoCompactions: count,
});
export type TranscriptLine = z.infer<typeof lineSchema>;

export const transcriptsReplySchema = figuresSchema.extend({
  transcripts: z.array(lineSchema),
  finding,
  trend: z.object({ z: size, p: size }),
  simulated: z.boolean(),
  notices: z.array(z.string()),
});
export type TranscriptsReply = z.infer<typeof transcriptsReplySchema>;
