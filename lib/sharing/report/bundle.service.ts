import type { Db } from "@/db/connection";
import { chunks } from "@/db/ledger/bulk";
import { coordinatesKey } from "@/lib/core/condition";
import type { Study } from "@/lib/core/study";
import type { Axes, View } from "@/lib/core/view";
import { findTrials } from "@/lib/trials/trial.queries";
import { answerHtml, BUNDLE_LIMITS, type BundledAnswers } from "./bundle-answer";
import { bundledTrials } from "./bundle.queries";

/** Trials are read whole, source records included, so only a few at a time. */
const BATCH = 100;

/** The answers of the view's cells, written as HTML, until a limit is reached. */
export async function bundledAnswers(
  db: Db,
  study: Study,
  view: View,
  axes: Axes,
  limits = BUNDLE_LIMITS,
): Promise<BundledAnswers> {
  const by = [...axes.rows, ...axes.columns];
  const chosen = await bundledTrials(db, study.id, view, by, limits);
  const cellOf = new Map(chosen.map(({ id, at }) => [id, coordinatesKey(at, by)]));
  const answers: BundledAnswers = new Map();
  let bytes = 0;
  for (const ids of chunks([...cellOf.keys()], BATCH)) {
    for (const trial of await findTrials(db, study.id, ids)) {
      const html = answerHtml(trial, view.verdict);
      bytes += Buffer.byteLength(html);
      if (bytes > limits.megabytes * 2 ** 20) return answers;
      const key = cellOf.get(trial.id) ?? "";
      answers.set(key, [...(answers.get(key) ?? []), { outcome: trial.outcomes[view.verdict], html }]);
    }
  }
  return answers;
}
