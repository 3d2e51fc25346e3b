import { contentId } from "@/lib/core/ids";
import { isBabilongTarget } from "@/lib/scoring/scorers/benchmarks/babilong";
import { columnValue } from "../columns";
import { readJsonDocument } from "../containers/json-document";
import { columnsOf } from "../describe";
import { hasColumns, textOrEmpty } from "../engine/records";
import { converted, derived, fixed, fromPath, looseColumn, type Source } from "../engine/sources";
import { valueAt } from "../json/object";
import { offer, typing } from "../question";
import type { Sample } from "../sample";
import { orNothing, othersIn } from "../tools/neighbours";
import { type Settings, settingsIn } from "../tools/settings";
import type { Format, SourceFile } from "../types";
import { type Benchmark, modelSource, openBenchmark } from "./benchmark";
import { isGeneric, modelFolder, partsOf, rivalFolders, settingFolders, variantOf } from "./path";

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

/** `up` is the level of the first folder above the file that is not named for a setting. */
function modelOf(file: SourceFile, up: number): string | null {
  const { folders } = partsOf(file);
  const own = folders.at(-up) ?? "";
  return folders.slice(-up - 2, -up).includes("babilong_evals") && !isGeneric(own) ? own : modelFolder(file, up);
}

/** The generation settings in the JSON file of the same name. */
async function settingsBeside(file: SourceFile): Promise<Settings> {
  const path = (file.origin ?? file.path).replace(/\.csv$/i, ".json");
  const companion = othersIn(file).find((other) => (other.origin ?? other.path) === path);
  return settingsIn([valueAt(companion && (await orNothing(readJsonDocument(companion))), "generate_kwargs")]);
}

function benchmarkOf(file: SourceFile, sample: Sample): Benchmark {
  const [, task, length, suffix = ""] = NAME.exec(partsOf(file).stem) ?? [];
  const index = columnsOf(sample).find((column) => INDEX_COLUMN.test(column));
  const extra = settingFolders(file, 1);
  const up = extra.length + 1;
  const model = modelOf(file, up);
  const variant = variantOf(promptOf(suffix), rivalFolders(file, up, RESULTS_PATH), model && extra.join("/"));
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
      model: modelSource(sample, model),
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
  async open(file, sample, options) {
    const named = NAME.test(partsOf(file).stem);
    const hasResults = hasColumns(sample, "target", "output");
    if (named && !hasResults && /^\{\s*"(prompt|generate_kwargs)"\s*:\s*\{/.test(sample.text)) {
      return { skipped: "the settings of a BABILong run, not trials: those are in the CSV of the same name" };
    }
    const found = hasResults && (named || looksLikeResults(sample));
    if (!found && options.format !== "babilong") return null;
    return openBenchmark({ ...benchmarkOf(file, sample), settings: await settingsBeside(file) }, file, sample, options);
  },
};
