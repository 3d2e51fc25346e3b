import { z } from "zod";
import { priceSchema } from "@/lib/core/cost";
import type { Decision } from "@/lib/core/decision";
import { isFactorName } from "@/lib/core/factors";
import { type CarriedFlag, type History, MAX_NOTE_LENGTH } from "@/lib/core/flag";
import type { Grading } from "@/lib/core/grading";
import { contentId } from "@/lib/core/ids";
import type { CarriedRun } from "@/lib/core/run";
import { deriveState, isEmpty } from "@/lib/core/state";
import { OUTCOMES, scaleName, type Trial, UNIT_SCALE } from "@/lib/core/trial";
import { factorValue } from "@/lib/import/factors/values";
import { scoreTrial } from "@/lib/scoring/registry";
import { columnsOf } from "../describe";
import { orProblem } from "../engine/open-file";
import { decimalMark, textOf } from "../engine/records";
import { fieldEntries, type Fields } from "../fields/fields";
import { booleanOf, listIn } from "../fields/spellings";
import { readTrial } from "../fields/trial";
import { readNumber, readTime } from "../fields/values";
import { trialIds } from "../ids/trial-ids";
import type { RecordLine } from "../json/json-lines";
import type { JsonObject } from "../json/object";
import { RowProblem } from "../problem";
import type { Format, Row } from "../types";
import { FLAT_COLUMNS } from "./flat-write";
import { refuseRemapping } from "./read";
import { FLAT_FORMAT, label, runSchema } from "./row";
import { unescapeFormula } from "./write";

/** No other table has all of these. */
const TELLING = ["id", "outcome", "logged", "rescored", "run", "run_at", "run_order"];

/** A flat export names nobody. */
const AUTHOR = "a flat CSV export";
const FLAG_ID_CHARS = 12;

const outcome = z.enum(OUTCOMES);

/** The columns that are not native fields, or are read as they are. */
const restSchema = z.object({
  outcome,
  logged: outcome,
  rescored: outcome,
  scorer: label.optional(),
  error: z.string().optional(),
  flag: z.enum(["open", "upheld"]).optional(),
  flag_proposed: outcome.optional(),
  flag_reason: z.string().max(MAX_NOTE_LENGTH).default(""),
});
type Rest = z.infer<typeof restSchema>;

function checked<T>(schema: z.ZodType<T>, value: unknown, prefix = ""): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const issues = parsed.error.issues.slice(0, 3).map(({ path, message }) => `${prefix}${path.join(".")}: ${message}`);
  throw new RowProblem(`the exported row is damaged: ${issues.join("; ")}`);
}

/** A row's filled cells, as they were before they were made safe for a spreadsheet. */
function cellsOf(record: JsonObject): JsonObject {
  const filled = Object.entries(record).filter(([, value]) => value !== "" && value !== null);
  return Object.fromEntries(
    filled.map(([name, value]) => [name, typeof value === "string" ? unescapeFormula(value) : value]),
  );
}

/** Reads a column that is no field with a field's reader, and names that column where it is wrong. */
function readAs<T>(cells: JsonObject, column: string, read: (fields: Fields, field: "score") => T): T {
  try {
    return read({ score: cells[column], decimal_mark: cells.decimal_mark }, "score");
  } catch (error) {
    throw error instanceof RowProblem ? new RowProblem(error.message.replace("score", column)) : error;
  }
}

function trialOf(cells: JsonObject, rest: Rest, factors: string[]): Omit<Trial, "id" | "record"> {
  const read = readTrial({
    ...Object.fromEntries(fieldEntries(cells)),
    outcome: "unscored",
    error: null,
    scorer: null,
    gold: listIn(cells.gold),
    answer: cells.answer ?? (readAs(cells, "answer_chars", readNumber) === 0 ? "" : null),
    // An estimate is made again, so that it stays marked and follows the study's prices.
    cost: booleanOf(cells.cost_estimated ?? null) ? null : cells.cost,
  });
  const own = factors.flatMap((name): [string, string][] => {
    const value = factorValue(cells[name]);
    return value === undefined ? [] : [[name, value]];
  });
  return {
    ...read,
    condition: { ...read.condition, ...Object.fromEntries(own) },
    outcome: read.score && "pass_mark" in cells ? "unscored" : rest.logged,
    error: rest.error ?? null,
    scorer: rest.scorer ?? null,
  };
}

