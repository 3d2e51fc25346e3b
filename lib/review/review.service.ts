import { sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { fromStoredText } from "@/db/schema/columns";
import { trials } from "@/db/schema/trials";
import { nearIdenticalTo, PREVIEW_LENGTH, type TrialDetail } from "@/lib/core/answer";
import { MODES } from "@/lib/core/condition";
import { isUserError } from "@/lib/core/errors";
import type { Study } from "@/lib/core/study";
import { DEFAULT_VIEW, type Filters, type View } from "@/lib/core/view";
import { allMatches, listTrials } from "@/lib/trials/list.queries";
import type { Likeness, Suggestion } from "./review";

/** The commonest distinct answers in a list, each by its key and its opening. */
async function distinctTexts(db: Db, studyId: number, view: View, limit: number) {
  const rows = await db.execute<{ text: string; opening: string }>(sql`
    select ${trials.textKey} as text, min(substr(coalesce(${trials.answer}, ''), 1, ${PREVIEW_LENGTH}::int)) as opening
    from ${allMatches(studyId, view, true)}
    group by ${trials.textKey} order by count(*) desc, ${trials.textKey} limit ${limit}`);
  return rows.map(({ text, opening }) => ({ text, opening: fromStoredText(opening) }));
}

const MOST_TEXTS_COMPARED = 20_000;
/** Fewer than a batch may hold, so that a page of long answers stays under a megabyte. */
const ALIKE_PER_PAGE = 300;

/**
 * A page of the answers like this one: decided by the same rule, or scored alike for like text. They are of its probe
 * and mode, unless the filters name others.
 */
export async function answersLike(
  db: Db,
  study: Study,
  trial: TrialDetail,
  like: Likeness,
  filters: Filters,
  cursor: string | null = null,
) {
  const { probe, mode } = trial.condition;
  const view: View = {
    ...DEFAULT_VIEW,
    filters: { probe: [probe], mode: [mode], ...filters },
    sort: "model",
    limit: ALIKE_PER_PAGE,
    cursor,
  };
  // A link whose place in the list cannot be read starts at the top.
  const listed = (list: View) =>
    listTrials(db, study.id, list).catch((error: unknown) => {
      if (!isUserError(error)) throw error;
      return listTrials(db, study.id, { ...list, cursor: null });
    });
  if (like === "rule") {
    const rule = trial.decisions.at(-1)?.rule;
    return rule === undefined ? { trials: [], total: 0, next: null } : listed({ ...view, rule: [rule] });
  }
  view.rescored = [trial.outcomes.rescored];
  const isAlike = nearIdenticalTo(trial.answer?.slice(0, trial.preview?.length) ?? "");
  const alike = (await distinctTexts(db, study.id, view, MOST_TEXTS_COMPARED)).filter(({ opening }) =>
    isAlike(opening),
  );
  return listed({ ...view, text: [trial.text, ...alike.map(({ text }) => text)] });
}

const SUGGESTIONS: (Pick<Suggestion, "title" | "why"> & { list: Partial<View>; mode?: string[] })[] = [
  {
    title: "Logged and rescored disagree",
    why: "One of the two scorers is wrong about each of these.",
    list: { only: ["changed"] },
  },
  {
    title: "The scorer was unsure",
    why: "A rule gave the outcome, but the answer is borderline.",
    list: { only: ["unsure"] },
  },
  {
    title: "A control passed that should fail",
    why: "The needle was left out, so the answer leaked from elsewhere or the scorer is too lenient.",
    list: { outcome: ["pass"] },
    mode: ["absent"],
  },
  {
    title: "The answer is empty",
    why: "Often a failed call that was logged as a wrong answer.",
    list: { only: ["empty"] },
  },
];

/** What is most worth reading, controls included. `modes` are those that the study has. */
export function suggestionsFor(db: Db, study: Study, filters: Filters, modes: string[]): Promise<Suggestion[]> {
  const everyMode = MODES.filter((mode) => mode === "present" || modes.includes(mode));
  return Promise.all(
    SUGGESTIONS.map(async ({ title, why, list, mode }) => {
      const view = { ...DEFAULT_VIEW, ...list, filters: { ...filters, mode: mode ?? filters.mode ?? everyMode } };
      return { title, why, view, answers: await listTrials(db, study.id, { ...view, limit: 4 }) };
    }),
  );
}
