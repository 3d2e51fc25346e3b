import { contentId } from "@/lib/core/ids";
import type { JsonObject } from "@/lib/import/formats/json/object";
import { printable } from "@/lib/import/formats/problem";
import type { Format } from "@/lib/import/formats/types";
import { derived, fixed, openPlan, outside, overrides, type Plan } from "../plan";
import { decimalMark, goodRecords, Header } from "../records";
import { experimentOf, namesOf, rankOf, rowKeys, tokenCounts, twinsOf } from "./run";
import { failedCall, sourcesOf, verdictOf } from "./sources";

/** The judging step stores its own token budget in `token_count`. */
const JUDGE_BUDGET = 100;

export const chroma: Format = {
  name: "chroma",
  async open(file, sample, options) {
    const { table } = sample;
    const [first] = sample.records;
    const header = new Header(sample);
    const experiment = experimentOf(header, first) ?? (options.format === "chroma" ? "niah" : undefined);
    if (!table || !experiment) return null;
    if (!header.has("output") && !header.has("llm_judge_output") && !overrides(options, "answer")) {
      const prompts = header.has("prompt") || header.has("full_prompt") || header.has("focused_prompt");
      return prompts ? { skipped: "Chroma's prompts, with no answers" } : null;
    }

    const rank = rankOf(file, header);
    const counts = await tokenCounts(sample);
    const twins = (await twinsOf(file)).filter((twin) => [...counts.keys()].every((key) => twin.counts.has(key)));
    const graded = twins.find((twin) => twin.rank > rank);
    if (graded) return { skipped: `the same trials as ${printable(graded.file.path)}, which has their grades` };

    const keys = new WeakMap<JsonObject, string>();
    const notes = [...table.notes];
    let tokens = header.source("token_count");
    if (header.has("llm_judge_output") && [...counts.values()].every((count) => count === JUDGE_BUDGET)) {
      const twin = twins.find((other) => other.rank === 0);
      tokens = twin && derived("the ungraded twin's token_count", (record) => twin.counts.get(keys.get(record) ?? ""));
      const remedy = twin
        ? `The counts are from ${printable(twin.file.path)}.`
        : "It is left unread; import the _results file along with this one for the true counts.";
      notes.push(`Judging overwrote token_count with ${JUDGE_BUDGET}. ${remedy}`);
    }
    let odd = 0;
    for await (const record of goodRecords(table.records())) {
      if (!["", "true", "false"].includes(verdictOf(header, record)) && !failedCall(header, record)) odd++;
    }
    if (odd > 0) notes.push(`Verdicts that are neither true nor false fail, as in Chroma's own plots: ${odd} here.`);
    if (rank === 0)
      notes.push("This file has no grades. Where its evaluated twin is in the study, that counts instead.");

    const { model, probe } = namesOf(file);
    const plan: Plan = {
      name: "chroma",
      first,
      notes,
      async *records() {
        const keyOf = rowKeys(header);
        for await (const read of table.records()) {
          if ("record" in read) keys.set(read.record, keyOf(read.record));
          yield read;
        }
      },
      sources: {
        model: header.source("model") ?? outside("model", model, "the file's name"),
        probe: outside("probe", probe, "the file's name") ?? fixed(experiment),
        decimal_mark: decimalMark(sample),
        ...sourcesOf(experiment, header, tokens),
      },
      slot(record, { condition }) {
        const run = [condition.model, condition.probe, condition.variant, condition.mode, condition.composition];
        return { key: contentId(JSON.stringify(["chroma", ...run, keys.get(record)]), 26), rank };
      },
    };
    return openPlan(plan, file, options);
  },
};
