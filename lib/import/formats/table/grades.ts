import { parseScale, type Scale } from "@/lib/core/trial";
import { ANOTHER_SCALE, ask, askScale, type Choice, mapping, offer, type Question, setting } from "../question";
import { eachColumn, type Guesses } from "./guesses";
import { NAMES, NOT_A_GRADE } from "./names";
import type { Column } from "./survey";

/** A few stray values leave a column what it is; their rows are reported. */
const MOST = 0.8;
const USUAL_TOPS = [5, 10, 100];
const GRADED = /(^|_)(score|rating|grade|points)$/;

/** A score among the settings, or of how alike two parts of the prompt are, is no grade of the reply. */
function describesInput(column: Column): boolean {
  return (
    /(^|\.)(config|configuration|settings|params|parameters|inputs?)\./i.test(column.path) ||
    column.is(/^((needle|haystack|question|distractor)_)+similarity$/)
  );
}

function candidates(guesses: Guesses, names: RegExp[]): Column[] {
  return guesses
    .named(names)
    .filter(
      (column) =>
        !column.outer && column.filled > 0 && !describesInput(column) && !NOT_A_GRADE.test(column.names.at(-1) ?? ""),
    );
}

function holdsVerdicts(guesses: Guesses, column: Column): boolean {
  if (column.is(/^outcome$/)) return true;
  if (column.is(GRADED) && column.numbers > 0 && !guesses.isOpen("score_max")) return false;
  const { min, max, whole } = guesses.range(column);
  const graded = min < 0 || max > 1 || !whole;
  return !graded && column.outcomes > 0 && column.outcomes + column.failedCalls >= column.filled * MOST;
}

function askVerdict(text: string, choices: Choice[]): Question {
  return ask(text, choices, "import the rows unscored", { outcome: "", score: "" });
}

/** Finds the verdict and the graded score. */
export function guessGrades(guesses: Guesses): void {
  const scoreMapped = guesses.columns.has("score");
  if (guesses.isOpen("outcome")) guessOutcome(guesses, scoreMapped);
  const decided = !guesses.isOpen("outcome") && guesses.options.set.outcome !== "";
  const scores = candidates(guesses, NAMES.score).filter(
    (column) => column.numbers >= column.filled * MOST && !(decided && holdsVerdicts(guesses, column)),
  );
  const [first, second] = scores;
  if (guesses.isOpen("score") && first) {
    const chosen = second ? scores.find((column) => column.is(/^score$/)) : first;
    if (chosen) guesses.use("score", chosen);
    else if (decided)
      guesses.notes.push(offer("Several columns hold scores, and none was read.", ...eachColumn("score", scores)));
    else
      guesses.questions.push(
        ask("Several columns hold scores. Which one counts?", eachColumn("score", scores), "leave the scores unread", {
          score: "",
        }),
      );
    if (!chosen) for (const column of scores) guesses.take(column);
  }
  inferScale(guesses, decided && !scoreMapped);
}

function guessOutcome(guesses: Guesses, scoreMapped: boolean): void {
  const verdicts = candidates(guesses, [/^outcome$/, ...NAMES.outcome, /^status$/]).filter((column) =>
    holdsVerdicts(guesses, column),
  );
  const [first] = verdicts;
  if (!first) return;
  if (first.is(/^outcome$/)) {
    guesses.use("outcome", first);
    return;
  }
  if (verdicts.some((column) => column.verdictHash !== first.verdictHash)) {
    if (scoreMapped) return;
    const counts = verdicts.map((column) => `${column.shown} passes ${column.passes}`).join(", ");
    guesses.questions.push(
      askVerdict(
        `Which column is the verdict? They disagree: ${counts} of ${guesses.survey.rows} rows.`,
        eachColumn("outcome", verdicts),
      ),
    );
    for (const column of verdicts) guesses.take(column);
  } else if (
    verdicts.every((column) => column.is(/^(judge_|llm_)?(score|rating)$/) && column.numeric && column.failures === 0)
  ) {
    const scale = setting("It is the bottom of a scale from 1 to 10", { score_min: "1", score_max: "10" });
    if (guesses.native) {
      guesses.use("outcome", first);
      guesses.notes.push(offer(`Every ${first.shown} is 1, which was read as a pass.`, scale));
      return;
    }
    guesses.take(first);
    guesses.questions.push(
      askVerdict(`Every ${first.shown} is 1: is that a pass, or the bottom of a scale?`, [
        mapping("outcome", first.path, "A pass"),
        scale,
      ]),
    );
  } else guesses.use("outcome", first);
}

