import { canonicalNumber } from "@/lib/core/condition";
import { columnValue } from "../columns";
import { columnsOf } from "../describe";
import { hasColumns, numberOf, textOrEmpty } from "../engine/records";
import { converted, derived, fromPath, looseColumn, type Source } from "../engine/sources";
import { binLength, OFFSET_STEP } from "../fields/condition";
import type { Fields } from "../fields/fields";
import { listIn } from "../fields/spellings";
import { readNumber } from "../fields/values";
import { type JsonObject, valueAt } from "../json/object";
import { offer, typing } from "../question";
import type { Sample } from "../sample";
import type { Format, SourceFile } from "../types";
import { type Benchmark, modelSource, openBenchmark } from "./benchmark";
import {
  isGeneric,
  isImported,
  isModelLike,
  isPublisher,
  modelFolder,
  partsOf,
  rivalFolders,
  settingFolders,
  variantOf,
} from "./path";

const LENGTH = /^(\d{3,8}|\d{1,4}[km])$/i;
const RESULTS_PATH = /\/(pred|\d+[km]?)\/[^/]+\.(jsonl|csv)$/i;
const TASK = /(?:^|[ _.-])(niah_(?:single|multikey)_\d+|niah_multi(?:value|query)|vt|cwe|fwe|qa_\d+)(?![a-z\d])/i;
/** A run in several processes writes `<task>-<chunk>.jsonl`. */
const CHUNK = /-\d{1,2}$/;

const QA_TASK = /^qa(_|$)/i;
export const QA_PROMPT = "Answer the question based on the given documents";
const QUESTION = /(?:Question: |What (?:is|are all) the special magic )[^\n]*/g;
/** The question ends the prompt. */
const QUESTION_CHARS = 1000;
/** RULER fills a context to a little under its nominal length. */
const FULLEST = 0.85;

const SUMMARY = /^"?Tasks"?[,;\t].*\r?\n"?Score"?[,;\t].*\r?\n"?Nulls"?[,;\t]/m;
const SUBMISSION_COLUMNS = ["task", "id", "prediction"];

function isStockTask(name: string): boolean {
  return TASK.test(name);
}

/**
 * How many levels above the file the model's folder is, where other folders lie between `synthetic` and the `up` levels
 * that are known. RULER puts the model above `synthetic`, but a folder below it may plainly be one.
 */
function levelAboveSynthetic(file: SourceFile, up: number): number | null {
  const outward = partsOf(file).folders.reverse();
  const level = outward.indexOf("synthetic", up - 1) + 2;
  const above = outward[level - 1];
  if (level < 2 || above === undefined || isGeneric(above)) return null;
  const between = outward.slice(up - 1, level - 2);
  if (isModelLike(above) || between.length === settingFolders(file, up).length) return level;
  return isImported(file, level) && !between.some(isModelLike) ? level : null;
}

/** Of several numbered folders, the one nearest to the rows' own length. Another may be a date or a seed. */
function lengthAmong(folders: string[], sample: Sample): string | undefined {
  const measured = Math.max(1, numberOf(columnValue(sample.records[0] ?? {}, "length")) ?? 1);
  const distance = (name: string) => Math.abs(Math.log(Number(canonicalNumber(name)) / measured));
  return folders.filter((name) => LENGTH.test(name)).sort((a, b) => distance(a) - distance(b))[0];
}

