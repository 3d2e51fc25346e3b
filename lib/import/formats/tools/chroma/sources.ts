import type { JsonObject } from "@/lib/import/formats/json/object";
import { derived, fixed, type Source, type Sources } from "../plan";
import { type Header, textOf } from "../records";
import { binned } from "../variables";
import type { Experiment } from "./run";

/** What the runner writes in place of an answer or a verdict when a call fails. */
const FAILED_CALL = /^(ERROR_[A-Z_]+|FUTURE_ERROR)\b/;
/** Chroma's own plots use twenty bins of position. */
const POSITION_STEP = 5;

export function failedCall(header: Header, record: JsonObject): string | undefined {
  const cells = ["output", "llm_judge_output"].map((name) => textOf(header.value(record, name)));
  return cells.find((cell) => FAILED_CALL.test(cell ?? ""));
}

export function verdictOf(header: Header, record: JsonObject): string {
  return (textOf(header.value(record, "llm_judge_output")) ?? "").trim().toLowerCase();
}

function judged(header: Header): Sources {
  const verdict = header.source("llm_judge_output");
  const read = (record: JsonObject) => {
    const word = verdictOf(header, record);
    return word === "" ? undefined : word === "true";
  };
  return {
    question: header.source("question"),
    gold: header.source("answer"),
    outcome: verdict && { ...verdict, read, note: "The column answer is the gold, and output is the model's reply." },
  };
}

function repeatedWords(header: Header): Sources {
  const partsOf = (record: JsonObject) =>
    /^(\d+)_(\d+)$/
      .exec(textOf(header.value(record, "id")) ?? "")
      ?.slice(1)
      .map(Number) ?? [];
  const depthOf = (record: JsonObject) => {
    const [words, index] = partsOf(record);
    if (words === undefined || index === undefined) return undefined;
    return Math.round((100 * index) / Math.max(1, words - 1) / POSITION_STEP) * POSITION_STEP;
  };
  const score = header.source("levenshtein_score");
  const note = "The score is levenshtein_score, so only an exact copy passes. Chroma leaves refusals out of this file.";
  return {
    length: derived("the first number in id", (record) => partsOf(record)[0]),
    length_unit: fixed("words"),
    position: derived("the second number in id", depthOf, `The odd word's place is rounded to ${POSITION_STEP}%.`),
    gold: header.source("gold"),
    score,
    score_max: score && fixed(1, note),
  };
}

/** `tokens` is the measured length, where it is known. */
export function sourcesOf(experiment: Experiment, header: Header, tokens: Source | undefined): Sources {
  const shared: Sources = {
    answer: header.source("output"),
    error: derived("an output or verdict that starts with ERROR_", (record) => failedCall(header, record)),
  };
  if (experiment === "repeated_words") return { ...shared, ...repeatedWords(header) };
  const own: Sources =
    experiment === "niah"
      ? { length: header.source("approximate_input_length"), position: header.source("needle_depth") }
      : { length: tokens && binned(tokens), item: header.source("custom_id") };
  return { ...shared, ...judged(header), ...own, measured: tokens };
}
