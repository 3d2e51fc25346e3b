import { plural } from "@/lib/core/format";
import { plainName } from "../columns";
import { type Field, type Fields, OPTIONAL_FIELDS, USAGE_FIELDS, type UsageField } from "../fields/fields";
import { OPTIONAL_READERS } from "../fields/trial";
import { inMilliseconds, saysMilliseconds } from "../fields/usage";
import { given } from "../fields/values";
import { quoted, RowProblem } from "../problem";
import type { ReadOptions } from "../types";
import { isOverridden } from "./overrides";
import { column, converted, type Source, type Sources } from "./sources";

const TIME_UNIT = "(in_)?(s|secs?|seconds|ms|msecs?|millis|milliseconds)";

/** The names that leave no doubt of what a column holds, or of its unit, as `plainName` spells them. The surest come first. */
const USAGE_NAMES: Record<UsageField, RegExp[]> = {
  cost: [/^cost$/, /^((total|call|request|est|estimated)_)?cost_(in_)?(usd|dollars)$|^(usd|dollar)_cost$/],
  latency: [
    /^latency$/,
    new RegExp(`^latency_${TIME_UNIT}$`),
    new RegExp(
      `^(duration|elapsed|(elapsed|response|wall|inference|generation)_time|(total|api|call)_latency)_${TIME_UNIT}$`,
    ),
  ],
  input_tokens: [
    /^input_tokens$/,
    /^usage_input_tokens$/,
    /^(usage_)?prompt_tokens$/,
    /^(tokens_in|(n|num)_(input|prompt)_tokens|(input|prompt)_token_count)$/,
  ],
  output_tokens: [
    /^output_tokens$/,
    /^usage_output_tokens$/,
    /^(usage_)?completion_tokens$/,
    /^(tokens_out|((n|num)_)?(output|completion|response|generated)_(tokens|token_count))$/,
  ],
};

/** The latency at a dotted path: in seconds, unless the path says milliseconds. */
export function latencyColumn(path: string): Source {
  return saysMilliseconds(path) ? converted(column(path), inMilliseconds) : column(path);
}

/** Cost, latency and tokens, from those of a file's columns (as dotted paths) that are named for them. */
export function usageSources(columns: string[]): Sources {
  const sources: Sources = {};
  for (const field of USAGE_FIELDS) {
    const [path] = USAGE_NAMES[field].flatMap((name) => columns.filter((own) => name.test(plainName(own))));
    if (path !== undefined) sources[field] = field === "latency" ? latencyColumn(path) : column(path);
  }
  return sources;
}

/**
 * No accuracy rests on a trial's usage or its run's label. So where nobody asked for such a column, a value that
 * cannot be read is unknown, and does not spoil its row.
 */
export class OptionalValues {
  private readonly unasked;
  private readonly mapsMilliseconds: boolean;
  private readonly unread = new Map<Field, { rows: number; first: string }>();

  constructor(options: ReadOptions) {
    this.unasked = OPTIONAL_FIELDS.filter((field) => !isOverridden(options, field));
    this.mapsMilliseconds = saysMilliseconds(options.map.latency ?? "");
  }

  settle(fields: Fields): void {
    if (this.mapsMilliseconds) fields.latency = inMilliseconds(fields.latency);
    for (const field of this.unasked) {
      const value = given(fields, field);
      if (value === null) continue;
      try {
        fields[field] = OPTIONAL_READERS[field](fields);
        if (fields[field] === null) this.count(field, `${field} is ${quoted(value)}`);
      } catch (error) {
        if (!(error instanceof RowProblem)) throw error;
        fields[field] = null;
        this.count(field, error.message);
      }
    }
  }

  notes(): string[] {
    return [...this.unread].map(
      ([field, { rows, first }]) => `The ${field} of ${plural(rows, "row")} is left unknown. In the first, ${first}.`,
    );
  }

  private count(field: Field, cause: string): void {
    const { rows, first } = this.unread.get(field) ?? { rows: 0, first: cause };
    this.unread.set(field, { rows: rows + 1, first });
  }
}
