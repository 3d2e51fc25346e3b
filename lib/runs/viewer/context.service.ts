import type { Db } from "@/db/connection";
import type { TrialDetail } from "@/lib/core/answer";
import type { Study } from "@/lib/core/study";
import { readTexts } from "@/lib/studies/texts.queries";
import { contextOf } from "./trial-context";
import type { TrialContext } from "./types";

/** A trial's prompt, with the texts that its study keeps for own probes. */
export function storedContext(db: Db, study: Study, trial: TrialDetail): Promise<TrialContext> {
  return contextOf(trial, (hashes) => readTexts(db, study.id, hashes));
}
