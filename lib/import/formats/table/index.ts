import { FACTORS } from "@/lib/core/condition";
import type { Table } from "../containers/table";
import { listColumns } from "../describe";
import { FailedCalls } from "../engine/failed-calls";
import { type FileSpec, openFile } from "../engine/open-file";
import { isOverridden, withoutMapOf } from "../engine/overrides";
import { textOrEmpty } from "../engine/records";
import { derived, fromPath, type Sources } from "../engine/sources";
import { usageSources } from "../engine/usage";
import { type Field, fieldEntries, FIELDS, type Fields } from "../fields/fields";
import type { JsonObject } from "../json/object";
import { quoted } from "../problem";
import { offer, setting, typing } from "../question";
import type { Format, ReadOptions, SourceFile, Unopened } from "../types";
import { guessAnswers, guessErrors } from "./answers";
import { askForModel, guessCondition, guessFactors, guessVariant, noteUnreadLengths } from "./factors";
import { askForVerdict, guessGrades } from "./grades";
import { Guesses } from "./guesses";
import { oneTrialToARow } from "./layouts";
import { MEASURED, NAMES } from "./names";
import { pathFactors, twinSlots } from "./path";
import { type Column, type Survey, surveyTable } from "./survey";
import { askForDecimalMark, inferDecimalMark, inferDepth, inferLength } from "./units";

const STATISTIC = /(^|_)(mean|avg|average|median|std|stdev|stderr|sem|ci|rate)(_|$)/;
const ACCURACY = /(^|_)(accuracy|acc)(_|$)/;
const COUNT =
  /^(n|count|total|trials|samples|(n|num|total)_(trials|samples|examples|runs|questions|correct|passed|total))$/;
const ADVICE = "If each row is one trial, add --map outcome=COLUMN or --map score=COLUMN";

/** What goes into ids from outside the records. It is worked out with no options, so that remapping keeps ids. */
function outerFactors(file: SourceFile, survey: Survey): { path: Fields; envelope: Record<string, string> } {
  const guesses = new Guesses(survey, { map: {}, set: {} });
  guessFactors(guesses);
  guessCondition(guesses);
  const path = pathFactors(file);
  const envelope: Record<string, string> = {};
  for (const factor of FACTORS) {
    const column = guesses.columns.get(factor);
    const counted = factor === "length" && column?.is(MEASURED.tokens) && !column.ranges.count.round;
    if (column && !counted) path[factor] = undefined;
    if (column?.outer) envelope[factor] = [...column.values].join();
  }
  const unused = guesses.unused;
  guessVariant(guesses, undefined);
  const runs = unused.filter((column) => column.outer && !guesses.unused.includes(column));
  if (runs.length > 0) envelope.run = runs.flatMap((column) => [...column.values]).join(" / ");
  if (path.length === undefined) path.length_unit = undefined;
  return { path, envelope };
}

function guessAll(
  table: Table,
  reply: string | undefined,
  survey: Survey,
  path: Fields,
  options: ReadOptions,
): Guesses {
  const { variant, length_unit: unit, ...factors } = path;
  const guesses = new Guesses(survey, options, {
    ...factors,
    length_unit: isOverridden(options, "length") ? undefined : unit,
  });
  for (const field of FIELDS) {
    const value = guesses.path[field];
    if (value === undefined || isOverridden(options, field)) continue;
    guesses.notes.push(
      offer(`The ${field} ${quoted(value)} was taken from the path.`, typing("Give another", field, "name")),
    );
  }
  const [, model, length] = /^(.+)-(\d+k)$/i.exec(textOrEmpty(guesses.path.model)) ?? [];
  if (model && length && !isOverridden(options, "model") && !guesses.path.length && !isOverridden(options, "length")) {
    guesses.notes.push(
      offer(`${length} was read as part of the model's name.`, setting("It is the length tested", { model, length })),
    );
  }
  inferDecimalMark(guesses, table.separator === ";");
  guessFactors(guesses);
  guessCondition(guesses);
  askForModel(guesses);
  guessAnswers(guesses, reply);
  guessErrors(guesses);
  guessGrades(guesses);
  inferLength(guesses);
  inferDepth(guesses);
  askForDecimalMark(guesses);
  askForVerdict(guesses);
  guessVariant(guesses, variant);
  noteUnreadLengths(guesses);
  return guesses;
}