/** What `<model>/synthetic/<length>/pred/<task>.jsonl` gives, or as much of it as is left. Extra folders are a variant. */
function factorsIn(file: SourceFile, sample: Sample) {
  const { folders, stem } = partsOf(file);
  let known = 1;
  for (const pattern of [/^pred$/, LENGTH]) if (pattern.test(folders.at(-known) ?? "")) known++;
  const aboveSynthetic = levelAboveSynthetic(file, known);
  const bare = known + settingFolders(file, known).length;
  let up = aboveSynthetic ?? (folders.at(-bare) === "synthetic" ? bare + 1 : bare);
  const below = folders.slice(folders.length - up + 1);
  const length = lengthAmong(below, sample);
  const extra = below.filter((folder) => folder !== length && folder !== "pred" && folder !== "synthetic");
  const name = aboveSynthetic === null ? modelFolder(file, up) : (folders.at(-up) ?? null);
  const publisher = name !== null && isPublisher(folders.at(-up - 1)) ? folders.at(-++up) : undefined;
  return {
    model: name === null || publisher === undefined ? name : `${publisher}/${name}`,
    length,
    variant: variantOf(rivalFolders(file, up, RESULTS_PATH), name !== null && extra.join("/")),
    probe: TASK.exec(stem)?.[1]?.toLowerCase() ?? stem.replace(CHUNK, ""),
  };
}

/** Only the qa tasks ask the same question at every length; the others draw new needles. */
function itemOf(probe: string, id: string): string | null {
  return QA_TASK.test(probe) && id !== "" ? `${probe}/${id}` : null;
}

/** What submission.csv lists as the row's ID. */
const idOf = (record: JsonObject) => textOrEmpty(valueAt(record, "others.id") ?? columnValue(record, "index"));

function onlyNeedle(record: JsonObject): string | null {
  const outputs = listIn(columnValue(record, "outputs"));
  return Array.isArray(outputs) && outputs.length === 1 ? textOrEmpty(outputs[0]) : null;
}

function needleOffset(record: JsonObject): number {
  const needle = onlyNeedle(record);
  return needle ? textOrEmpty(record.input).indexOf(needle) : -1;
}

function depthOf(record: JsonObject, measured: number | null, indexIsOffset: boolean): number | null {
  if (onlyNeedle(record) === null) return null;
  const tokens = textOrEmpty(record.token_position_answer);
  const inCharacters = indexIsOffset ? needleOffset(record) / textOrEmpty(record.input).length : NaN;
  const share = tokens !== "" && measured ? Number(tokens) / measured : inCharacters;
  return share >= 0 && share <= 1 ? Math.round((100 * share) / OFFSET_STEP) * OFFSET_STEP : null;
}

/** The power of two that the first rows nearly fill, if they do. */
function filledLength({ records }: Sample): number | null {
  const lengths = records.map((record) => Number(textOrEmpty(columnValue(record, "length"))));
  const power = 2 ** Math.ceil(Math.log2(Math.max(...lengths)));
  return Math.max(...lengths) > FULLEST * power && Math.min(...lengths) > power / 2 ? power : null;
}

/** RULER writes -1 for a length that it does not know. */
function measuredIn(known: Fields): number | null {
  return textOrEmpty(known.measured) === "-1" ? null : readNumber(known, "measured", "count");
}

function isQa(record: JsonObject, known: Fields): boolean {
  const probe = textOrEmpty(known.probe);
  return QA_TASK.test(probe) || (!isStockTask(probe) && textOrEmpty(record.input).includes(QA_PROMPT));
}

/** For a file whose path gives no length. */
function ownLength(sample: Sample): Source {
  const filled = filledLength(sample);
  const rounding = filled === null ? "rounded to 1, 2 or 5 times a power of ten" : `rounded up to ${filled}`;
  const read: Source["read"] = (_, known) => {
    const measured = measuredIn(known);
    return filled ?? (measured === null ? null : binLength(measured));
  };
  const note = offer(
    `The path gives no length, so the rows’ own is ${rounding}.`,
    typing("Give it", "length", "number"),
  );
  return derived(`length, ${rounding}`, read, note);
}

function needleDepth(sample: Sample): Source {
  // Older versions number the rows in `index`, and one of those could match by chance.
  const atIndex = sample.records.filter((record) => needleOffset(record) === record.index);
  const indexIsOffset = atIndex.length * 2 > sample.records.length;
  const read: Source["read"] = (record, known) =>
    isQa(record, known) ? null : depthOf(record, measuredIn(known), indexIsOffset);
  if (!indexIsOffset && !hasColumns(sample, "token_position_answer")) return { read };
  const note = `Where a row has one needle, its depth is its offset, to the nearest ${OFFSET_STEP}%.`;
  return derived("the needle’s offset, as a percent", read, note);
}

