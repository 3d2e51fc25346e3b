import type { Db } from "@/db/connection";
import { UserError } from "@/lib/core/errors";
import { groupBy } from "@/lib/core/group";
import { LATEST_RUN } from "@/lib/core/run";
import type { Study } from "@/lib/core/study";
import { displayLine } from "@/lib/core/text";
import type { Verdict } from "@/lib/core/trial";
import { type Sides, withBaseline } from "@/lib/findings/regression/judge";
import { compareRuns } from "@/lib/findings/regression/regression.service";
import { currentlySimulated } from "@/lib/heatmap/cells.service";
import { countCells } from "@/lib/heatmap/counts.queries";
import { perSequence } from "@/lib/studies/cache.service";
import { studySummary, studyValues } from "@/lib/studies/studies.service";
import { type Check, checkOf, type CheckRequest, DEFAULT_CHECK } from "./check";

const MOST_NAMED = 5;

function requireLabel(labels: string[], asked: string): string {
  const label = asked === LATEST_RUN ? labels.at(-1) : labels.find((each) => each === asked);
  if (label !== undefined) return label;
  if (labels.length === 0) throw new UserError("not_found", "The study has no run with trials to check.");
  const latest = labels.slice(-MOST_NAMED).map((each) => `"${each}"`);
  throw new UserError(
    "not_found",
    `The study has no run "${displayLine(asked)}" with trials that count. Its latest are ${latest.join(", ")}.`,
  );
}

/** Whether a model that both sides ran has other positions or compositions on one than on the other. */
async function designsDiffer(db: Db, study: Study, { run, baseline }: Sides, verdict: Verdict): Promise<boolean> {
  const cells = await countCells(db, study.id, {
    by: ["run", "model", "position", "composition"],
    filters: { run: [run, ...baseline], mode: ["present"] },
    verdict,
  });
  return [...groupBy(cells, ({ at }) => at.model).values()].some((own) => {
    const sides = [...groupBy(own, ({ at }) => at.run === run).values()];
    const designs = (among: typeof own) =>
      new Set(among.map(({ at }) => [at.position, at.composition].join("\n"))).size;
    return sides.some((side) => designs(side) < designs(own));
  });
}

const UNLIKE =
  "The run and its baseline did not test the same positions or compositions, which can itself move a cell's accuracy.";

/** What the check route answers and `rotmap check --json` prints. */
export const checkRun = perSequence(async (db, study, request: CheckRequest): Promise<Check> => {
  const { run: labels } = await studyValues(db, study);
  const run = requireLabel(labels, request.run);
  const against = request.against === null ? null : requireLabel(labels, request.against);
  if (against === run) throw new UserError("invalid", `Run "${run}" cannot be its own baseline.`);
  const sides = against === null ? withBaseline(labels, run) : { run, baseline: [against] };
  const [[comparison], simulated, unlike] = await Promise.all([
    compareRuns(db, study, [sides], request),
    currentlySimulated(db, study, { run: [run, ...sides.baseline] }),
    designsDiffer(db, study, sides, request.verdict),
  ]);
  if (!comparison) throw new Error("A run was not compared");
  const check = checkOf({ slug: study.slug, simulated }, comparison, request);
  return unlike && check.compared > 0 ? { ...check, notes: [...check.notes, UNLIKE] } : check;
});

/** What the pages say of the latest run, where the study has at least `least` runs with trials. It takes one query. */
export const latestCheck = perSequence(async (db, study, least: number) => {
  const { run: labels } = await studyValues(db, study);
  const run = labels.at(-1);
  if (run === undefined || labels.length < least) return null;
  const [comparison] = await compareRuns(db, study, [withBaseline(labels, run)], DEFAULT_CHECK);
  if (!comparison) return null;
  const { status, sentence, link } = checkOf(await studySummary(db, study), comparison, DEFAULT_CHECK);
  return { status, sentence, link };
});
