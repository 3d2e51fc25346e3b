import { stringify } from "csv-stringify/sync";
import { ownPrice } from "@/lib/core/cost";
import { winningFlag } from "@/lib/core/flag";
import { type Grading, passMarkOn } from "@/lib/core/grading";
import { UNIT_SCALE } from "@/lib/core/trial";
import { escapeFormula, type ExportedTrial, exportRow } from "./write";

/** The study's own factors follow these. */
const LEADING = [
  "id",
  "model",
  "probe",
  "length",
  "length_unit",
  "position",
  "mode",
  "composition",
  "variant",
] as const;

const TRAILING = [
  ...["run", "item", "seed", "passed", "outcome", "logged", "rescored", "score", "score_min", "score_max", "pass_mark"],
  ...["cost", "cost_estimated", "latency", "input_tokens", "output_tokens", "price_input", "price_output", "measured"],
  ...["run_at", "run_order", "run_commit", "run_note", "collected_at", "simulated", "context_hash", "scorer"],
  ...["flag", "flag_proposed", "flag_reason", "error", "truncated", "answer_chars", "gold", "question", "answer"],
] as const;

export const FLAT_COLUMNS = [...LEADING, ...TRAILING];

type Value = string | number | boolean | null;

/** The pass mark, where it decides this trial. */
function passMarkOf({ trial, outcomes, decisions }: ExportedTrial, grading: Grading): number | null {
  const graded = trial.score !== null || decisions.at(-1)?.credit !== undefined;
  const decides = graded && trial.outcome === "unscored" && outcomes.logged !== "error";
  return decides ? passMarkOn(trial.score ?? UNIT_SCALE, grading) : null;
}

function flatRow(exported: ExportedTrial, grading: Grading): Record<(typeof FLAT_COLUMNS)[number], Value> {
  const { trial, outcomes, flags, run, estimate } = exported;
  const { gold } = trial;
  const { reviewed } = outcomes;
  const counting = flags.filter(({ proposed, state }) => state === "upheld" && proposed === reviewed);
  const flag = winningFlag(counting) ?? flags.find(({ state }) => state === "open");
  const price = estimate === null ? null : ownPrice(grading.prices, trial.condition.model);
  return {
    ...exportRow(exported, grading),
    scorer: exported.choice?.scorer ?? trial.scorer,
    run: run.label,
    passed: reviewed === "pass" || reviewed === "fail" ? Number(reviewed === "pass") : null,
    outcome: reviewed,
    logged: outcomes.logged,
    rescored: outcomes.rescored,
    pass_mark: passMarkOf(exported, grading),
    cost: trial.cost ?? estimate,
    cost_estimated: estimate !== null,
    latency: trial.latency,
    input_tokens: trial.inputTokens,
    output_tokens: trial.outputTokens,
    price_input: price?.input ?? null,
    price_output: price?.output ?? null,
    run_at: run.at,
    run_order: run.order,
    run_commit: run.commit,
    run_note: run.note,
    flag: flag?.state ?? null,
    flag_proposed: flag?.proposed ?? null,
    flag_reason: flag?.reason ?? null,
    answer_chars: trial.answer?.length ?? null,
    gold: Array.isArray(gold) ? JSON.stringify(gold) : gold,
  };
}

const NEGATIVE_NUMBER = /^-\d+(\.\d+)?$/;

function cell(value: Value): string | number | null {
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  if (typeof value !== "string" || NEGATIVE_NUMBER.test(value)) return value;
  // pandas and R end a text at a NUL.
  return escapeFormula(value.replaceAll("\0", "\uFFFD"));
}

export function flatHeader(factors: string[]): string {
  return stringify([[...LEADING, ...factors, ...TRAILING]], { record_delimiter: "windows" });
}

/** Superseded tries and drift anchors are left out, so that counting rows gives the study's cells. */
export function flatLines(trials: ExportedTrial[], factors: string[], grading: Grading): string {
  const lines = trials
    .filter(({ excluded }) => excluded === null)
    .map((exported) => {
      const row = flatRow(exported, grading);
      const own = factors.map((name) => exported.trial.condition[name] ?? null);
      return [...LEADING.map((column) => row[column]), ...own, ...TRAILING.map((column) => row[column])].map(cell);
    });
  return stringify(lines, { record_delimiter: "windows", quoted_string: true });
}
