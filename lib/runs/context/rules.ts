import type { Recipe } from "./recipe";

type Probe = Recipe["probe"];

/** Only a nonce cannot be guessed or go stale, so only these probes have the two controls. */
const WITH_CONTROLS: readonly Probe[] = ["A", "A2", "A3"];
const WITH_PARTS: readonly Probe[] = ["B", "A2", "B2", "A3"];
/** Their evidence is the standing rule, which is always in the system message. */
const WITHOUT_NEEDLE: readonly Probe[] = ["C", "C2"];

/** Why no context can be built from a recipe; null when one can. */
export function whyMeaningless({ probe, mode, evidence, position }: Recipe): string | null {
  if (mode !== "present" && !WITH_CONTROLS.includes(probe)) return `probe ${probe} has no ${mode} control`;
  if (evidence === "spread" && !WITH_PARTS.includes(probe)) return `probe ${probe} has no evidence to spread`;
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
