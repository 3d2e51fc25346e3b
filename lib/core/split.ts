import { z } from "zod";

/** A column that is not a factor, but divides the outcomes within cells far beyond chance. */
export const splitSchema = z.object({
  column: z.string(),
  /** What makes it a factor, for the import option `factors` or a POST to the study's /factors. */
  factor: z.string(),
  /** Its values in the cells that it divides, the most accurate first. */
  values: z.array(z.object({ value: z.string(), n: z.number(), passed: z.number() })),
  /** Adjusted for all the columns that were tested. */
  p: z.number(),
  sentence: z.string(),
});
export type HiddenSplit = z.infer<typeof splitSchema>;