/**
 * The study's scale, where the scores fit just one. A file's lowest and highest scores are chance, so they outrank it
 * only as percentages or fractions, which are another judge's.
 */
function studyScale(guesses: Guesses, column: Column): Scale | undefined {
  const { min, max, whole } = guesses.range(column);
  const top = column.percents > 0 ? 100 : max <= 1 && !whole ? 1 : max === 10 ? 10 : null;
  const [only, another] = (guesses.options.scales ?? [])
    .flatMap((name) => parseScale(name) ?? [])
    .filter((scale) => scale.min <= min && max <= scale.max && scale.max === (top ?? scale.max));
  return another ? undefined : only;
}

function scaleOf(guesses: Guesses, column: Column): [min: number, max: number] | null {
  const { min, max, whole } = guesses.range(column);
  if (min < 0) return null;
  if (column.percents > 0) return [0, 100];
  if (max <= 1) return [0, 1];
  if (max === 10) return [min === 1 && whole ? 1 : 0, 10];
  if (guesses.passMark !== null) {
    const top = Math.max(max, guesses.passMark);
    return [0, USUAL_TOPS.find((usual) => usual >= top) ?? top];
  }
  return max > 50 && max <= 100 ? [0, 100] : null;
}

/** `optional`: another column gives the verdict, so a score on an unknown scale need not hold up the import. */
function inferScale(guesses: Guesses, optional: boolean): void {
  const column = guesses.columns.get("score");
  if (!column) return;
  if (column.percents > 0) {
    guesses.steps.push((fields) => {
      if (typeof fields.score === "string") fields.score = fields.score.replace(/\s*%\s*$/, "");
    });
  }
  if (!guesses.isOpen("score_max") || column.numbers === 0) return;
  const { min, max } = guesses.range(column);
  const known = optional ? undefined : studyScale(guesses, column);
  const scale = known ? ([known.min, known.max] as const) : scaleOf(guesses, column);
  const runs = `${column.shown} runs from ${min} to ${max}`;
  if (scale) {
    const note = offer(
      `${runs}, and was read as a score from ${scale[0]} to ${scale[1]}${known ? ", as the study's are" : ""}.`,
      ANOTHER_SCALE,
    );
    guesses.infer({ score_min: scale[0], score_max: scale[1] }, note);
    return;
  }
  if (optional) {
    guesses.columns.delete("score");
    guesses.notes.push(offer(`${runs}, on a scale that is not certain, so it was not read.`, ANOTHER_SCALE));
  } else guesses.questions.push(askScale(`What are the worst and the best score? ${runs}.`));
}

/** Trials are only left ungraded when no column could be their verdict. */
export function askForVerdict(guesses: Guesses): void {
  const asked = guesses.isAsked("score");
  if (asked || !guesses.isOpen("outcome") || !guesses.isOpen("score") || !guesses.isOpen("scorer")) return;
  const likely = guesses.unused.filter(
    (column) => !column.outer && column.binary && column.passes > 0 && column.failures > 0,
  );
  const unread = guesses
    .named([/^(is_)?(correct|passed|pass|verdict|grade|result)$/])
    .filter((column) => column.filled > 0 && !column.outer);
  const [odd] = unread;
  if (likely.length > 0)
    guesses.questions.push(askVerdict("Which column is the verdict?", eachColumn("outcome", likely)));
  else if (odd) {
    guesses.questions.push(
      askVerdict(`What is ${odd.shown}? Its values do not spell passes and failures.`, [
        ...(odd.numbers > 0 ? [mapping("score", odd.path, "A score")] : []),
        mapping("gold", odd.path, "The expected answer"),
        mapping("answer", odd.path, "The reply"),
      ]),
    );
  }
}
