import { contentId, sha256 } from "@/lib/core/ids";
import type { SlotOf } from "../engine/open-file";
import type { Fields } from "../fields/fields";
import { Occurrences } from "../ids/occurrences";
import type { SourceFile } from "../types";

/** Folders further up belong to the machine, not to the experiment. */
const NEAR_FOLDERS = 3;
const FAMILY =
  /(?<![a-z0-9])(?:(?:meta-)?(?:gpt|claude|gemini|gemma|llama|mistral|mixtral|ministral|qwen|deepseek|phi|grok|kimi|glm|jamba|olmo|internlm|nemotron|minimax|sonnet|opus|haiku|command-r)(?![a-z])|o[134](?![a-z0-9]))/i;
/** Where a model's name ends, inside a longer name. */
const AFTER_MODEL =
  /[-_. ](?:results?|outputs?|evals?|evaluated|scored|scores|graded|judged|raw|logs?|preds?|predictions|responses|trials|niah|needle|haystack|qa|kv|per|final|vs|run\d*|seed\d*|depth\d*|(?:len|length|ctx|context)\d*|\d+docs)(?![a-z0-9])|[-_. ]\d+k(?![a-z0-9]|-(?:instruct|chat))|_\d{4,}/i;
/** An underscore parts a name's factors, unless a version, a size or a tier follows it. */
const NEXT_FACTOR =
  /_(?!(?:\d[\d.x]*[bo]?|v\d|mini|nano|turbo|instruct|chat|pro|flash|lite|sonnet|opus|haiku|large|medium|small)(?![a-z]))/i;
const RUN = /(?<![a-z0-9])(?:run|rep|repeat|seed|prompt)[-_= ]?(?:v?\d{1,3}|(?<=[-_= ])[a-z])(?![a-z0-9])/i;
const RUN_FOLDER = /^(?:v\d+(?:\.\d+)*|(?:run|prompt|variant)[-_=].+|(?:exp|experiment|trial|attempt)[-_]?\d+)$/i;
const PROBE = /(?<![a-z0-9])(?:niah|passkey|multi[-_]?hop|multi[-_]?needle|multi[-_]?key|kv|qa)(?![a-z0-9])/i;
const LENGTHS: [RegExp, unit?: string][] = [
  [/(?<![a-z0-9.])(\d+)[-_]?(?:docs|documents)(?![a-z])/i, "documents"],
  [/(?<![a-z0-9.])(\d+k?)[-_]?(?:chars|characters)(?![a-z])/i, "characters"],
  [/(?<![a-z0-9.])(\d+k?)[-_]?words(?![a-z])/i, "words"],
  [/(?<![a-z0-9.])(\d+k?)[-_]?tokens(?![a-z])/i],
  [/(?<![a-z])(?:len|length|ctx|context)[-_=]?(\d{3,}|\d+[km])(?![a-z0-9])/i],
  [/(?<![a-z0-9.])(\d+k|[12]m)(?![a-z0-9])/i],
  [/^(\d+000|512|1024|2048|4096|8192|16384|32768|65536|131072|262144|524288|1048576)$/],
];

/** The file's name without its extensions, then its folders, nearest first. */
function nearestNames(file: SourceFile): string[] {
  const [name = "", ...folders] = (file.origin ?? file.path).normalize("NFC").split("/").reverse();
  return [name.replace(/(\.(csv|tsv|txt|xlsx|jsonl?|ndjson|gz|zst|zip))+$/i, ""), ...folders.slice(0, NEAR_FOLDERS)];
}

/** A size that a hyphen joins to a name, as in `gpt-4-32k`. */
const WINDOW = /^-(\d+k|[12]m)(?![a-z0-9])/i;
const NAMED_FOR_WINDOW = /^(gpt-?4-32k|gpt-?3\.?5-turbo-16k|claude-\S+-100k)$/i;

/** Whether the size in this name is the model's window. It is a length tested where the model comes in other sizes too. */
function isWindow(file: SourceFile, part: string, model: string, size: string): boolean {
  const isFolder = nearestNames(file).slice(1).includes(part);
  if (!isFolder && !NAMED_FOR_WINDOW.test(model + size)) return false;
  const sizeIn = (name: string) => WINDOW.exec(name.split(model)[1] ?? "")?.[0] ?? size;
  return !file.neighbours?.some((other) => nearestNames(other).some((name) => sizeIn(name) !== size));
}

