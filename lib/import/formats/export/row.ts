import { z } from "zod";
import { FLAG_EVENT_TYPES, FLAG_STATES, MAX_AUTHOR_LENGTH, MAX_NOTE_LENGTH } from "@/lib/core/flag";
import { gradingSchema } from "@/lib/core/grading";
import { EXCLUSIONS } from "@/lib/core/state";
import { isId, type Json, OUTCOMES } from "@/lib/core/trial";
import type { JsonObject } from "../json/object";
import { MAX_LABEL_CHARS } from "../limits";
import { printable } from "../problem";

export const EXPORT_VERSION = 1;

const outcome = z.enum(OUTCOMES);
const whole = z.int32().min(0);
const text = z.string().nullable();
const time = z.iso.datetime().refine((value) => Date.parse(value) >= 0, "must not be before 1970");
const author = z.string().min(1).max(MAX_AUTHOR_LENGTH);
const note = z.string().max(MAX_NOTE_LENGTH);
// A character is at most two code units.
const label = z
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

/** A row that has only the mark and native columns is a native row that keeps its id. */
export function isExported(record: JsonObject): boolean {
  return "rotmap_export" in record && ["outcomes", "decisions", "flags", "record"].some((column) => column in record);
}
