import type { Db } from "@/db/connection";
import type { TrialDetail, TrialSummary } from "@/lib/core/answer";
import { UserError } from "@/lib/core/errors";
import { unknownValueNotices } from "@/lib/core/notices";
import type { Study } from "@/lib/core/study";
import { isId } from "@/lib/core/trial";
import type { View } from "@/lib/core/view";
import { pageValues } from "@/lib/studies/studies.service";
import { neighboursOf } from "./list.queries";
import { listOrSearch } from "./search.service";
import { findTrial, trialSummaries } from "./trial.queries";

export async function lookUpTrial(db: Db, study: Study, id: string): Promise<TrialDetail | undefined> {
  return isId(id) ? findTrial(db, study.id, id) : undefined;
}

function noSuchTrial(study: Study, id: string): UserError {
  return new UserError("not_found", `The study "${study.slug}" has no trial "${id}".`);
}

export async function requireTrial(db: Db, study: Study, id: string): Promise<TrialDetail> {
  const trial = await lookUpTrial(db, study, id);
  if (trial) return trial;
  throw noSuchTrial(study, id);
}

export async function requireSummaries(db: Db, study: Study, ids: string[]): Promise<TrialSummary[]> {
  const trials = await trialSummaries(db, study.id, ids.filter(isId));
  const found = new Set(trials.map((trial) => trial.id));
  const missing = ids.find((id) => !found.has(id));
  if (missing !== undefined) throw noSuchTrial(study, missing);
  return trials;
}

export async function answersOf(db: Db, study: Study, view: View) {
  const [page, values] = await Promise.all([listOrSearch(db, study, view), pageValues(db, study, view)]);
  return { page, values, notices: unknownValueNotices(view, values) };
}

export const answersAround = (db: Db, study: Study, view: View, id: string) => neighboursOf(db, study.id, view, id);
