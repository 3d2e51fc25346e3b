import { contentId } from "@/lib/core/ids";
import { isOverridden } from "../engine/overrides";
import { ColumnNames, decimalMark, goodRecords, numberOf, textOf } from "../engine/records";
import { derived, fixed, outside, type Source, type Sources } from "../engine/sources";
import type { JsonObject } from "../json/object";
import { printable } from "../problem";
import type { Sample } from "../sample";
import type { Format, SourceFile } from "../types";
import { othersIn, placeOf, sampleOf } from "./neighbours";
import { openToolLog, type ToolLog } from "./tool";
import { binned } from "./variables";

type Experiment = "niah" | "longmemeval" | "repeated_words";

const STAGE = /[_ -]?(results|evaluated|analyzed)$/i;
const NAME = /^(?:(.+?)[_-])?((?:niah|longmemeval|repeated_words).*)$/i;
/** What tells one trial from another, and is the same before and after judging. */
const IDENTITY = ["custom_id", "id", "approximate_input_length", "needle_depth", "question", "output"];

/** What the runner writes in place of an answer or a verdict when a call fails. */
const RUNNER_ERROR = /^(ERROR_[A-Z_]+|FUTURE_ERROR)\b/;
/** Chroma's own plots use twenty bins of position. */
const POSITION_STEP = 5;
/** The judging step stores its own token budget in `token_count`. */
const JUDGE_BUDGET = 100;

function experimentOf(columns: ColumnNames, first: JsonObject = {}): Experiment | undefined {
  if (columns.has("approximate_input_length", "needle_depth")) return "niah";
  if (columns.has("model")) return undefined;
  if (columns.has("custom_id", "token_count", "question", "answer")) return "longmemeval";
  const numbered = /^\d+_\d+$/.test(textOf(columns.value(first, "id")) ?? "");
  return numbered && columns.has("gold", "token_count") ? "repeated_words" : undefined;
}

/** The name that a run's files share. Repeated words are evaluated into a folder that bears it. */
function runName(file: SourceFile): string {
  const { stem, folderName } = placeOf(file);
  return (/^evaluated_results$/i.test(stem) ? folderName.replace(/\.csv$/i, "") : stem).replace(STAGE, "");
}

function namesInPath(file: SourceFile): { model?: string; probe?: string } {
  const [, model, probe] = NAME.exec(runName(file)) ?? [];
  return { model, probe };
}

/** The analysis of distractors repeats some judged rows, so it ranks between the ungraded file and the judged one. */
function rankOf(file: SourceFile, columns: ColumnNames): number {
  if (!columns.has("llm_judge_output") && !columns.has("levenshtein_score")) return 0;
  return /analyzed$/i.test(placeOf(file).stem) ? 1 : 2;
}

/** Gives the key of each row of one file, when called on them in order. Rows that look alike are numbered. */
function rowKeys(columns: ColumnNames): (record: JsonObject) => string {
  const counts = new Map<string, number>();
  return (record) => {
    const values = IDENTITY.map((name) => textOf(columns.value(record, name)) ?? "");
    const parts = values.map((text, at) => (at === 2 || at === 3 ? numberOf(text, at === 2 ? "count" : "real") : text));
    const content = contentId(JSON.stringify(parts).replaceAll("\\r", ""), 20);
    const count = (counts.get(content) ?? 0) + 1;
    counts.set(content, count);
    return `${content}:${count}`;
  };
}

/** Each row's `token_count`, by its key. */
async function tokenCounts(sample: Sample): Promise<Map<string, number | undefined>> {
  const columns = new ColumnNames(sample);
  const keyOf = rowKeys(columns);
  const counts = new Map<string, number | undefined>();
  for await (const record of goodRecords(sample.table?.records())) {
    counts.set(keyOf(record), numberOf(columns.value(record, "token_count"), "count"));
  }
  return counts;
}

interface Twin {
  file: SourceFile;
  rank: number;
  counts: Map<string, number | undefined>;
}

/** The other stages of the same run in this import. */
async function twinsOf(file: SourceFile): Promise<Twin[]> {
  const twins: Twin[] = [];
  for (const other of othersIn(file).filter((each) => runName(each) === runName(file))) {
    const sample = await sampleOf(other);
    const columns = sample && new ColumnNames(sample);
    if (!sample || !columns || !experimentOf(columns, sample.records[0])) continue;
    twins.push({ file: other, rank: rankOf(other, columns), counts: await tokenCounts(sample) });
  }
  return twins;
}

function failedCall(columns: ColumnNames, record: JsonObject): string | undefined {
  const cells = ["output", "llm_judge_output"].map((name) => textOf(columns.value(record, name)));
  return cells.find((cell) => RUNNER_ERROR.test(cell ?? ""));
}

function verdictOf(columns: ColumnNames, record: JsonObject): string {
  return (textOf(columns.value(record, "llm_judge_output")) ?? "").trim().toLowerCase();
}

