import type { Recipe } from "./recipe";

type Probe = Recipe["probe"];

/** Only a nonce cannot be guessed or go stale, so these probes lack the two controls. */
const WITHOUT_CONTROLS: readonly Probe[] = ["B", "B2", "C", "C2"];
const WITHOUT_PARTS: readonly Probe[] = ["A", "C", "C2"];
/** Their evidence is the standing rule, which is always in the system message. */
const WITHOUT_NEEDLE: readonly Probe[] = ["C", "C2"];

/** Why no context can be built from a recipe; null when one can. */
export function whyMeaningless({ probe, mode, evidence, position }: Recipe): string | null {
  if (mode !== "present" && WITHOUT_CONTROLS.includes(probe)) return `probe ${probe} has no ${mode} control`;
  if (evidence === "spread" && WITHOUT_PARTS.includes(probe)) return `probe ${probe} has no evidence to spread`;
  const placed = mode !== "absent" && evidence === "together" && !WITHOUT_NEEDLE.includes(probe);
  return placed && position === "na" ? `the needle of probe ${probe} needs a position: front, mid or end` : null;
}

/** The one recipe that stands for all those with the same context; null where the combination has no meaning. */
export function normalise(recipe: Recipe): Recipe | null {
  if (whyMeaningless(recipe) !== null) return null;
  if (recipe.mode === "absent" || WITHOUT_NEEDLE.includes(recipe.probe)) {
    return { ...recipe, position: "na", evidence: "together" };
  }
  // Spread parts are centred on the middle. Their distance from the question grows with length, so they are never `end`.
  return recipe.evidence === "spread" ? { ...recipe, position: "mid" } : recipe;
}
