import { z } from "zod";
import { MODES, POSITION_WORDS } from "@/lib/core/condition";

export const PROBES = ["A", "B", "C", "A2", "B2", "C2", "A3"] as const;
export const COMPOSITIONS = ["diverse", "redundant", "distracting"] as const;
export const TOKENIZERS = ["cl100k_base", "o200k_base"] as const;

/** `spread` scatters the parts of a needle that has several, such as the hops of A2, over the context. */
export const EVIDENCE = ["together", "spread"] as const;

export const MIN_LENGTH = 2000;
const MAX_LENGTH = 2_000_000;

/** All that a context is built from. It is stored in place of the prompt. */
export const recipeSchema = z.object({
  /** The generator's version. A released one never changes its bytes. */
  generator: z.int().min(1),
  tokenizer: z.enum(TOKENIZERS),
  probe: z.enum(PROBES),
  length: z.int().min(MIN_LENGTH).max(MAX_LENGTH),
  position: z.enum(POSITION_WORDS),
  composition: z.enum(COMPOSITIONS),
  mode: z.enum(MODES),
  evidence: z.enum(EVIDENCE),
  /** Which synthetic repository. */
  item: z.int().min(0),
  contentSeed: z.int().min(0),
});
export type Recipe = z.infer<typeof recipeSchema>;