function judged(columns: ColumnNames): Sources {
  const verdict = columns.source("llm_judge_output");
  const read = (record: JsonObject) => {
    const word = verdictOf(columns, record);
    return word === "true" || word === "false" ? word === "true" : undefined;
  };
  return {
    question: columns.source("question"),
    gold: columns.source("answer"),
    outcome: verdict && { ...verdict, read, note: "The column answer is the gold, and output is the model's reply." },
  };
}

function repeatedWords(columns: ColumnNames): Sources {
  const partsOf = (record: JsonObject) =>
    /^(\d+)_(\d+)$/
      .exec(textOf(columns.value(record, "id")) ?? "")
      ?.slice(1)
      .map(Number) ?? [];
  const depthOf = (record: JsonObject) => {
    const [words, index] = partsOf(record);
    if (words === undefined || index === undefined) return undefined;
    return Math.round((100 * index) / Math.max(1, words - 1) / POSITION_STEP) * POSITION_STEP;
  };
  const score = columns.source("levenshtein_score");
  const note = "The score is levenshtein_score, so only an exact copy passes. Chroma leaves refusals out of this file.";
  return {
    length: derived("the first number in id", (record) => partsOf(record)[0]),
    length_unit: fixed("words"),
    position: derived("the second number in id", depthOf, `The odd word's place is rounded to ${POSITION_STEP}%.`),
    gold: columns.source("gold"),
    score,
    score_max: score && fixed(1, note),
  };
}

/** `tokens` is the measured length, where it is known. */
function sourcesOf(experiment: Experiment, columns: ColumnNames, tokens: Source | undefined): Sources {
  const shared: Sources = {
    answer: columns.source("output"),
    error: derived("an output or verdict that starts with ERROR_", (record) => failedCall(columns, record)),
  };
  if (experiment === "repeated_words") return { ...shared, ...repeatedWords(columns) };
  const own: Sources =
    experiment === "niah"
      ? { length: columns.source("approximate_input_length"), position: columns.source("needle_depth") }
      : { length: tokens && binned(tokens), item: columns.source("custom_id") };
  return { ...shared, ...judged(columns), ...own, measured: tokens };
}

export const chroma: Format = {
  name: "chroma",
  async open(file, sample, options) {
    const { table } = sample;
    const [first] = sample.records;
    const columns = new ColumnNames(sample);
    const experiment = experimentOf(columns, first) ?? (options.format === "chroma" ? "niah" : undefined);
    if (!table || !experiment) return null;
    if (!columns.has("output") && !columns.has("llm_judge_output") && !isOverridden(options, "answer")) {
      const prompts = columns.has("prompt") || columns.has("full_prompt") || columns.has("focused_prompt");
      return prompts ? { skipped: "Chroma's prompts, with no answers" } : null;
    }

    const rank = rankOf(file, columns);
    const counts = await tokenCounts(sample);
    const twins = (await twinsOf(file)).filter((twin) => [...counts.keys()].every((key) => twin.counts.has(key)));
    const graded = twins.find((twin) => twin.rank > rank);
    if (graded) return { skipped: `the same trials as ${printable(graded.file.path)}, which has their grades` };

    const keys = new WeakMap<JsonObject, string>();
    const notes = [...table.notes];
    let tokens = columns.source("token_count");
    if (columns.has("llm_judge_output") && [...counts.values()].every((count) => count === JUDGE_BUDGET)) {
      const twin = twins.find((other) => other.rank === 0);
      tokens = twin && derived("the ungraded twin's token_count", (record) => twin.counts.get(keys.get(record) ?? ""));
      const remedy = twin
        ? `The counts are from ${printable(twin.file.path)}.`
        : "It is left unread; import the _results file along with this one for the true counts.";
      notes.push(`Judging overwrote token_count with ${JUDGE_BUDGET}. ${remedy}`);
    }
    let odd = 0;
    for await (const record of goodRecords(table.records())) {
      if (!["", "true", "false"].includes(verdictOf(columns, record)) && !failedCall(columns, record)) odd++;
    }
    if (odd > 0) notes.push(`Verdicts that are neither true nor false are unscored: ${odd} here.`);
    if (rank === 0)
      notes.push("This file has no grades. Where its evaluated twin is in the study, that counts instead.");

    const { model, probe } = namesInPath(file);
    const log: ToolLog = {
      format: "chroma",
      first,
      notes,
      total: columns.has("llm_judge_output")
        ? { tool: "Chroma", credit: (record) => Number(verdictOf(columns, record) === "true") }
        : undefined,
      async *records() {
        const keyOf = rowKeys(columns);
        for await (const read of table.records()) {
          if ("record" in read) keys.set(read.record, keyOf(read.record));
          yield read;
        }
      },
      sources: {
        model: columns.source("model") ?? outside("model", model, "the file's name"),
        probe: outside("probe", probe, "the file's name") ?? fixed(experiment),
        decimal_mark: decimalMark(sample),
        ...sourcesOf(experiment, columns, tokens),
      },
      slots:
        () =>
        (record, { condition }) => {
          const run = [condition.model, condition.probe, condition.variant, condition.mode, condition.composition];
          return { key: contentId(JSON.stringify(["chroma", ...run, keys.get(record)]), 26), rank };
        },
    };
    return openToolLog(log, file, options);
  },
};
