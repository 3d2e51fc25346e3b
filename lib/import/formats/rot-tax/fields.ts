import { PAPER_PROBES } from "@/lib/core/condition";
import type { Fields } from "../fields/fields";
import { type JsonObject, valueAt } from "../json/object";
import { quoted, RowProblem } from "../problem";

/** The harness keeps `answer[:200]`, and Python counts code points. */
const PREVIEW_CHARS = 200;
const PROBESET_SUFFIXES = new Map([
  ["easy", ""],
  ["hard", "2"],
  ["deep", "3"],
]);

/** The harness writes these on every row. Taking a default for one could count a control among the results. */
const REQUIRED = ["target_tokens", "needle_position", "needle_mode"];

export function isMock(record: JsonObject): boolean {
  return record.provider === "mock";
}

/** `probe_id` will not do: it is `B_state` for both B and B2. Logs from before the hard probes have no `probeset`. */
function probeOf({ probe_kind: kind = null, probeset = null }: JsonObject): string {
  const set = probeset ?? "easy";
  const suffix = typeof set === "string" ? PROBESET_SUFFIXES.get(set) : undefined;
  const probe = typeof kind === "string" && suffix !== undefined ? kind + suffix : "";
  if (PAPER_PROBES.has(probe)) return probe;
  throw new RowProblem(`probe_kind ${quoted(kind)} with probeset ${quoted(set)} is not one of the paper's probes`);
}

function answerOf({ answer = null, answer_preview: preview = null }: JsonObject): Fields {
  if (answer !== null) return { answer };
  const truncated =
    typeof preview === "string" && Array.from(preview.slice(0, 2 * PREVIEW_CHARS)).length >= PREVIEW_CHARS;
  return { answer: preview, truncated };
}

export function rotTaxFields(record: JsonObject, overridden: Fields): Fields {
  // The harness stops at a failed call and logs no row for it, so `error` is only ever a fork's addition.
  const required = record.error ? REQUIRED : [...REQUIRED, "passed"];
  const missing = required.find((column) => (record[column] ?? "") === "");
  if (missing) throw new RowProblem(`the row has no ${missing}`);
  const probe = probeOf(record);
  const fields: Fields = {
    model: record.model,
    probe,
    length: record.target_tokens,
    position: record.needle_position,
    mode: record.needle_mode,
    composition: record.composition,
    item: record.item,
    seed: record.content_seed,
    ...("answer" in overridden ? {} : answerOf(record)),
    // On a counterfactual row this is already the corrected nonce.
    gold: valueAt(record, "score_detail.gold"),
    outcome: record.passed,
    error: record.error,
    scorer: PAPER_PROBES.get(probe)?.scorer,
    measured: record.input_tokens_actual,
    context_hash: record.content_hash,
    collected_at: record.ts,
    ...overridden,
  };
  if (!isMock(record)) return fields;
  const { model } = overridden;
  return {
    ...fields,
    model: typeof model === "string" && model.startsWith("sim-") ? model : "sim-mock",
    simulated: true,
  };
}
