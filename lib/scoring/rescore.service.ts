import { isDeepStrictEqual } from "node:util";
import type { Database, Db } from "@/db/connection";
import { gradingOf } from "@/db/ledger/grading";
import { recordChange } from "@/db/ledger/record-change";
import { restate } from "@/db/ledger/restate";
import type { Cell } from "@/lib/core/cell";
import { MODES } from "@/lib/core/condition";
import { plural } from "@/lib/core/format";
import type { Grading } from "@/lib/core/grading";
import type { ScorerChoices } from "@/lib/core/scorer-choice";
import type { Study } from "@/lib/core/study";
import type { Outcome } from "@/lib/core/trial";
import { DEFAULT_VIEW, type Filters } from "@/lib/core/view";
import { cellsOf } from "@/lib/heatmap/cells.service";
import { hasSimulated } from "@/lib/studies/factors.queries";
import { importLock } from "@/lib/studies/studies.service";
import { trialCoordinates } from "@/lib/trials/trial";
import { CellShifts, outcomesUnder } from "./cell-shifts.service";
import { NO_SCORER, scoreUnder } from "./choice";
import { choicesOf } from "./choices.queries";
import { SCORERS } from "./registry";
import { MOST_NAMED, type RescoreReport, type ScanProgress } from "./rescore-report";
import type { Scorer } from "./scorers/judgement";
import { appendDecisions, countScorable, type Redecided, scorableTrials } from "./scoring.queries";

export interface RescoreOptions {
  dryRun?: boolean;
  author?: string | null;
  onProgress?: (progress: ScanProgress) => void;
  /** In place of the registry. An answer whose scorer is not among them is left alone. */
  scorers?: readonly Scorer[];
}

/** What a rescoring reads, and under which choices. */
interface Pass extends RescoreOptions {
  choices: ScorerChoices;
  filters?: Filters;
  /** Told of each counted answer that was read, with the rescored outcome that its decision gives it. */
  onCounted?: (redecided: Redecided, rescored: Outcome) => void;
}

export function isNew({ trial, decision }: Redecided): boolean {
  if (!trial.decision) return true;
  const { number: _, ...stored } = trial.decision;
  return !isDeepStrictEqual(stored, { ...decision, credit: decision.credit ?? null });
}

function countIn<Key extends object>(groups: (Key & { trials: number })[], key: Key): void {
  const group = groups.find((each) => isDeepStrictEqual(each, { ...key, trials: each.trials }));
  if (group) group.trials++;
  else groups.push({ ...key, trials: 1 });
}

function note(report: RescoreReport, shifts: CellShifts, redecided: Redecided, grading: Grading): void {
  const { trial, decision } = redecided;
  const before = trial.outcomes;
  const after = outcomesUnder(redecided, grading);
  report.appended++;
  countIn(report.versions, { scorer: decision.scorer, from: trial.decision?.version ?? null, to: decision.version });
  if (trial.upheld && decision.outcome !== "unscored" && decision.outcome !== after.reviewed) {
    const at = trialCoordinates(trial.condition);
    if (++report.flagsDisagreeing <= MOST_NAMED)
      report.flags.push({ trialId: trial.id, at, upheld: after.reviewed, decided: decision.outcome });
  }
  if (trial.excluded) return;
  if (before.rescored !== after.rescored) countIn(report.moves, { from: before.rescored, to: after.rescored });
  shifts.add(trial.at, before.reviewed, after.reviewed);
}

function movedCells(pairs: { before: Cell; after: Cell }[]): Pick<RescoreReport, "cells" | "cellsMoved"> {
  const figures = ({ n, passed, errors, unscored, estimate }: Cell) => ({ n, passed, errors, unscored, estimate });
  const size = ({ before, after }: { before: Cell; after: Cell }) =>
    before.estimate && after.estimate ? Math.abs(after.estimate.accuracy - before.estimate.accuracy) : 1;
  const moved = pairs.filter(({ before, after }) => before.n !== after.n || before.passed !== after.passed);
  const named = moved.sort((a, b) => size(b) - size(a)).slice(0, MOST_NAMED);
  return {
    cellsMoved: moved.length,
    cells: named.map(({ before, after }) => ({ at: before.at, before: figures(before), after: figures(after) })),
  };
}

export function appendBatch(db: Db, studyId: number, batch: Redecided[], author: string | null): Promise<void> {
  return recordChange(db, studyId, async (change) => {
    await appendDecisions(change, batch);
    await restate(
      change,
      batch.map(({ trial }) => trial.id),
    );
    const scorers = new Set(batch.map(({ decision }) => `${decision.scorer} version ${decision.version}`));
    const summary = `Rescored ${plural(batch.length, "answer")} with ${[...scorers].sort().join(", ")}`;
    return { note: { kind: "rescore", summary, author }, result: undefined };
  });
}

/** Unless it is a dry run, call with the study's import lock held. */
export async function rescore(db: Db, study: Study, options: Pass): Promise<RescoreReport> {
  const { dryRun = false, author = null, onProgress, scorers = SCORERS, choices, filters, onCounted } = options;
  const find = (name: string) => scorers.find((scorer) => scorer.name === name);
  const { by, cells } = await cellsOf(db, study, { ...DEFAULT_VIEW, filters: { mode: [...MODES] } });
  const scope = { by, choices, filters, withdrawnToo: true };
  const total = await countScorable(db, study.id, scope);
  const grading = await gradingOf(db, study.id);
  const shifts = new CellShifts(by);
  const report: RescoreReport = {
    study: study.slug,
    dryRun,
    simulated: await hasSimulated(db, study.id, {}),
    scored: 0,
    skipped: 0,
    appended: 0,
    versions: [],
    moves: [],
    cellsMoved: 0,
    cells: [],
    flagsDisagreeing: 0,
    flags: [],
  };
  let done = 0;
  for await (const batch of scorableTrials(db, study.id, scope)) {
    const decided: Redecided[] = [];
    for (const trial of batch) {
      const { input, condition } = trial;
      const choice = choices.get(condition.probe);
      const hasScorer = (choice?.scorer ?? input.scorer) !== null;
      const decision = hasScorer ? scoreUnder(choice, input, condition.probe, find) : trial.decision && NO_SCORER;
      if (decision) decided.push({ trial, decision });
      else if (hasScorer && trial.visible) report.skipped++;
    }
    const changed = decided.filter(isNew);
    if (!dryRun && changed.length > 0) await appendBatch(db, study.id, changed, author);
    for (const each of changed) if (each.trial.visible) note(report, shifts, each, grading);
    for (const each of decided.filter(({ trial }) => trial.visible)) {
      report.scored++;
      if (!each.trial.excluded) onCounted?.(each, outcomesUnder(each, grading).rescored);
    }
    done += batch.length;
    onProgress?.({ done, total });
  }
  return { ...report, ...movedCells(shifts.apply(cells, DEFAULT_VIEW.level)) };
}

/**
 * Applies the current scorers, as chosen for each probe, to the stored answers, and appends each decision that differs from the latest one.
 * Every batch is a whole change, so a run that is cut short leaves true counts, and the next run finishes it.
 */
export function rescoreStudy(database: Database, study: Study, options: RescoreOptions = {}): Promise<RescoreReport> {
  const { db } = database;
  const work = async () => rescore(db, study, { ...options, choices: await choicesOf(db, study.id) });
  return options.dryRun ? work() : database.exclusive(importLock(study.slug), work);
}
