import type { Table } from "../containers/table";
import type { RecordLine } from "../json/json-lines";
import { isObject, type JsonObject, valueAt } from "../json/object";
import { quoted } from "../problem";
import type { Format } from "../types";
import { variantOf } from "./path";
import { openPlan, type Plan, textOf } from "./plan";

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

function planOf(table: Table, run: JsonObject): Plan {
  const metric = textOf(run.metric);
  return {
    name: "nolima",
    title: "NoLiMa",
    records: () => results(table),
    columns: {
      ...(run.model_name === undefined ? {} : { model: "run.model_name" }),
      length: "run.context_length",
      position: "placement_metadata.depth",
      item: "run.test_name",
      seed: "run.seed",
      answer: "response",
      outcome: "metric",
      error: "error",
      measured: "prompt_tokens",
    },
    path: {},
    derive(record) {
      const setting = (name: string) => textOf(valueAt(record, `run.${name}`));
      const character = textOf(record.selected_character);
      const gold = character === "" ? valueAt(record, "run.gold_answers") : [character];
      const rule = setting("metric");
      return {
        probe: QUESTION_TYPE.exec(setting("test_name"))?.[1] ?? setting("test_name"),
        position_unit: "fraction",
        variant: variantOf(setting("distractor") !== "" && "with distractor", rule !== "contains" && rule),
        question: setting("retrieval_question").replaceAll(NAME_SLOT, () => character),
        gold,
        scorer: rule === "contains" && Array.isArray(gold) ? "nolima" : null,
      };
    },
    derived: {
      probe: "(the question type that ends run.test_name)",
      variant: "(a distractor, and any metric but contains)",
      question: "run.retrieval_question",
      gold: "(selected_character, or else run.gold_answers)",
    },
    notes: {
      probe: "The probe is the question type, such as onehop. Use --map probe=run.test_name for one probe a test.",
      position: "NoLiMa’s depths run from 0 to 1, and are shown as percents.",
      outcome: metric !== "" && `The verdicts are those of NoLiMa’s metric ${quoted(metric)}.`,
    },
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
    return openPlan(planOf(table, run), file, sample, options);
  },
};
