import type { Db } from "@/db/connection";
import { compareCoordinates, coordinateEntries, type Coordinates, DIMENSIONS } from "@/lib/core/condition";
import { unknownValueNotices } from "@/lib/core/notices";
import type { Study } from "@/lib/core/study";
import type { Verdict } from "@/lib/core/trial";
import { DEFAULT_VIEW, keptBy, scopeOf, SERIES_DIMENSIONS, type View, withLatestRun } from "@/lib/core/view";
import { countCells } from "@/lib/heatmap/counts.queries";
import { studySplits } from "@/lib/import/splits/splits.service";
import { perSequence } from "@/lib/studies/cache.service";
import { hasSimulated } from "@/lib/studies/factors.queries";
import { studyValues, viewValues } from "@/lib/studies/studies.service";
import { findingsOf, studyBasis } from "../findings.service";
import { recentComparisons } from "../regression/regression.service";
import {
  type Basis,
  idleFilterNotices,
  probeKey,
  seriesDimensions,
  seriesFilters,
  seriesKey,
  type SeriesView,
} from "../series";
import { itemSums } from "../sums";
import { cellItemSums, studySums } from "../sums.service";
import type { Concern } from "../types";
import { checkControl, CONTROL_MODES, judgeControls, type ProbeControls } from "./controls";
import { checkDrift, withFallenRuns } from "./drift";
import { checkSplits } from "./hidden-splits";
import { checkItems, type ItemSpreadData, spreadOf } from "./items";
import { checkLostAnswers } from "./lost-answers";
import { checkMeasuredLength } from "./measured-length";
import { checkRepeats } from "./repeats";
import { type Trust, trustJson } from "./report";
import { lossesOf, nonceProbes } from "./trust.queries";
import { type Check, checkOf, type Result } from "./types";
import { checkVerdicts } from "./verdicts";

/** Both controls of every model and probe. It scans no trials, so the heatmap can afford it. */
const judgedControls = perSequence(async (db, study, { own, among }: Basis, verdict: Verdict) => {
  const [controls, present, nonces] = await Promise.all([
    countCells(db, study.id, { by: [...DIMENSIONS, ...own], filters: { ...among, mode: [...CONTROL_MODES] }, verdict }),
    countCells(db, study.id, { by: ["model", "probe", "mode"], filters: { ...among, mode: ["present"] }, verdict }),
    nonceProbes(db, study.id),
  ]);
  return judgeControls([...controls, ...present], new Set(nonces.map(probeKey)));
});

export async function controlsOf(db: Db, study: Study, view: SeriesView): Promise<ProbeControls[]> {
  const controls = await judgedControls(db, study, await studyBasis(db, study, view), view.verdict);
  return controls.filter(({ at }) => keptBy(view.filters, at));
}

const inOrder = <Row extends { at: Coordinates; mode?: string }>(rows: Row[]) =>
  rows.toSorted((a, b) =>
    compareCoordinates(
      [...DIMENSIONS, ...seriesDimensions(a.at)],
      { ...a.at, mode: a.mode },
      { ...b.at, mode: b.mode },
    ),
  );

/** How the failures of a series, or of any cell, fall among its items. */
export async function itemSpreadOf(db: Db, study: Study, view: SeriesView, at: Coordinates): Promise<ItemSpreadData> {
  const { verdict } = view;
  const basis = await studyBasis(db, study, view);
  const series = [...SERIES_DIMENSIONS, ...basis.own];
  if (coordinateEntries(at).length === series.length && series.every((name) => name in at)) {
    const all = (await studySums(db, study, basis, verdict)).flatMap(({ items }) => items);
    return spreadOf(all.find((sums) => seriesKey(sums.at) === seriesKey(at)) ?? itemSums(at, [], verdict), verdict);
  }
  return spreadOf(await cellItemSums(db, study, at, scopeOf({ filters: basis.among, cell: at }), verdict), verdict);
}

const wholeStudy = perSequence(async (db, study, basis: Basis, verdict: Verdict): Promise<Trust> => {
  const pool = study.factors.map(({ name }) => name).filter((name) => !basis.own.includes(name));
  const [controls, sums, losses, findings, search, recent] = await Promise.all([
    judgedControls(db, study, basis, verdict),
    studySums(db, study, basis, verdict),
    lossesOf(db, study.id, basis, verdict),
    findingsOf(db, study, { verdict, filters: basis.among, pool }),
    studySplits(db, study, verdict),
    recentComparisons(db, study, verdict),
  ]);
  const spreads = inOrder(sums.flatMap(({ items }) => items)).map((series) => spreadOf(series, verdict));
  const contexts = inOrder(sums.flatMap((each) => each.contexts));
  const timed = sums.flatMap(({ drift }) => drift ?? []);
  const chosenRuns = withLatestRun({ ...DEFAULT_VIEW, filters: basis.among }, (await studyValues(db, study)).run)
    .filters.run;
  const runs = recent.filter(({ run }) => chosenRuns?.includes(run) ?? true);
  const probes = controls.map(({ at }) => at);
  const check = (kind: Check["kind"], results: Result[]) => checkOf(kind, inOrder(results));
  const checks = [
    check("leak", checkControl(controls, "absent", verdict)),
    check("counterfactual", checkControl(controls, "counterfactual", verdict)),
    check("items", checkItems(spreads)),
    check("errors", checkLostAnswers(losses, verdict)),
    check("verdict", checkVerdicts(findings, new Set(sums.flatMap(({ judgedTwice }) => judgedTwice)))),
    check("repeats", checkRepeats(contexts)),
    check("length", checkMeasuredLength(sums.flatMap(({ lengths }) => lengths))),
    check("drift", withFallenRuns(checkDrift(probes, timed, verdict), runs, verdict)),
    check("split", checkSplits(search)),
  ];
  return { verdict, checks, controls, spreads, contexts, splits: search.splits };
});

/** Every check. A filter that chooses among the series changes no test or adjustment. */
export async function trustOf(db: Db, study: Study, view: SeriesView): Promise<Trust> {
  const { verdict, checks, controls, spreads, contexts, splits } = await wholeStudy(
    db,
    study,
    await studyBasis(db, study, view),
    view.verdict,
  );
  const kept = ({ at }: { at: Coordinates }) => keptBy(view.filters, at);
  return {
    verdict,
    checks: checks.map(({ kind, results }) => checkOf(kind, results.filter(kept))),
    controls: controls.filter(kept),
    spreads: spreads.filter(kept),
    contexts: contexts.filter(kept),
    splits,
  };
}

/** What the checks route answers. */
export async function checksReply(db: Db, study: Study, view: View) {
  const [trust, values, simulated] = await Promise.all([
    trustOf(db, study, view),
    viewValues(db, study, view),
    hasSimulated(db, study.id, seriesFilters(view.filters)),
  ]);
  const notices = idleFilterNotices(view.filters);
  return { ...trustJson(trust), simulated, notices: [...unknownValueNotices(view, values), ...notices] };
}

export async function concernsOf(db: Db, study: Study, view: SeriesView): Promise<Concern[]> {
  const { checks } = await trustOf(db, study, view);
  return checks.flatMap(({ kind, results }) =>
    results.filter(({ status }) => status === "concern").map(({ at, phrase }) => ({ kind, at, phrase })),
  );
}
