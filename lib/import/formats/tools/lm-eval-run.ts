import type { Json } from "@/lib/core/trial";
import { readJsonDocument } from "../containers/json-document";
import { listOf, numberOf, textOf, textOrEmpty } from "../engine/records";
import { outside, type Source } from "../engine/sources";
import { isObject, type JsonObject, valueAt } from "../json/object";
import type { SourceFile } from "../types";
import { orNothing, othersIn, placeOf } from "./neighbours";

// The results file that lm-evaluation-harness writes beside a run's samples: see loggers/evaluation_tracker.py.

const SAMPLES_NAME = /^samples_(.+)_(\d{4}-\d\d-\d\dT[\d:.-]+)$/;

/** What a file of samples does not say of itself. */
export interface HarnessRun {
  task: string | undefined;
  model: Source | undefined;
  /** What `--metadata` gave the task. */
  taskArguments: JsonObject;
  /** The other settings, in groups. */
  settings: (Json | undefined)[];
  /** The names of the task's filters, in the order in which their rows are written. */
  filters: (string | undefined)[];
  /** The harness cuts the start off a prompt that has more tokens, where it tokenizes prompts itself. */
  window: number | undefined;
}

/** It is `results_TIME.json`, or takes the first part of its name from an `--output_path` that ends in `.json`. */
async function resultsBeside(file: SourceFile, time: string | undefined): Promise<Json | undefined> {
  const companion = othersIn(file).find((other) => {
    const { folder, stem } = placeOf(other);
    const named = time ? stem.endsWith(`_${time}`) && /\.json(\.gz)?$/i.test(other.path) : stem === "results";
    return folder === placeOf(file).folder && named && !SAMPLES_NAME.test(stem);
  });
  return companion && orNothing(readJsonDocument(companion));
}

/** Older versions log the text that was typed, as in `pretrained=m,dtype=float16`. */
function modelArguments(logged: Json | undefined): JsonObject {
  if (isObject(logged)) return logged;
  const pairs = textOrEmpty(logged).matchAll(/(?:^|,)\s*(\w+)=([^,]*)/g);
  return Object.fromEntries([...pairs].map(([, name = "", value = ""]) => [name, value]));
}

function modelOf(file: SourceFile, results: Json | undefined, given: JsonObject): Source | undefined {
  const { folderName } = placeOf(file);
  const named = textOf(valueAt(results, "model_name")) || textOf(given.pretrained ?? given.model);
  // The harness writes into a folder named for the model, with "__" for "/".
  const spelled = /^[^_].*__.*[^_]$/.test(folderName) ? folderName.replaceAll("__", "/") : undefined;
  return outside("model", named, "the run's results file") ?? outside("model", spelled, "the folder's name");
}

/** `first` is the file's first sample, whose request holds the generation settings too. */
export async function runOf(file: SourceFile, first: JsonObject): Promise<HarnessRun> {
  const [, task, time] = SAMPLES_NAME.exec(placeOf(file).stem) ?? [];
  const results = await resultsBeside(file, time);
  const config = valueAt(valueAt(results, "configs"), task ?? "");
  const metadata = valueAt(config, "metadata");
  // The harness copies the model's arguments into the task's metadata, which is one way to give a task its lengths.
  const { max_seq_lengths: lengths, ...given } = modelArguments(valueAt(results, "config.model_args"));
  const own = Object.entries(isObject(metadata) ? metadata : { max_seq_lengths: lengths ?? null }).filter(
    ([name]) => name !== "version" && !Object.hasOwn(given, name),
  );
  const prompting = {
    num_fewshot: valueAt(config, "num_fewshot") || null,
    system_instruction: valueAt(results, "system_instruction") ?? null,
    chat_template: valueAt(results, "chat_template") ? true : null,
    fewshot_as_multiturn: (valueAt(config, "num_fewshot") && valueAt(results, "fewshot_as_multiturn")) || null,
  };
  const generation =
    valueAt(config, "generation_kwargs") ??
    valueAt(first, "arguments.gen_args_0.arg_1") ??
    valueAt(first, "arguments.0.1");
  return {
    task,
    model: modelOf(file, results, given),
    taskArguments: Object.fromEntries(own),
    settings: [given, generation, prompting],
    filters: listOf(valueAt(config, "filter_list")).map((filter) => textOf(valueAt(filter, "name"))),
    window: numberOf(valueAt(results, "max_length")),
  };
}
