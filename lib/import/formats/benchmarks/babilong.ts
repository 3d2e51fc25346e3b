import { contentId } from "@/lib/core/ids";
import { isBabilongTarget } from "@/lib/scoring/scorers/benchmarks/babilong";
import { columnValue } from "../columns";
import { columnsOf } from "../describe";
import { hasColumns, textOrEmpty } from "../engine/records";
import { converted, derived, fixed, fromPath, looseColumn, type Source } from "../engine/sources";
import { offer, typing } from "../question";
import type { Sample } from "../sample";
import type { Format, SourceFile } from "../types";
import { type Benchmark, modelSource, openBenchmark } from "./benchmark";
import { isGeneric, modelFolder, partsOf, rivalFolders, variantOf } from "./path";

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
    sample.records.every((record) => isBabilongTarget(textOrEmpty(columnValue(record, "target"))))
  );
}

function modelOf(file: SourceFile): string | null {
  const { folders } = partsOf(file);
  const own = folders.at(-1) ?? "";
  return folders.slice(-3, -1).includes("babilong_evals") && !isGeneric(own) ? own : modelFolder(file, 1);
}

function benchmarkOf(file: SourceFile, sample: Sample): Benchmark {
  const [, task, length, suffix = ""] = NAME.exec(partsOf(file).stem) ?? [];
  const index = columnsOf(sample).find((column) => INDEX_COLUMN.test(column));
  const variant = variantOf(promptOf(suffix), rivalFolders(file, 1, RESULTS_PATH));
  const itemOf: Source["read"] = (record, { probe, question, gold }) => {
    if (index === undefined) return null;
    // The sets of 100 and of 1,000 questions number different stories alike.
    const story = contentId(`${textOrEmpty(question).trim()}\n${textOrEmpty(gold)}`, 4);
    return `${textOrEmpty(probe)}/${textOrEmpty(record[index])}/${story}`;
  };
  return {
    format: "babilong",
    title: "BABILong",
    sources: {
      model: modelSource(sample, modelOf(file)),
      probe: fromPath(
        task?.toLowerCase(),
        !task &&
          offer(
            "The file’s name gives no task, so the labels are those that fit each target.",
            typing("Name it, such as qa1", "probe", "name"),
          ),
      ),
      length: fromPath(
        length,
        length
          ? /^0k?$/.test(length) && "0k is the facts with no filler text, and is read as length 0."
          : offer("The file’s name gives no length.", typing("Give it", "length", "number")),
      ),
      variant: fromPath(variant),
      question: looseColumn("question"),
      answer: converted(looseColumn("output"), (answer) => answer ?? ""),
      gold: looseColumn("target"),
      item: derived("the task, row number, question and target", itemOf),
      scorer: fixed(
        "babilong",
        "BABILong logs no verdict, so its own rule scores each answer: the target must be the only label of the " +
          "task in the first sentence, apart from those in the question. An empty answer fails.",
      ),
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
    return found || options.format === "babilong"
      ? openBenchmark(benchmarkOf(file, sample), file, sample, options)
      : null;
  },
};
