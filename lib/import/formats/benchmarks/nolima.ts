import type { Json } from "@/lib/core/trial";
import { columnValue } from "../columns";
import type { Table } from "../containers/table";
import { isOverridden } from "../engine/overrides";
import { numberOf, textOrEmpty } from "../engine/records";
import { derived, looseColumn, type Sources } from "../engine/sources";
import type { RecordLine } from "../json/json-lines";
import { isObject, type JsonObject, valueAt } from "../json/object";
import { quoted } from "../problem";
import { mapping, offer } from "../question";
import type { Sample } from "../sample";
import { endingError, isCut } from "../tools/calls";
import { OwnTotal } from "../tools/own-total";
import { settingsIn } from "../tools/settings";
import type { Format, ReadOptions } from "../types";
import { type Benchmark, modelSource, openBenchmark } from "./benchmark";
import { variantOf } from "./path";

const QUESTION_TYPE = /_((?:one|two)hop\d*|direct)$/;
const NAME_SLOT = "{CHAR}";

/** Each result, with its file's settings under `run`. A file saved on one line arrives as a single record. */
async function* results(table: Table): AsyncGenerator<RecordLine> {
  for await (const read of table.records()) {
    if ("problem" in read) {
      yield read;
      continue;
    }
    const { results: nested, ...run } = read.record;
    if (!Array.isArray(nested)) {
      yield { ...read, record: { ...read.record, run: table.envelope } };
      continue;
    }
    for (const result of nested) {
      yield isObject(result)
        ? { ...read, record: { ...result, run } }
        : { line: read.line, problem: `a result is ${quoted(result)}, but must be an object` };
    }
  }
}

const settingOf = (record: JsonObject, name: string) => textOrEmpty(valueAt(record, `run.${name}`));

function probeOf(record: JsonObject): string {
  const test = settingOf(record, "test_name");
  return QUESTION_TYPE.exec(test)?.[1] ?? test;
}

function setUpOf(record: JsonObject): string | null {
  const metric = settingOf(record, "metric");
  return variantOf(settingOf(record, "distractor") !== "" && "with distractor", metric !== "contains" && metric);
}

function questionOf(record: JsonObject): string {
  return settingOf(record, "retrieval_question").replaceAll(NAME_SLOT, () => textOrEmpty(record.selected_character));
}

function goldOf(record: JsonObject): Json | undefined {
  const character = textOrEmpty(record.selected_character);
  return character === "" ? valueAt(record, "run.gold_answers") : [character];
}

function scorerOf(record: JsonObject): string | null {
  return settingOf(record, "metric") === "contains" && Array.isArray(goldOf(record)) ? "nolima" : null;
}

function errorOf(record: JsonObject): Json | undefined {
  const noReply = record.response === null ? "the model's reply was null" : undefined;
  return columnValue(record, "error") || (endingError(record.finish_reason, record.response) ?? noReply);
}

function sourcesOf(sample: Sample, run: JsonObject, options: ReadOptions): Sources {
  const metric = textOrEmpty(run.metric);
  return {
    model: run.model_name === undefined ? modelSource(sample, null) : looseColumn("run.model_name"),
    probe: derived(
      "the question type that ends run.test_name",
      probeOf,
      offer(
        "The probe is the question type, such as onehop.",
        mapping("probe", "run.test_name", "One probe for each test"),
      ),
    ),
    length: looseColumn("run.context_length"),
    position: looseColumn("placement_metadata.depth", "NoLiMa’s depths run from 0 to 1, and are shown as percents."),
    // NoLiMa's unit says nothing of a position that `--map` or `--set` gives.
    position_unit: isOverridden(options, "position") ? undefined : { read: () => "fraction" },
    variant: derived("a distractor, and any metric but contains", setUpOf),
    item: looseColumn("run.test_name"),
    seed: looseColumn("run.seed"),
    question: { from: "run.retrieval_question", read: questionOf },
    answer: looseColumn("response"),
    gold: derived("selected_character, or else run.gold_answers", goldOf),
    outcome: looseColumn("metric", metric !== "" && `The verdicts are those of NoLiMa’s metric ${quoted(metric)}.`),
    error: derived("error, or a finish_reason that left no answer", errorOf),
    truncated: derived("finish_reason", (record) => isCut(record.finish_reason)),
    input_tokens: looseColumn("prompt_tokens"),
    output_tokens: looseColumn("completion_tokens"),
    scorer: { read: scorerOf },
    measured: looseColumn("prompt_tokens"),
  };
}

export const nolima: Format = {
  name: "nolima",
  open(file, sample, options) {
    const { table, records } = sample;
    const [first = {}] = records;
    const nested = Array.isArray(first.results);
    const run = nested ? first : (table?.envelope ?? {});
    const placed = isObject(valueAt(first, nested ? "results.0.placement_metadata" : "placement_metadata"));
    const found = placed && "context_length" in run && ("retrieval_question" in run || "needle" in run);
    if (!table || !(found || options.format === "nolima")) return null;
    const regraded = isOverridden(options, "outcome");
    const benchmark: Benchmark = {
      format: "nolima",
      title: "NoLiMa",
      records: () => results(table),
      sources: sourcesOf(sample, run, options),
      settings: settingsIn([{ system_prompt: run.system_prompt ?? null, task_template: run.task_template ?? null }]),
      watcher: regraded ? undefined : () => new OwnTotal("NoLiMa", (record) => numberOf(record.metric)),
    };
    return openBenchmark(benchmark, file, sample, options);
  },
};
