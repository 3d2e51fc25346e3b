import { and, eq, sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { among } from "@/db/ledger/bulk";
import { recordChange } from "@/db/ledger/record-change";
import { fromStoredText } from "@/db/schema/columns";
import { confirmations } from "@/db/schema/flags";
import { trialStates } from "@/db/schema/states";
import { trials } from "@/db/schema/trials";
import { nearIdenticalTo, PREVIEW_LENGTH, type TrialDetail } from "@/lib/core/answer";
import { MODES } from "@/lib/core/condition";
import { estimateOf } from "@/lib/core/stats/clopper-pearson";
import type { Study } from "@/lib/core/study";
import { DEFAULT_VIEW, type Filters, type View } from "@/lib/core/view";
import { allMatches, countTrials, listTrials } from "@/lib/trials/list.queries";
import { trialSummaries } from "@/lib/trials/trial.queries";
import { requireSummaries } from "@/lib/trials/trials.service";
import { MAX_BATCH } from "./batch";
import { type Likeness, type Sample, sampleStatus, type Suggestion } from "./review";

/** The commonest distinct answers in a list, each by its key and its opening. */
async function distinctTexts(db: Db, studyId: number, view: View, limit: number) {
  const rows = await db.execute<{ text: string; opening: string }>(sql`
    select ${trials.textKey} as text, min(substr(coalesce(${trials.answer}, ''), 1, ${PREVIEW_LENGTH}::int)) as opening
    from ${allMatches(studyId, view, true)}
    group by ${trials.textKey} order by count(*) desc, ${trials.textKey} limit ${limit}`);
  return rows.map(({ text, opening }) => ({ text, opening: fromStoredText(opening) }));
}

/** The first ids of a list, shuffled by the seed. A larger sample starts with the smaller one, on any installation. */
async function sampleIds(db: Db, studyId: number, view: View, seed: number, size: number): Promise<string[]> {
  const rows = await db.execute<{ id: string }>(sql`
    select ${trialStates.trialId} as id from ${allMatches(studyId, view, false)}
    order by sha256(convert_to(${`${seed} `} || ${trialStates.trialId}, 'UTF8')) limit ${size}`);
  return rows.map((row) => row.id);
}

async function confirmedAmong(db: Db, studyId: number, trialIds: string[]): Promise<Set<string>> {
  const rows = await db
    .select({ id: confirmations.trialId })
    .from(confirmations)
    .where(and(eq(confirmations.studyId, studyId), among(confirmations.trialId, trialIds)));
  return new Set(rows.map((row) => row.id));
}

async function insertConfirmation(db: Db, confirmation: typeof confirmations.$inferInsert): Promise<void> {
  await db.insert(confirmations).values(confirmation).onConflictDoNothing();
}

const MOST_TEXTS_COMPARED = 20_000;

/** The answers like this one: of its probe and mode, and decided by the same rule or scored alike for like text. */
export async function answersLike(db: Db, study: Study, trial: TrialDetail, like: Likeness, filters: Filters) {
  const { probe, mode } = trial.condition;
  const view: View = {
    ...DEFAULT_VIEW,
    filters: { ...filters, probe: [probe], mode: [mode] },
    sort: "model",
    limit: MAX_BATCH,
  };
  if (like === "rule") {
    const rule = trial.decisions.at(-1)?.rule;
    return rule === undefined
      ? { trials: [], total: 0, next: null }
      : listTrials(db, study.id, { ...view, rule: [rule] });
  }
  view.rescored = [trial.outcomes.rescored];
  const isAlike = nearIdenticalTo(trial.answer?.slice(0, trial.preview?.length) ?? "");
  const alike = (await distinctTexts(db, study.id, view, MOST_TEXTS_COMPARED)).filter(({ opening }) =>
    isAlike(opening),
  );
  return listTrials(db, study.id, { ...view, text: [trial.text, ...alike.map(({ text }) => text)] });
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

/** A seeded sample of the answers that the scorer passed, and the share that review has found to be wrong. */
export async function sampleOfPasses(
  db: Db,
  study: Study,
  filters: Filters,
  seed: number,
  size: number,
): Promise<Sample> {
  const view: View = { ...DEFAULT_VIEW, filters, rescored: ["pass"] };
  const ids = await sampleIds(db, study.id, view, seed, size);
  const [trials, confirmed, population] = await Promise.all([
    trialSummaries(db, study.id, ids),
    confirmedAmong(db, study.id, ids),
    countTrials(db, study.id, view),
  ]);
  const entries = trials.map((trial) => ({ trial, status: sampleStatus(trial, confirmed.has(trial.id)) }));
  const wrong = entries.filter(({ status }) => status === "wrong").length;
  const reviewed = wrong + entries.filter(({ status }) => status === "right").length;
  return { entries, population, reviewed, wrong, errorRate: estimateOf({ passed: wrong, n: reviewed }) };
}

export function confirmPass(db: Db, study: Study, trialId: string, author: string) {
  return recordChange(db, study.id, async ({ tx }) => {
    await requireSummaries(tx, study, [trialId]);
    await insertConfirmation(tx, { studyId: study.id, trialId, author });
    return { note: { kind: "review", summary: `Confirmed the pass of ${trialId}`, author }, result: { id: trialId } };
  });
}
