import { contentId } from "@/lib/core/ids";
import { columnsOf } from "@/lib/import/formats/describe";
import { listIn } from "@/lib/import/formats/fields/spellings";
import type { JsonObject } from "@/lib/import/formats/json/object";
import type { Sample } from "@/lib/import/formats/sample";
import type { Format, SourceFile } from "@/lib/import/formats/types";
import { variantOf } from "../path";
import { hasColumns, openPlan, type Plan, textOf } from "../plan";
import { factorsOf, namesInPath, type Setting, settingInPath, settingInRow } from "./setting";

const NAME = "lost-in-the-middle";
const UPSTREAM_COLUMNS = ["model_prompt", "model_documents", "model_ordered_kv_records", "ordered_kv_records"];
const OWN_COLUMN = /^(question|answers|key|value|model|model_answer|metric_\w+)$/i;
const ITEM_CHARS = 10;

const TASKS = {
  qa: {
    columns: { question: "question", gold: "answers" },
    metric: "metric_best_subspan_em",
    rule: "any one accepted answer must be in the first line, ignoring case, punctuation and articles",
  },
  kv: {
    columns: { question: "key", gold: "value" },
    metric: "metric_accuracy",
    rule: "the value must be in the answer, ignoring case",
  },
};

/** The prompt settings that upstream's rows show. Query-aware prompts ask both before and after the context. */
function promptOf(record: JsonObject, task: "qa" | "kv"): string | null {
  const prompt = textOf(record.model_prompt);
  const asking = task === "qa" ? `Question: ${textOf(record.question)}` : `Key: "${textOf(record.key)}"`;
  return variantOf(
    prompt.indexOf(asking) !== prompt.lastIndexOf(asking) && "query-aware",
    record.model_use_random_ordering === true && "shuffled",
    record.model_prompt_mention_random_ordering === true && "said to be shuffled",
  );
}

/** `setting` is null when the rows hold their own. */
function planOf(file: SourceFile, sample: Sample, setting: Setting | null): Plan {
  const task = hasColumns(sample, "key", "value") ? "kv" : "qa";
  const { columns, metric, rule } = TASKS[task];
  const { model, run, twins } = namesInPath(file);
  const scored = hasColumns(sample, metric);
  const { count = null, index = null } = setting ?? settingInRow(sample.records[0] ?? {}) ?? {};
  const context = task === "qa" ? "model_documents" : "model_ordered_kv_records";
  return {
    name: NAME,
    title: "Lost in the Middle",
    columns: { ...columns, answer: "model_answer", ...(scored ? { outcome: metric } : {}) },
    path: { model, ...(setting && factorsOf(setting, task)) },
    derive: (record, { question, gold }) => ({
      ...(setting ? {} : factorsOf(settingInRow(record) ?? settingInPath(file), task)),
      length_unit: "documents",
      variant: variantOf(promptOf(record, task), run),
      item: contentId(textOf(question), ITEM_CHARS),
      gold: listIn(gold),
      scorer: `${NAME}-${task}`,
    }),
    derived: {
      ...(setting ? {} : { length: `(the size of ${context})`, position: `(the gold’s place in ${context})` }),
      item: "(a hash of the question)",
      scorer: `(${NAME}-${task})`,
    },
    notes: {
      probe: count === 0 && "A closed-book run has no documents, so it is a probe of its own with no length or depth.",
      length:
        count === null
          ? "Neither the rows nor the path gives the number of documents. Use --set length=N."
          : count > 0 &&
            `The length is a number of ${task === "qa" ? "documents" : "key-value pairs, shown as documents"}.`,
      position:
        index === null
          ? (count ?? 2) > 1 && "Neither the rows nor the path gives the gold’s place. Use --set position=PERCENT."
          : count !== 1 && "The gold’s index is shown as a depth: 0% is the first document and 100% the last.",
      scorer: `Lost in the Middle’s own rule scores each answer: ${rule}.`,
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
    if (sample.records.some(settingInRow)) return openPlan(planOf(file, sample, null), file, sample, options);

    const { length = "" } = options.set;
    const count = /^\d+$/.test(length) ? Number(length) : inPath.count;
    const placed = "position" in options.set || "position" in options.map;
    const { index } = inPath;
    const fits = index === null || (count !== null && index < count);
    if (fits || placed)
      return openPlan(planOf(file, sample, { count, index: fits ? index : null }), file, sample, options);
    const question =
      `The path puts the gold document at index ${index}, but gives no number of documents above that. ` +
      "Add --set length=N.";
    return { question, columns: columnsOf(sample) };
  },
};
