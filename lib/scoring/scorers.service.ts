import type { Db } from "@/db/connection";
import { gradingOf } from "@/db/ledger/grading";
import { PAPER_PROBES } from "@/lib/core/condition";
import { UserError } from "@/lib/core/errors";
import type { FactorValues, Study } from "@/lib/core/study";
import { type Axes, scopeOf, type View } from "@/lib/core/view";
import { axesOf, unitOf } from "@/lib/heatmap/axes";
import { estimateCells } from "@/lib/heatmap/cells.service";
import { doubtsOf } from "@/lib/heatmap/heatmap.service";
import { pivot } from "@/lib/heatmap/pivot";
import { probeTitlesOf } from "@/lib/studies/names.service";
import { studyValues } from "@/lib/studies/studies.service";
import { CellShifts, outcomesUnder } from "./cell-shifts.service";
import { choicesOf } from "./choices.queries";
import { probeScorers } from "./choices.service";
import { type Flip, flipOf, MOST_FLIPS, type ScorerPreview } from "./comparison";
import { SCORERS, scoreTrial } from "./registry";
import type { ScanProgress } from "./rescore-report";
import {
  countAgreement,
  countScorable,
  scorableTrials,
  type Upheld,
  upheldAfter,
  upheldAnswers,
} from "./scoring.queries";

export interface PreviewRequest {
  alternative: string;
  view: View;
  onProgress?: (progress: ScanProgress) => void;
  /** Ends the scan early, once nobody waits for it. */
  signal?: AbortSignal;
}

function requireAlternative(name: string) {
  const alternatives = SCORERS.filter((scorer) => scorer.alternativeTo !== undefined);
  const found = alternatives.find((scorer) => scorer.name === name);
  if (found) return found;
  const names = alternatives.map((scorer) => scorer.name).join(", ");
  throw new UserError("invalid", `There is no alternative scorer "${name}". Choose from: ${names}.`);
}

/** Unless the view says otherwise, models go down the side and positions are pooled, so that two grids fit abreast. */
function previewAxes(view: View, values: FactorValues): Axes {
  const { rows, columns } = axesOf(view, values);
  if (view.rows || view.columns) return { rows, columns };
  return {
    rows: [...rows.filter((dimension) => dimension !== "position"), "model"],
    columns: columns.filter((dimension) => dimension !== "model"),
  };
}

/** The view as it would be if an alternative scorer stood in for the usual one. Nothing is stored. */
export async function previewScorer(db: Db, study: Study, request: PreviewRequest): Promise<ScorerPreview> {
  const { view, onProgress, signal } = request;
  const alternative = requireAlternative(request.alternative);
  // No scorer can move a logged outcome.
  const verdict = view.verdict === "logged" ? "rescored" : view.verdict;
  const values = await studyValues(db, study);
  const axes = previewAxes(view, values);
  const by = [...axes.rows, ...axes.columns];
  const choices = await choicesOf(db, study.id);
  const scope = { filters: scopeOf(view), choices, scorer: alternative.alternativeTo, by };
  const cells = await estimateCells(db, study, { by, filters: scope.filters, verdict }, view.level);
  const total = await countScorable(db, study.id, scope);

  const grading = await gradingOf(db, study.id);
  const shifts = new CellShifts(by);
  const flips: Flip[] = [];
  let done = 0;
  let scored = 0;
  let flipped = 0;
  for await (const batch of scorableTrials(db, study.id, scope)) {
    if (signal?.aborted) throw new UserError("unavailable", "The preview was cancelled.");
    for (const trial of batch) {
      const decision = scoreTrial({ ...trial.input, scorer: alternative.name }, trial.condition.probe);
      if (!decision || trial.excluded) continue;
      const before = trial.outcomes[verdict];
      const after = outcomesUnder({ trial, decision }, grading)[verdict];
      scored++;
      shifts.add(trial.at, before, after);
      if (before === after || ++flipped > MOST_FLIPS) continue;
      flips.push(flipOf(trial, decision, before, after));
    }
    done += batch.length;
    onProgress?.({ done, total });
  }
  const pairs = shifts.apply(cells, view.level);
  const grid = (side: "before" | "after") =>
    pivot(
      pairs.map((pair) => pair[side]),
      axes,
      values.run,
      unitOf(scope.filters, values),
    );
  const titles = await probeTitlesOf(db, study);
  return { verdict, scored, flipped, before: grid("before"), after: grid("after"), titles, flips };
}

/** The fields after `why` appear only where the case would be misread without them. */
function caseOf({ probe, gold, answer, expected, why, question, truncated, scorer, simulated }: Upheld) {
  return {
    probe,
    ...(gold !== null && { gold }),
    answer,
    expected,
    why,
    ...(question !== null && { question }),
    ...(truncated && { truncated }),
    ...(scorer !== (PAPER_PROBES.get(probe)?.scorer ?? null) && { scorer }),
    ...(simulated && { simulated }),
  };
}

/** The study's upheld flags as scorer test cases: JSON Lines, each string one line with its line break. */
export async function* scorerCases(db: Db, study: Study): AsyncGenerator<string> {
  for await (const upheld of upheldAnswers(db, study.id)) yield `${JSON.stringify(caseOf(upheld))}\n`;
}

/** A page lists this many probes, and this many choices of each. */
const MOST_LISTED = { probes: 50, choices: 5 };

/** Under a view's filters: each probe's scorer, how it agrees with the log, and whether review has made test cases. */
export async function scorerOverview(db: Db, study: Study, view: View) {
  const filters = scopeOf({ ...view, cell: null });
  const [agreement, cases, all, doubts] = await Promise.all([
    countAgreement(db, study.id, filters),
    upheldAfter(db, study.id, "", 1),
    probeScorers(db, study),
    doubtsOf(db, study, filters),
  ]);
  const kept = all.filter(({ probe }) => filters.probe?.includes(probe) ?? true);
  const probes = kept.slice(0, MOST_LISTED.probes).map((row) => ({
    ...row,
    // Only the rubric in force is shown, and each can be long.
    choices: row.choices
      .slice(0, MOST_LISTED.choices)
      .map((choice, age) => (age === 0 ? choice : { ...choice, settings: { ...choice.settings, rubric: undefined } })),
  }));
  return { agreement, hasCases: cases.length > 0, probes, unlisted: kept.length - probes.length, doubts };
}
