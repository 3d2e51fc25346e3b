import { columnValue } from "@/lib/import/formats/columns";
import { binLength } from "@/lib/import/formats/fields/bins";
import type { Fields } from "@/lib/import/formats/fields/fields";
import { OFFSET_STEP } from "@/lib/import/formats/fields/position";
import { listIn } from "@/lib/import/formats/fields/spellings";
import { readNumber } from "@/lib/import/formats/fields/values";
import { type JsonObject, valueAt } from "@/lib/import/formats/json/object";
import type { Sample } from "@/lib/import/formats/sample";
import type { SourceFile } from "@/lib/import/formats/types";
import { hasColumns, type Plan, textOf } from "../plan";
import { factorsIn, isStockTask } from "./path";

const QA_TASK = /^qa(_|$)/i;
const QA_PROMPT = "Answer the question based on the given documents";
const QUESTION = /(?:Question: |What (?:is|are all) the special magic )[^\n]*/g;
/** The question ends the prompt. */
const QUESTION_CHARS = 1000;
/** RULER fills a context to a little under its nominal length. */
const FULLEST = 0.85;

/** Only the qa tasks ask the same question at every length; the others draw new needles. */
export function itemOf(probe: string, id: string): string | null {
  return QA_TASK.test(probe) && id !== "" ? `${probe}/${id}` : null;
}

/** What submission.csv lists as the row's ID. */
const idOf = (record: JsonObject) => textOf(valueAt(record, "others.id") ?? columnValue(record, "index"));

function onlyNeedle(record: JsonObject): string | null {
  const outputs = listIn(columnValue(record, "outputs"));
  return Array.isArray(outputs) && outputs.length === 1 ? textOf(outputs[0]) : null;
}

function needleOffset(record: JsonObject): number {
  const needle = onlyNeedle(record);
  return needle ? textOf(record.input).indexOf(needle) : -1;
}

function depthOf(record: JsonObject, measured: number | null, indexIsOffset: boolean): number | null {
  if (onlyNeedle(record) === null) return null;
  const tokens = textOf(record.token_position_answer);
  const inCharacters = indexIsOffset ? needleOffset(record) / textOf(record.input).length : NaN;
  const share = tokens !== "" && measured ? Number(tokens) / measured : inCharacters;
  return share >= 0 && share <= 1 ? Math.round((100 * share) / OFFSET_STEP) * OFFSET_STEP : null;
}

/** The power of two that the first rows nearly fill, if they do. */
function filledLength({ records }: Sample): number | null {
  const lengths = records.map((record) => Number(textOf(columnValue(record, "length"))));
  const power = 2 ** Math.ceil(Math.log2(Math.max(...lengths)));
  return Math.max(...lengths) > FULLEST * power && Math.min(...lengths) > power / 2 ? power : null;
}

export function predictionsPlan(file: SourceFile, sample: Sample): Plan {
  const { probe: fileTask, ...path } = factorsIn(file);
  const ownTask = hasColumns(sample, "task");
  const filled = filledLength(sample);
  // Older versions number the rows in `index`, and one of those could match by chance.
  const atIndex = sample.records.filter((record) => needleOffset(record) === record.index);
  const indexIsOffset = atIndex.length * 2 > sample.records.length;
  const hasDepth = indexIsOffset || hasColumns(sample, "token_position_answer");

  function derive(record: JsonObject, known: Fields): Fields {
    const probe = textOf(known.probe);
    const prompt = textOf(record.input);
    const isQa = QA_TASK.test(probe) || (!isStockTask(probe) && prompt.includes(QA_PROMPT));
    // RULER writes -1 for a length that it does not know.
    const measured = textOf(known.measured) === "-1" ? null : readNumber(known, "measured", "count");
    return {
      measured,
      length: filled ?? (measured === null ? null : binLength(measured)),
      position: isQa ? null : depthOf(record, measured, indexIsOffset),
      item: itemOf(probe, idOf(record)),
      question: prompt.slice(-QUESTION_CHARS).match(QUESTION)?.at(-1),
      answer: Array.isArray(known.answer) && known.answer.length === 1 ? known.answer[0] : known.answer,
      gold: listIn(known.gold),
      scorer: isQa ? "ruler-any" : "ruler-all",
    };
  }

  const rounding = filled === null ? "rounded to 1, 2 or 5 times a power of ten" : `rounded up to ${filled}`;
  return {
    name: "ruler",
    title: "RULER",
    columns: { answer: "pred", gold: "outputs", measured: "length", ...(ownTask ? { probe: "task" } : {}) },
    path: ownTask ? path : { ...path, probe: fileTask },
    derive,
    derived: {
      length: `(length, ${rounding})`,
      ...(hasDepth ? { position: "(the needle’s offset, as a percent)" } : {}),
      item: "(the task and index, in qa tasks)",
      question: "(the end of input)",
      scorer: "(ruler-any in qa tasks, else ruler-all)",
    },
    notes: {
      length:
        !path.length && `The path gives no length, so the rows’ own is ${rounding}. Use --set length=N to give it.`,
      position: hasDepth && `Where a row has one needle, its depth is its offset, to the nearest ${OFFSET_STEP}%.`,
      scorer:
        "RULER logs no verdict, so its own rule scores each answer: a qa task needs any one of its outputs, and " +
        "another task all of them. The share found is kept, and its mean is RULER’s score.",
    },
    twin: { rank: 1, identity: idOf },
  };
}
