import type { Db } from "@/db/connection";
import { namerOf } from "@/lib/core/labels";
import { episodesLeftOutNotices, listFilterNotices, unknownValueNotices } from "@/lib/core/notices";
import { PriceList } from "@/lib/core/price-list";
import type { Study } from "@/lib/core/study";
import type { Verdict } from "@/lib/core/trial";
import { DEFAULT_VIEW, SERIES_DIMENSIONS, type View } from "@/lib/core/view";
import { currentCells, currentlySimulated } from "@/lib/heatmap/cells.service";
import { perSequence, perStudy } from "@/lib/studies/cache.service";
import { listNames, probeTitlesOf } from "@/lib/studies/names.service";
import { studyValues, viewValues } from "@/lib/studies/studies.service";
import { conclude } from "../analyse";
import { measure, observed, studyBasis } from "../findings.service";
import { type Basis, idleFilterNotices, seriesFilters, type SeriesView } from "../series";
import { brokenControls } from "../trust/controls";
import { controlsOf } from "../trust/trust.service";
import { summaryJson } from "./json";
import { measureModels } from "./measure";
import type { Windows } from "./params";
import { summarise } from "./summarise";
import type { Summary } from "./types";

const modelCurves = perSequence(async (db, study, basis: Basis, verdict: Verdict, probes: string[] | undefined) => {
  const by = [...SERIES_DIMENSIONS, ...basis.own, "length"];
  const [cells, all] = await Promise.all([
    currentCells(db, study, { by, filters: { ...basis.among, mode: ["present"] }, verdict }, 95),
    observed(db, study, basis, verdict),
  ]);
  const observations = all[verdict];
  return measureModels({ cells, observations, series: measure(observations).map((each) => conclude(each)) }, probes);
});

/** The view's `probe` filter chooses the probes that are pooled. */
export async function summaryOf(db: Db, study: Study, view: SeriesView & Pick<View, "target">): Promise<Summary> {
  const { verdict, filters } = view;
  const [curves, controls, simulated, values, names, titles] = await Promise.all([
    modelCurves(db, study, await studyBasis(db, study, view), verdict, filters.probe),
    controlsOf(db, study, view),
    currentlySimulated(db, study, seriesFilters(filters)),
    studyValues(db, study),
    listNames(db, study.id),
    probeTitlesOf(db, study),
  ]);
  const summary = summarise(curves, {
    target: view.target / 100,
    verdict,
    simulated,
    filters,
    namer: namerOf(names, titles),
    models: values.model,
    broken: brokenControls(controls),
  });
  if (summary.rows.length > 0 || episodesLeftOutNotices(filters, values).length === 0) return summary;
  const sentence = "This view has only episodes. The Strategies page and the command “rotmap strategies” compare them.";
  return { ...summary, sentence, cautions: [] };
}

export async function summaryReply(db: Db, study: Study, view: View) {
  return summaryJson(await summaryOf(db, study, view), [
    ...unknownValueNotices(view, await viewValues(db, study, view)),
    ...idleFilterNotices(view.filters),
    ...listFilterNotices(view),
    ...episodesLeftOutNotices(view.filters, await studyValues(db, study)),
  ]);
}

/** The context windows that the price list knows. A simulated model has none. */
export async function listedWindows({ rows, simulated }: Summary): Promise<Windows> {
  if (simulated) return [];
  const list = await PriceList.load();
  return [...new Set(rows.map(({ at }) => at.model))].flatMap((model): Windows => {
    const tokens = list.windowOf(model);
    return tokens === null ? [] : [[model, tokens]];
  });
}

/** The summary's sentence under the usual view, for the list of studies. */
export const findingOf = perStudy(async (db, study) => (await summaryOf(db, study, DEFAULT_VIEW)).sentence);
