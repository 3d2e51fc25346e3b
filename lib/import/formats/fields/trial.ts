import { numberIn, PAPER_PROBES } from "@/lib/core/condition";
import { isRunLabel, LATEST_RUN, MAX_RUN_LABEL } from "@/lib/core/run";
import {
  BLANK_TRIAL,
  type Gold,
  type Json,
  type LoggedEdit,
  type Outcome,
  type Score,
  type Trial,
} from "@/lib/core/trial";
import { findScorer, SCORERS } from "@/lib/scoring/registry";
import { isObject } from "../json/object";
import { printable } from "../problem";
import { binLength, readCondition, steppedPosition } from "./condition";
import { type Fields, PLAIN_FIELDS } from "./fields";
import { booleanOf, isNothing, listIn, oneLine, outcomeOf } from "./spellings";
import { readDollars, readSeconds } from "./usage";
import { given, readBoolean, readCount, readLabel, readNumber, readReply, readText, readTime, refuse } from "./values";

type UnidentifiedTrial = Omit<Trial, "id" | "record">;

export const OPTIONAL_READERS = {
  run_label: readRunLabel,
  cost: readDollars,
  latency: readSeconds,
  input_tokens: (fields: Fields) => readCount(fields, "input_tokens"),
  output_tokens: (fields: Fields) => readCount(fields, "output_tokens"),
};

/** Checks one row's fields, and throws a `RowProblem` for the first that is wrong. */
export function readTrial(fields: Fields): UnidentifiedTrial {
  const condition = readCondition(fields);
  const exact = readBoolean(fields, "length_bins") ? numberIn(condition.length) : null;
  const trial: UnidentifiedTrial = {
    ...BLANK_TRIAL,
    ...readGrading(fields, condition.probe),
    runLabel: OPTIONAL_READERS.run_label(fields),
    cost: OPTIONAL_READERS.cost(fields),
    latency: OPTIONAL_READERS.latency(fields),
    inputTokens: OPTIONAL_READERS.input_tokens(fields),
    outputTokens: OPTIONAL_READERS.output_tokens(fields),
    condition: {
      ...condition,
      length: exact === null ? condition.length : String(binLength(exact)),
      position: steppedPosition(fields, condition),
    },
  };
  readPlainFields(exact === null ? fields : { ...fields, measured: Math.round(exact) }, trial);
  return trial;
}

function readPlainFields(fields: Fields, trial: UnidentifiedTrial): void {
  for (const [field, { kind, into }] of PLAIN_FIELDS) {
    switch (kind) {
      case "label":
        trial[into] = readLabel(fields, field);
        break;
      case "text":
        trial[into] = field === "answer" ? readReply(fields) : readText(fields, field);
        break;
      case "count":
        trial[into] = readCount(fields, field);
        break;
      case "time":
        trial[into] = readTime(fields, field);
        break;
      case "boolean":
        trial[into] = readBoolean(fields, field);
        break;
    }
  }
}

function readRunLabel(fields: Fields): string | null {
  const label = readLabel(fields, "run_label")?.trim() ?? null;
  if (label === null || isNothing(label)) return null;
  if (isRunLabel(label)) return label;
  return refuse(fields, "run_label", `up to ${MAX_RUN_LABEL} characters on one line, other than "${LATEST_RUN}"`);
}

function readGrading(fields: Fields, probe: string): Pick<Trial, "gold" | "outcome" | "score" | "error" | "scorer"> {
  const gold = readGold(fields);
  const error = readError(fields);
  // A failed call may have anything where its verdict would be.
  const logged = error === null ? readOutcome(fields) : "error";
  const score = logged === "error" ? null : readScore(fields);
  const named = readScorer(fields);
  if (logged === "error") return { gold, outcome: "error", score: null, error, scorer: null };
  // A team's own probe may share a name with one of the paper's, so the name alone never overrules their grading.
  const implied = logged === "unscored" && score === null ? PAPER_PROBES.get(probe)?.scorer : undefined;
  return { gold, outcome: logged, score, error, scorer: named ?? implied ?? null };
}

function readOutcome(fields: Fields): Outcome {
  const expected = "pass, fail, error or unscored, or a spelling such as true, 0 or yes; map a graded column to score";
  return outcomeOf(given(fields, "outcome")) ?? refuse(fields, "outcome", expected);
}

/** The answers that stand for a failed call: one, or a JSON list of them. */
export function errorAnswers(fields: Fields): string[] {
  return [listIn(given(fields, "error_answer"))]
    .flat()
    .flatMap((text) => (typeof text === "string" ? oneLine(text) : []));
}

function readError(fields: Fields): string | null {
  const { answer } = fields;
  const named = typeof answer === "string" && errorAnswers(fields).find((text) => text === oneLine(answer));
  if (named) return printable(named);
  const value = given(fields, "error");
  if (isNothing(value) || booleanOf(value) === false) return null;
  if (booleanOf(value)) return "the call failed";
  const text = typeof value === "string" ? value : JSON.stringify(value);
  return text === "{}" || text === "[]" ? null : text.toWellFormed().replaceAll("\0", "\uFFFD");
}

function readScore(fields: Fields): Score | null {
  const logged = given(fields, "score");
  const value = readNumber(typeof logged === "boolean" ? { score: Number(logged) } : fields, "score");
  const min = readNumber(fields, "score_min") ?? 0;
  const max = readNumber(fields, "score_max") ?? 1;
  // Harnesses write -1 for "not applicable".
  if (value === null || (value === -1 && min >= 0)) return null;
  if (max <= min) refuse(fields, "score_max", `above score_min, which is ${min}`);
  if (value >= min && value <= max) return { value, min, max };
  return refuse(fields, "score", `from ${min} to ${max}; for another scale, use --set score_min=N --set score_max=N`);
}

function readScorer(fields: Fields): string | null {
  const name = readLabel(fields, "scorer");
  if (name === null || findScorer(name)) return name;
  const names = SCORERS.map((scorer) => scorer.name).join(", ");
  return refuse(fields, "scorer", `one of ${names}; to leave the column unread, use --set scorer=`);
}

function editOf(part: Json): LoggedEdit[] {
  const { file, change } = isObject(part) ? part : { file: null, change: null };
  return typeof file === "string" && typeof change === "string" ? [{ file, change }] : [];
}

function readGold(fields: Fields): Gold | null {
  const value = given(fields, "gold");
  if (value === null) return null;
  if (typeof value !== "object") return String(value);
  if (Array.isArray(value)) {
    if (value.length === 0) return null;
    if (value.every((part) => typeof part !== "object")) return value.map(String);
    const edits = value.flatMap(editOf);
    if (edits.length === value.length) return edits;
  }
  return refuse(fields, "gold", "a string, a list of strings or a list of {file, change}");
}
