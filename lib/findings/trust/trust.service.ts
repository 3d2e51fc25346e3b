import type { Db } from "@/db/connection";
import { compareCoordinates, coordinateEntries, type Coordinates, DIMENSIONS } from "@/lib/core/condition";
import { unknownValueNotices } from "@/lib/core/notices";
import type { Study } from "@/lib/core/study";
import type { Verdict } from "@/lib/core/trial";
import { keptBy, scopeOf, SERIES_DIMENSIONS, type View } from "@/lib/core/view";
import { countCells } from "@/lib/heatmap/counts.queries";
import { perProbe, perSequence } from "@/lib/studies/cache.service";
import { hasSimulated } from "@/lib/studies/factors.queries";
import { studyValues } from "@/lib/studies/studies.service";
import { findingsOf } from "../findings.service";
import { recentComparisons } from "../regression/regression.service";
import { idleFilterNotices, probeKey, seriesKey } from "../series";
import type { Concern } from "../types";
import { checkControl, CONTROL_MODES, judgeControls } from "./controls";
import { checkDrift, withFallenRuns } from "./drift";
import { checkItems, type ItemSpreadData, spreadOf } from "./items";
import { checkLostAnswers } from "./lost-answers";
import { checkMeasuredLength } from "./measured-length";
import { checkRepeats } from "./repeats";
import { type Trust, trustJson } from "./report";
import {
  countContexts,
  driftSums,
  itemSums,
  lossesOf,
  measuredLengths,
  nonceProbes,
  secondOpinions,
} from "./trust.queries";
import { type Check, checkOf, type Result } from "./types";
import { checkVerdicts } from "./verdicts";

/** Both controls of every model and probe. It scans no trials, so the heatmap can afford it. */
export const controlsOf = perSequence(async (db, study, verdict: Verdict) => {
  const [controls, present, nonces] = await Promise.all([
    countCells(db, study.id, { by: DIMENSIONS, filters: { mode: [...CONTROL_MODES] }, verdict }),
    countCells(db, study.id, { by: ["model", "probe", "mode"], filters: { mode: ["present"] }, verdict }),
    nonceProbes(db, study.id),
  ]);
  return judgeControls([...controls, ...present], new Set(nonces.map(probeKey)));
});

const seriesSpreads = perProbe(async (db, studyId, filters, verdict: Verdict) => {
  const query = { by: SERIES_DIMENSIONS, filters: { ...filters, mode: ["present"] }, verdict };
  return (await itemSums(db, studyId, query)).map((series) => spreadOf(series, verdict));
});
const seriesJudgedTwice = perProbe(secondOpinions);
const contextCounts = perProbe(countContexts);
const drifts = perProbe(driftSums);
const meanLengths = perSequence(
  (db, study) => measuredLengths(db, study.id),
  (_db, _study, held) => Promise.resolve(held),
);

const inOrder = <Row extends { at: Coordinates; mode?: string }>(rows: Row[]) =>
  rows.toSorted((a, b) => compareCoordinates(DIMENSIONS, { ...a.at, mode: a.mode }, { ...b.at, mode: b.mode }));

/** How the failures of a series, or of any cell, fall among its items. */
export async function itemSpreadOf(db: Db, study: Study, verdict: Verdict, at: Coordinates): Promise<ItemSpreadData> {
  const none = { at, items: 0, n: 0, failed: 0, withoutItem: 0, squares: 0, worst: [] };
  if (coordinateEntries(at).length === SERIES_DIMENSIONS.length && SERIES_DIMENSIONS.every((name) => name in at)) {
    const all = await seriesSpreads(db, study, verdict);
    return all.find((spread) => seriesKey(spread.at) === seriesKey(at)) ?? spreadOf(none, verdict);
  }
  const [sums = none] = await itemSums(db, study.id, { by: [], filters: scopeOf({ filters: {}, cell: at }), verdict });
  return spreadOf({ ...sums, at }, verdict);
}

const wholeStudy = perSequence(async (db, study, verdict: Verdict): Promise<Trust> => {
  const [controls, spreads, losses, findings, judgedTwice, contexts, lengths, timed, runs] = await Promise.all([
    controlsOf(db, study, verdict),
    seriesSpreads(db, study, verdict).then(inOrder),
    lossesOf(db, study.id, verdict),
    findingsOf(db, study, { verdict, filters: {} }),
    seriesJudgedTwice(db, study),
    contextCounts(db, study, verdict).then(inOrder),
    meanLengths(db, study),
    drifts(db, study, verdict),
    recentComparisons(db, study, verdict),
  ]);
  const probes = controls.map(({ at }) => at);
  const check = (kind: Check["kind"], results: Result[]) => checkOf(kind, inOrder(results));
  const checks = [
    check("leak", checkControl(controls, "absent", verdict)),
    check("counterfactual", checkControl(controls, "counterfactual", verdict)),
    check("items", checkItems(spreads)),
    check("errors", checkLostAnswers(losses, verdict)),
    check("verdict", checkVerdicts(findings, new Set(judgedTwice.map(({ at }) => seriesKey(at))))),
    check("repeats", checkRepeats(contexts)),
    check("length", checkMeasuredLength(lengths)),
    check("drift", withFallenRuns(checkDrift(probes, timed, verdict), runs, verdict)),
  ];
  return { verdict, checks, controls, spreads, contexts };
});

/** Every check. The filters choose among the results; they change no test or adjustment. */
export async function trustOf(db: Db, study: Study, view: Pick<View, "verdict" | "filters">): Promise<Trust> {
  const { verdict, checks, controls, spreads, contexts } = await wholeStudy(db, study, view.verdict);
  const kept = ({ at }: { at: Coordinates }) => keptBy(view.filters, at);
  return {
    verdict,
    checks: checks.map(({ kind, results }) => checkOf(kind, results.filter(kept))),
    controls: controls.filter(kept),
    spreads: spreads.filter(kept),
    contexts: contexts.filter(kept),
  };
}

/** What the checks route answers. */
export async function checksReply(db: Db, study: Study, view: View) {
  const { model, probe } = view.filters;
  const [trust, values, simulated] = await Promise.all([
    trustOf(db, study, view),
    studyValues(db, study),
    hasSimulated(db, study.id, { model, probe }),
  ]);
  const notices = idleFilterNotices(view.filters);
  return { ...trustJson(trust), simulated, notices: [...unknownValueNotices(view, values), ...notices] };
}

export async function concernsOf(db: Db, study: Study, verdict: Verdict): Promise<Concern[]> {
  const { checks } = await wholeStudy(db, study, verdict);
  return checks.flatMap(({ kind, results }) =>
    results.filter(({ status }) => status === "concern").map(({ at, phrase }) => ({ kind, at, phrase })),
  );
}
