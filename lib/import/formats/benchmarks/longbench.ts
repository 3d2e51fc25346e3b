import { chosenLetter } from "@/lib/scoring/scorers/benchmarks/longbench";
import { columnValue } from "../columns";
import { isNothing } from "../fields/spellings";
import type { Format, SourceFile } from "../types";
import { isGeneric, modelFolder, partsOf, variantOf } from "./path";
import { hasColumns, openPlan, type Plan, textOf } from "./plan";

const LETTERS = ["A", "B", "C", "D"];
/** What pred.py adds to the model's name for each of its settings. */
const SETTING = /_(cot|no_context|rag_\d+)$/;

function planOf(file: SourceFile): Plan {
  const { stem } = partsOf(file);
  const name = stem.replace(SETTING, "");
  return {
    name: "longbench",
    title: "LongBench v2",
    columns: { probe: "domain", length: "length", item: "_id", answer: "response", gold: "answer", outcome: "judge" },
    path: {
      model: isGeneric(name) ? modelFolder(file, 1) : name,
      variant: variantOf(SETTING.exec(stem)?.[1]?.replace("_", " ")),
    },
    derive(record, { answer, outcome = null }) {
      const text = (column: string) => textOf(columnValue(record, column));
      const choices = LETTERS.map((letter) => `(${letter}) ${text(`choice_${letter}`)}`);
      const question = [text("question"), ...(text("choice_A") === "" ? [] : choices)].join("\n");
      // Forks take the letter out in ways of their own, which the stock rule must not overrule.
      const logged = isNothing(text("pred")) ? "" : text("pred");
      const stockRule = isNothing(outcome) || chosenLetter(textOf(answer)) === logged;
      return { question, scorer: stockRule ? "longbench" : null };
    },
    derived: { question: "(question, and choice_A to choice_D)", scorer: "(longbench, where it agrees with pred)" },
    notes: {
      probe: "The probe is the domain. Use --map probe=sub_domain for finer ones.",
      length: "The length is LongBench’s word for it: short, medium or long.",
      gold: "The column answer is the expected letter, and response is the model’s reply.",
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
    return openPlan(planOf(file), file, sample, options);
  },
};
