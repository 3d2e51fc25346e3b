import { leafPaths } from "../columns";
import type { Table } from "../containers/table";
import { isOverridden } from "../engine/overrides";
import { ColumnNames, decimalMark, goodRecords, numberOf, shown, textOf } from "../engine/records";
import { column, converted, derived, fixed, outside, type Source, type Sources } from "../engine/sources";
import { usageSources } from "../engine/usage";
import { listIn } from "../fields/spellings";
import { isObject, type JsonObject } from "../json/object";
import { printable } from "../problem";
import { offer, setting } from "../question";
import type { Sample } from "../sample";
import type { Format, ReadOptions, SourceFile } from "../types";
import { othersIn, placeOf, sampleOf } from "./neighbours";
import { Grades, openToolLog, type SourcesOrQuestion, type ToolLog } from "./tool";

// The original test writes a JSON file for each trial, and people gather those in arrays and tables.

const ARRAY_COLUMNS = ["token_limit", "depth_percent", "score", "model", "version"];
/** A trial's file is a few hundred bytes, or a few thousand with a long answer. */
const TRIAL_FILE_BYTES = 256 * 1024;

function isOriginal(columns: ColumnNames): boolean {
  if (!columns.has("depth_percent", "score")) return false;
  if (columns.has("token_limit")) return columns.within(ARRAY_COLUMNS) || columns.has("model_response");
  return columns.has("context_length", "model_response") && (columns.has("needle") || columns.has("needles"));
}

const wordsOf = (text: string | undefined) => text?.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** What some files' rows show together. */
class RunSurvey {
  readonly grades = new Grades();
  readonly models = new Set<string>();
  /** The largest share of its needle's words that any answer holds. */
  overlap = 0;

  async add(sample: Sample): Promise<this> {
    const columns = new ColumnNames(sample);
    for await (const record of goodRecords(sample.table?.records())) {
      const text = (name: string) => textOf(columns.value(record, name));
      this.grades.add(numberOf(columns.value(record, "score")));
      this.models.add(text("model") ?? "");
      const needle = wordsOf(text("needle"));
      const answer = new Set(wordsOf(text("model_response")));
      this.overlap = Math.max(this.overlap, needle.filter((word) => answer.has(word)).length / (needle.length || 1));
    }
    return this;
  }
}

const surveys = new WeakMap<readonly SourceFile[], Promise<Map<string, RunSurvey>>>();

async function surveyAll(files: readonly SourceFile[]): Promise<Map<string, RunSurvey>> {
  const folders = new Map<string, RunSurvey>();
  for (const file of files) {
    if (!/\.json(\.gz)?$/i.test(file.path) || file.size > TRIAL_FILE_BYTES) continue;
    const sample = await sampleOf(file);
    if (sample?.records.length !== 1 || !isOriginal(new ColumnNames(sample))) continue;
    const { folder } = placeOf(file);
    folders.set(folder, await (folders.get(folder) ?? new RunSurvey()).add(sample));
  }
  return folders;
}

/** The one-trial files of each folder of an import, read once however many of them ask. */
function folderSurveys({ neighbours = [] }: SourceFile): Promise<Map<string, RunSurvey>> {
  const survey = surveys.get(neighbours) ?? surveyAll(neighbours);
  surveys.set(neighbours, survey);
  return survey;
}

/** On a scale of 100, ROUGE would give an answer with this share of the needle's words well over 10. */
const TELLING_OVERLAP = 0.4;

/** The original's judge gives 1 to 10, and forks give ROUGE times 10 or 100, all under the same keys. */
function scaleOf({ grades, overlap }: RunSurvey): [min: number, max: number] | undefined {
  const { lowest, highest, whole, count } = grades;
  if (count === 0) return [0, 10];
  if (lowest < 0 || highest > 100) return undefined;
  if (highest > 10) return [0, 100];
  if (highest <= 1) return lowest < 1 && highest > 0 && (whole || overlap >= TELLING_OVERLAP) ? [0, 1] : undefined;
  if (whole && lowest >= 1) return [1, 10];
  return highest === 10 || overlap >= TELLING_OVERLAP ? [0, 10] : undefined;
}

/** File names spell a model with "_" for ".", and some without its organisation. */
const squashed = (name: string) => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** A fork names a run's files and folder for the run, where the original names them for the model. */
function namedRun(file: SourceFile, model: string): Source | undefined {
  const { stem, folderName } = placeOf(file);
  const prefix = /^(.+)_len_\d+_depth_\d+/.exec(stem)?.[1];
  if (prefix === undefined || prefix === "token" || squashed(model).endsWith(squashed(prefix))) return undefined;
  if (squashed(prefix) === squashed(folderName)) return outside("variant", folderName, "the folder's name");
  return outside("variant", prefix, "the file's name");
}

