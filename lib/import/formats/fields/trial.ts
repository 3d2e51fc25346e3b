import { canonicalNumber, type Condition, numberIn } from "@/lib/core/condition";
import { BLANK_TRIAL, type Trial } from "@/lib/core/trial";
import { binLength } from "./bins";
import { readCondition } from "./condition";
import type { Fields } from "./fields";
import { readGrading } from "./grading";
import { readBoolean, readLabel, readNumber, readText, readTime, refuse } from "./values";

/** The largest 32-bit integer, and far longer than any context. */
const MAX_MEASURED = 2 ** 31 - 1;

/** Checks one row's fields, and throws a `RowProblem` for the first that is wrong. */
export function readTrial(fields: Fields): Omit<Trial, "id" | "record"> {
  const condition = readCondition(fields);
  const exact = readBoolean(fields, "length_bins") ? numberIn(condition.length) : null;
  return {
    ...BLANK_TRIAL,
    ...readGrading(fields, condition.probe),
    condition: {
      ...condition,
      length: exact === null ? condition.length : String(binLength(exact)),
      position: stepped(fields, condition),
    },
    item: readLabel(fields, "item"),
    seed: readLabel(fields, "seed"),
    question: readText(fields, "question"),
    answer: readText(fields, "answer"),
    truncated: readBoolean(fields, "truncated"),
    measured: readMeasured(exact === null ? fields : { measured: Math.round(exact) }),
    contextHash: readLabel(fields, "context_hash"),
    collectedAt: readTime(fields, "collected_at"),
    simulated: readBoolean(fields, "simulated"),
  };
}

function stepped(fields: Fields, { position }: Condition): string {
  const step = readNumber(fields, "position_step") ?? 0;
  if (step < 0 || step > 100) refuse(fields, "position_step", "from 0 to 100");
  const depth = numberIn(position);
  if (depth === null || step === 0) return position;
  return canonicalNumber(Math.min(100, Math.round(depth / step) * step).toFixed(6)) ?? position;
}

function readMeasured(fields: Fields): number | null {
  const value = readNumber(fields, "measured", "count");
  if (value === null || (Number.isInteger(value) && value >= 0 && value <= MAX_MEASURED)) return value;
  return refuse(fields, "measured", `a whole number from 0 to ${MAX_MEASURED}`);
}
