import { contentId } from "@/lib/core/ids";
import type { Json } from "@/lib/core/trial";
import { type JsonObject, valueAt } from "@/lib/import/formats/json/object";
import { quoted } from "@/lib/import/formats/problem";
import type { Format } from "@/lib/import/formats/types";
import { column, derived, openPlan, outside, overrides, type Plan } from "../plan";
import { promptEnd, shown, textOf } from "../records";
import { Variables } from "../variables";
import { readLog } from "./log";
import { Scores } from "./scores";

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
  const { input } = sample;
  const asked = Array.isArray(input) ? input.findLast((message) => valueAt(message, "role") === "user") : undefined;
  return promptEnd(contentOf(asked ? valueAt(asked, "content") : input, sample));
}

function answerOf(sample: JsonObject): string | undefined {
  return contentOf(valueAt(sample, "output.choices.0.message.content") ?? valueAt(sample, "output.completion"), sample);
}

function errorOf(sample: JsonObject): string | undefined {
  const error = shown(valueAt(sample, "error.message") ?? sample.error ?? valueAt(sample, "output.error"));
  // Inspect scores a provider's refusal of an overlong prompt as a wrong answer, which would imitate context rot.
  const refused =
    valueAt(sample, "output.choices.0.stop_reason") === "model_length" && !valueAt(sample, "output.usage");
  return error ?? (refused ? "the prompt is longer than the model's context window" : undefined);
}

export const inspect: Format = {
  name: "inspect",
  async open(file, sample, given) {
    if (/^\{\s*"[^"]+\.(eval|json)"\s*:\s*\{\s*"(version|eval_id)"/.test(sample.text)) {
      return { skipped: "Inspect's list of a folder's logs, with no samples" };
    }
    const log = await readLog(file, sample, given.format === "inspect");
    if (!log) return null;

    const variables = new Variables(["metadata"]);
    const scores = new Scores();
    const epochs = new Set<Json | undefined>();
    let first: JsonObject | undefined;
    let lines = 0;
    for await (const read of log.records()) {
      lines++;
      if ("problem" in read) continue;
      first ??= read.record;
      variables.add(read.record);
      scores.add(read.record);
      epochs.add(read.record.epoch);
    }
    if (lines === 0) return { skipped: "an Inspect log with totals and settings, but no samples" };

    const [flag, scorer] = scores.choice(given) ?? [];
    const options = {
      ...given,
      map: Object.fromEntries(Object.entries(given.map).filter(([field]) => field !== flag)),
    };
    const task = textOf(valueAt(log.header, "eval.task"));
    const grading = scores.plan(scorer, task ?? "", options);
    const { sources, notes } = variables.read((field) => overrides(options, field));
    const status = valueAt(log.header, "status") ?? "started";
    if (status !== "success") notes.push(`The run's status is ${quoted(status)}, so it may lack samples.`);
    if (epochs.size > 1) notes.push(`Each of the ${epochs.size} epochs is a trial of its own, on the same item.`);
    const plan: Plan = {
      name: "inspect",
      records: log.records,
      first,
      notes,
      question: grading.question,
      sources: {
        probe: outside("probe", task, "the log's task"),
        item: column("id"),
        seed: column("epoch"),
        ...sources,
        ...grading.sources,
        model: outside("model", textOf(valueAt(log.header, "eval.model")), "the log's header"),
        question: { from: "input", read: questionOf },
        answer: { from: "output.choices.0.message.content", read: answerOf },
        gold: column("target"),
        error: derived("error.message, or a prompt too long for the model", errorOf),
      },
      // A retry or `inspect score` writes a second log that holds the same samples.
      slot({ uuid }, { condition, outcome, score }) {
        if (typeof uuid !== "string") return null;
        const key = contentId(JSON.stringify(["inspect", uuid, condition.model, condition.variant]), 26);
        return { key, rank: score || outcome === "pass" || outcome === "fail" ? 1 : 0 };
      },
    };
    return openPlan(plan, file, options);
  },
};
