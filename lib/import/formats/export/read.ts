import { type CarriedFlag, type FlagState, type History, STATE_AFTER } from "@/lib/core/flag";
import { deriveState, isEmpty } from "@/lib/core/state";
import { type Score, type Trial, VERDICTS } from "@/lib/core/trial";
import { readCondition } from "../fields/condition";
import type { JsonObject } from "../json/object";
import { printable, quoted, RowProblem } from "../problem";
import { EXPORT_VERSION, type ExportRow, exportRowSchema } from "./row";

function damaged(cause: string): never {
  throw new RowProblem(`the exported row is damaged: ${printable(cause)}`);
}

function parseRow(record: JsonObject): ExportRow {
  const { rotmap_export: version } = record;
  if (version === undefined)
    throw new RowProblem("the row has no rotmap_export, but the file is a rotmap export: import them apart");
  if (version !== EXPORT_VERSION)
    throw new RowProblem(`rotmap_export is ${quoted(version)}, but this rotmap reads only version ${EXPORT_VERSION}`);
  const parsed = exportRowSchema.safeParse(record);
  if (parsed.success) return parsed.data;
  const issues = parsed.error.issues.slice(0, 3).map(({ path, message }) => `${path.join(".")}: ${message}`);
  return damaged(issues.join("; "));
}

function scoreIn({ score: value, score_min: min, score_max: max }: ExportRow): Score | null {
  if (value === null) return null;
  if (min !== null && max !== null && min < max && value >= min && value <= max) return { value, min, max };
  return damaged(`score ${value} is not on a scale from score_min to score_max`);
}

function checkFlags(flags: CarriedFlag[]): void {
  for (const { id, state, events } of flags) {
    const told = events.reduce<FlagState>(
      (before, { type }) => (type === "comment" ? before : STATE_AFTER[type]),
      "open",
    );
    if (told !== state) damaged(`flag ${id} is ${state}, but its thread leaves it ${told}`);
  }
  const places = flags.filter((flag) => flag.state === "upheld").map((flag) => flag.precedence);
  const numbered = places.every((_, index) => places.includes(index + 1));
  if (!numbered || flags.some((flag) => flag.state !== "upheld" && flag.precedence !== null))
    damaged("precedence must number the upheld flags from 1, and no others");
}

/** Outcomes are derived again on import, so a row that lost a decision or a flag would otherwise move a cell unseen. */
function checkOutcomes({ outcomes, decisions, flags, grading }: ExportRow, trial: Trial): void {
  const derived = deriveState(
    {
      ...trial,
      empty: isEmpty(trial),
      superseded: false,
      decision: decisions.at(-1) ?? null,
      flags: flags.map((flag) => ({ ...flag, changedAt: flag.precedence ?? 0 })),
    },
    grading,
  );
  const verdict = VERDICTS.find((each) => derived[each] !== outcomes[each]);
  if (verdict)
    damaged(`outcomes.${verdict} is ${outcomes[verdict]}, but the rest of the row makes it ${derived[verdict]}`);
}

/** The trial as it was stored: nothing is inferred, not even a scorer. Throws a `RowProblem`. */
export function readExportRow(record: JsonObject): { trial: Trial; history: History } {
  const row = parseRow(record);
  const { id, item, seed, question, answer, truncated, gold, outcome, error, scorer, measured } = row;
  const { simulated, anchor, slot, decisions, flags } = row;
  const trial: Trial = {
    id,
    item,
    seed,
    question,
    answer,
    truncated,
    gold,
    outcome,
    error,
    scorer,
    measured,
    simulated,
    anchor,
    slot,
    condition: readCondition(record),
    score: scoreIn(row),
    contextHash: row.context_hash,
    collectedAt: row.collected_at === null ? null : Date.parse(row.collected_at),
    record: row.record,
  };
  if (decisions.some(({ spans }) => spans.some(({ start, end }) => start > end || end > (answer?.length ?? 0))))
    damaged("a decision marks text that the answer does not have");
  checkFlags(flags);
  checkOutcomes(row, trial);
  return { trial, history: { decisions, flags, grading: row.grading } };
}
