import { z } from "zod";
import { isFactorName, MAX_OWN_FACTORS } from "@/lib/core/factors";
import { FLAG_EVENT_TYPES, FLAG_STATES, MAX_AUTHOR_LENGTH, MAX_NOTE_LENGTH } from "@/lib/core/flag";
import { gradingSchema } from "@/lib/core/grading";
import { LABEL_OUTCOMES } from "@/lib/core/label";
import { isRunLabel, MAX_COMMIT_LENGTH, MAX_RUN_NOTE } from "@/lib/core/run";
import { scorerChoiceSchema } from "@/lib/core/scorer-choice";
import { EXCLUSIONS } from "@/lib/core/state";
import { isId, type Json, OUTCOMES } from "@/lib/core/trial";
import { MAX_DOLLARS } from "../fields/usage";
import type { JsonObject } from "../json/object";
import { MAX_LABEL_CHARS } from "../limits";
import { printable } from "../problem";

export const EXPORT_VERSION = 1;
export const FLAT_FORMAT = "rotmap-flat";

const outcome = z.enum(OUTCOMES);
const whole = z.int32().min(0);
const text = z.string().nullable();
const time = z.iso.datetime().refine((value) => Date.parse(value) >= 0, "must not be before 1970");
const author = z.string().min(1).max(MAX_AUTHOR_LENGTH);
const note = z.string().max(MAX_NOTE_LENGTH);
// A character is at most two code units.
export const label = z
  .string()
  .max(2 * MAX_LABEL_CHARS)
  .refine((value) => printable(value) === value, "must hold no control character");
const numberOrWord = z.union([z.number(), z.string()]).nullable();

const decision = z.object({
  scorer: label,
  version: whole,
  outcome: z.enum(["pass", "fail", "unscored"]),
  rule: label,
  reason: z.string(),
  spans: z.array(z.object({ start: whole, end: whole, supports: z.enum(["pass", "fail", "neither"]) })),
  unsure: z.boolean(),
  partial: z.boolean(),
  credit: z.number().min(0).max(1).optional(),
  createdAt: time,
});

const flag = z.object({
  id: z.string().refine(isId, "must be a flag's id"),
  proposed: outcome,
  reason: note,
  author,
  state: z.enum(FLAG_STATES),
  precedence: whole.nullable(),
  createdAt: time,
  events: z.array(z.object({ type: z.enum(FLAG_EVENT_TYPES), author, note, createdAt: time })),
});

/** One exported trial. No column is optional, so that a lost one is a problem and never a default. */
export const exportRowSchema = z.object({
  rotmap_export: z.literal(EXPORT_VERSION),
  id: z.string(),
  simulated: z.boolean(),
  model: z.string(),
  probe: text,
  length: numberOrWord,
  length_unit: text,
  position: numberOrWord,
  mode: z.string(),
  composition: text,
  variant: text,
  item: label.nullable(),
  seed: label.nullable(),
  outcomes: z.object({ logged: outcome, rescored: outcome, reviewed: outcome }),
  excluded: z.enum(EXCLUSIONS).nullable(),
  question: text,
  answer: text,
  truncated: z.boolean(),
  gold: z
    .union([z.string(), z.array(z.string()), z.array(z.object({ file: z.string(), change: z.string() }))])
    .nullable(),
  outcome,
  score: z.number().nullable(),
  score_min: z.number().nullable(),
  score_max: z.number().nullable(),
  error: text,
  scorer: label.nullable(),
  measured: z.number().min(0).nullable(),
  context_hash: text,
  collected_at: time.nullable(),
  anchor: z.boolean(),
  slot: z.object({ key: label, rank: z.number() }).nullable(),
  grading: gradingSchema,
  decisions: z.array(decision),
  flags: z.array(flag),
  // Passed through as parsed: a copy would lose a key named `__proto__`.
  record: z.custom<Json>((value) => value !== undefined, "is missing"),
});
export type ExportRow = z.infer<typeof exportRowSchema>;

/** Far above any study's number of runs. */
const MAX_RUN_ORDER = 1_000_000;

export const runSchema = z.object({
  label: z.string().refine(isRunLabel, "must be a run's label"),
  at: z.iso.datetime(),
  order: z.int().min(1).max(MAX_RUN_ORDER),
  commit: z.string().max(MAX_COMMIT_LENGTH).nullable(),
  note: z.string().max(MAX_RUN_NOTE).nullable(),
});

const factorName = z.string().refine(isFactorName, "must be a factor's name");

const reviewersLabel = z.object({
  id: z.string().refine(isId, "must be a label's id"),
  author: z.string().min(1).max(MAX_AUTHOR_LENGTH),
  outcome: z.enum(LABEL_OUTCOMES),
  blind: z.boolean(),
  createdAt: time,
  withdrawnAt: time.nullable(),
});

/** What only JSON Lines has. Each may be absent, as it is from a file of the first release, whose readers ignore them. */
export const additionsSchema = z
  .object({
    /** `named`: the trial's own record gave this label. */
    run: runSchema.extend({ named: z.boolean() }),
    /** The trial's own factors and logged settings, and those of them that its study shows. */
    factors: z.record(label, label),
    study_factors: z.array(z.object({ name: factorName, column: z.string().nullable() })).max(MAX_OWN_FACTORS),
    /** Only where its study chose a scorer for its probe. */
    scorer_choice: scorerChoiceSchema,
    /** As logged: an estimate is made again. */
    cost: z.number().min(0).max(MAX_DOLLARS).nullable(),
    latency: z.number().min(0).nullable(),
    input_tokens: whole.nullable(),
    output_tokens: whole.nullable(),
    labels: z.array(reviewersLabel),
    /** What an own probe's contexts are rebuilt from, on the first row that needs it. */
    texts: z.array(z.string()),
  })
  .partial();
export type Additions = z.infer<typeof additionsSchema>;

/** A row that has only the mark and native columns is a native row that keeps its id. */
export function isExported(record: JsonObject): boolean {
  return "rotmap_export" in record && ["outcomes", "decisions", "flags", "record"].some((column) => column in record);
}
