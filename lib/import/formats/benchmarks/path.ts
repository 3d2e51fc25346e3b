import type { SourceFile } from "../types";

const FAMILIES =
  "gpt|claude|gemini|gemma|llama|mistral|mixtral|qwen|phi|deepseek|glm|chatglm|yi|jamba|mamba|rwkv|mpt|longchat|kimi";
const MODEL_LIKE = new RegExp(`(^|[ _-])((${FAMILIES})(?![a-z])|\\d+(\\.\\d+)?b($|[ _-]))`, "i");
/** Hugging Face names a model by its publisher too, so a script that puts the name in a path makes two folders. */
const PUBLISHERS = new Set(
  (
    "01-ai ai21labs allenai anthropic coherelabs cohereforai databricks deepseek-ai google gradientai ibm-granite " +
    "internlm largeworldmodel lmsys meta-llama microsoft mistralai moonshotai mosaicml nousresearch nvidia openai " +
    "princeton-nlp qwen state-spaces thudm tiiuae togethercomputer zai-org"
  ).split(" "),
);
const GENERIC_WORD =
  /^(\d*|v\d|results?|outputs?|out|preds?|predictions?|data|runs?|evals?|logs?|downloads|desktop|documents|te?mp|copy|my|new|old|final|test|all|benchmark|root|ruler|babilong|longbench(v2)?)$/i;

/** A setting and its number, such as "batch_8", "tp2" or "temp=0.7", or a date. */
const SETTING_LIKE =
  /^((batch(_size)?|bs|seed|temp(erature)?|top_?[pk]|[tdp]p|shots?|trial|rep(eat)?|shard|chunk|rank|samples?)[_=-]?\d[\d.]*|\d+[_-]?shots?|20\d\d-\d\d-\d\d[\dT_:-]*)$/i;

interface PathParts {
  /** From the outermost in. */
  folders: string[];
  /** The file's name without its extensions, or the mark that a copy gets. */
  stem: string;
}

export function partsOf(file: SourceFile): PathParts {
  const folders = (file.origin ?? file.path).split("/").filter((part) => !/^\.{0,2}$/.test(part));
  const name = folders.pop() ?? "";
  return { folders, stem: name.replace(/( \(\d+\)| copy)?(\.(jsonl?|ndjson|[ct]sv|xlsx|txt|gz))*$/i, "") };
}

/** A name such as "results" or "run_2", which is no model's. */
export function isGeneric(name: string): boolean {
  return name.split(/[ _.-]/).every((word) => GENERIC_WORD.test(word));
}

export const isModelLike = (name: string) => MODEL_LIKE.test(name);

/** Whether a folder lies within what the user named, and so is part of the results' own layout. */
export const isImported = (file: SourceFile, up: number) => !file.named && file.path.split("/").length > up;

/** The folders from `up` levels above the file that are named for settings, from the outermost in. None is a model. */
export function settingFolders(file: SourceFile, up: number): string[] {
  const folders = partsOf(file)
    .folders.reverse()
    .slice(up - 1);
  const count = folders.findIndex((name) => !SETTING_LIKE.test(name));
  return folders.slice(0, count < 0 ? undefined : count).reverse();
}

export function isPublisher(name: string | undefined): boolean {
  return PUBLISHERS.has(name?.toLowerCase() ?? "");
}

/**
 * The folder `up` levels above the file (1 is its own), if it can be taken for a model's. A moved file lies in any
 * folder, so it has to look like a model, be under a publisher, or be a subfolder of what was imported.
 */
export function modelFolder(file: SourceFile, up: number): string | null {
  const { folders } = partsOf(file);
  const name = folders.at(-up);
  if (name === undefined || isGeneric(name)) return null;
  return isModelLike(name) || isPublisher(folders.at(-up - 1)) || isImported(file, up + 1) ? name : null;
}

/**
 * Where one import holds the model's folder (`up` levels above the file) in several places, the folders that tell
 * them apart. `kin` matches the paths of the benchmark's own results.
 */
export function rivalFolders(file: SourceFile, up: number, kin: RegExp): string | null {
  const fromModel = (source: SourceFile) =>
    partsOf(source)
      .folders.reverse()
      .slice(up - 1);
  const mine = fromModel(file);
  const [model] = mine;
  if (model === undefined) return null;
  let end = 1;
  for (const other of file.neighbours ?? []) {
    const path = other.origin ?? other.path;
    if (!path.includes(model) || !kin.test(path)) continue;
    const theirs = fromModel(other);
    end = Math.max(end, 1 + mine.findIndex((folder, at) => folder !== theirs[at]));
  }
  return mine.slice(1, end).reverse().join("/") || null;
}

/** Null when there is nothing to tell the run apart by. */
export function variantOf(...parts: (string | false | null | undefined)[]): string | null {
  return parts.filter(Boolean).join(", ") || null;
}
