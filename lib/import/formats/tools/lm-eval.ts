import { formatCount } from "@/lib/core/format";
import { contentId } from "@/lib/core/ids";
import type { Json } from "@/lib/core/trial";
import { QA_PROMPT } from "../benchmarks/ruler";
import type { Table } from "../containers/table";
import { isOverridden } from "../engine/overrides";
import { goodRecords, listOf, numberOf, shown, textOf, textOrEmpty } from "../engine/records";
import { column, converted, derived, outside, type Source, type Sources } from "../engine/sources";
import type { RecordLine } from "../json/json-lines";
import { isObject, type JsonObject, valueAt } from "../json/object";
import { mapping, offer } from "../question";
import type { Format, ReadOptions } from "../types";
import { type HarnessRun, runOf } from "./lm-eval-run";
import { settingsIn } from "./settings";
import { Grades, openToolLog, promptEnd, type ToolLog } from "./tool";
import { readArguments, sizeOf, Variables } from "./variables";

const PREFERRED = ["exact_match", "acc", "em", "acc_norm", "contains", "score", "f1"];
/** Between 0 and 1, but not a share of the credit. */
const LOWER_IS_BETTER = /brier|perplexity|bits_per|^(ter|wer|cer)$|loss|bypass/;
const NOT_APPLICABLE = -1;
const FILTERS_NOTE = "Each filter grades the same replies again, so each is a variant.";

function metricsOf(record: JsonObject): string[] {
  if (Array.isArray(record.metrics)) return record.metrics.flatMap((name) => textOf(name) ?? []);
  return Object.keys(record).filter(
    (key) => !/^(doc_id|target)$/.test(key) && /number|boolean/.test(typeof record[key]),
  );
}

function metricValue(record: JsonObject, name: string): number | undefined {
  const value = typeof record[name] === "boolean" ? Number(record[name]) : record[name];
  return typeof value === "number" && value !== NOT_APPLICABLE ? value : undefined;
}

/** RULER tasks name a row's metric after its length, and give -1 for the other lengths. */
const lengthMetric = (record: JsonObject) => metricValue(record, textOf(valueAt(record, "doc.max_length")) ?? "");

/** A request's context (0) or continuation (1). Older versions keep the requests as lists. */
function argument(record: JsonObject, request: number, part: 0 | 1): string | undefined {
  return textOf(
    valueAt(record, `arguments.gen_args_${request}.arg_${part}`) ?? valueAt(record, `arguments.${request}.${part}`),
  );
}

/** In a multiple-choice task the responses are each choice's log-likelihood. */
function likelihoods(record: JsonObject): number[] {
  return listOf(record.filtered_resps).flatMap((response) =>
    /^(true|false)$/i.test(textOf(listOf(response)[1]) ?? "") ? (numberOf(listOf(response)[0]) ?? []) : [],
  );
}

function answerOf(record: JsonObject): string | undefined {
  const choices = likelihoods(record);
  if (choices.length === 1) return undefined;
  if (choices.length > 1) return argument(record, choices.indexOf(Math.max(...choices)), 1);
  // A filter makes "[invalid]" of an empty reply, which would hide it.
  const replies = [valueAt(record, "resps.0") ?? valueAt(record, "filtered_resps.0") ?? null].flat();
  if (replies.every((each) => (shown(each) ?? "").trim() === "")) return "";
  const reply = valueAt(record, "filtered_resps.0") ?? valueAt(record, "resps.0");
  return shown(listOf(reply).length === 1 ? listOf(reply)[0] : reply);
}

function goldOf(record: JsonObject): Json | undefined {
  const outputs = valueAt(record, "doc.outputs");
  const target = lengthMetric(record) === undefined ? record.target : (outputs ?? record.target);
  const index = likelihoods(record).length > 1 ? numberOf(target) : undefined;
  if (index !== undefined) return argument(record, index, 1) ?? shown(target);
  return Array.isArray(target) ? target.map((part) => shown(part) ?? "") : shown(target);
}

