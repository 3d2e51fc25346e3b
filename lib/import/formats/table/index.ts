import { FACTORS } from "@/lib/core/condition";
import type { Table } from "../containers/table";
import { FIELDS, type Fields } from "../fields/fields";
import { mappingOf, type Overrides, readOverrides, withPathFactors } from "../fields/options";
import { type JsonObject, valueAt } from "../json/object";
import { quoted } from "../problem";
import { readRecords, type RecordFormat } from "../reading";
import type { Format, Opened, SourceFile } from "../types";
import { guessAnswers, guessErrors } from "./answers";
import type { Column } from "./column";
import { askForModel, guessCondition, guessFactors, guessVariant, noteUnreadLengths } from "./factors";
import { askForVerdict, guessGrades } from "./grades";
import { MEASURED } from "./names";
import { notTrials } from "./not-trials";
import { pathFactors } from "./path";
import { Plan } from "./plan";
import { type Survey, surveyTable } from "./survey";
import { twinSlots } from "./twins";
import { askForDecimalMark, inferDecimalMark, inferDepth, inferLength } from "./units";

/** What goes into ids from outside the records. It is worked out without the flags, so that remapping keeps ids. */
function outerFactors(file: SourceFile, survey: Survey): { path: Fields; envelope: Record<string, string> } {
  const plan = new Plan(survey, { map: [], set: {}, context: {} });
  guessFactors(plan);
  guessCondition(plan);
  const path = pathFactors(file);
  const envelope: Record<string, string> = {};
  for (const factor of FACTORS) {
    const column = plan.columns.get(factor);
    const counted = factor === "length" && column?.is(MEASURED.tokens) && !column.ranges.count.round;
    if (column && !counted) path[factor] = undefined;
    if (column?.outer) envelope[factor] = [...column.values].join();
  }
  const unused = plan.unused;
  guessVariant(plan, undefined);
  const runs = unused.filter((column) => column.outer && !plan.unused.includes(column));
  if (runs.length > 0) envelope.run = runs.flatMap((column) => [...column.values]).join(" / ");
  if (path.length === undefined) path.length_unit = undefined;
  return { path, envelope };
}

function planFor(file: SourceFile, table: Table, survey: Survey, flags: Overrides, passMark?: number | null): Plan {
  const { path, envelope } = outerFactors(file, survey);
  const { variant, length_unit: unit, ...factors } = path;
  const replaced = "length" in flags.set || flags.map.some(([field]) => field === "length");
  const overrides = withPathFactors(flags, { ...factors, length_unit: replaced ? null : unit });
  const context = { ...envelope, ...(typeof variant === "string" && { variant }), ...overrides.context };
  const plan = new Plan(survey, { ...overrides, context }, passMark);
  for (const field of overrides.fromPath ?? []) {
    plan.notes.push(
      `The ${field} ${quoted(overrides.set[field] ?? null)} was taken from the path. Use --set ${field}=VALUE for another.`,
    );
  }
  inferDecimalMark(plan, table.separator === ";");
  guessFactors(plan);
  guessCondition(plan);
  askForModel(plan);
  guessAnswers(plan);
  guessErrors(plan);
  guessGrades(plan);
  inferLength(plan);
  inferDepth(plan);
  askForDecimalMark(plan);
  askForVerdict(plan);
  guessVariant(plan, variant);
  noteUnreadLengths(plan);
  return plan;
}

function fieldsOf(plan: Plan, envelope: JsonObject): RecordFormat["fields"] {
  return (record, overridden) => {
    const cell = (column: Column) => valueAt(column.outer ? envelope : record, column.path) ?? null;
    const fields = { ...plan.constants };
    for (const [field, column] of plan.columns) fields[field] = cell(column);
    for (const field of FIELDS) if (overridden[field] !== undefined) fields[field] = overridden[field];
    for (const step of plan.steps) step(fields, cell);
    return fields;
  };
}

function open(file: SourceFile, table: Table, plan: Plan, forced: boolean): Opened {
  const columns = plan.survey.columns.map((column) => column.path);
  const read = [...plan.columns];
  const own = {
    ...Object.fromEntries(
      Object.entries(plan.constants).map(([field, value]) => [field, `(${quoted(value)}, inferred)`]),
    ),
    ...Object.fromEntries(read.map(([field, column]) => [field, column.path])),
    ...plan.derived,
  };
  const layout = { columns, mapping: mappingOf(own, plan.overrides) };
  const skipped = forced ? null : notTrials(plan);
  if (skipped !== null) return { skipped, ...layout };
  if (plan.questions.length > 0) return { question: plan.questions.join(" "), ...layout };

  const guessed = read.filter(
    ([field, column]) => column.path !== field && !plan.overrides.map.some(([mapped]) => mapped === field),
  );
  const guesses = guessed.map(([field, column]) => `${field} from ${column.shown}`).join(", ");
  const notes = [
    ...table.notes,
    ...(guesses ? [`Read ${guesses}. Use --map FIELD=COLUMN to correct this.`] : []),
    ...plan.notes,
  ];
  // No record has a column of the envelope, so those are not looked for in them.
  const map = plan.overrides.map.filter(([field]) => !plan.columns.get(field)?.outer);
  const format: RecordFormat = {
    name: "table",
    records() {
      format.slot = twinSlots(file);
      return table.records();
    },
    fields: fieldsOf(plan, table.envelope),
    mapping: own,
    columns,
  };
  return { reading: readRecords(format, file, { ...plan.overrides, map }, notes) };
}

/** Any table of trials. It infers only what the whole file makes certain, and asks about the rest. */
export const table: Format = {
  name: "table",
  async open(file, sample, options) {
    if (!sample.table || sample.records.length === 0) return null;
    const plan = planFor(file, sample.table, await surveyTable(sample.table), readOverrides(options), options.passMark);
    // A pass mark for native rows says that they are trials, even if each model has only one.
    const meant = options.format === "table" || (plan.native && plan.passMark !== null);
    return open(file, sample.table, plan, meant && file.named);
  },
};
