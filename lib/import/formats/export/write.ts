import { stringify } from "csv-stringify/sync";
import { MISSING, numberIn, ownEntries } from "@/lib/core/condition";
import type { OwnFactor } from "@/lib/core/factors";
import type { CarriedFlag, Flag, History } from "@/lib/core/flag";
import type { Grading } from "@/lib/core/grading";
import type { Label } from "@/lib/core/label";
import type { CarriedRun } from "@/lib/core/run";
import type { ScorerChoice } from "@/lib/core/scorer-choice";
import type { Exclusion } from "@/lib/core/state";
import { type Outcome, type Outcomes, type Trial, VERDICTS } from "@/lib/core/trial";
import { type Additions, EXPORT_VERSION, type ExportRow, exportRowSchema } from "./row";

export interface ExportedTrial {
  trial: Trial;
  outcomes: Outcomes;
  excluded: Exclusion | null;
  decisions: History["decisions"];
  flags: Flag[];
  labels: Label[];
  run: CarriedRun;
  /** The scorer that was chosen for its probe. */
  choice?: ScorerChoice;
  /** In dollars, where its cost is priced from its tokens. */
  estimate: number | null;
}

const orNull = (value: string) => (value === MISSING ? null : value);

function carry(flags: Flag[], reviewed: Outcome): CarriedFlag[] {
  // Of flags upheld by one change, the one that the study counts goes last.
  const counts = (flag: Flag) => Number(flag.proposed === reviewed);
  const upheld = flags
    .filter((flag) => flag.state === "upheld")
    .sort((a, b) => a.changedAt - b.changedAt || counts(a) - counts(b));
  return flags.map((flag) => {
    const { id, proposed, reason, author, state, createdAt } = flag;
    const precedence = state === "upheld" ? upheld.indexOf(flag) + 1 : null;
    const events = flag.events.map(({ type, author, note, createdAt }) => ({ type, author, note, createdAt }));
    return { id, proposed, reason, author, state, precedence, createdAt, events };
  });
}

export function exportRow({ trial, outcomes, excluded, decisions, flags }: ExportedTrial, grading: Grading): ExportRow {
  const { condition, score } = trial;
  return {
    rotmap_export: EXPORT_VERSION,
    id: trial.id,
    simulated: trial.simulated,
    model: condition.model,
    probe: orNull(condition.probe),
    length: numberIn(condition.length) ?? orNull(condition.length),
    length_unit: orNull(condition.unit),
    position: numberIn(condition.position) ?? condition.position,
    mode: condition.mode,
    composition: orNull(condition.composition),
    variant: orNull(condition.variant),
    item: trial.item,
    seed: trial.seed,
    outcomes,
    excluded,
    question: trial.question,
    answer: trial.answer,
    truncated: trial.truncated,
    gold: trial.gold,
    outcome: trial.outcome,
    score: score?.value ?? null,
    score_min: score?.min ?? null,
    score_max: score?.max ?? null,
    error: trial.error,
    scorer: trial.scorer,
    measured: trial.measured,
    context_hash: trial.contextHash,
    collected_at: trial.collectedAt === null ? null : new Date(trial.collectedAt).toISOString(),
    anchor: trial.anchor,
    slot: trial.slot,
    grading,
    decisions,
    flags: carry(flags, outcomes.reviewed),
    record: trial.record,
  };
}

export function additions({ trial, choice, run, labels }: ExportedTrial, factors: OwnFactor[]): Additions {
  return {
    run: { ...run, named: trial.runLabel !== null },
    factors: Object.fromEntries(ownEntries(trial.condition)),
    study_factors: factors.map(({ name, column }) => ({ name, column })),
    scorer_choice: choice,
    cost: trial.cost,
    latency: trial.latency,
    input_tokens: trial.inputTokens,
    output_tokens: trial.outputTokens,
    labels,
  };
}

/** JSON leaves these as they are, but a terminal obeys some, and Python's `splitlines` breaks at others. */
const UNSAFE_IN_A_LINE = /[\x7f-\x9f\u2028\u2029]/g;

export function jsonLine(value: unknown): string {
  const escape = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `${JSON.stringify(value).replace(UNSAFE_IN_A_LINE, escape)}\n`;
}

/** What starts a formula (OWASP, "CSV Injection"), with the full-width forms, after any apostrophes. */
const FORMULA = /^'*[=+\-@\t\r\n＝＋－＠]/;

/** Text that already looks escaped gets an apostrophe too, so dropping the first one always gives the text back. */
export function escapeFormula(text: string): string {
  return FORMULA.test(text) ? `'${text}` : text;
}

export function unescapeFormula(text: string): string {
  return text.startsWith("'") && FORMULA.test(text) ? text.slice(1) : text;
}

const COLUMNS = exportRowSchema.keyof().options;

function cell(value: ExportRow[keyof ExportRow]): string | number | null {
  if (value === null || typeof value === "number") return value;
  return typeof value === "string" ? escapeFormula(value) : JSON.stringify(value);
}

export const CSV_HEADER = stringify(
  [COLUMNS.flatMap((column): readonly string[] => (column === "outcomes" ? VERDICTS : [column]))],
  { record_delimiter: "windows" },
);

export function csvLines(rows: ExportRow[]): string {
  const cells = rows.map((row) =>
    COLUMNS.flatMap((column) =>
      column === "outcomes" ? VERDICTS.map((verdict) => row.outcomes[verdict]) : [cell(row[column])],
    ),
  );
  // Quoting all text tells an empty answer from a missing one, and keeps it whole where a spreadsheet splits at ";".
  return stringify(cells, { record_delimiter: "windows", quoted_string: true });
}