function modelIn(part: string, file: SourceFile): string | null {
  const start = FAMILY.exec(part)?.index;
  if (start === undefined) return /^model=(.+)$/i.exec(part)?.[1] ?? null;
  const rest = part.slice(start);
  if (/[-_ ]vs[-_ ]/i.test(part)) return null;
  const bare = rest.slice(0, AFTER_MODEL.exec(rest)?.index).split(NEXT_FACTOR)[0] ?? "";
  const size = WINDOW.exec(rest.slice(bare.length))?.[0];
  const name = size && isWindow(file, part, bare, size) ? bare + size : bare;
  // A family alone, as in `claude-experiments`, names no model.
  return /(?<!\d)\d{1,3}(?!\d)|sonnet|opus|haiku|large|medium|small|flash|chat|pro\b/i.test(name) ? name : null;
}

function first<Found>(parts: string[], find: (part: string) => Found | null | undefined): Found | undefined {
  return parts.map(find).find((found) => found !== null && found !== undefined) ?? undefined;
}

function lengthIn(part: string): Fields | undefined {
  const [pattern, unit] = LENGTHS.find(([own]) => own.test(part)) ?? [];
  return pattern && { length: pattern.exec(part)?.[1], length_unit: unit };
}

/** The run that the file's folders name, such as `run2` or `v2`. */
export function runFolder(file: SourceFile): string | undefined {
  const runs = nearestNames(file)
    .slice(1)
    .flatMap((part) =>
      RUN_FOLDER.test(part) && !/^run[-_][a-z0-9]{6}$/i.test(part) ? part : (RUN.exec(part)?.[0] ?? []),
    );
  return runs.reverse().join(" / ") || undefined;
}

/** The factors that a path is sure to name. Two different models in one path name none. */
export function pathFactors(file: SourceFile): Fields {
  const parts = nearestNames(file);
  const modelOf = (part: string) => modelIn(part, file);
  const models = parts.flatMap((part) => modelOf(part) ?? []).sort((a, b) => a.length - b.length);
  const bare = (name: string) => name.toLowerCase().replace(/[^a-z0-9]/g, "");
  const agree = models.every((name) => bare(name).startsWith(bare(models[0] ?? "")));
  const rest = parts.map((part) => part.replace(modelOf(part) ?? "", ""));
  return {
    model: agree ? first(parts, modelOf) : undefined,
    probe:
      first(rest.slice(0, 2), (part) => PROBE.exec(part)?.[0].toLowerCase()) ??
      first(rest, (part) => /^(?:task|probe)=(.+)$/i.exec(part)?.[1]),
    ...first(rest, lengthIn),
    position: first(rest, (part) => /(?<![a-z])depth[-_=]?(0|[5-9]|[1-9]\d|100)(?![\d.])/i.exec(part)?.[1]),
    variant: [runFolder(file), RUN.exec(rest[0] ?? "")?.[0]].filter(Boolean).join(" / ") || undefined,
  };
}

const KEY_CHARS = 24;

/** A path without what tells a graded copy, or a copy in another format, from its original. */
function stemOf({ path }: SourceFile): string {
  return path
    .replace(/(\.[a-z]+)+$/i, "")
    .replace(/[-_.]?(scored|evaluated|graded|judged|raw|results?)[-_.]?(?=[^/]*$)/gi, "");
}

/**
 * Where a file of the same import has nearly the same name, a row with the same factors and answer in both is one
 * trial, and the graded one counts. Each pass over the file needs its own.
 */
export function twinSlots(file: SourceFile): SlotOf | undefined {
  const stem = stemOf(file);
  if (!file.neighbours?.some((other) => other.path !== file.path && stemOf(other) === stem)) return undefined;
  const occurrences = new Occurrences();
  return (_, { condition, item, question, answer, outcome, score }) => {
    const content = JSON.stringify([stem, condition, item, question, answer]);
    const key = contentId(`${content}${occurrences.next(sha256(content))}`, KEY_CHARS);
    return { key, rank: outcome === "unscored" && score === null ? 0 : 1 };
  };
}
