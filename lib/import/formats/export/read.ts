import { UserError } from "@/lib/core/errors";
import type { OwnFactor } from "@/lib/core/factors";
import { type CarriedFlag, type FlagState, type History, STATE_AFTER } from "@/lib/core/flag";
import { sha256 } from "@/lib/core/ids";
import { deriveState, isEmpty } from "@/lib/core/state";
import { BLANK_TRIAL, type Score, type Trial, VERDICTS } from "@/lib/core/trial";
import { orProblem } from "../engine/open-file";
import { readCondition } from "../fields/condition";
import { Occurrences } from "../ids/occurrences";
import { trialIds } from "../ids/trial-ids";
import { readJsonLines } from "../json/json-lines";
import type { JsonObject } from "../json/object";
import { printable, quoted, RowProblem } from "../problem";
import type { Carried, Format, ReadOptions, Row, SourceFile } from "../types";
import { type Additions, additionsSchema, EXPORT_VERSION, type ExportRow, exportRowSchema, isExported } from "./row";

const NAME = "rotmap-export";

/** Tells an export whose rows are too large, too deep or too damaged to be sampled. */
const OPENING = /^\{"rotmap_export":\d+,"id":"\w+","simulated":/;

function damaged(cause: string): never {
  throw new RowProblem(`the exported row is damaged: ${printable(cause)}`);
}

const rowSchema = exportRowSchema.extend(additionsSchema.shape);

function parseRow(record: JsonObject): ExportRow & Additions {
  const { rotmap_export: version } = record;
  if (version === undefined)
    throw new RowProblem("the row has no rotmap_export, but the file is a rotmap export: import them apart");
  if (version !== EXPORT_VERSION)
    throw new RowProblem(`rotmap_export is ${quoted(version)}, but this rotmap reads only version ${EXPORT_VERSION}`);
  const parsed = rowSchema.safeParse(record);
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
function readExportRow(record: JsonObject): { trial: Trial; history: History; factors: OwnFactor[] } & Carried {
  const row = parseRow(record);
  const { answer, decisions, flags } = row;
  const trial: Trial = {
    ...BLANK_TRIAL,
    id: row.id,
    item: row.item,
    seed: row.seed,
    question: row.question,
    answer,
    truncated: row.truncated,
    gold: row.gold,
    outcome: row.outcome,
    error: row.error,
    scorer: row.scorer,
    measured: row.measured,
    simulated: row.simulated,
    anchor: row.anchor,
    slot: row.slot,
    condition: { ...row.factors, ...readCondition(record) },
    runLabel: row.run?.named ? row.run.label : null,
    cost: row.cost ?? null,
    latency: row.latency ?? null,
    inputTokens: row.input_tokens ?? null,
    outputTokens: row.output_tokens ?? null,
    score: scoreIn(row),
    contextHash: row.context_hash,
    collectedAt: row.collected_at === null ? null : Date.parse(row.collected_at),
    record: row.record,
  };
  if (decisions.some(({ spans }) => spans.some(({ start, end }) => start > end || end > (answer?.length ?? 0))))
    damaged("a decision marks text that the answer does not have");
  checkFlags(flags);
  checkOutcomes(row, trial);
  const history = {
    decisions,
    flags,
    labels: row.labels,
    grading: row.grading,
    choice: row.scorer_choice,
    run: row.run,
  };
  return { trial, history, factors: row.study_factors ?? [], texts: row.texts };
}

async function* rowsOf(file: SourceFile, shown: OwnFactor[], afterTranscripts: boolean): AsyncGenerator<Row> {
  const idOf = trialIds(file, {});
  const flagIds = new Occurrences();

  function toRow(line: number, record: JsonObject): Row {
    const { trial, history, factors, texts } = readExportRow(record);
    shown.push(...factors.filter(({ name }) => !shown.some((own) => own.name === name)));
    const id = idOf(record);
    const repeated = history.flags.find((flag) => flagIds.next(sha256(flag.id)) > 0);
    if (repeated) throw new RowProblem(`an earlier flag has the same id, ${repeated.id}`);
    return { line, trial: { ...trial, id }, history, texts };
  }

  for await (const read of readJsonLines(file, true)) {
    if (afterTranscripts && "record" in read && "rotmap_transcript" in read.record) continue;
    yield "problem" in read ? read : orProblem(read.line, () => toRow(read.line, read.record));
  }
}

export function refuseRemapping({ map, set }: ReadOptions): void {
  if (Object.keys({ ...map, ...set }).length === 0) return;
  throw new UserError(
    "unreadable",
    "It is a rotmap export, which is restored as it is, with no --map or --set. " +
      "Add --format native to read its columns anew, without its decisions and flags.",
  );
}

/** What `rotmap export` writes as JSON Lines. */
export const rotmapExport: Format = {
  name: NAME,
  open(file, { text, records }, options) {
    if (options.format !== NAME && text.startsWith("rotmap_export,"))
      return {
        skipped: "a CSV export, which is for spreadsheets. To move trials, export them as JSON Lines or flat CSV",
      };
    // The transcripts that it opens with have been imported by now.
    const afterTranscripts = "rotmap_transcript" in (records[0] ?? {});
    if (options.format !== NAME && !afterTranscripts && !OPENING.test(text) && !records.some(isExported)) return null;
    refuseRemapping(options);
    const factors: OwnFactor[] = [];
    return { format: NAME, context: {}, notes: [], factors, rows: () => rowsOf(file, factors, afterTranscripts) };
  },
};
