import type { Json } from "@/lib/core/trial";
import { booleanOf, isNothing, listIn, outcomeOf } from "../fields/spellings";
import { type Column, FAILED_CALL } from "./column";
import { CALL_STATUS, NAMES } from "./names";
import type { Plan } from "./plan";

const CALL_WORKED = /^(ok|success|succeeded|completed?|done|finished|200)$/i;
const CALL_FAILED = /error|fail|time_?d?[ _]?out|limit|exception|cancel|^[45]\d\d$/i;

/** Finds the reply and the expected answer. A column called `answer` is whichever of them no other column is. */
export function guessAnswers(plan: Plan): void {
  plan.guess("answer", NAMES.answer, (column) => column.lists === 0 && !column.outer);
  plan.guess("gold", NAMES.gold, (column) => column.filled > 0);
  const [column] = plan.named([/^answer$/]);
  const noReply = plan.isOpen("answer");
  const noGold = plan.isOpen("gold");
  if (column && noReply && noGold && !plan.native && plan.named([/^(outcome|needle)$/]).length === 0) {
    plan.take(column);
    plan.questions.push(
      `Is ${column.shown} the model's reply or the expected answer? Add --map answer=${column.typed} for the reply, or --map gold=${column.typed}.`,
    );
  } else if (column && (noReply || noGold)) {
    plan.use(noReply ? "answer" : "gold", column);
    plan.notes.push(
      `${column.shown} was read as ${noReply ? "the model's reply" : "the expected answer, as another column is the reply"}.`,
    );
  }
  plan.guess("gold", [/^needle$/], (own) => own.filled > 0 && !own.binary);
  readGoldLists(plan);
}

function readGoldLists(plan: Plan): void {
  const column = plan.columns.get("gold");
  if (!column) return;
  const barred = column.is(/s$/) && !column.every((value) => !value.includes("|"));
  if (barred) plan.notes.push(`${column.shown} was split at "|" into several expected answers.`);
  plan.steps.push((fields) => {
    const gold = listIn(fields.gold);
    fields.gold =
      barred && typeof gold === "string" && gold.includes("|")
        ? gold
            .split("|")
            .map((part) => part.trim())
            .filter(Boolean)
        : gold;
  });
}

type Sign = [column: Column, error: (value: Json) => Json];

function signsOfFailure(plan: Plan): Sign[] {
  const inRows = (names: RegExp[]) => plan.named(names).filter((column) => !column.outer);
  const flagged = (column: Column, when: boolean): Sign => [
    column,
    (value) => (booleanOf(value) === when ? `${column.path} is ${when}` : null),
  ];
  const isStatus = (column: Column) => column.every((value) => CALL_WORKED.test(value) || CALL_FAILED.test(value));
  return [
    // A number called `error` or `timeout` is a distance or a limit, unless it is an HTTP status.
    ...inRows(NAMES.error)
      .filter(
        (column) =>
          column.binary ||
          !column.numeric ||
          (column.is(/err/) && column.every((value) => /^(0|[45]\d\d)$/.test(value))),
      )
      .map((column): Sign =>
        column.binary
          ? flagged(column, true)
          : [column, (value) => (isNothing(value) || booleanOf(value) === false ? null : value)],
      ),
    ...inRows([/^(api|call|request|http)_(ok|success|succeeded)$/])
      .filter((column) => column.binary)
      .map((column) => flagged(column, false)),
    ...inRows([/^(finish|stop)_reason$/])
      .filter((column) => column.values.has("error"))
      .map((column): Sign => [column, (value) => (value === "error" ? `${column.path} is error` : null)]),
    ...inRows([CALL_STATUS])
      .filter(isStatus)
      .map((column): Sign => [
        column,
        (value) => (typeof value !== "object" && CALL_FAILED.test(String(value)) ? String(value) : null),
      ]),
  ];
}

/** A failed call is an error, whatever its verdict column says. */
export function guessErrors(plan: Plan): void {
  if (!plan.isOpen("error")) return;
  const signs = signsOfFailure(plan);
  for (const [column] of signs) plan.take(column);
  const [first, second] = signs.map(([column]) => column);
  if (first) {
    plan.derived.error = second ? `(${signs.map(([column]) => column.path).join(" or ")})` : first.path;
    plan.notes.push(
      `Rows that ${signs.map(([column]) => column.shown).join(" or ")} marks as failed calls are errors, not failures.`,
    );
  }
  const [unclear] = plan.named([/^(failed|is_failed|failure)$/]).filter((column) => column.binary && column.passes > 0);
  if (unclear) {
    plan.take(unclear);
    plan.questions.push(
      `Does ${unclear.shown} mark failed calls? Add --map error=${unclear.typed} if so, or --set error= if not.`,
    );
  }
  const replies = plan.columns.get("answer");
  if (replies?.failedCalls) {
    plan.notes.push(
      `${replies.failedCalls} answers begin like an error message. Unless they passed, they were read as failed calls. Use --set error= to keep their verdicts.`,
    );
  }
  plan.steps.push((fields, cell) => {
    const { answer, outcome = null } = fields;
    const written = [outcome, outcomeOf(outcome) === "pass" ? null : answer].find(
      (text) => typeof text === "string" && FAILED_CALL.test(text),
    );
    fields.error = signs.map(([column, error]) => error(cell(column))).find((error) => error !== null) ?? written;
  });
}
