import { contentId } from "@/lib/core/ids";
import type { Json } from "@/lib/core/trial";
import { columnsOf } from "../describe";
import { hasColumns, textOrEmpty } from "../engine/records";
import { converted, derived, fixed, fromPath, looseColumn, type Sources } from "../engine/sources";
import { readPosition } from "../fields/condition";
import type { Fields } from "../fields/fields";
import { listIn } from "../fields/spellings";
import { type JsonObject, valueAt } from "../json/object";
import { ask, offer, typing } from "../question";
import type { Sample } from "../sample";
import type { Format, SourceFile } from "../types";
import { type Benchmark, modelSource, openBenchmark } from "./benchmark";
import { isGeneric, partsOf, variantOf } from "./path";

const NAME = "lost-in-the-middle";
const UPSTREAM_COLUMNS = ["model_prompt", "model_documents", "model_ordered_kv_records", "ordered_kv_records"];
const OWN_COLUMN = /^(question|answers|key|value|model|model_answer|metric_\w+)$/i;
const ITEM_CHARS = 10;

const TASKS = {
  qa: {
    question: "question",
    gold: "answers",
    context: "model_documents",
    metric: "metric_best_subspan_em",
    rule: "any one accepted answer must be in the first line, ignoring case, punctuation and articles",
  },
  kv: {
    question: "key",
    gold: "value",
    context: "model_ordered_kv_records",
    metric: "metric_accuracy",
    rule: "the value must be in the answer, ignoring case",
  },
};

type Task = keyof typeof TASKS;

/** How many documents or key-value pairs a context holds, and the index of the one with the answer. */
interface Setting {
  count: number | null;
  index: number | null;
}

const COUNT = /(\d+)_(?:total_documents|keys)/;
const INDEX = /gold_at_(\d+)/;
const CLOSED_BOOK = /closed[_-]?book/;
const ORACLE = /(?:^|[_-])oracle(?![a-z])/;
const DATA_SET = /nq-open|kv-retrieval/;
const NOT_THE_MODEL = new RegExp(
  [DATA_SET, COUNT, INDEX, CLOSED_BOOK, ORACLE].map((each) => each.source).join("|"),
  "g",
);
const EDGES = /^[_.-]+|[_.-]+$/g;
/** Folders further up are the user's own. */
const NEAREST_FOLDERS = 3;

function settingInPath(file: SourceFile): Setting {
  const { folders, stem } = partsOf(file);
  const names = [stem, ...folders.slice(-NEAREST_FOLDERS).reverse()];
  const number = (pattern: RegExp) => names.map((name) => pattern.exec(name)?.[1]).find(Boolean);
  // Closed-book runs read the oracle's questions, and carry both words.
  if (names.some((name) => CLOSED_BOOK.test(name))) return { count: 0, index: null };
  const count = number(COUNT);
  const index = number(INDEX);
  if (!index && names.slice(0, 2).some((name) => ORACLE.test(name))) return { count: 1, index: null };
  return { count: count ? Number(count) : null, index: index ? Number(index) : null };
}

/** Null for a row that does not hold its context. */
function settingInRow(record: JsonObject): Setting | null {
  const within = (list: Json[], isGold: (entry: Json) => boolean): Setting => {
    const index = list.findIndex(isGold);
    return { count: list.length, index: index < 0 ? null : index };
  };
  const { model_documents: documents, model_ordered_kv_records: pairs, key } = record;
  if (Array.isArray(pairs)) return within(pairs, (pair) => valueAt(pair, "0") === key);
  return Array.isArray(documents) ? within(documents, (document) => valueAt(document, "isgold") === true) : null;
}

function factorsOf({ count, index }: Setting, task: Task): Fields {
  if (count === 0) return { probe: "closedbook" };
  if (count === 1 && task === "qa") return { probe: "oracle", length: 1 };
  if (count === null || index === null) return { probe: task, length: count };
  const size = { length: String(count), unit: "documents" };
  return { probe: task, length: count, position: readPosition({ position: index, position_unit: "index" }, size) };
}

/** Reads `<data set and setting>-<model>-predictions<run>[-scored]`. `twins` is what a scored copy shares. */
function namesInPath(file: SourceFile): { model: string | null; run: string; twins: string } {
  const twins = partsOf(file).stem.replace(/[_-]scored/, "");
  const [, before = "", after = ""] = /^(.*)predictions(.*)$/.exec(twins) ?? [];
  const model = before.replace(NOT_THE_MODEL, "").replace(EDGES, "");
  return { model: isGeneric(model) ? null : model, run: after.replace(EDGES, ""), twins };
}