/** The part of the folder's path that tells it from the other folders with trials of the same model. */
function folderRun(own: string, rivals: string[], timed: boolean): Source | undefined {
  if (rivals.length === 0) return undefined;
  const parts = own.split("/");
  const others = rivals.map((folder) => folder.split("/"));
  const differs = parts.findIndex((part, at) => others.some((other) => other[at] !== part));
  const name = parts.slice(differs).filter((part, at) => at === 0 || part !== "results");
  const run = outside("variant", name.join("/"), "the folder's name, as other folders hold the same model");
  // This name depends on what else is imported. A timed record is unique without it, and so keeps one id.
  return run && timed ? { ...run, constant: undefined } : run;
}

async function originalSources(file: SourceFile, sample: Sample, options: ReadOptions): Promise<SourcesOrQuestion> {
  const columns = new ColumnNames(sample);
  const { folder } = placeOf(file);
  const folders = sample.records.length === 1 ? await folderSurveys(file) : new Map<string, RunSurvey>();
  const survey = folders.get(folder) ?? (await new RunSurvey().add(sample));
  const model = textOf(columns.value(sample.records[0] ?? {}, "model")) ?? "";
  const rivals = [...folders].filter(([other, { models }]) => other !== folder && models.has(model));
  const remapped = isOverridden(options, "score") && options.map.score !== columns.source("score")?.from;
  const scale = isOverridden(options, "score_max") || remapped ? undefined : scaleOf(survey);
  const judged = folders.has(folder) ? "the folder's" : "the file's";
  const needle = columns.source("needle", "needles");
  return {
    question: scale || remapped ? undefined : survey.grades.question(options),
    sources: {
      model: columns.source("model"),
      length: columns.source("context_length", "token_limit"),
      position: columns.source("depth_percent"),
      position_unit: fixed("percent"),
      variant:
        namedRun(file, model) ??
        folderRun(
          folder,
          rivals.map(([other]) => other),
          columns.has("test_timestamp_utc") || columns.has("test_duration_seconds"),
        ),
      seed: columns.source("version"),
      question: columns.source("retrieval_question", "question"),
      answer: columns.source("model_response"),
      gold: needle && converted(needle, (value) => textOf(value)?.trim() ?? value),
      score: columns.source("score"),
      score_min: scale && fixed(scale[0]),
      score_max: scale && fixed(scale[1], `From ${judged} scores, their scale is taken to be ${scale.join(" to ")}.`),
      collected_at: columns.source("test_timestamp_utc"),
      latency: columns.source("test_duration_seconds"),
    },
  };
}

// The multi-needle test writes a table with a row for each trial, and another with a row for each needle.

function isPerTrial(columns: ColumnNames): boolean {
  const graded = columns.has("fract per turn") || columns.has("retrieved needles", "insertion_percentages");
  return graded && columns.has("total needles", "context length");
}

function isPerNeedle(columns: ColumnNames): boolean {
  return columns.has("retrieved_needles_check", "insertion %", "context size");
}

function needleCount(columns: ColumnNames): Source {
  const read = (record: JsonObject) => {
    const count = numberOf(columns.value(record, "total needles"));
    return count === undefined ? undefined : `${count} ${count === 1 ? "needle" : "needles"}`;
  };
  return derived("the number of needles", read, "Each number of needles is a variant.");
}

function perTrialSources(columns: ColumnNames): Sources {
  const count = (record: JsonObject, name: string) => numberOf(columns.value(record, name));
  const needles = columns.source("needles");
  return {
    model: columns.source("model name"),
    length: columns.source("context length"),
    position: columns.source("depth %"),
    variant: needleCount(columns),
    answer: columns.source("answer"),
    gold: needles && converted(needles, listIn),
    score:
      columns.source("fract per turn") ??
      derived("retrieved needles over total needles", (record) => {
        const found = count(record, "retrieved needles");
        const total = count(record, "total needles");
        return found === undefined || !total ? undefined : found / total;
      }),
    score_max: fixed(1, "The score is the share of the needles that were found, and the depth is the first needle's."),
  };
}

/** The file of this import that holds every one of these runs as a trial. */
async function perTrialTwin(file: SourceFile, runs: Set<string | undefined>): Promise<SourceFile | undefined> {
  for (const other of othersIn(file).filter(({ path }) => /\.(csv|tsv|xlsx)(\.gz)?$/i.test(path))) {
    const sample = await sampleOf(other);
    const columns = sample && new ColumnNames(sample);
    if (!columns?.has("run name") || !isPerTrial(columns)) continue;
    const missing = new Set(runs);
    for await (const record of goodRecords(sample?.table?.records()))
      missing.delete(textOf(columns.value(record, "run name")));
    if (missing.size === 0) return other;
  }
  return undefined;
}

