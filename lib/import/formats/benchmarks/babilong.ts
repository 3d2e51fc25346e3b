import { contentId } from "@/lib/core/ids";
import { isBabilongTarget } from "@/lib/scoring/scorers/benchmarks/babilong";
import { columnValue } from "../columns";
import { columnsOf } from "../describe";
import type { Sample } from "../sample";
import type { Format, SourceFile } from "../types";
import { isGeneric, modelFolder, partsOf, runFolder, variantOf } from "./path";
import { hasColumns, openPlan, type Plan, textOf } from "./plan";

const NAME = /(?:^|[ _-])(qa\d{1,2})[_-](\d+[km]?)(?![a-z\d])(.*)$/i;
const RESULTS_PATH = /qa\d{1,2}[_-]\d[^/]*$/i;
const SETTING = /_([a-z_]+?)_(yes|no)(?![a-z])/gi;
const FULL_PROMPT = "instruction + examples + post prompt";
/** What pandas, a spreadsheet or our own reader calls a column with no header. */
const INDEX_COLUMN = /^(|unnamed.*|index|column.?\d+)$/i;
const OWN_COLUMN = /^(target|output|question)$/i;

/** "_instruction_yes_examples_no_post_prompt_yes" is "instruction + post prompt". */
function promptOf(suffix: string): string | null {
  const settings = [...suffix.matchAll(SETTING)];
  const used = settings.flatMap(([, name = "", value]) => (value === "yes" ? [name.replaceAll("_", " ")] : []));
  const prompt = used.join(" + ").replace(FULL_PROMPT, "full prompt") || "bare prompt";
  return variantOf(settings.length > 0 && prompt, suffix.replace(SETTING, "").replace(/^[ _.-]+/, ""));
}

/** For a renamed file: its columns and nothing else, and only bAbI's answers. */
function looksLikeResults(sample: Sample): boolean {
  return (
    hasColumns(sample, "question") &&
    columnsOf(sample).every((column) => OWN_COLUMN.test(column) || INDEX_COLUMN.test(column)) &&
    sample.records.every((record) => isBabilongTarget(textOf(columnValue(record, "target"))))
  );
}

function modelOf(file: SourceFile): string | null {
  const { folders } = partsOf(file);
  const own = folders.at(-1) ?? "";
  return folders.slice(-3, -1).includes("babilong_evals") && !isGeneric(own) ? own : modelFolder(file, 1);
}

function planOf(file: SourceFile, sample: Sample): Plan {
  const [, task, length, suffix = ""] = NAME.exec(partsOf(file).stem) ?? [];
  const index = columnsOf(sample).find((column) => INDEX_COLUMN.test(column));
  const variant = variantOf(promptOf(suffix), runFolder(file, 1, RESULTS_PATH));
  return {
    name: "babilong",
    title: "BABILong",
    columns: { question: "question", answer: "output", gold: "target" },
    path: { model: modelOf(file), probe: task?.toLowerCase(), length, variant },
    derive(record, { probe, question, gold, answer }) {
      // The sets of 100 and of 1,000 questions number different stories alike.
      const story = contentId(`${textOf(question).trim()}\n${textOf(gold)}`, 4);
      const item = index === undefined ? null : `${textOf(probe)}/${textOf(record[index])}/${story}`;
      return { item, answer: answer ?? "", scorer: "babilong" };
    },
    derived: { item: "(the task, row number, question and target)", scorer: "(babilong)" },
    notes: {
      probe:
        !task && "The file’s name gives no task, so the labels are those that fit each target. Use --set probe=qa1.",
      length: length
        ? /^0k?$/.test(length) && "0k is the facts with no filler text, and is read as length 0."
        : "The file’s name gives no length. Use --set length=N.",
      scorer:
        "BABILong logs no verdict, so its own rule scores each answer: the target must be the only label of the " +
        "task in the first sentence, apart from those in the question. An empty answer fails.",
    },
  };
}

export const babilong: Format = {
  name: "babilong",
  open(file, sample, options) {
    const named = NAME.test(partsOf(file).stem);
    const hasResults = hasColumns(sample, "target", "output");
    if (named && !hasResults && /^\{\s*"(prompt|generate_kwargs)"\s*:\s*\{/.test(sample.text)) {
      return { skipped: "the settings of a BABILong run, not trials: those are in the CSV of the same name" };
    }
    const found = hasResults && (named || looksLikeResults(sample));
    return found || options.format === "babilong" ? openPlan(planOf(file, sample), file, sample, options) : null;
  },
};