/** The prompt settings that upstream's rows show. Query-aware prompts ask both before and after the context. */
function promptOf(record: JsonObject, task: Task): string | null {
  const prompt = textOrEmpty(record.model_prompt);
  const asking = task === "qa" ? `Question: ${textOrEmpty(record.question)}` : `Key: "${textOrEmpty(record.key)}"`;
  return variantOf(
    prompt.indexOf(asking) !== prompt.lastIndexOf(asking) && "query-aware",
    record.model_use_random_ordering === true && "shuffled",
    record.model_prompt_mention_random_ordering === true && "said to be shuffled",
  );
}

function settingNotes({ count, index }: Setting, task: Task) {
  return {
    probe: count === 0 && "A closed-book run has no documents, so it is a probe of its own with no length or depth.",
    length:
      count === null
        ? offer("Neither the rows nor the path gives the number of documents.", typing("Give it", "length", "number"))
        : count > 0 &&
          `The length is a number of ${task === "qa" ? "documents" : "key-value pairs, shown as documents"}.`,
    position:
      index === null
        ? (count ?? 2) > 1 &&
          offer(
            "Neither the rows nor the path gives the gold’s place.",
            typing("Give it in percent", "position", "number"),
          )
        : count !== 1 && "The gold’s index is shown as a depth: 0% is the first document and 100% the last.",
  };
}

/** The probe, length and position of a file whose path gives its setting. */
function pathSources(setting: Setting, task: Task): Sources {
  const factors = factorsOf(setting, task);
  const notes = settingNotes(setting, task);
  return {
    probe: fromPath(factors.probe, notes.probe),
    length: fromPath(factors.length, notes.length),
    position: fromPath(factors.position, notes.position),
  };
}

/** The same for a file whose rows hold their contexts. */
function rowSources(file: SourceFile, sample: Sample, task: Task): Sources {
  const { context } = TASKS[task];
  const inPath = settingInPath(file);
  const factors = (record: JsonObject) => factorsOf(settingInRow(record) ?? inPath, task);
  const notes = settingNotes(settingInRow(sample.records[0] ?? {}) ?? { count: null, index: null }, task);
  return {
    probe: { read: (record) => factors(record).probe, note: notes.probe },
    length: derived(`the size of ${context}`, (record) => factors(record).length, notes.length),
    position: derived(`the gold’s place in ${context}`, (record) => factors(record).position, notes.position),
  };
}

/** `setting` is null when the rows hold their own. */
function benchmarkOf(file: SourceFile, sample: Sample, setting: Setting | null): Benchmark {
  const task = hasColumns(sample, "key", "value") ? "kv" : "qa";
  const { question, gold, metric, rule } = TASKS[task];
  const { model, run, twins } = namesInPath(file);
  const scored = hasColumns(sample, metric);
  return {
    format: NAME,
    title: "Lost in the Middle",
    sources: {
      model: modelSource(sample, model),
      ...(setting ? pathSources(setting, task) : rowSources(file, sample, task)),
      length_unit: { read: () => "documents" },
      variant: { read: (record) => variantOf(promptOf(record, task), run) },
      question: looseColumn(question),
      item: derived("a hash of the question", (_, known) => contentId(textOrEmpty(known.question), ITEM_CHARS)),
      answer: looseColumn("model_answer"),
      gold: converted(looseColumn(gold), listIn),
      outcome: scored ? looseColumn(metric) : undefined,
      scorer: fixed(`${NAME}-${task}`, `Lost in the Middle’s own rule scores each answer: ${rule}.`),
    },
    twin: { rank: Number(scored), identity: (_, trial) => [twins, trial.condition.position, trial.item] },
  };
}

export const lostInTheMiddle: Format = {
  name: NAME,
  open(file, sample, options) {
    const inPath = settingInPath(file);
    const asks = hasColumns(sample, "question", "answers") || hasColumns(sample, "key", "value");
    // A table of someone's own may share the three names, and then has its factors in other columns.
    const marked =
      inPath.index !== null ||
      UPSTREAM_COLUMNS.some((column) => hasColumns(sample, column)) ||
      columnsOf(sample).every((column) => OWN_COLUMN.test(column));
    if (!(asks && hasColumns(sample, "model_answer") && marked) && options.format !== NAME) return null;
    if (sample.records.some(settingInRow)) return openBenchmark(benchmarkOf(file, sample, null), file, sample, options);

    const { length = "" } = options.set;
    const count = /^\d+$/.test(length) ? Number(length) : inPath.count;
    const placed = "position" in options.set || "position" in options.map;
    const { index } = inPath;
    const fits = index === null || (count !== null && index < count);
    if (fits || placed)
      return openBenchmark(benchmarkOf(file, sample, { count, index: fits ? index : null }), file, sample, options);
    const question = ask(
      `How many documents are there? The path puts the gold document at index ${index}, but gives no number above that.`,
      [typing("Give their number", "length", "number")],
      "leave the gold’s place unread",
      { position: "" },
    );
    return { questions: [question], columns: columnsOf(sample) };
  },
};
