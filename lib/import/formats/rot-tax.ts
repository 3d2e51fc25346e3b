import { PAPER_PROBES } from "@/lib/core/condition";
import { type FileSpec, openFile } from "./engine/open-file";
import { isOverridden } from "./engine/overrides";
import type { Source, Sources } from "./engine/sources";
import type { Fields } from "./fields/fields";
import { readJsonLines } from "./json/json-lines";
import { type JsonObject, valueAt } from "./json/object";
import { quoted, RowProblem } from "./problem";
import type { Format, ReadOptions } from "./types";

const NAME = "rot-tax";

/** The harness keeps `answer[:200]`, and Python counts code points. */
const PREVIEW_CHARS = 200;
const PROBESET_SUFFIXES = new Map([
  ["easy", ""],
  ["hard", "2"],
  ["deep", "3"],
]);

/** The harness writes these on every row. Taking a default for one could count a control among the results. */
const REQUIRED = ["target_tokens", "needle_position", "needle_mode"];

/** The harness's `--quick` grid. The paper's grid shares the first two lengths, and never has the third. */
const QUICK_ONLY_LENGTH = 120_000;
const QUICK_LENGTHS = [5_000, 50_000, QUICK_ONLY_LENGTH];

function isMock(record: JsonObject): boolean {
  return record.provider === "mock";
}

/** `probe_id` will not do: it is `B_state` for both B and B2. Logs from before the hard probes have no `probeset`. */
function probeOf({ probe_kind: kind, probeset }: JsonObject): string {
  const set = probeset ?? "easy";
  const suffix = typeof set === "string" ? PROBESET_SUFFIXES.get(set) : undefined;
  return typeof kind === "string" && suffix !== undefined ? kind + suffix : "";
}

function isCutPreview({ answer = null, answer_preview: preview }: JsonObject): boolean {
  if (answer !== null || typeof preview !== "string") return false;
  return Array.from(preview.slice(0, 2 * PREVIEW_CHARS)).length >= PREVIEW_CHARS;
}

function checkRecord(record: JsonObject): void {
  // The harness stops at a failed call and logs no row for it, so `error` is only ever a fork's addition.
  const required = record.error ? REQUIRED : [...REQUIRED, "passed"];
  const missing = required.find((column) => (record[column] ?? "") === "");
  if (missing) throw new RowProblem(`the row has no ${missing}`);
  if (PAPER_PROBES.has(probeOf(record))) return;
  const kind = quoted(record.probe_kind ?? null);
  const set = quoted(record.probeset ?? "easy");
  throw new RowProblem(`probe_kind ${kind} with probeset ${set} is not one of the paper's probes`);
}

function sourcesOf(options: ReadOptions): Sources {
  const at = (path: string): Source => ({ read: (record) => valueAt(record, path) });
  return {
    model: at("model"),
    probe: { read: probeOf },
    length: at("target_tokens"),
    position: at("needle_position"),
    mode: at("needle_mode"),
    composition: at("composition"),
    item: at("item"),
    seed: at("content_seed"),
    answer: { read: (record) => record.answer ?? record.answer_preview },
    truncated: isOverridden(options, "answer") ? undefined : { read: isCutPreview },
    // On a counterfactual row this is already the corrected nonce.
    gold: at("score_detail.gold"),
    outcome: at("passed"),
    error: at("error"),
    scorer: { read: (record) => PAPER_PROBES.get(probeOf(record))?.scorer },
    measured: at("input_tokens_actual"),
    input_tokens: at("input_tokens_actual"),
    output_tokens: at("output_tokens"),
    context_hash: at("content_hash"),
    collected_at: at("ts"),
  };
}

/** Simulated trials never bear a real model's name, whatever `--map` or `--set` says. */
function markSimulated(fields: Fields, options: ReadOptions): void {
  const renamed = isOverridden(options, "model") && typeof fields.model === "string" && fields.model.startsWith("sim-");
  if (!renamed) fields.model = "sim-mock";
  fields.simulated = true;
}

function isTrial(record: JsonObject): boolean {
  return "probe_kind" in record && "target_tokens" in record && record.rotmap_export === undefined;
}

function isSpend(record: JsonObject): boolean {
  return "call_usd" in record && "running_usd" in record;
}

function isSpotCheck(trials: JsonObject[]): boolean {
  return (
    trials.some((trial) => trial.target_tokens === QUICK_ONLY_LENGTH) &&
    trials.every((trial) => QUICK_LENGTHS.some((length) => trial.target_tokens === length))
  );
}

/** What a run is, if it lies beside the paper's results without being one of them. */
function sideRun(trials: JsonObject[]): string | null {
  if (trials.length > 0 && trials.every(isMock)) return "a simulated run of the harness's mock provider";
  return isSpotCheck(trials)
    ? "a spot check on the harness's quick grid (120k tokens), which the paper leaves out"
    : null;
}

/** The logs of Jagtap (2026), as `harness/run_rotcurve.py` in github.com/sahiljagtap08/rot-tax writes them. */
export const rotTax: Format = {
  name: NAME,
  open(file, { records }, options) {
    if (records.length > 0 && records.every(isSpend))
      return { skipped: "the harness's log of spending, with no trials" };
    const trials = records.filter(isTrial);
    if (trials.length === 0 && options.format !== NAME) return null;
    const side = sideRun(trials);
    if (side && !file.named) return { skipped: `${side}. To import it, name the file itself` };
    const spec: FileSpec = {
      format: NAME,
      records: () => readJsonLines(file),
      sources: sourcesOf(options),
      adjust(fields, record) {
        checkRecord(record);
        if (isMock(record)) markSimulated(fields, options);
      },
      notes: side ? [`This is ${side}.`] : [],
    };
    return openFile(spec, file, options);
  },
};
