import type { Database, Db } from "@/db/connection";
import { recordChange } from "@/db/ledger/record-change";
import { runs } from "@/db/schema/studies";
import type { Cell } from "@/lib/core/cell";
import { DOLLAR } from "@/lib/core/cost";
import { UserError } from "@/lib/core/errors";
import { checkRunLabel, HISTORY_RUNS, type Run, RUNS_PER_PAGE } from "@/lib/core/run";
import { estimateOf } from "@/lib/core/stats/clopper-pearson";
import type { Study } from "@/lib/core/study";
import { scopeOf, type View } from "@/lib/core/view";
import { sumOf, withBaseline } from "@/lib/findings/regression/judge";
import { compareRuns } from "@/lib/findings/regression/regression.service";
import { currentCells, currentlySimulated } from "@/lib/heatmap/cells.service";
import { restoreImports, withdrawImports } from "@/lib/import/publish.queries";
import { findRun } from "@/lib/import/runs.queries";
import type { ImportAction } from "@/lib/import/uploads";
import { keptPassMarks, listRunFiles } from "@/lib/import/uploads.service";
import { perSequence } from "@/lib/studies/cache.service";
import { holdingStudy, studyValues } from "@/lib/studies/studies.service";
import { checkOf, DEFAULT_CHECK } from "./check/check";
import type { RunEdit, RunsPage } from "./runs";
import { entangledRun, importsOfRun, requireRun, runSizes, shownRuns, theRun } from "./runs.queries";

/** Newest first. Pages count from 1. */
export const listRuns = perSequence(async (db, study, page: number): Promise<RunsPage> => {
  const [all, { run: labels }] = await Promise.all([shownRuns(db, study.id), studyValues(db, study)]);
  const shown = all.slice((page - 1) * RUNS_PER_PAGE, page * RUNS_PER_PAGE);
  const sides = shown.filter(({ label }) => labels.includes(label)).map(({ label }) => withBaseline(labels, label));
  const ids = shown.map(({ id }) => id);
  const [comparisons, sizes, simulated] = await Promise.all([
    compareRuns(db, study, sides, DEFAULT_CHECK),
    runSizes(db, study.id, ids),
    currentlySimulated(db, study, {}),
  ]);
  const listed = shown.map((run) => {
    const comparison = comparisons.find((each) => each.run === run.label);
    const size = sizes.find(({ runId }) => runId === run.id);
    const total = sumOf(comparison?.cells ?? []);
    return {
      ...run,
      trials: size?.trials ?? 0,
      total: { ...total, estimate: estimateOf(total) },
      cost: size?.costed ? { dollars: size.cost / DOLLAR, costed: size.costed, estimated: size.estimated > 0 } : null,
      check: comparison ? checkOf({ slug: study.slug, simulated }, comparison, DEFAULT_CHECK) : null,
    };
  });
  return { runs: listed, total: all.length };
});

/** A view's cell in each of the latest runs that has it, oldest first, whichever runs the view keeps. */
export async function cellHistory(db: Db, study: Study, view: View): Promise<Cell[]> {
  const run = (await studyValues(db, study)).run.slice(-HISTORY_RUNS);
  const { mode = [], ...scope } = scopeOf(view);
  // Controls are never pooled with other trials.
  const filters = { ...scope, run, mode: mode.includes("present") ? ["present"] : mode.slice(0, 1) };
  const cells = await currentCells(db, study, { by: ["run", "mode"], filters, verdict: view.verdict }, view.level);
  return run.flatMap((label) => cells.filter(({ at }) => at.run === label));
}

const emptyAsNull = (text: string | null | undefined) => (text === "" ? null : text);

export function editRun(database: Database, study: Study, runId: number, edit: RunEdit, author: string | null) {
  if (edit.label !== undefined) checkRunLabel(edit.label);
  return holdingStudy(database, study, () =>
    recordChange<Run>(database.db, study.id, async ({ tx }) => {
      const before = await requireRun(tx, study.id, runId);
      const label = edit.label ?? before.label;
      if (((await findRun(tx, study.id, label)) ?? runId) !== runId)
        throw new UserError("conflict", `The study has a run "${label}" already. Choose another label.`);
      await tx
        .update(runs)
        .set({ label, commit: emptyAsNull(edit.commit), note: emptyAsNull(edit.note) })
        .where(theRun(study.id, runId));
      const summary = label === before.label ? `Edited run "${label}"` : `Renamed run "${before.label}" to "${label}"`;
      return { note: { kind: "setting", summary, author }, result: await requireRun(tx, study.id, runId) };
    }),
  );
}

type Held = Awaited<ReturnType<typeof importsOfRun>>;

/** The files that went last, and not one that was corrected or withdrawn before them. */
function lastWithdrawn(held: Held): Held {
  if (held.some(({ status }) => status === "published")) return [];
  const last = held.reduce((latest, { withdrawnAt }) => Math.max(latest, withdrawnAt ?? 0), 0);
  return held.filter(({ withdrawnAt }) => (withdrawnAt ?? 0) === last);
}

const ACTIONS = {
  withdraw: {
    choose: (held: Held) => held.filter(({ status }) => status === "published"),
    apply: withdrawImports,
    did: "Withdrew",
    idle: "is withdrawn already",
    harm: "take away",
  },
  restore: {
    choose: lastWithdrawn,
    apply: restoreImports,
    did: "Restored",
    idle: "is not withdrawn",
    harm: "bring back",
  },
};

/** Withdraws or restores the files that hold a run's trials, and says how many moved and how many trials came or went. */
export function actOnRun(database: Database, study: Study, runId: number, action: ImportAction, author: string | null) {
  const { choose, apply, did, idle, harm } = ACTIONS[action];
  return holdingStudy(database, study, () =>
    recordChange(database.db, study.id, async (change) => {
      const { label } = await requireRun(change.tx, study.id, runId);
      const moving = choose(await importsOfRun(change.tx, study.id, runId));
      if (moving.length === 0) throw new UserError("conflict", `Run "${label}" ${idle}.`);
      const shared = moving.filter(({ runIds }) => runIds.length > 1).map(({ id }) => id);
      const other = await entangledRun(change.tx, study.id, runId, shared);
      if (other) {
        throw new UserError(
          "conflict",
          `Cannot ${action} run "${label}" alone: its file ${other.path} also holds trials of run "${other.label}", ` +
            `which that would ${harm}. If you mean both, ${action} the file.`,
        );
      }
      await apply(
        change,
        moving.map(({ id }) => id),
      );
      const trials = change.tally.buckets().reduce((sum, bucket) => sum + bucket.trials, 0);
      const notes = await keptPassMarks(change);
      return {
        note: { kind: "import", summary: `${did} run "${label}"`, author },
        result: { files: moving.length, trials, notes: notes.length > 0 ? notes : undefined },
      };
    }),
  );
}

export async function runWithFiles(db: Db, study: Study, runId: number, page: number) {
  return { ...(await requireRun(db, study.id, runId)), ...(await listRunFiles(db, study.id, runId, page)) };
}
