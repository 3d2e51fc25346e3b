import type { Json, Trial } from "@/lib/core/trial";

/** The properties of a trial that can hold such a value. */
type PropertyFor<Value> = { [Key in keyof Trial]: [Value] extends [Trial[Key]] ? Key : never }[Exclude<
  keyof Trial,
  "record"
>];

/** A field that is checked by its kind, and kept in one property of the trial. */
type PlainField =
  | { kind: "label" | "text"; into: PropertyFor<string | null> }
  | { kind: "count" | "time"; into: PropertyFor<number | null> }
  | { kind: "boolean"; into: PropertyFor<boolean> };

/**
 * Every field: the native format's columns, which are also what `--map` and `--set` can name. A plain field needs only
 * its line here. The others are read together, as the trial's condition, its grading, or what is optional. `id` is only ever hashed.
 */
const DEFINITIONS = {
  model: "condition",
  probe: "condition",
  length: "condition",
  position: "condition",
  mode: "condition",
  composition: "condition",
  variant: "condition",
  item: { kind: "label", into: "item" },
  seed: { kind: "label", into: "seed" },
  id: "id",
  question: { kind: "text", into: "question" },
  answer: { kind: "text", into: "answer" },
  gold: "grading",
  outcome: "grading",
  score: "grading",
  error: "grading",
  error_answer: "grading",
  scorer: "grading",
  length_unit: "condition",
  truncated: { kind: "boolean", into: "truncated" },
  simulated: { kind: "boolean", into: "simulated" },
  measured: { kind: "count", into: "measured" },
  context_hash: { kind: "label", into: "contextHash" },
  collected_at: { kind: "time", into: "collectedAt" },
  score_min: "grading",
  score_max: "grading",
  position_unit: "condition",
  position_count: "condition",
  position_step: "condition",
  length_bins: "condition",
  decimal_mark: "condition",
  date_order: "condition",
  run_label: "optional",
  cost: "optional",
  latency: "optional",
  input_tokens: "optional",
  output_tokens: "optional",
} satisfies Record<string, PlainField | "condition" | "grading" | "optional" | "id">;

export type Field = keyof typeof DEFINITIONS;

/** One row's values by field, before any is checked. */
export type Fields = Partial<Record<Field, Json>>;

export function isField(name: string): name is Field {
  return Object.hasOwn(DEFINITIONS, name);
}

export const FIELDS: readonly Field[] = Object.keys(DEFINITIONS).filter(isField);

export const USAGE_FIELDS = ["cost", "latency", "input_tokens", "output_tokens"] as const satisfies Field[];
export type UsageField = (typeof USAGE_FIELDS)[number];

export const OPTIONAL_FIELDS = ["run_label", ...USAGE_FIELDS] as const satisfies Field[];

/** Whether a column of this name marks a table as ours. Billing logs have usage too, and `input_tokens` may be the length. */
export function isTellingName(name: string): boolean {
  return isField(name) && !USAGE_FIELDS.some((field) => field === name);
}

export const PLAIN_FIELDS = FIELDS.flatMap((field): [Field, PlainField][] => {
  const definition = DEFINITIONS[field];
  return typeof definition === "string" ? [] : [[field, definition]];
});

/** The fields that have a value, in the order in which they were given. */
export function fieldEntries<Value>(values: Partial<Record<string, Value>>): [Field, Value][] {
  return Object.keys(values)
    .filter(isField)
    .flatMap((field): [Field, Value][] => {
      const value = values[field];
      return value === undefined ? [] : [[field, value]];
    });
}