async function perNeedleSources(
  columns: ColumnNames,
  table: Table,
  file: SourceFile,
): Promise<{ sources: Sources } | { skipped: string }> {
  const runOf = (record: JsonObject) => textOf(columns.value(record, "run name"));
  const runs = new Set<string | undefined>();
  for await (const record of goodRecords(table.records())) runs.add(runOf(record));
  const twin = await perTrialTwin(file, runs);
  if (twin) {
    return {
      skipped: `the trials of ${printable(twin.path)} again, one row per needle: import it alone to see each needle`,
    };
  }
  // A run is named LENGTH-DEPTH--MODEL--DATASET--SUFFIX.
  const modelOf = (run: string | undefined) => /^\d+-[\d.]+--(.+?)--/.exec(run ?? "")?.[1];
  const depthOf = (record: JsonObject) => {
    const written = columns.value(record, "insertion %");
    const depth = numberOf(written);
    return depth === undefined ? written : Math.round(depth);
  };
  const sources: Sources = {
    model: [...runs].every(modelOf)
      ? derived("part of run name", (record) => modelOf(runOf(record)), "The model is from the run's name.")
      : columns.source("model name"),
    probe: fixed(
      "per needle",
      'Each row is one needle of a trial. The probe "per needle" keeps them apart from whole trials.',
    ),
    length: columns.source("context size"),
    position: derived(
      "insertion %, rounded",
      depthOf,
      "Depths are rounded to a whole percent, so that lengths share them.",
    ),
    variant: needleCount(columns),
    item: columns.source("run name"),
    gold: columns.source("needle point", "needle"),
    outcome: columns.source("retrieved_needles_check"),
  };
  return { sources };
}

// Version 2 writes a line for each trial, with the recipe of its context.

function isVersion2(columns: ColumnNames): boolean {
  return (
    columns.has("model_id", "context_length", "target_depth_percent") &&
    (columns.has("schema_version") || columns.has("recipe"))
  );
}

async function version2Sources(columns: ColumnNames, table: Table): Promise<Sources> {
  let nested = false;
  for await (const record of goodRecords(table.records())) {
    nested = isObject(record.score);
    if (nested) break;
  }
  const run = columns.source("run_name");
  return {
    model: columns.source("model_id"),
    probe: columns.source("task_type"),
    length: columns.source("context_length"),
    position: columns.source("target_depth_percent"),
    variant: run && { ...run, note: offer("Each run_name is a variant.", setting("Pool them", { variant: "" })) },
    seed: columns.source("seed"),
    question: columns.source("prompt_question"),
    answer: columns.source("response"),
    gold: columns.source("expected_answer"),
    score: nested ? column("score.value") : columns.source("score.value", "score"),
    score_max: fixed(1),
    error: derived("error, when status is not ok", (record) => {
      const status = textOf(columns.value(record, "status")) ?? "ok";
      return status === "ok" ? undefined : shown(columns.value(record, "error")) || status;
    }),
    measured: column("recipe.final_context_token_count"),
    collected_at: columns.source("timestamp_utc"),
    cost: columns.source("cost_usd"),
    latency: columns.source("duration_seconds"),
    input_tokens: column("usage.input_tokens"),
    output_tokens: column("usage.output_tokens"),
  };
}

export const kamradt: Format = {
  name: "kamradt",
  async open(file, sample, options) {
    const { table } = sample;
    if (!table) return null;
    const columns = new ColumnNames(sample);
    const open = ({ sources, question }: SourcesOrQuestion) => {
      const log: ToolLog = {
        format: "kamradt",
        records: () => table.records(),
        first: sample.records[0],
        sources: { ...usageSources(leafPaths(sample.records[0] ?? {})), ...sources, decimal_mark: decimalMark(sample) },
        notes: table.notes,
        question,
      };
      return openToolLog(log, file, options);
    };
    if (isVersion2(columns)) return open({ sources: await version2Sources(columns, table) });
    if (isPerTrial(columns)) return open({ sources: perTrialSources(columns) });
    if (isPerNeedle(columns)) {
      const found = await perNeedleSources(columns, table, file);
      return "skipped" in found ? found : open(found);
    }
    return isOriginal(columns) || options.format === "kamradt"
      ? open(await originalSources(file, sample, options))
      : null;
  },
};
