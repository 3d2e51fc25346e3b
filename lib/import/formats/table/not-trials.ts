import { listColumns } from "../describe";
import type { Field } from "../fields/fields";
import type { Column } from "./column";
import { NAMES } from "./names";
import type { Plan } from "./plan";

const STATISTIC = /(^|_)(mean|avg|average|median|std|stdev|stderr|sem|ci|rate)(_|$)/;
const ACCURACY = /(^|_)(accuracy|acc)(_|$)/;
const COUNT =
  /^(n|count|total|trials|samples|(n|num|total)_(trials|samples|examples|runs|questions|correct|passed|total))$/;
const ADVICE = "If each row is one trial, add --map outcome=COLUMN or --map score=COLUMN";

/** What a table is, when its rows are not trials. */
export function notTrials(plan: Plan): string | null {
  const all = plan.survey.columns.filter((column) => !column.outer);
  const isMapped = (field: Field) => plan.columns.has(field) && plan.overrides.map.some(([own]) => own === field);
  if (isMapped("outcome") || isMapped("score") || isMapped("answer")) return null;
  const has = (field: Field) => plan.columns.has(field);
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
      plan.columns.get("model")?.values.size === plan.survey.rows;
    const totals = counts && (scores || some(NAMES.outcome, (column) => column.numeric));
    if (averaged || ranking || totals) return `a table of aggregates, not of single trials ${listed}. ${ADVICE}`;
    if (all.filter((column) => /^\d+(\.\d+)?[km%]?$/i.test(column.path) && column.numeric).length >= 2) {
      return `a summary grid of aggregates, with a column for each length or depth ${listed}`;
    }
  }
  const model = has("model") || !plan.isOpen("model");
  if ((verdicts || scores) && (model || placed || has("question") || some([/^outcome$/]))) return null;
  if (
    model &&
    (placed || has("gold")) &&
    (some([/^(answer|result|verdict|grade)$/]) ||
      plan.unused.some((column) => column.binary && !column.outer && column.passes > 0 && column.failures > 0))
  )
    return null;
  if (has("question") && (has("gold") || some([/^answer$/])))
    return `a set of questions with no model's replies or verdicts ${listed}`;
  const what = plan.survey.rows === 1 ? "a single record, such as settings or a summary," : "a table";
  return `${what} with no sign of a model's answers or verdicts ${listed}. ${ADVICE}`;
}
