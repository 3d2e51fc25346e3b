import type { Json } from "@/lib/core/trial";
import { readJsonDocument } from "../containers/json-document";
import { goodRecords, numberOf, shown, textOf } from "../engine/records";
import { column, derived, outside, type Source, type Sources } from "../engine/sources";
import { isObject, type JsonObject, valueAt } from "../json/object";
import { mapping, offer } from "../question";
import type { Format, ReadOptions, SourceFile } from "../types";
import { orNothing, othersIn, placeOf } from "./neighbours";
import { Grades, openToolLog, promptEnd } from "./tool";
import { Variables } from "./variables";

const SAMPLES_NAME = /^samples_(.+)_(\d{4}-\d\d-\d\dT[\d:.-]+)$/;
const PREFERRED = ["exact_match", "acc", "em", "acc_norm", "contains", "score", "f1"];
/** Between 0 and 1, but not a share of the credit. */
const LOWER_IS_BETTER = /brier|perplexity|bits_per|^(ter|wer|cer)$|loss|bypass/;
const NOT_APPLICABLE = -1;

const listOf = (value: Json | undefined) => (Array.isArray(value) ? value : []);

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

async function modelOf(file: SourceFile, time: string | undefined): Promise<Source | undefined> {
  const { folder, folderName } = placeOf(file);
  const companion = othersIn(file).find((other) => {
    const place = placeOf(other);
    return place.folder === folder && place.stem === (time ? `results_${time}` : "results");
  });
  const results = companion && (await orNothing(readJsonDocument(companion)));
  const settings = textOf(valueAt(results, "config.model_args")) ?? "";
  const named = textOf(valueAt(results, "model_name")) || /(?:pretrained|model)=([^,]+)/.exec(settings)?.[1];
  // The harness writes into a folder named for the model, with "__" for "/".
  const spelled = /^[^_].*__.*[^_]$/.test(folderName) ? folderName.replaceAll("__", "/") : undefined;
  return outside("model", named, "the run's results file") ?? outside("model", spelled, "the folder's name");
}

function grading(metrics: Map<string, Grades>, ruler: Grades, options: ReadOptions): Sources {
  if (ruler.count > 0) {
    const note = "The score is the metric named after each row's length; -1 marks the lengths that do not apply.";
    return ruler.sources(derived("the metric named by doc.max_length", lengthMetric, note), options);
  }
  const usable = [...metrics].filter(
    ([name, grades]) => grades.count > 0 && grades.withinOne && !LOWER_IS_BETTER.test(name),
  );
  const [name, grades] = PREFERRED.flatMap((liked) => usable.filter(([each]) => each === liked))[0] ?? usable[0] ?? [];
  if (name === undefined || !grades) return {};
  const others = usable.filter(([each]) => each !== name).map(([each]) => mapping("score", each, `The metric ${each}`));
  const note = offer(`The metric is ${name}.`, ...others);
  return grades.sources({ from: name, read: (record) => metricValue(record, name), note }, options);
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
    for await (const record of goodRecords(table.records())) {
      variables.add(record);
      filters.add(textOf(record.filter));
      ruler.add(lengthMetric(record));
      for (const name of metricsOf(record)) {
        const grades = metrics.get(name) ?? new Grades();
        grades.add(metricValue(record, name));
        metrics.set(name, grades);
      }
    }
    const [, task, time] = SAMPLES_NAME.exec(placeOf(file).stem) ?? [];
    const found = variables.read(options);
    const sources: Sources = {
      probe: outside("probe", task, "the file's name"),
      ...found.sources,
      ...grading(metrics, ruler, options),
      model: await modelOf(file, time),
      item: column("doc_id"),
      question: derived("the end of the prompt", (record) => promptEnd(argument(record, 0, 0))),
      answer: { from: "filtered_resps.0", read: answerOf },
      gold: { from: "target", read: goldOf },
      context_hash: column("prompt_hash"),
    };
    if (filters.size > 1)
      sources.variant = column("filter", "Each filter grades the same replies again, so each is a variant.");
    const notes = [...table.notes, ...found.notes];
    return openToolLog({ format: "lm-eval", records: () => table.records(), first, sources, notes }, file, options);
  },
};
