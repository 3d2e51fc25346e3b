import type { Db } from "@/db/connection";
import { namerOf } from "@/lib/core/labels";
import { listFilterNotices, unknownValueNotices } from "@/lib/core/notices";
import { hasStrategies, splittingFactors, type Study, TURN } from "@/lib/core/study";
import { pickFilters, type View } from "@/lib/core/view";
import { idleFilterNotices, seriesFilters, type SeriesView } from "@/lib/findings/series";
import { perSequence } from "@/lib/studies/cache.service";
import { listNames } from "@/lib/studies/names.service";
import { studyValues, viewValues } from "@/lib/studies/studies.service";
import { strategiesJson } from "./json";
import { measureSetUps } from "./measure";
import { type PlayQuery, playsOf } from "./plays.queries";
import { NEVER_POOLED, type WordedSetUp } from "./types";
import { worded } from "./words";

/** A filter on one of these chooses answers within a play, which is still judged finished, and costed, as a whole. */
const WITHIN_PLAY = ["probe", "unit", TURN];

const measured = perSequence(async (db, study, query: PlayQuery, shown: string[] | undefined) =>
  measureSetUps(await playsOf(db, study.id, query), shown),
);

export async function setUpsOf(db: Db, study: Study, { verdict, filters, pool }: SeriesView): Promise<WordedSetUp[]> {
  const values = await studyValues(db, study);
  if (!hasStrategies(values)) return [];
  const { strategy: shown, ...heeded } = seriesFilters(filters);
  const query = {
    by: [...new Set(["model", "variant", ...NEVER_POOLED, ...splittingFactors(values, pool)])],
    filters: pickFilters(heeded, (name) => !WITHIN_PLAY.includes(name)),
    answers: pickFilters(heeded, (name) => WITHIN_PLAY.includes(name)),
    verdict,
  };
  const [setUps, names] = await Promise.all([measured(db, study, query, shown), listNames(db, study.id)]);
  return worded(setUps, namerOf(names, {}));
}

export async function strategiesReply(db: Db, study: Study, view: View) {
  return strategiesJson(await setUpsOf(db, study, view), view.verdict, [
    ...unknownValueNotices(view, await viewValues(db, study, view)),
    ...idleFilterNotices(view.filters),
    ...listFilterNotices(view),
  ]);
}
