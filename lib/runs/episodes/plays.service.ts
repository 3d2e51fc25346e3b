import type { Db } from "@/db/connection";
import { playLink } from "@/lib/core/links";
import type { Study } from "@/lib/core/study";
import type { Verdict } from "@/lib/core/trial";
import { loadTokenizer } from "../context/tokenizer";
import { laneOf, pictureOf, type PlayDetail } from "./picture";
import { trialsOfPlay } from "./plays.queries";
import { playId } from "./schedule";
import { playKey } from "./state";
import { continuous } from "./strategies/continuous";

export async function findPlay(db: Db, study: Study, key: string, verdict: Verdict): Promise<PlayDetail | undefined> {
  const trials = await trialsOfPlay(db, study.id, key);
  const [first] = trials;
  if (!first) return undefined;
  const recipe = { ...first.recipe, strategy: continuous.name };
  const play = playId({ name: first.model, variant: first.variant ?? undefined }, recipe);
  const otherKey = playKey({ ...first, play });
  const other = otherKey === key ? [] : await trialsOfPlay(db, study.id, otherKey);
  const href = playLink(study.slug, otherKey, { verdict });
  return {
    ...pictureOf(first, trials, verdict, await loadTokenizer(recipe.tokenizer)),
    beside: other.length > 0 ? [{ ...laneOf(recipe, other, verdict), href }] : [],
  };
}
