import { chosenLetter } from "@/lib/scoring/scorers/benchmarks/longbench";
import { columnValue } from "../columns";
import { hasColumns, textOrEmpty } from "../engine/records";
import { derived, fromPath, looseColumn } from "../engine/sources";
import type { Fields } from "../fields/fields";
import { isNothing } from "../fields/spellings";
import type { JsonObject } from "../json/object";
import { mapping, offer } from "../question";
import type { Sample } from "../sample";
import type { Format, SourceFile } from "../types";
import { type Benchmark, modelSource, openBenchmark } from "./benchmark";
import { isGeneric, modelFolder, partsOf } from "./path";

const LETTERS = ["A", "B", "C", "D"];
/** What pred.py adds to the model's name for each of its settings. */
const SETTING = /_(cot|no_context|rag_\d+)$/;

function questionOf(record: JsonObject): string {
  const text = (column: string) => textOrEmpty(columnValue(record, column));
  const choices = LETTERS.map((letter) => `(${letter}) ${text(`choice_${letter}`)}`);
  return [text("question"), ...(text("choice_A") === "" ? [] : choices)].join("\n");
}

/** Forks take the letter out in ways of their own, which the stock rule must not overrule. */
function scorerOf(record: JsonObject, { answer, outcome = null }: Fields): string | null {
  const pred = textOrEmpty(columnValue(record, "pred"));
  const logged = isNothing(pred) ? "" : pred;
  return isNothing(outcome) || chosenLetter(textOrEmpty(answer)) === logged ? "longbench" : null;
}

function benchmarkOf(file: SourceFile, sample: Sample): Benchmark {
  const { stem } = partsOf(file);
  const name = stem.replace(SETTING, "");
  const finer = hasColumns(sample, "sub_domain") ? [mapping("probe", "sub_domain", "Finer ones")] : [];
  return {
    format: "longbench",
    title: "LongBench v2",
    sources: {
      model: modelSource(sample, isGeneric(name) ? modelFolder(file, 1) : name),
      probe: looseColumn("domain", offer("The probe is the domain.", ...finer)),
      length: looseColumn("length", "The length is LongBench’s word for it: short, medium or long."),
      variant: fromPath(SETTING.exec(stem)?.[1]?.replace("_", " ")),
      item: looseColumn("_id"),
      question: derived("question, and choice_A to choice_D", questionOf),
      answer: looseColumn("response"),
      gold: looseColumn("answer", "The column answer is the expected letter, and response is the model’s reply."),
      outcome: looseColumn("judge"),
      scorer: derived("longbench, where it agrees with pred", scorerOf),
    },
  };
}

export const longbench: Format = {
  name: "longbench",
  open(file, sample, options) {
    const found =
      hasColumns(sample, "domain", "length", "answer") &&
      (hasColumns(sample, "sub_domain", "difficulty") || hasColumns(sample, "choice_A", "choice_D"));
    if (!found && options.format !== "longbench") return null;
    if (found && !hasColumns(sample, "response") && !hasColumns(sample, "judge") && !("answer" in options.map)) {
      return { skipped: "LongBench v2’s questions, with no replies. If a column holds them, add --map answer=COLUMN" };
    }
    return openBenchmark(benchmarkOf(file, sample), file, sample, options);
  },
};
