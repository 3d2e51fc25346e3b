import type { Db } from "@/db/connection";
import type { Cell } from "@/lib/core/cell";
import { MISSING } from "@/lib/core/condition";
import { hasEpisodes, isEpisodeProbe } from "@/lib/core/episode";
import { groupBy } from "@/lib/core/group";
import { ownFactorsIn, type Study } from "@/lib/core/study";
import { DEFAULT_VERDICT, type Verdict } from "@/lib/core/trial";
import { type Filters, keptBy, SERIES_DIMENSIONS, type View } from "@/lib/core/view";
import { currentCells, estimateCells } from "@/lib/heatmap/cells.service";
import { perSequence } from "@/lib/studies/cache.service";
import { studyValues } from "@/lib/studies/studies.service";
import { byImportance, conclude, measureStudy } from "./analyse";
import { CURVE_KINDS } from "./curve";
import { fitItemModel } from "./item-model";
import { type Basis, basisOf, type Observation, seriesKey, type SeriesView } from "./series";
import { studySums } from "./sums.service";
import { DEFAULT_MARGIN, type Finding, type ItemModel, type SeriesKey, type StudyFinding } from "./types";

/** A study's needle-present trials, by condition and item, under each verdict. `verdict` is the one that is checked. */
export const observed = perSequence(async (db, study, basis: Basis, verdict: Verdict) => {
  const sums = await studySums(db, study, basis, verdict);
  const under = (name: Verdict) => sums.flatMap(({ observations }) => observations[name]);
  return { logged: under("logged"), rescored: under("rescored"), reviewed: under("reviewed") };
});

const measures = new WeakMap<Observation[], Finding[]>();

export function measure(observations: Observation[]): Finding[] {
  const series = measures.get(observations) ?? measureStudy(observations);
  measures.set(observations, series);
  return series;
}

/** The turns of an episode are not independent, and these tests need that. So they rest on the other trials alone. */
export async function studyBasis(db: Db, study: Study, view: SeriesView): Promise<Basis> {
  const values = await studyValues(db, study);
  if (!hasEpisodes(values)) return basisOf(view, values);
  const probe = values.probe.filter((name) => !isEpisodeProbe(name));
  const by = ownFactorsIn(values);
  const cells = await currentCells(db, study, { by, filters: { probe }, verdict: DEFAULT_VERDICT }, 95);
  const held = by.map((name): [string, string[]] => [name, [...new Set(cells.map(({ at }) => at[name] ?? MISSING))]]);
  const { own, among } = basisOf(view, { ...values, ...Object.fromEntries(held) });
  return { own, among: { ...among, probe } };
}

/** Most important first. A filter that chooses among the series changes no test or adjustment. */
export async function findingsOf(
  db: Db,
  study: Study,
  view: SeriesView,
  margin = DEFAULT_MARGIN,
): Promise<StudyFinding[]> {
  const { verdict, filters } = view;
  const all = await observed(db, study, await studyBasis(db, study, view), verdict);
  const under = (name: Verdict) =>
    new Map(
      measure(all[name])
        .filter(({ at }) => keptBy(filters, at))
        .map((series) => [seriesKey(series.at), conclude(series, margin)]),
    );
  const concluded = { logged: under("logged"), rescored: under("rescored"), reviewed: under("reviewed") };
  return [...concluded[verdict]]
    .map(([key, series]) => {
      const kind = (name: Verdict) => concluded[name].get(key)?.finding ?? null;
      return {
        ...series,
        byVerdict: { logged: kind("logged"), rescored: kind("rescored"), reviewed: kind("reviewed") },
      };
    })
    .sort(byImportance);
}

const fits = new WeakMap<Observation[], (at: SeriesKey) => ItemModel | null>();

function lazyFits(observations: Observation[]): (at: SeriesKey) => ItemModel | null {
  const known = new Map<string, ItemModel | null>();
  let series: Map<string, Observation[]> | undefined;
  return (at) => {
    const key = seriesKey(at);
    series ??= groupBy(
      observations.filter(({ item }) => item !== null),
      ({ condition }) => seriesKey(condition),
    );
    if (!known.has(key)) known.set(key, fitItemModel(series.get(key) ?? []));
    return known.get(key) ?? null;
  };
}

/** A look-up of each series' item model. A fit costs far more than a finding, so it is made when first asked for. */
export async function itemModelsOf(
  db: Db,
  study: Study,
  view: SeriesView,
): Promise<(at: SeriesKey) => ItemModel | null> {
  const observations = (await observed(db, study, await studyBasis(db, study, view), view.verdict))[view.verdict];
  const modelOf = fits.get(observations) ?? lazyFits(observations);
  fits.set(observations, modelOf);
  return modelOf;
}

/** Counts some series in one query, and gives a look-up of the cells that each one's curves are drawn from. */
export async function curveCellsOf(
  db: Db,
  study: Study,
  view: SeriesView & Pick<View, "level">,
  series: SeriesKey[],
): Promise<(at: SeriesKey) => Cell[]> {
  const { verdict, level } = view;
  const { own, among } = await studyBasis(db, study, view);
  const dimensions = [...SERIES_DIMENSIONS, ...own];
  const filters: Filters = { ...among, mode: ["present"] };
  for (const name of dimensions) filters[name] = [...new Set(series.map((at) => at[name] ?? MISSING))];
  const query = { by: [...dimensions, ...CURVE_KINDS], filters, verdict };
  const cells = series.length > 0 ? await estimateCells(db, study, query, level) : [];
  const groups = groupBy(cells, ({ at }) => seriesKey(at));
  return (at) => groups.get(seriesKey(at)) ?? [];
}