/** As much of the study's settings as bears on this row. */
function gradingOf(cells: JsonObject, { score, condition }: Trial): Grading {
  const mark = readAs(cells, "pass_mark", readNumber);
  const input = readAs(cells, "price_input", readNumber);
  const output = readAs(cells, "price_output", readNumber);
  return {
    passMarks: mark === null ? {} : { [scaleName(score ?? UNIT_SCALE)]: mark },
    emptyAsError: false,
    prices: input === null ? undefined : { [condition.model]: checked(priceSchema, { input, output }, "price_") },
  };
}

function flagsOf(
  { flag: state, flag_proposed: proposed, flag_reason: reason }: Rest,
  trialId: string,
  createdAt: string,
): CarriedFlag[] {
  if (state === undefined || proposed === undefined) return [];
  const upheld = state === "upheld";
  const id = contentId(`${trialId} flag`, FLAG_ID_CHARS);
  const events: CarriedFlag["events"] = upheld ? [{ type: "uphold", author: AUTHOR, note: "", createdAt }] : [];
  return [{ id, proposed, reason, author: AUTHOR, state, precedence: upheld ? 1 : null, createdAt, events }];
}

/** A history that gives the row's three outcomes: our scorer's decision where it agrees with the row, else the row's word. */
function historyOf(trial: Trial, rest: Rest, grading: Grading): History {
  const createdAt = new Date().toISOString();
  const flags = flagsOf(rest, trial.id, createdAt);
  const inputs = {
    ...trial,
    empty: isEmpty(trial),
    superseded: false,
    flags: flags.map((flag) => ({ ...flag, changedAt: 0 })),
  };
  const stateWith = (decision: Decision | null) => deriveState({ ...inputs, decision }, grading);
  const ours = scoreTrial(trial, trial.condition.probe);
  const decision = stateWith(ours).rescored === rest.rescored ? ours : decisionAsExported(rest);
  const state = stateWith(decision);
  if (state.logged !== rest.logged || state.rescored !== rest.rescored || state.reviewed !== rest.outcome) {
    throw new RowProblem(
      `outcome, logged and rescored are ${rest.outcome}, ${rest.logged} and ${rest.rescored}, but the rest of the row makes ` +
        `them ${state.reviewed}, ${state.logged} and ${state.rescored}. To read an edited export by its outcome, add --format native`,
    );
  }
  return { decisions: decision ? [{ ...decision, createdAt }] : [], flags, grading };
}

function decisionAsExported({ scorer, rescored }: Rest): Decision {
  return {
    scorer: scorer ?? FLAT_FORMAT,
    version: 0,
    outcome: rescored === "error" ? "unscored" : rescored,
    rule: "as-exported",
    reason: "scored so in the study that it was exported from",
    spans: [],
    unsure: false,
    partial: false,
  };
}

function runOf(cells: JsonObject): CarriedRun {
  const time = readAs(cells, "run_at", readTime);
  const run = {
    label: textOf(cells.run),
    at: time === null ? undefined : new Date(time).toISOString(),
    order: readAs(cells, "run_order", readNumber),
    commit: textOf(cells.run_commit) ?? null,
    note: textOf(cells.run_note) ?? null,
  };
  return checked(runSchema, run, "run_");
}

/** What `rotmap export --format flat-csv` writes, also once pandas, R or a spreadsheet has saved it again. */
export const flatExport: Format = {
  name: FLAT_FORMAT,
  open(file, sample, options) {
    const { table } = sample;
    const columns = columnsOf(sample);
    if (!table || !TELLING.every((column) => columns.includes(column))) return null;
    refuseRemapping(options);
    const known: readonly string[] = FLAT_COLUMNS;
    const factors = columns.filter((column) => !known.includes(column) && isFactorName(column));
    const mark = decimalMark(sample)?.read({}, {});

    async function* rows(records: AsyncIterable<RecordLine>): AsyncGenerator<Row> {
      const idOf = trialIds(file, {});
      function toRow(line: number, record: JsonObject): Row {
        const cells = cellsOf({ ...record, decimal_mark: mark ?? null });
        const rest = checked(restSchema, cells);
        const trial = {
          ...trialOf(cells, rest, factors),
          id: idOf({ rotmap_export: 1, id: cells.id ?? null }),
          record,
        };
        const history = historyOf(trial, rest, gradingOf(cells, trial));
        return { line, trial, history: { ...history, run: runOf(cells), abridged: true } };
      }
      for await (const read of records)
        yield "problem" in read ? read : orProblem(read.line, () => toRow(read.line, read.record));
    }
    return {
      format: FLAT_FORMAT,
      context: {},
      notes: [...table.notes],
      factors: factors.map((name) => ({ name, column: null })),
      rows: () => rows(table.records()),
    };
  },
};
