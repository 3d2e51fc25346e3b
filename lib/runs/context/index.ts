import { UserError } from "@/lib/core/errors";
import { type Recipe, recipeSchema } from "./recipe";
import { normalise, whyMeaningless } from "./rules";
import { type CountTokens, loadTokenizer } from "./tokenizer";
import type { Context } from "./types";
import { generate as v1 } from "./v1";

/** The version that new recipes name. */
export const GENERATOR_VERSION = 1;

type Generate = (recipe: Recipe, count: CountTokens) => Context;

/** Stored recipes name these, so none is ever changed or removed. */
const GENERATORS = new Map<number, Generate>([[1, v1]]);

function invalid(cause: string): UserError {
  return new UserError("invalid", `The recipe is not valid: ${cause}.`);
}

/** A recipe in its canonical form, and the generator that it names. */
function resolve(recipe: Recipe): { canonical: Recipe; generate: Generate } {
  const parsed = recipeSchema.safeParse(recipe);
  if (!parsed.success) {
    throw invalid(parsed.error.issues.map(({ path, message }) => [...path, message].join(": ")).join("; "));
  }
  const generate = GENERATORS.get(parsed.data.generator);
  if (!generate) {
    throw new UserError(
      "invalid",
      `The recipe needs context generator ${parsed.data.generator}, and this release has none after ` +
        `${GENERATOR_VERSION}. Upgrade rotmap to build it.`,
    );
  }
  const canonical = normalise(parsed.data);
  if (!canonical) throw invalid(whyMeaningless(parsed.data) ?? "its factors do not go together");
  return { canonical, generate };
}

/** Pure: the same recipe gives the same bytes. Asynchronous only to load the tokenizer. */
export async function buildContext(recipe: Recipe): Promise<Context> {
  const { canonical, generate } = resolve(recipe);
  return generate(canonical, await loadTokenizer(canonical.tokenizer));
}

/** A context's rule, needle, distractors and question, with nothing between them. Quick at any length. */
export function buildWithoutFiller(recipe: Recipe): Pick<Context, "system" | "prompt" | "question" | "gold"> {
  const { canonical, generate } = resolve(recipe);
  // When those parts count as the whole length, there is no room for filler.
  const { system, prompt, question, gold } = generate(canonical, () => canonical.length);
  return { system, prompt, question, gold };
}
