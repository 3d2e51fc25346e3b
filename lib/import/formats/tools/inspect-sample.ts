import { contentId } from "@/lib/core/ids";
import type { Json, Trial } from "@/lib/core/trial";
import { listOf, numberOf, shown, textOf, textOrEmpty } from "../engine/records";
import { column, derived, type Sources } from "../engine/sources";
import { isObject, type JsonObject, valueAt } from "../json/object";
import { endingError, isCut, wholeTokens } from "./calls";
import { promptEnd } from "./tool";

// One sample of an Inspect log: `EvalSample` in log/_log.py.

/** A message's text, without its reasoning or images. Long texts are kept once, among the sample's attachments. */
function contentOf(content: Json | undefined, sample: JsonObject): string | undefined {
  if (Array.isArray(content))
    return content.flatMap((part) => contentOf(valueAt(part, "text"), sample) ?? []).join("\n");
  const text = textOf(content);
  return (
    (text?.startsWith("attachment://")
      ? textOf(valueAt(sample, text.replace("attachment://", "attachments.")))
      : null) ?? text
  );
}

function questionOf(sample: JsonObject): string | undefined {
  const asked = listOf(sample.input).findLast((message) => valueAt(message, "role") === "user");
  return promptEnd(contentOf(asked ? valueAt(asked, "content") : sample.input, sample));
}

function answerOf(sample: JsonObject): string | undefined {
  return contentOf(valueAt(sample, "output.choices.0.message.content") ?? valueAt(sample, "output.completion"), sample);
}

const stopReason = (sample: JsonObject) => valueAt(sample, "output.choices.0.stop_reason");

/** Inspect scores most of these as wrong answers, which would imitate context rot. */
function errorOf(sample: JsonObject): string | undefined {
  if (isObject(sample.invalidation)) {
    return ["the sample was invalidated", textOf(sample.invalidation.reason)].filter(Boolean).join(": ");
  }
  const error = shown(valueAt(sample, "error.message") ?? sample.error ?? valueAt(sample, "output.error"));
  if (error !== undefined) return error;
  if (stopReason(sample) === "model_length" && !valueAt(sample, "output.usage.output_tokens")) {
    return "the prompt is longer than the model's context window";
  }
  const limit = textOf(valueAt(sample, "limit.type"));
  if (limit === "operator") return "the operator stopped the sample";
  // An agent that has replied and then runs out of its budget has failed the task as it was set.
  if (limit !== undefined && stopReason(sample) === undefined && !answerOf(sample)) {
    return `the sample reached its ${limit} limit with no reply from the model`;
  }
  return endingError(stopReason(sample), answerOf(sample));
}

/** The outputs of the sample's calls to the model, up to its scoring, in which the same model may be the judge. */
function outputsOf(sample: JsonObject, model: string | undefined): (Json | undefined)[] {
  const events = listOf(sample.events).filter(isObject);
  const scoring = events.findIndex(({ type }) => type === "scorers" || type === "scorer");
  const calls = events
    .slice(0, scoring < 0 ? undefined : scoring)
    .filter((event) => event.event === "model" && event.model === model && valueAt(event, "output.usage"));
  return calls.length > 1 || !valueAt(sample, "output.usage") ? calls.map(({ output }) => output) : [sample.output];
}

function tokensOf(output: Json | undefined) {
  const count = (name: string) => numberOf(valueAt(output, `usage.${name}`)) ?? 0;
  return wholeTokens({
    input: count("input_tokens"),
    cached: count("input_tokens_cache_read") + count("input_tokens_cache_write"),
    output: count("output_tokens"),
    reasoning: count("reasoning_tokens"),
    total: count("total_tokens"),
  });
}

/** All that is read from a sample but its factors and its score. */
export function sampleSources(model: string | undefined): Sources {
  const summed = (what: string, read: (output: Json | undefined) => number | undefined) =>
    derived(`${what}, summed over the model's calls`, (sample) => {
      const values = outputsOf(sample, model).map(read);
      return values.includes(undefined) ? undefined : values.reduce<number>((sum, value = 0) => sum + value, 0);
    });
  return {
    question: { from: "input", read: questionOf },
    answer: { from: "output.choices.0.message.content", read: answerOf },
    gold: column("target"),
    error: derived("error.message, or a sample that was invalidated or got no answer", errorOf),
    truncated: derived("the stop reason", (sample) => isCut(stopReason(sample))),
    cost: summed("usage.total_cost", (output) => numberOf(valueAt(output, "usage.total_cost"))),
    latency: summed("time", (output) => numberOf(valueAt(output, "time"))),
    input_tokens: summed("input and cached tokens", (output) => tokensOf(output).input),
    output_tokens: summed("output and reasoning tokens", (output) => tokensOf(output).output),
  };
}

/** The entries in the histories of a sample's scores. */
export function editsOf({ scores }: JsonObject): number {
  return (isObject(scores) ? Object.values(scores) : []).flatMap((each) => listOf(valueAt(each, "history"))).length;
}

/** Above any number of edits. */
const INVALIDATED_RANK = 1e4;
/** Makes a time in milliseconds a fraction, which only breaks ties. */
const TIME_SCALE = 1e14;

/**
 * A retry, `inspect score`, an edit or an invalidation writes a second log with the same samples. The copy that counts
 * is the invalidated one, or else the most edited, or else the last to be scored.
 */
export function slotOf(sample: JsonObject, { condition, outcome, score }: Trial): Trial["slot"] {
  if (typeof sample.uuid !== "string") return null;
  const key = contentId(JSON.stringify(["inspect", sample.uuid, condition.model, condition.variant]), 26);
  if (isObject(sample.invalidation)) return { key, rank: INVALIDATED_RANK };
  const edits = editsOf(sample);
  const graded = score !== null || outcome === "pass" || outcome === "fail";
  const scoring = listOf(sample.events).findLast((event) => /^score/.test(textOrEmpty(valueAt(event, "event"))));
  const time = Date.parse(textOrEmpty(valueAt(scoring, "timestamp"))) || 0;
  return { key, rank: (edits > 0 ? 1 + edits : Number(graded)) + time / TIME_SCALE };
}