type Grading = Pick<ToolLog, "sources" | "total"> & { notes: string[] };

/** A metric that gives partial credit is a mean to the harness, and a share of passes here. */
function graded(grades: Grades, score: Source, options: ReadOptions): Grading {
  const total = { tool: "The harness", credit: (record: JsonObject) => numberOf(score.read(record, {})) };
  const mean = (grades.sum / grades.count).toFixed(3);
  const partial = `The metric gives partial credit, and the harness reports its mean, which is ${mean}. Here a trial passes only at full marks, unless the study has a lower pass mark.`;
  const chosen = isOverridden(options, "score") || isOverridden(options, "outcome");
  return { sources: grades.sources(score, options), total, notes: grades.whole || chosen ? [] : [partial] };
}

function rulerGrading(grades: Grades, anyAnswer: boolean, options: ReadOptions): Grading {
  const note = "The score is the metric named after each row's length; -1 marks the lengths that do not apply.";
  const metric = derived("the metric named by doc.max_length", lengthMetric, note);
  const logged = graded(grades, metric, options);
  if (!anyAnswer) return logged;
  const found = converted(metric, (share) => (typeof share === "number" ? share > 0 : share));
  const rule =
    "The harness logs the share of a question's accepted answers that were found. As in RULER, any one passes.";
  return { sources: { outcome: { ...found, note: rule } }, total: logged.total, notes: [] };
}

function metricGrading(metrics: Map<string, Grades>, options: ReadOptions): Grading {
  const usable = [...metrics].filter(
    ([name, grades]) => grades.count > 0 && grades.withinOne && !LOWER_IS_BETTER.test(name),
  );
  const [name, grades] = PREFERRED.flatMap((liked) => usable.filter(([each]) => each === liked))[0] ?? usable[0] ?? [];
  if (name === undefined || !grades) return { sources: {}, notes: [] };
  const others = usable.filter(([each]) => each !== name).map(([each]) => mapping("score", each, `The metric ${each}`));
  const note = offer(`The metric is ${name}.`, ...others);
  return graded(grades, { from: name, read: (record) => metricValue(record, name), note }, options);
}

/** Older versions write each document once for each filter, with the same replies, and do not name the filter. */
class Repeats {
  private readonly documents = new Map<string, { replies: string; rows: number }>();
  private agree = true;
  private most = 0;

  /** Gives the number of earlier rows of the same document. */
  add(record: JsonObject): number {
    const id = textOrEmpty(record.doc_id);
    const replies = contentId(JSON.stringify(record.resps ?? null), 10);
    const seen = this.documents.get(id) ?? { replies, rows: 0 };
    this.documents.set(id, seen);
    this.agree &&= seen.replies === replies;
    this.most = Math.max(this.most, seen.rows + 1);
    return seen.rows++;
  }

  get areFilters(): boolean {
    return this.agree && this.most > 1;
  }
}

function withUnnamedFilters(table: Table, names: HarnessRun["filters"]) {
  const places = new WeakMap<JsonObject, number>();
  async function* records(): AsyncGenerator<RecordLine> {
    const repeats = new Repeats();
    for await (const read of table.records()) {
      if ("record" in read) places.set(read.record, repeats.add(read.record));
      yield read;
    }
  }
  function nameOf(record: JsonObject): string {
    const place = places.get(record) ?? 0;
    return names[place] ?? `filter ${place + 1}`;
  }
  return { records, variant: derived("the order of a document's rows", nameOf, FILTERS_NOTE) };
}

/** LongBench counts the words of an English context, and the characters of a Chinese one. */
function longBenchUnit(task: string | undefined, first: JsonObject, length: Source | undefined): Source | undefined {
  const isLongBench = task?.startsWith("longbench_") || valueAt(first, "doc.all_classes") !== undefined;
  if (!isLongBench || length?.from !== "doc.length") return undefined;
  const unitOf = (record: JsonObject) => (valueAt(record, "doc.language") === "zh" ? "characters" : "words");
  return derived("words, or characters in Chinese", unitOf, "LongBench counts words, or characters in Chinese.");
}

