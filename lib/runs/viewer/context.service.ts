import type { Db } from "@/db/connection";
import type { TrialDetail } from "@/lib/core/answer";
import type { Study } from "@/lib/core/study";
import { readTexts } from "@/lib/studies/texts.queries";
import { trialsOfPlay } from "../episodes/plays.queries";
import { playKey, turnFieldsSchema } from "../episodes/state";
import { contextOf } from "./trial-context";
import { turnContext } from "./turn-context";
import type { TrialContext } from "./types";

/** A trial's prompt, with the texts that its study keeps for own probes, or the replies that it keeps of an episode. */
export async function storedContext(db: Db, study: Study, trial: TrialDetail): Promise<TrialContext> {
  const turn = turnFieldsSchema.safeParse(trial.record).data;
  if (turn) return turnContext(turn, await trialsOfPlay(db, study.id, playKey(turn)));
  return contextOf(trial, (hashes) => readTexts(db, study.id, hashes));
}
