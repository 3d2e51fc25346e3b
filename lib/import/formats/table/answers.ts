import type { Json } from "@/lib/core/trial";
import { plainName } from "../columns";
import { looseColumn } from "../engine/sources";
import { booleanOf, FAILED_CALL, isNothing, listIn, mentionsError, outcomeOf } from "../fields/spellings";
import { ask, mapping, offer, setting } from "../question";
import { eachColumn, type Guesses } from "./guesses";
import { replyOwner } from "./layouts";
import { CALL_STATUS, NAMES } from "./names";
import type { Column } from "./survey";

const GOOD_STATUS = /^(ok|success|succeeded|completed?|done|finished|200)$/i;
const BAD_STATUS = /error|fail|time_?d?[ _]?out|limit|exception|cancel|skip|^[45]\d\d$/i;

/** Finds the reply and the expected answer. A column called `answer` is whichever of them no other column is. */
export function guessAnswers(guesses: Guesses, reply?: string): void {
  guesses.guess(
    "answer",
    [/./],
    (column) => column.path === reply && !Object.values(guesses.options.map).includes(reply),
  );
  guesses.guess("answer", NAMES.answer, (column) => column.lists === 0 && !column.outer);
  guesses.guess("gold", NAMES.gold, (column) => column.filled > 0);
  const [column] = guesses.named([/^answer$/]);
  const noReply = guesses.isOpen("answer");
  const noGold = guesses.isOpen("gold");
  if (column && noReply && noGold && !guesses.native && guesses.named([/^(outcome|needle)$/]).length === 0) {
    guesses.take(column);
    guesses.questions.push(
      ask(
        `Is ${column.shown} the model's reply or the expected answer?`,
        [mapping("answer", column.path, "The reply"), mapping("gold", column.path, "The expected answer")],
        "leave it unread",
        { answer: "", gold: "" },
      ),
    );
  } else if (column && (noReply || noGold)) {
    guesses.use(noReply ? "answer" : "gold", column);
    guesses.notes.push(
      `${column.shown} was read as ${noReply ? "the model's reply" : "the expected answer, as another column is the reply"}.`,
    );
  }
  if (guesses.isOpen("answer") && !guesses.isAsked("answer")) guessOtherReply(guesses);
  guesses.guess("gold", [/^needle$/], (own) => own.filled > 0 && !own.binary);
  readGoldLists(guesses);
}

/** A reply that is a list or an object, or whose column bears its model's name. */
function guessOtherReply(guesses: Guesses): void {
  const inRows = guesses.unused.filter((column) => !column.outer && column.filled > 0);
  const named = inRows.filter((column) => replyOwner(column.path) !== undefined && !column.binary);
  const tops = guesses.survey.columns
    .filter((column) => !column.outer && (column.lists > 0 || column.path.includes(".")))
    .map(({ path }) => path.split(".")[0] ?? "");
  const structured = tops.find(
    (top) =>
      [...NAMES.answer, /^answer$/].some((name) => name.test(plainName(top))) &&
      top !== guesses.columns.get("gold")?.path,
  );
  if (structured !== undefined) guesses.derived.answer = looseColumn(structured);
  else if (named.length > 1)
    guesses.notes.push(offer("Several columns hold replies, and none was read.", ...eachColumn("answer", named)));
  else if (named[0]) guesses.use("answer", named[0]);
}

function readGoldLists(guesses: Guesses): void {
  const column = guesses.columns.get("gold");
  if (!column) return;
  const barred = column.is(/s$/) && !column.every((value) => !value.includes("|"));
  if (barred) guesses.notes.push(`${column.shown} was split at "|" into several expected answers.`);
  guesses.steps.push((fields) => {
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

function signsOfFailure(guesses: Guesses): Sign[] {
  const inRows = (names: RegExp[]) => guesses.named(names).filter((column) => !column.outer);
  const flagged = (column: Column, when: boolean): Sign => [
    column,
    (value) => (booleanOf(value) === when ? `${column.path} is ${when}` : null),
  ];
  const isStatus = (column: Column) => column.every((value) => GOOD_STATUS.test(value) || BAD_STATUS.test(value));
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
        (value) => (typeof value !== "object" && BAD_STATUS.test(String(value)) ? String(value) : null),
      ]),
  ];
}

/** A failed call is an error, whatever its verdict column says. */
export function guessErrors(guesses: Guesses): void {
  if (!guesses.isOpen("error")) return;
  const signs = signsOfFailure(guesses);
  for (const [column] of signs) guesses.take(column);
  if (signs.length > 0) {
    guesses.notes.push(
      `Rows that ${signs.map(([column]) => column.shown).join(" or ")} marks as failed calls are errors, not failures.`,
    );
  }
  const [unclear] = guesses
    .named([/^(failed|is_failed|failure)$/])
    .filter((column) => column.binary && column.passes > 0);
  if (unclear) {
    guesses.take(unclear);
    guesses.questions.push(
      ask(`Does ${unclear.shown} mark failed calls?`, [mapping("error", unclear.path, "It does")], "no call failed", {
        error: "",
      }),
    );
  }
  const replies = guesses.columns.get("answer");
  if (replies?.failedCalls) {
    guesses.notes.push(
      offer(
        `${replies.failedCalls} answers begin like an error message. Unless they passed or an error was the expected answer, they were read as failed calls.`,
        setting("Keep their verdicts", { error: "" }),
      ),
    );
  }
  const paths = signs.map(([column]) => column.path);
  guesses.derived.error = {
    from: paths.length > 1 ? `(${paths.join(" or ")})` : paths[0],
    read(record, { answer, gold = null, outcome = null }) {
      const written = [outcome, outcomeOf(outcome) === "pass" || mentionsError(gold) ? null : answer].find(
        (text) => typeof text === "string" && FAILED_CALL.test(text),
      );
      return (
        signs.map(([column, error]) => error(guesses.cell(record, column))).find((error) => error !== null) ?? written
      );
    },
  };
}
