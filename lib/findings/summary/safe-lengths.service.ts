import type { Db } from "@/db/connection";
import { numberIn } from "@/lib/core/condition";
import { sameModel } from "@/lib/core/price-list";
import type { Study } from "@/lib/core/study";
import { DEFAULT_VIEW } from "@/lib/core/view";
import { modelsMeasuredInTokens } from "@/lib/studies/studies.queries";
import { requireStudy } from "@/lib/studies/studies.service";
import type { SafeLengths } from "@/lib/transcripts/figures/figures";
import { valuesOfTranscripts } from "@/lib/transcripts/figures/figures.service";
import type { TranscriptView } from "@/lib/transcripts/figures/params";
import { summaryOf } from "./summary.service";

/** The slugs of the studies that measured, in tokens, a model of this study's transcripts. */
export async function studiesMeasuring(db: Db, study: Study): Promise<string[]> {
  const [used, measured] = await Promise.all([valuesOfTranscripts(db, study), modelsMeasuredInTokens(db)]);
  const fitting = measured.filter(({ model }) => used.model.some((own) => sameModel(own, model)));
  return [...new Set(fitting.map(({ slug }) => slug))];
}

/** The lengths that transcripts are held against: the chosen study's, or else their own, if it measured their model. */
export async function safeLengthsFor(db: Db, study: Study, view: TranscriptView): Promise<SafeLengths | null> {
  const { beyond, against, target } = view;
  if (beyond !== null) return null;
  if (against === null && !(await studiesMeasuring(db, study)).includes(study.slug)) return null;
  const chosen = against === null ? study : await requireStudy(db, against);
  const { rows } = await summaryOf(db, chosen, { ...DEFAULT_VIEW, target });
  const models = rows
    .filter(({ at }) => at.unit === "tokens")
    .map(({ at, safeLength, limit }) => ({
      model: at.model,
      length: safeLength === null ? null : numberIn(safeLength),
      longestTested: limit === null,
    }));
  return { study: chosen.slug, target, models };
}
