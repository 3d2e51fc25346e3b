import { z } from "zod";
import type { Recipe } from "@/lib/runs/context/recipe";
import { stream } from "../random";

export const NONCE = "{nonce}";

const storedText = z.object({
  hash: z.string(),
  /** The file that it came from; null for what the plan itself holds. */
  file: z.string().nullable(),
  tokens: z.int(),
});
export type StoredText = z.infer<typeof storedText>;

const itemSchema = z.object({
  /** A needle's `{nonce}` is filled in, and a document is sent as it is. */
  kind: z.enum(["needle", "document"]),
  parts: z.array(storedText),
  question: z.string(),
  gold: z.union([z.string(), z.array(z.string()), z.array(z.object({ file: z.string(), change: z.string() }))]),
  distractors: z.array(z.string()),
  /** What the counterfactual control states first; null where the item has no such control. */
  stale: z.string().nullable(),
  /** The places in `haystack` of the texts that would give its answer away. */
  without: z.array(z.int()),
});
export type OwnItem = z.infer<typeof itemSchema>;

/** An own probe with its files read. Its JSON is stored as a text, whose hash is the `material` of its recipes. */
export const ownProbeSchema = z.object({
  system: z.string(),
  scorer: z.string(),
  items: z.array(itemSchema),
  haystack: z.array(storedText),
});
export type OwnProbe = z.infer<typeof ownProbeSchema>;

export const tokensIn = (texts: StoredText[]) => texts.reduce((sum, { tokens }) => sum + tokens, 0);

/** No less than the filler that a context needs. */
export function fillerNeeded(item: OwnItem, { length, mode }: Pick<Recipe, "length" | "mode">): number {
  return item.kind === "document" && mode !== "absent" ? length - tokensIn(item.parts) : length;
}

/**
 * The haystack's texts that a context draws on. The item and seed choose where to start, and the files then follow in
 * order, so a longer context holds a shorter one's filler and neighbouring files stay together.
 */
export function fillerTexts({ haystack }: OwnProbe, item: OwnItem, recipe: Recipe): StoredText[] {
  const start = stream("haystack", recipe.item, recipe.contentSeed).between(0, haystack.length - 1);
  const without = new Set(item.without);
  const chosen: StoredText[] = [];
  let needed = fillerNeeded(item, recipe);
  for (let step = 0; step < haystack.length && needed > 0; step++) {
    const place = (start + step) % haystack.length;
    const text = haystack[place];
    if (!text || without.has(place)) continue;
    chosen.push(text);
    needed -= text.tokens;
  }
  return chosen;
}