/** What a table is, when its rows are not trials. */
function notTrials(guesses: Guesses): string | null {
  const all = guesses.survey.columns.filter((column) => !column.outer);
  const isMapped = (field: Field) => guesses.columns.has(field) && field in guesses.options.map;
  if (isMapped("outcome") || isMapped("score") || isMapped("answer")) return null;
  const has = (field: Field) => guesses.columns.has(field) || (field === "answer" && field in guesses.derived);
  const some = (names: RegExp[], fits: (column: Column) => boolean = () => true) =>
    all.some((column) => names.some((name) => column.is(name)) && fits(column));
  const listed = `(columns: ${listColumns(all.map((column) => column.path)) || "none"})`;
  const placed = has("length") || has("position");
  const counts = some([COUNT], (column) => column.numeric && column.ranges.count.max > 1);
  const verdicts = some(
    [...NAMES.outcome, /^status$/],
    (column) =>
      column.outcomes * 2 > column.filled &&
      (column.binary || !column.numeric) &&
      !(counts && column.numeric && (column.is(ACCURACY) || column.is(STATISTIC))),
  );
  const scores = some(NAMES.score, (column) => column.numbers > 0);

  if (has("answer") && (has("model") || placed || verdicts || scores || has("gold"))) return null;
  if (!verdicts && !has("answer")) {
    const averaged =
      some([ACCURACY], (column) => column.numeric) ||
      some([STATISTIC], (column) => column.numeric && (!scores || NAMES.score.some((name) => column.is(name))));
    const ranking =
      scores &&
      !placed &&
      !has("item") &&
      !has("question") &&
      guesses.columns.get("model")?.values.size === guesses.survey.rows;
    const totals = counts && (scores || some(NAMES.outcome, (column) => column.numeric));
    if (averaged || ranking || totals) return `a table of aggregates, not of single trials ${listed}. ${ADVICE}`;
    if (all.filter((column) => /^\d+(\.\d+)?[km%]?$/i.test(column.path) && column.numeric).length >= 2) {
      return `a summary grid of aggregates, with a column for each length or depth ${listed}`;
    }
  }
  const model = has("model") || !guesses.isOpen("model");
  if ((verdicts || scores) && (model || placed || has("question") || some([/^outcome$/]))) return null;
  if (
    model &&
    (placed || has("gold")) &&
    (some([/^(answer|result|verdict|grade)$/]) ||
      guesses.unused.some((column) => column.binary && !column.outer && column.passes > 0 && column.failures > 0))
  )
    return null;
  if (has("question") && (has("gold") || some([/^answer$/])))
    return `a set of questions with no model's replies or verdicts ${listed}`;
  const what = guesses.survey.rows === 1 ? "a single record, such as settings or a summary," : "a table";
  return `${what} with no sign of a model's answers or verdicts ${listed}. ${ADVICE}`;
}

function sourcesOf(guesses: Guesses): Sources {
  const sources = usageSources(guesses.survey.columns.filter(({ outer }) => !outer).map(({ path }) => path));
  for (const [field, value] of fieldEntries(guesses.constants)) {
    sources[field] = derived(`${quoted(value)}, inferred`, () => value);
  }
  for (const [field, value] of fieldEntries(guesses.path)) sources[field] = fromPath(value);
  for (const [field, column] of guesses.columns) {
    // A column that `--map` names replaces a value of the path, which still goes into ids.
    sources[field] = {
      from: column.path,
      read: (record) => guesses.cell(record, column),
      constant: guesses.path[field],
    };
  }
  return { ...sources, ...guesses.derived };
}

function adjust(guesses: Guesses, fields: Fields, record: JsonObject): void {
  // The survey also finds a nested column whose name `--map` gives in another spelling.
  for (const [field, column] of guesses.columns) fields[field] ??= guesses.cell(record, column);
  for (const step of guesses.steps) step(fields, record);
}

function guessedColumnNotes({ columns, options }: Guesses): string[] {
  const guessed = [...columns].filter(([field, column]) => column.path !== field && !(field in options.map));
  const list = guessed.map(([field, column]) => `${field} from ${column.shown}`).join(", ");
  return list ? [`Read ${list}. Use --map FIELD=COLUMN to correct this.`] : [];
}

function stopOf(guesses: Guesses, file: SourceFile, columns: string[]): Unopened | undefined {
  // A pass mark for native rows says that they are trials, even if each model has only one.
  const meant = guesses.options.format === "table" || (guesses.native && guesses.passMark !== null);
  const skipped = meant && file.named ? null : notTrials(guesses);
  if (skipped !== null) return { skipped, columns };
  return guesses.questions.length > 0 ? { questions: guesses.questions, columns } : undefined;
}

/** Any table of trials. It infers only what the whole file makes certain, and asks about the rest. */
export const anyTable: Format = {
  name: "table",
  async open(file, { table: rows, records }, options) {
    if (!rows || records.length === 0) return null;
    const { table, reply } = oneTrialToARow(rows, records, options, pathFactors(file).model !== undefined);
    const survey = await surveyTable(table, options.map.collected_at);
    const { path, envelope } = outerFactors(file, survey);
    const guesses = guessAll(table, reply, survey, path, options);
    const columns = survey.columns.map((column) => column.path);
    const spec: FileSpec = {
      format: "table",
      records: () => table.records(),
      sources: sourcesOf(guesses),
      adjust: (fields, record) => adjust(guesses, fields, record),
      failedCalls: () => new FailedCalls(Boolean(guesses.columns.get("answer")?.filled)),
      slots: () => twinSlots(file),
      context: typeof path.variant === "string" ? { ...envelope, variant: path.variant } : envelope,
      notes: [...table.notes, ...guessedColumnNotes(guesses), ...guesses.notes],
      columns,
      stop: stopOf(guesses, file, columns),
    };
    // No record has a column of the envelope, so those are not looked for in them.
    const outer = FIELDS.filter((field) => guesses.columns.get(field)?.outer);
    return openFile(spec, file, withoutMapOf(options, outer));
  },
};
