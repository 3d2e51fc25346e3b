import { settingName, spellName } from "@/lib/core/factors";
import { contentId } from "@/lib/core/ids";
import type { Json } from "@/lib/core/trial";
import { canonicalJson } from "../json/canonical";
import { isObject } from "../json/object";
import { printable } from "../problem";
import { remembered } from "../remembered";

// What a tool logs of how it was run: task arguments, generation settings, a provider's configuration.

/** By a factor's name. A setting that has no value is absent. */
export type Settings = Record<string, string>;

const MAX_VALUE_CHARS = 60;
/** Any further ones share one setting, which differs if any of them does. */
const MAX_SETTINGS = 40;
/** An object's keys are settings of their own to this depth. Below it, the object is one value. */
const MAX_DEPTH = 3;

const anyWord = (words: string) => new RegExp(`(^|_)(${words.replaceAll(" ", "|")})(_|$)`);
const wholeName = (names: string) => new RegExp(`^(${names.replaceAll(" ", "|")})$`);

/** The names of what does not change the question or the way it is answered, as `spellName` spells them. */
const NO_CONDITION = [
  // Which questions were drawn, and how many.
  anyWord("seeds? shuffled? epochs"),
  wholeName("(sample_)?limit ((n|num|max)_)?(samples|runs|repeats|trials|examples)"),
  // The grid of a sweep, whose samples say where on it they are.
  wholeName("(min|max|n)_contexts? n_positions"),
  // How the model was reached.
  anyWord("retry retries timeout connections concurrent concurrency proxy ssl certificate url endpoint host port"),
  wholeName("api_base api_version organization region project(_id)? user delay stream(ing)? batch cache(_prompt)?"),
  // What it ran on, and what was logged.
  anyWord("batch_size devices? gpus? parallel_size parallelize workers swap_space enforce_eager trust_remote_code"),
  anyWord("verbose debug logprobs"),
  // Where files were kept.
  anyWord("dir directory folder"),
  wholeName("(base|cache|log|out|output|results?|save)_(path|file) config_source"),
  // Secrets.
  anyWord("apikey (api|access|private|account)_key secret password passwd credentials? auth authorization"),
  anyWord("cookies? headers? (access|api|bearer|hf|hub|session|refresh)_token"),
  wholeName("token key env"),
];
const SECRET_OR_ADDRESS = /^(sk-|hf_|AIza|gsk_|xai-)[\w-]{16,}$|^Bearer |^\[REDACTED\]$|^(?!file:)[a-z]+:\/\/\S+$/;
/** Which file was read is a condition, and the folder that it lay in is not. */
const FILE_PATH = /^\S*[/\\]([^/\\\s]+\.[a-z]\w{1,6})$/;
const ABSOLUTE_PATH = /^(?:~?\/|[a-z]:\\)\S*[/\\]([^/\\\s]+)[/\\]?$/i;
const MODEL_NAME = wholeName("model model_name model_id pretrained peft delta engine path");

const isCondition = (key: string) => !NO_CONDITION.some((names) => names.test(spellName(key)));

/** A value without what is no condition. Undefined where nothing is left. */
function pruned(value: Json): Json | undefined {
  if (value === null || value === "") return undefined;
  if (typeof value === "string") {
    if (SECRET_OR_ADDRESS.test(value)) return undefined;
    // No path is longer, and a prompt may be.
    return value.length > 1024 ? value : (FILE_PATH.exec(value)?.[1] ?? ABSOLUTE_PATH.exec(value)?.[1] ?? value);
  }
  if (typeof value !== "object") return value;
  if (Array.isArray(value)) return value.length > 0 ? value.map((part) => pruned(part) ?? null) : undefined;
  const kept = Object.entries(value).flatMap(([key, part]): [string, Json][] => {
    const rest = isCondition(key) ? pruned(part) : undefined;
    return rest === undefined ? [] : [[key, rest]];
  });
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

/** One line that is short enough for a heading. Texts that differ anywhere still differ. */
export const shortened = remembered((text) => {
  const line = text.replace(/\s+/g, " ").trim();
  return line.length <= MAX_VALUE_CHARS ? line : `${line.slice(0, MAX_VALUE_CHARS - 10)}… ${contentId(text, 6)}`;
});

/** A command line gives as text what a program gives as a number or a boolean. */
function spelled(value: Json): string {
  if (typeof value !== "string" || value.trim() === "") return canonicalJson(value);
  if (/^-?\d{1,15}(\.\d+)?$/.test(value)) return String(Number(value));
  return /^(true|false)$/i.test(value) ? value.toLowerCase() : value;
}

function leaves(value: Json | undefined, path: string[] = []): [name: string, value: string][] {
  if (isObject(value) && path.length < MAX_DEPTH) {
    return Object.entries(value).flatMap(([key, part]) => leaves(part, [...path, key]));
  }
  return value === undefined || path.length === 0 ? [] : [[path.join(" "), spelled(value)]];
}

/** The settings in some objects of a log. One that only repeats the name of the `model` is left out. */
export function settingsIn(groups: (Json | undefined)[], model = ""): Settings {
  const values = new Map<string, Set<string>>();
  for (const [key, value] of groups.flatMap((group) => leaves(pruned(group ?? null)))) {
    if (MODEL_NAME.test(spellName(key)) && model.includes(value)) continue;
    const name = settingName(key);
    values.set(name, (values.get(name) ?? new Set<string>()).add(value));
  }
  const all = [...values]
    .map(([name, each]): [string, string] => [name, printable(shortened([...each].join(", ")))])
    .sort(([a], [b]) => (a < b ? -1 : 1));
  const settings = Object.fromEntries(all.slice(0, MAX_SETTINGS));
  if (all.length > MAX_SETTINGS) settings.other_settings = contentId(JSON.stringify(all.slice(MAX_SETTINGS)), 6);
  return settings;
}
