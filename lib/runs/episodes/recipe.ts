import { z } from "zod";
import { MAX_FACTOR_VALUES } from "@/lib/core/factors";
import { TOKENIZERS } from "../context/recipe";
import { findStrategy, STRATEGIES } from "./strategies/registry";
import { EPISODE_VERSION } from "./task";

export const ON_ERROR = ["none", "correct", "rollback"] as const;

const USAGE = `must be one of ${STRATEGIES.map(({ usage }) => usage).join(", ")}, written with no space, as in "reset:5"`;

/** With the model's replies, all that any prompt of an episode is rebuilt from. */
export const episodeRecipeSchema = z.object({
  generator: z.literal(EPISODE_VERSION),
  tokenizer: z.enum(TOKENIZERS),
  contentSeed: z.int().min(0),
  /** Which episode. */
  item: z.int().min(0),
  /** Each is a value of the factor `turn`. */
  turns: z.int().min(2).max(MAX_FACTOR_VALUES),
  turnTokens: z.int().min(50).max(50_000),
  strategy: z
    .string(USAGE)
    .max(40)
    .refine((written) => findStrategy(written) !== null, USAGE),
  onError: z.enum(ON_ERROR),
  baseline: z.int().min(0).max(200_000),
});
export type EpisodeRecipe = z.infer<typeof episodeRecipeSchema>;