function windowNotes({ window }: HarnessRun, longest: number | undefined): string[] {
  if (window === undefined || longest === undefined || longest <= window) return [];
  return [
    `The run's max_length is ${formatCount(window)} tokens, and its contexts reach ${formatCount(longest)}. ` +
      "The harness cuts the start off a longer prompt, so a failure above that length may not be the model's.",
  ];
}

export const lmEval: Format = {
  name: "lm-eval",
  async open(file, sample, options) {
    if (/^\{\s*"results"\s*:\s*\{/.test(sample.text) && /"alias"\s*:|_stderr,[\w-]+"|"n-shot"/.test(sample.text)) {
      return {
        skipped: "lm-evaluation-harness's totals and settings: the trials are in the samples_ files of --log_samples",
      };
    }
    const { table } = sample;
    const [first = {}] = sample.records;
    const isSample = "doc_id" in first && ("filtered_resps" in first || ("resps" in first && isObject(first.doc)));
    if (!table || (!isSample && options.format !== "lm-eval")) return null;

    const variables = new Variables(["doc"]);
    const metrics = new Map<string, Grades>();
    const ruler = new Grades();
    const filters = new Set<string | undefined>();
    const repeats = new Repeats();
    let longest = 0;
    for await (const record of goodRecords(table.records())) {
      variables.add(record);
      filters.add(textOf(record.filter));
      if (record.filter === undefined) repeats.add(record);
      longest = Math.max(longest, numberOf(valueAt(record, "doc.max_length")) ?? 0);
      ruler.add(lengthMetric(record));
      for (const name of metricsOf(record)) {
        const grades = metrics.get(name) ?? new Grades();
        grades.add(metricValue(record, name));
        metrics.set(name, grades);
      }
    }
    const run = await runOf(file, first);
    const { task, model } = run;
    const given = readArguments(run.taskArguments, "the run's results file");
    const found = variables.read(options, given.sources);
    const isQa = task?.startsWith("ruler_qa") || textOrEmpty(valueAt(first, "doc.input")).includes(QA_PROMPT);
    const grading = ruler.count > 0 ? rulerGrading(ruler, isQa, options) : metricGrading(metrics, options);
    const unnamed = repeats.areFilters ? withUnnamedFilters(table, run.filters) : undefined;
    const sources: Sources = {
      probe: outside("probe", task, "the file's name"),
      ...found.sources,
      ...grading.sources,
      model,
      length_unit: longBenchUnit(task, first, found.sources.length),
      item: column("doc_id"),
      question: derived("the end of the prompt", (record) => promptEnd(argument(record, 0, 0))),
      answer: { from: "filtered_resps.0", read: answerOf },
      gold: { from: "target", read: goldOf },
      context_hash: column("prompt_hash"),
    };
    if (filters.size > 1) sources.variant = column("filter", FILTERS_NOTE);
    else if (unnamed) sources.variant = unnamed.variant;
    const filter = filters.size > 1 || unnamed ? undefined : (textOf(first.filter) ?? run.filters[0]);
    const filtering = { filter: filter === undefined || filter === "none" ? null : filter };
    const log: ToolLog = {
      format: "lm-eval",
      records: unnamed?.records ?? (() => table.records()),
      first,
      sources,
      notes: [
        ...table.notes,
        ...found.notes,
        ...grading.notes,
        ...windowNotes(run, longest || sizeOf(given.sources.length?.read(first, {}))),
      ],
      total: grading.total,
      settings: settingsIn([given.rest, ...run.settings, filtering], textOf(model?.constant)),
    };
    return openToolLog(log, file, options);
  },
};
