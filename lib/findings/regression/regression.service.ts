import type { Db } from "@/db/connection";
import { compareCoordinates, coordinatesKey, pickCoordinates } from "@/lib/core/condition";
import { groupBy } from "@/lib/core/group";
import type { Study } from "@/lib/core/study";
import type { Verdict } from "@/lib/core/trial";
import { countCells } from "@/lib/heatmap/counts.queries";
import { studyValues } from "@/lib/studies/studies.service";
import {
  type Change,
  DEFAULT_MAX_DROP,
  judgePairs,
  meanDrop,
  type RunComparison,
  type Sides,
  sumOf,
  withBaseline,
} from "./judge";

/** What makes a cell of a run's check. Positions and compositions are pooled. */
function checkedFactors({ factors }: Study) {
  return ["model", "probe", "length", "unit", "variant", ...factors.map(({ name }) => name)];
}

const regressed = (changes: Change[]) => changes.filter((change) => change.regressed).sort((a, b) => b.drop - a.drop);

/** Earlier runs are not tested for the checks, so that those cost no more as the runs add up. */
const RECENT_RUNS = 30;

/** Tests each run against its baseline. It reads the counts of these runs alone, however many the study has. */
export async function compareRuns(
  db: Db,
  study: Study,
  asked: Sides[],
  { verdict, maxDrop }: { verdict: Verdict; maxDrop: number },
): Promise<RunComparison[]> {
  const by = checkedFactors(study);
  const run = [...new Set(asked.flatMap((sides) => [sides.run, ...sides.baseline]))];
  const counts = await countCells(db, study.id, { by: ["run", ...by], filters: { run, mode: ["present"] }, verdict });
  const byRun = groupBy(counts, ({ at }) => at.run);
  return asked.map((sides) => {
    const cells = (byRun.get(sides.run) ?? [])
      .map((cell) => ({ ...sumOf([cell]), at: pickCoordinates(cell.at, by) }))
      .sort((a, b) => compareCoordinates(by, a.at, b.at));
    const earlier = groupBy(
      sides.baseline.flatMap((label) => byRun.get(label) ?? []),
      ({ at }) => coordinatesKey(at, by),
    );
    const pairs = cells
      .map(({ at, ...current }) => ({ at, current, baseline: sumOf(earlier.get(coordinatesKey(at, by)) ?? []) }))
      .filter(({ current, baseline }) => current.n > 0 && baseline.n > 0);
    const changes = judgePairs(pairs, maxDrop);
    return {
      ...sides,
      cells,
      compared: pairs.length,
      drop: pairs.length > 0 ? meanDrop(pairs) : null,
      regressions: { cells: regressed(changes.cells), models: regressed(changes.models) },
    };
  });
}

/** The study's recent runs, oldest first, each against its baseline. */
export async function recentComparisons(db: Db, study: Study, verdict: Verdict): Promise<RunComparison[]> {
  const { run: labels } = await studyValues(db, study);
  const asked = labels
    .slice(1)
    .slice(-RECENT_RUNS)
    .map((run) => withBaseline(labels, run));
  return asked.length === 0 ? [] : compareRuns(db, study, asked, { verdict, maxDrop: DEFAULT_MAX_DROP });
}
