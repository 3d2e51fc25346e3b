import { UserError } from "@/lib/core/errors";
import { parseJson } from "@/lib/core/validate";
import { type Recipe, recipeSchema } from "./recipe";
import { normalise, whyMeaningless } from "./rules";
import { type CountTokens, loadTokenizer } from "./tokenizer";
import type { Context, ReadTexts } from "./types";
import { generate as v1 } from "./v1";
import { generateOwn, type NeedTexts } from "./v1/own";
import { type OwnProbe, ownProbeSchema } from "./v1/own/probe";

/** The version that new recipes name. */
export const GENERATOR_VERSION = 1;

interface Generator {
  builtIn: (recipe: Recipe, count: CountTokens) => Context;
  own: (recipe: Recipe, probe: OwnProbe, need: NeedTexts, count: CountTokens) => Promise<Context>;
}

/** Stored recipes name these, so none is ever changed or removed. */
const GENERATORS = new Map<number, Generator>([[1, { builtIn: v1, own: generateOwn }]]);

function invalid(cause: string): UserError {
  return new UserError("invalid", `The recipe is not valid: ${cause}.`);
}

/** A recipe in its canonical form, and the generator that it names. */
function resolve(recipe: Recipe): { canonical: Recipe; generate: Generator } {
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

/** The same recipe gives the same bytes. Only an own probe's needs `read`. */
export async function buildContext(recipe: Recipe, read?: ReadTexts): Promise<Context> {
  const { canonical, generate } = resolve(recipe);
  const count = await loadTokenizer(canonical.tokenizer);
  if (canonical.material === undefined) return generate.builtIn(canonical, count);

  const used = new Set<string>();
  async function need(hashes: string[]): Promise<string[]> {
    const found = await read?.(hashes);
    return hashes.map((hash) => {
      const text = found?.get(hash);
      if (text === undefined) throw new UserError("not_found", "The text of its probe or haystack is missing.");
      used.add(text);
      return text;
    });
  }
  const [material = ""] = await need([canonical.material]);
  const probe = parseJson(ownProbeSchema, material, "The stored probe");
  const context = await generate.own(canonical, probe, need, count);
  return { ...context, own: { scorer: probe.scorer, texts: [...used] } };
}

/** A context's rule, needle, distractors and question, with nothing between them. Quick at any length. */
export function buildWithoutFiller(recipe: Recipe): Pick<Context, "system" | "prompt" | "question" | "gold"> {
  const { canonical, generate } = resolve(recipe);
  // When those parts count as the whole length, there is no room for filler.
  const { system, prompt, question, gold } = generate.builtIn(canonical, () => canonical.length);
  return { system, prompt, question, gold };
}