function predictionsOf(file: SourceFile, sample: Sample): Benchmark {
  const { model, probe, length, variant } = factorsIn(file, sample);
  return {
    format: "ruler",
    title: "RULER",
    sources: {
      model: modelSource(sample, model),
      probe: hasColumns(sample, "task") ? looseColumn("task") : fromPath(probe),
      variant: fromPath(variant),
      measured: {
        from: "length",
        read: (record, known) => measuredIn({ ...known, measured: columnValue(record, "length") }),
      },
      length: length ? fromPath(length) : ownLength(sample),
      position: needleDepth(sample),
      item: derived("the task and index, in qa tasks", (record, known) =>
        itemOf(textOrEmpty(known.probe), idOf(record)),
      ),
      question: derived("the end of input", (record) =>
        textOrEmpty(record.input).slice(-QUESTION_CHARS).match(QUESTION)?.at(-1),
      ),
      answer: converted(looseColumn("pred"), (pred) => (Array.isArray(pred) && pred.length === 1 ? pred[0] : pred)),
      gold: converted(looseColumn("outputs"), listIn),
      scorer: derived(
        "ruler-any in qa tasks, else ruler-all",
        (record, known) => (isQa(record, known) ? "ruler-any" : "ruler-all"),
        "RULER logs no verdict, so its own rule scores each answer: a qa task needs any one of its outputs, and " +
          "another task all of them. The share found is kept, and its mean is RULER’s score.",
      ),
    },
    twin: { rank: 1, identity: idOf },
  };
}

function submissionOf(file: SourceFile, sample: Sample): Benchmark {
  const { model, length, variant } = factorsIn(file, sample);
  const listedId = (record: JsonObject) => textOrEmpty(columnValue(record, "ID"));
  return {
    format: "ruler",
    title: "RULER",
    sources: {
      model: modelSource(sample, model),
      probe: looseColumn("Task"),
      length: fromPath(length, !length && offer("The path gives no length.", typing("Give it", "length", "number"))),
      variant: fromPath(variant),
      item: derived("Task and ID, in qa tasks", (record, { probe }) => itemOf(textOrEmpty(probe), listedId(record))),
      answer: looseColumn("Prediction"),
      gold: {
        read: () => undefined,
        note:
          "RULER’s submission.csv has no expected answers. Import the task files beside it (pred/*.jsonl), " +
          "whose graded trials then count in place of these.",
      },
    },
    twin: { rank: 0, identity: listedId },
  };
}

function isSubmission(file: SourceFile, sample: Sample): boolean {
  if (!hasColumns(sample, ...SUBMISSION_COLUMNS) || columnsOf(sample).length > SUBMISSION_COLUMNS.length) return false;
  const stock = sample.records.some((record) => isStockTask(textOrEmpty(columnValue(record, "Task"))));
  return stock || partsOf(file).folders.at(-1) === "pred";
}

export const ruler: Format = {
  name: "ruler",
  open(file, sample, options) {
    if (SUMMARY.test(sample.text)) {
      return { skipped: "RULER’s summary, a table of mean scores: the trials are in the task files beside it" };
    }
    const forced = options.format === "ruler";
    if (isSubmission(file, sample) || (forced && hasColumns(sample, ...SUBMISSION_COLUMNS))) {
      return openBenchmark(submissionOf(file, sample), file, sample, options);
    }
    const listsOutputs = sample.records.some((record) => Array.isArray(listIn(columnValue(record, "outputs"))));
    const found = listsOutputs && (hasColumns(sample, "index") || hasColumns(sample, "input", "length"));
    const answered = hasColumns(sample, "pred") || "answer" in options.map;
    if (found && !answered && /^(validation|test)$/.test(partsOf(file).stem)) {
      return { skipped: "RULER’s prompts, with no replies: those are in the pred folder" };
    }
    return (found && answered) || forced ? openBenchmark(predictionsOf(file, sample), file, sample, options) : null;
  },
};
