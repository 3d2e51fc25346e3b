import { createHash } from "node:crypto";
import type { TrialDetail } from "@/lib/core/answer";
import { isUserError } from "@/lib/core/errors";
import { countCharacters } from "@/lib/core/text";
import type { Json } from "@/lib/core/trial";
import { valueAt } from "@/lib/import/formats/json/object";
import { buildContext, GENERATOR_VERSION } from "../context";
import { recipeSchema } from "../context/recipe";
import type { ReadTexts } from "../context/types";
import { locateParts } from "./locate";
import { describeLogged, type LoggedPrompt, promptSource } from "./messages";
import { NO_PROMPT, type TrialContext } from "./types";

const HASH_SHOWN = 12;

async function rebuilt(stored: Json, storedHash: string | null, read?: ReadTexts): Promise<TrialContext> {
  const cannot = "The prompt cannot be rebuilt";
  // First, since a later generator's recipe may have fields and values that this release does not know.
  const generator = valueAt(stored, "generator");
  if (typeof generator === "number" && generator > GENERATOR_VERSION) {
    const cause = `its recipe needs generator ${generator}, and this release has none after ${GENERATOR_VERSION}`;
    return { status: "unknown_generator", message: `${cannot}: ${cause}. Upgrade rotmap to see it.` };
  }
  const { data: recipe, error } = recipeSchema.safeParse(stored);
  if (!recipe) {
    const faults = error.issues.map(({ path }) => path.join(".")).filter(Boolean);
    const cause = faults.length > 0 ? `Missing or invalid: ${faults.join(", ")}.` : "It is not a JSON object.";
    return { status: "damaged_recipe", message: `${cannot}: its recipe is damaged. ${cause}` };
  }
  const built = await buildContext(recipe, read).catch((thrown: unknown) => {
    if (isUserError(thrown)) return thrown;
    throw thrown;
  });
  if (isUserError(built) && built.code === "not_found") {
    const advice = "Import a whole JSON Lines export of the study that ran it.";
    return { status: "missing_text", message: `${cannot}: this study lacks the text of its haystack. ${advice}` };
  }
  if (isUserError(built)) return { status: "damaged_recipe", message: `${cannot}. ${built.message}` };
  const { text, segments, tokens, characters, hash } = built;
  const why =
    recipe.mode === "absent" ? "This control leaves the needle out." : "This probe has no needle: it tests the rule.";
  const notes = segments.some(({ kind }) => kind === "needle") ? [] : [why];
  const shown = { notes, text, segments, tokens, tokenizer: recipe.tokenizer, characters, hash };
  if (storedHash === null) {
    const message = "Rebuilt from its recipe, but the trial has no hash to check: this may not be what the model saw.";
    return { status: "unverified", message, ...shown };
  }
  if (storedHash.toLowerCase() === hash)
    return { status: "verified", message: "Rebuilt from its recipe. The SHA-256 hash matches the trial’s.", ...shown };
  const hashes = `Its hash starts ${hash.slice(0, HASH_SHOWN)}, and the trial’s ${storedHash.slice(0, HASH_SHOWN)}.`;
  return {
    status: "mismatch",
    message: `The recipe does not rebuild the prompt that the model saw, so no text is shown. ${hashes}`,
  };
}

function fromLog(logged: LoggedPrompt, trial: TrialDetail): TrialContext {
  const { text, extent } = logged;
  const { segments, notes } = locateParts(text, trial);
  const hash = createHash("sha256").update(text).digest("hex");
  // Other tools hash in ways of their own, so only a match says anything.
  const match = trial.contextHash?.toLowerCase() === hash ? " The SHA-256 hash matches the trial’s." : "";
  return {
    status: extent === "whole" ? "logged" : "partial",
    message: describeLogged(logged) + match,
    // That something is not in the opening says nothing of the prompt.
    notes: extent === "opening" ? [] : [...logged.notes, ...notes],
    text,
    segments,
    tokens: extent !== "opening" && trial.condition.unit === "tokens" ? trial.measured : null,
    tokenizer: null,
    characters: countCharacters(text),
    hash,
  };
}

/** A trial's prompt, rebuilt from its recipe or read from its source record, or else the reason that there is none. */
export async function contextOf(trial: TrialDetail, read?: ReadTexts): Promise<TrialContext> {
  const source = promptSource(trial);
  if (!source) return { status: "none", message: NO_PROMPT };
  return "recipe" in source ? rebuilt(source.recipe, trial.contextHash, read) : fromLog(source.logged, trial);
}
