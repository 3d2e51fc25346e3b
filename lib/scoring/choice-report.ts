import { z } from "zod";
import { formatCount, plural } from "@/lib/core/format";
import { scorerChoiceSchema } from "@/lib/core/scorer-choice";
import { OUTCOMES } from "@/lib/core/trial";
import { choiceText, JUDGE } from "./choice";
import { rescoreReportSchema } from "./rescore-report";

const count = z.number();
const outcome = z.enum(OUTCOMES);
const span = z.object({ start: count, end: count, supports: z.enum(["pass", "fail", "neither"]) });
/** Of the answers that the scorer read and the study counts, under the rescored verdict. */
const side = z.object({ n: count, passed: count, agreed: count });

export const choiceReportSchema = rescoreReportSchema.extend({
  probe: z.string(),
  choice: scorerChoiceSchema,
  /** It is not the choice that was in force. */
  isNew: z.boolean(),
  /** `agreed` is out of `labelled`, the answers on which the reviewers' labels have a majority. */
  before: side,
  after: side,
  labelled: count,
  /** Notices of many unsure or unscored decisions. */
  doubts: z.array(z.string()),
  /** The first few answers whose outcome moves. */
  flips: z.array(
    z.object({
      id: z.string(),
      at: z.record(z.string(), z.string().optional()),
      before: outcome,
      after: outcome,
      reason: z.string(),
      excerpt: z.object({ answer: z.string(), spans: z.array(span) }),
    }),
  ),
});
export type ChoiceReport = z.infer<typeof choiceReportSchema>;

/** What a choice does, in a sentence or two, for the page and the terminal alike. */
export function choiceHeadline({ dryRun, choice, scored, appended, before, after, moves, cellsMoved }: ChoiceReport) {
  if (choice.scorer === JUDGE) return "A judge decides nothing at once. Each answer stays as it is until it is judged.";
  if (scored === 0) return "No stored answer of this probe can be scored this way, so nothing moves.";
  if (appended === 0) return "Every answer is scored this way already.";
  const share = ({ passed, n }: ChoiceReport["after"]) => `${formatCount(passed)} of ${formatCount(n)}`;
  const moved = moves.reduce((sum, { trials }) => sum + trials, 0);
  const effect = `${plural(moved, "outcome")} and ${plural(cellsMoved, "cell")}`;
  const was = before.n === 0 ? "no verdicts" : share(before);
  return dryRun
    ? `Under ${choiceText(choice)}, ${share(after)} answers would pass, against ${was} now. That moves ${effect}.`
    : `Under ${choiceText(choice)}, ${share(after)} answers pass, against ${was} before. That moved ${effect}.`;
}

export function labelsText({ labelled, before, after }: ChoiceReport): string {
  if (labelled === 0) return "No answer of this probe has a reviewer’s label yet, so nothing shows which is right.";
  const among = `${formatCount(after.agreed)} of ${plural(labelled, "labelled answer")}`;
  return `It agrees with the reviewers on ${among}, against ${formatCount(before.agreed)} without it.`;
}
