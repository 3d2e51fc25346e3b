import { columnValue } from "@/lib/import/formats/columns";
import { columnsOf } from "@/lib/import/formats/describe";
import { listIn } from "@/lib/import/formats/fields/spellings";
import type { JsonObject } from "@/lib/import/formats/json/object";
import type { Sample } from "@/lib/import/formats/sample";
import type { Format, SourceFile } from "@/lib/import/formats/types";
import { partsOf } from "../path";
import { hasColumns, openPlan, type Plan, textOf } from "../plan";
import { factorsIn, isStockTask } from "./path";
import { itemOf, predictionsPlan } from "./predictions";

const SUMMARY = /^"?Tasks"?[,;\t].*\r?\n"?Score"?[,;\t].*\r?\n"?Nulls"?[,;\t]/m;
const SUBMISSION_COLUMNS = ["task", "id", "prediction"];

function submissionPlan(file: SourceFile): Plan {
  const { model, length, variant } = factorsIn(file);
  const idOf = (record: JsonObject) => textOf(columnValue(record, "ID"));
  return {
    name: "ruler",
    title: "RULER",
    columns: { probe: "Task", answer: "Prediction" },
    path: { model, length, variant },
    derive: (record, { probe }) => ({ item: itemOf(textOf(probe), idOf(record)) }),
    derived: { item: "(Task and ID, in qa tasks)" },
    notes: {
      length: !length && "The path gives no length. Use --set length=N.",
      gold:
        "RULER’s submission.csv has no expected answers. Import the task files beside it (pred/*.jsonl), " +
        "whose graded trials then count in place of these.",
    },
    twin: { rank: 0, identity: idOf },
  };
}

function isSubmission(file: SourceFile, sample: Sample): boolean {
  if (!hasColumns(sample, ...SUBMISSION_COLUMNS) || columnsOf(sample).length > SUBMISSION_COLUMNS.length) return false;
  const stock = sample.records.some((record) => isStockTask(textOf(columnValue(record, "Task"))));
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
      return openPlan(submissionPlan(file), file, sample, options);
    }
    const listsOutputs = sample.records.some((record) => Array.isArray(listIn(columnValue(record, "outputs"))));
    const found = listsOutputs && (hasColumns(sample, "index") || hasColumns(sample, "input", "length"));
    const answered = hasColumns(sample, "pred") || "answer" in options.map;
    if (found && !answered && /^(validation|test)$/.test(partsOf(file).stem)) {
      return { skipped: "RULER’s prompts, with no replies: those are in the pred folder" };
    }
    return (found && answered) || forced ? openPlan(predictionsPlan(file, sample), file, sample, options) : null;
  },
};
