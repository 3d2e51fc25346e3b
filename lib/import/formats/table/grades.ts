import type { Column } from "./column";
import { NAMES, NOT_A_GRADE } from "./names";
import { eitherFlag, type Plan } from "./plan";

/** A few stray values leave a column what it is; their rows are reported. */
const MOST = 0.8;
const USUAL_TOPS = [5, 10, 100];
const GRADED = /(^|_)(score|rating|grade|points)$/;

function candidates(plan: Plan, names: RegExp[]): Column[] {
  return plan
    .named(names)
    .filter((column) => !column.outer && column.filled > 0 && !NOT_A_GRADE.test(column.names.at(-1) ?? ""));
}

function holdsVerdicts(plan: Plan, column: Column): boolean {
  if (column.is(/^outcome$/)) return true;
  if (column.is(GRADED) && column.numbers > 0 && !plan.isOpen("score_max")) return false;
  const { min, max, whole } = plan.range(column);
  const graded = min < 0 || max > 1 || !whole;
  return !graded && column.outcomes > 0 && column.outcomes + column.failedCalls >= column.filled * MOST;
}

/** Finds the verdict and the graded score. */
export function guessGrades(plan: Plan): void {
  const scoreMapped = plan.columns.has("score");
  if (plan.isOpen("outcome")) guessOutcome(plan, scoreMapped);
  const decided = !plan.isOpen("outcome") && plan.overrides.set.outcome !== "";
  const scores = candidates(plan, NAMES.score).filter(
    (column) => column.numbers >= column.filled * MOST && !(decided && holdsVerdicts(plan, column)),
  );
  const [first, second] = scores;
  if (plan.isOpen("score") && first) {
    const chosen = second ? scores.find((column) => column.is(/^score$/)) : first;
    if (chosen) plan.use("score", chosen);
    else
      (decided ? plan.notes : plan.questions).push(
        `Several columns hold scores. To choose one, add ${eitherFlag("score", scores)}.`,
      );
    if (!chosen) for (const column of scores) plan.take(column);
  }
  inferScale(plan, decided && !scoreMapped);
}

function guessOutcome(plan: Plan, scoreMapped: boolean): void {
  const verdicts = candidates(plan, [/^outcome$/, ...NAMES.outcome, /^status$/]).filter((column) =>
    holdsVerdicts(plan, column),
  );
  const [first] = verdicts;
  if (!first) return;
  if (first.is(/^outcome$/)) {
    plan.use("outcome", first);
    return;
  }
  if (verdicts.some((column) => column.verdictHash !== first.verdictHash)) {
    if (scoreMapped) return;
    const counts = verdicts.map((column) => `${column.shown} passes ${column.passes}`).join(", ");
    plan.questions.push(
      `Which column is the verdict? They disagree: ${counts} of ${plan.survey.rows} rows. Add ${eitherFlag("outcome", verdicts)}.`,
    );
    for (const column of verdicts) plan.take(column);
  } else if (
    verdicts.every((column) => column.is(/^(judge_|llm_)?(score|rating)$/) && column.numeric && column.failures === 0)
  ) {
    const scale = "--set score_min=1 --set score_max=10";
    if (plan.native) {
      plan.use("outcome", first);
      plan.notes.push(`Every ${first.shown} is 1, which was read as a pass. For the bottom of a scale, use ${scale}.`);
      return;
    }
    plan.take(first);
    plan.questions.push(
      `Every ${first.shown} is 1: is that a pass, or the bottom of a scale? Add --map outcome=${first.typed}, or ${scale}.`,
    );
  } else plan.use("outcome", first);
}

function scaleOf(plan: Plan, column: Column): [min: number, max: number] | null {
  const { min, max, whole } = plan.range(column);
  if (min < 0) return null;
  if (column.percents > 0) return [0, 100];
  if (max <= 1) return [0, 1];
  if (max === 10) return [min === 1 && whole ? 1 : 0, 10];
  if (plan.passMark !== null) {
    const top = Math.max(max, plan.passMark);
    return [0, USUAL_TOPS.find((usual) => usual >= top) ?? top];
  }
  return max > 50 && max <= 100 ? [0, 100] : null;
}

/** `optional`: another column gives the verdict, so a score on an unknown scale need not hold up the import. */
function inferScale(plan: Plan, optional: boolean): void {
  const column = plan.columns.get("score");
  if (!column) return;
  if (column.percents > 0) {
    plan.steps.push((fields) => {
      if (typeof fields.score === "string") fields.score = fields.score.replace(/\s*%\s*$/, "");
    });
  }
  if (!plan.isOpen("score_max") || column.numbers === 0) return;
  const { min, max } = plan.range(column);
  const scale = scaleOf(plan, column);
  const runs = `${column.shown} runs from ${min} to ${max}`;
  if (scale) {
    const note = `${runs}, and was read as a score from ${scale[0]} to ${scale[1]}. For another scale, use --set score_min=N --set score_max=N.`;
    plan.infer({ score_min: scale[0], score_max: scale[1] }, note);
    return;
  }
  const flags = "--set score_min=N --set score_max=N";
  if (optional) {
    plan.columns.delete("score");
    plan.notes.push(`${runs}, on a scale that is not certain, so it was not read. To keep it, add ${flags}.`);
  } else plan.questions.push(`What are the worst and the best score? ${runs}. Add ${flags}.`);
}

/** Trials are only left ungraded when no column could be their verdict. */
export function askForVerdict(plan: Plan): void {
  const asked = plan.questions.some((question) => /--map (outcome|score)=/.test(question));
  if (asked || !plan.isOpen("outcome") || !plan.isOpen("score") || !plan.isOpen("scorer")) return;
  const likely = plan.unused.filter(
    (column) => !column.outer && column.binary && column.passes > 0 && column.failures > 0,
  );
  const unread = plan
    .named([/^(is_)?(correct|passed|pass|verdict|grade|result)$/])
    .filter((column) => column.filled > 0 && !column.outer);
  const [odd] = unread;
  const otherwise = "or --set outcome= to import the rows unscored";
  if (likely.length > 0)
    plan.questions.push(`Which column is the verdict? Add ${eitherFlag("outcome", likely)}, ${otherwise}.`);
  else if (odd) {
    plan.questions.push(
      `What is ${odd.shown}? Its values do not spell passes and failures. Add --map score=${odd.typed}, --map gold=${odd.typed} or --map answer=${odd.typed}, ${otherwise}.`,
    );
  }
}
