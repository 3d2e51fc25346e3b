import { z } from "zod";
import { priceSchema } from "@/lib/core/cost";
import { FLAG_EVENT_TYPES, FLAG_STATES } from "@/lib/core/flag";
import { gradingSchema } from "@/lib/core/grading";
import { NAMEABLE } from "@/lib/core/study";
import { OUTCOMES, VERDICTS } from "@/lib/core/trial";
import { cellJsonSchema } from "@/lib/heatmap/reply-schemas";

// The fields of each reply that scripts can rely on. A test holds the routes to them.

const text = z.string();
const count = z.int();
const outcome = z.enum(OUTCOMES);
const factor = z.union([text, z.number()]).nullable();
const cells = z.array(cellJsonSchema);
const notices = z.array(text);

export const study = z.object({
  slug: text,
  title: text.nullable(),
  description: text.nullable(),
  trials: count,
  simulated: z.boolean(),
  openFlags: count,
  threads: z.object({ all: count, subagents: count, simulated: count }),
});

const trial = z.object({
  id: text,
  model: text,
  probe: factor,
  length: factor,
  position: factor,
  mode: text,
  run: text,
  item: text.nullable(),
  outcomes: z.object({ logged: outcome, rescored: outcome, reviewed: outcome }),
  preview: text.nullable(),
});

export const trials = z.object({ trials: z.array(trial), total: count, next: text.nullable(), notices });

const signed = { author: text, createdAt: text };

export const answer = trial.extend({
  answer: text.nullable(),
  gold: z.unknown(),
  decisions: z.array(
    z.object({
      scorer: text,
      version: count,
      outcome,
      rule: text,
      reason: text,
      unsure: z.boolean(),
      spans: z.array(z.object({ start: count, end: count })),
    }),
  ),
  flags: z.array(
    z.object({
      id: text,
      proposed: outcome,
      reason: text,
      state: z.enum(FLAG_STATES),
      ...signed,
      events: z.array(z.object({ type: z.enum(FLAG_EVENT_TYPES), note: text, ...signed })),
    }),
  ),
});

export const created = z.object({ id: text });
export const flagState = created.extend({ state: z.enum(FLAG_STATES) });
export const batch = z.object({ id: count, flags: count });
export const undone = z.object({ undone: count, left: count });
const auditBounds = z.object({ lower: z.number(), upper: z.number() });
const direction = z.object({
  population: count,
  drawn: count,
  labelled: count,
  wrong: count,
  tied: count,
  rate: z.number().nullable(),
  bounds: auditBounds.nullable(),
});
export const audit = z.object({
  falsePasses: direction,
  falseFailures: direction,
  pairs: z.array(
    z.object({
      reviewers: z.array(text),
      shared: count,
      blind: count,
      agreed: count,
      bounds: auditBounds,
      kappa: z.number().nullable(),
    }),
  ),
  disagreements: count,
});
export const newPin = created.extend({ url: text });
export const pins = z.object({ pins: z.array(newPin.extend({ query: text, note: text, author: text.nullable() })) });
export const pin = newPin.extend({ pinned: cells, current: cells });

export const findings = z.object({
  findings: z.array(
    z.object({
      model: text,
      probe: factor,
      finding: text.nullable(),
      n: count,
      passed: count,
      sentence: text,
      positionEffect: z.boolean(),
      effectiveLength: factor,
      assuredLength: factor,
      itemModel: z.object({ slope: z.number(), standardError: z.number(), itemDeviation: z.number() }).nullable(),
    }),
  ),
  verdict: z.enum(VERDICTS),
  notices,
});

export const checks = z.object({
  checks: z.array(
    z.object({ check: text, status: text, results: z.array(z.object({ status: text, sentence: text })) }),
  ),
  notices,
});

export const grading = gradingSchema.extend({ scales: z.array(z.object({ name: text, trials: count })) });
export const prices = z.object({
  models: z.array(
    z.object({
      model: text,
      estimated: count,
      unknown: count,
      listed: priceSchema.nullable(),
      own: priceSchema.nullable(),
    }),
  ),
});
export const names = z.object({ names: z.array(z.object({ factor: z.enum(NAMEABLE), value: text, name: text })) });
export const uploads = z.object({ uploads: z.array(z.object({ id: count, files: count, rows: count })), total: count });
export const files = z.object({ imports: z.array(z.object({ id: count, path: text, status: text })), total: count });
export const run = z.object({ id: count, label: text, at: text, commit: text.nullable(), note: text.nullable() });
export const runWithFiles = run.extend(files.shape);
export const fingerprints = z.object({ fingerprints: z.array(text) });
export const moved = z.object({
  files: count,
  trials: count,
  transcripts: count.optional(),
  notes: z.array(text).optional(),
});
export const deleted = z.object({ deleted: text });
