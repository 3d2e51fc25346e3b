import type { Json } from "@/lib/core/trial";

/** The native format's columns, which are also what `--map` and `--set` can name. */
export const FIELDS = [
  "model",
  "probe",
  "length",
  "position",
  "mode",
  "composition",
  "variant",
  "item",
  "seed",
  "id",
  "question",
  "answer",
  "gold",
  "outcome",
  "score",
  "error",
  "scorer",
  "length_unit",
  "truncated",
  "simulated",
  "measured",
  "context_hash",
  "collected_at",
  "score_min",
  "score_max",
  "position_unit",
  "position_step",
  "length_bins",
  "decimal_mark",
] as const;
export type Field = (typeof FIELDS)[number];

/** One row's values by field, before any is checked. */
export type Fields = Partial<Record<Field, Json>>;

export function isField(name: string): name is Field {
  return FIELDS.some((field) => field === name);
}
