import type { Json, Trial } from "@/lib/core/trial";
import { columnValue } from "@/lib/import/formats/columns";
import { isObject, type JsonObject, valueAt } from "@/lib/import/formats/json/object";

interface PromptText {
  text: string;
  notes: string[];
}

const ATTACHMENT = "attachment://";

/** CSV cells, promptfoo and lm-eval hold structures as JSON in a string. Any other string is given back. */
export function unwrapped(value: Json | undefined): Json | undefined {
  if (typeof value !== "string" || !/^\s*[[{]/.test(value)) return value;
  try {
    // eslint-disable-next-line @typescript-eslint/no-unsafe-return -- whatever JSON.parse gives is Json
    return JSON.parse(value);
  } catch {
    return value;
  }
}

const roleOf = (message: Json | undefined) => valueAt(message, "role");

/** Inspect moves long texts to the sample's `attachments`. */
function contentOf(content: Json | undefined, record: Json): string {
  if (Array.isArray(content)) return content.map((part) => contentOf(part, record)).join("\n");
  if (isObject(content)) return content.text === undefined ? "[not text]" : contentOf(content.text, record);
  if (typeof content !== "string") return "";
  const attached = content.startsWith(ATTACHMENT) && valueAt(record, `attachments.${content.slice(ATTACHMENT.length)}`);
  return typeof attached === "string" ? attached : content;
}

function chatText(messages: Json[], record: Json): PromptText {
  // What the model said last is its answer, which must not be found as if it were in the prompt.
  const sent = messages.slice(0, messages.findLastIndex((message) => roleOf(message) !== "assistant") + 1);
  const body = (message: Json | undefined) => contentOf(valueAt(message, "content"), record);
  if (sent.length <= 1) return { text: body(sent[0]), notes: [] };
  return {
    text: sent.map((message) => `[${contentOf(roleOf(message), record)}]\n${body(message)}`).join("\n\n"),
    notes: [`Its ${sent.length} messages are joined here, each under its role in brackets.`],
  };
}

/** The text of a string or of a list of chat messages. Null for anything else, and for an empty one. */
function promptText(value: Json | undefined, record: Json): PromptText | null {
  const list = unwrapped(value);
  const isChat = Array.isArray(list) && list.every((message) => typeof roleOf(message) === "string");
  const read = isChat
    ? chatText(list, record)
    : { text: typeof value === "string" ? contentOf(value, record) : "", notes: [] };
  return read.text.trim() === "" ? null : read;
}

export interface LoggedPrompt extends PromptText {
  /** Where in the record it is. */
  field: string;
  extent: "whole" | "opening" | "context";
}

/** Fields of lm-eval, promptfoo and Lost in the Middle, and chat messages, which can be nothing but a prompt. */
const SURE_FIELDS = ["arguments.gen_args_0.arg_0", "arguments.0.0", "prompt.raw", "model_prompt", "messages"];
const PLAIN_COLUMNS = ["prompt", "full_prompt", "input", "context"];

/** A shorter value in a plain column is more likely a name or a size, such as "v2" or "128k". */
const MIN_PLAIN_CHARS = 60;

// Formats are told by the record's shape, which an export and a second import both keep.
const isInspect = (record: JsonObject) => "epoch" in record && "target" in record;
const isLongBench = (record: JsonObject) => "_id" in record && ("sub_domain" in record || "choice_A" in record);

function read(record: JsonObject, field: string): LoggedPrompt[] {
  const found = promptText(field.includes(".") ? valueAt(record, field) : columnValue(record, field), record);
  if (!found) return [];
  if (field !== "context") return [{ ...found, field, extent: "whole" }];
  return [{ ...found, field, extent: isLongBench(record) ? "opening" : "context" }];
}

/** The prompt that a source record holds, if it holds one. */
function loggedPrompt(record: Json): LoggedPrompt | null {
  if (!isObject(record)) return null;
  for (const field of isInspect(record) ? ["messages", "input"] : SURE_FIELDS) {
    const [found] = read(record, field);
    if (found) return found;
  }
  const plain = PLAIN_COLUMNS.flatMap((field) => read(record, field));
  // Beside a long `context`, a short `prompt` is only the question.
  const [longest] = plain.sort((a, b) => b.text.length - a.text.length);
  return longest && longest.text.length >= MIN_PLAIN_CHARS ? longest : null;
}

export function describeLogged({ field, extent }: LoggedPrompt): string {
  if (extent === "opening")
    return "This is only the opening of the context: LongBench logs no more. The model saw far more, and the question.";
  if (extent === "context")
    return "This is the log’s “context” field. The instructions and the question may have been sent apart from it.";
  return `As logged, in the field “${field}”.`;
}

export type PromptSource = { recipe: Json } | { logged: LoggedPrompt };

/** What a trial's prompt can be had from. Another tool's log may have a `recipe` column that means something else. */
export function promptSource({ record, contextHash }: Pick<Trial, "record" | "contextHash">): PromptSource | null {
  const recipe = unwrapped(valueAt(record, "recipe")) ?? "";
  if (valueAt(recipe, "generator") !== undefined) return { recipe };
  const logged = loggedPrompt(record);
  if (logged) return { logged };
  return recipe !== "" && contextHash !== null ? { recipe } : null;
}
