import { z } from "zod";

export const factorsOverviewSchema = z.object({
  /** The study's own factors, with the values that its counted trials have. */
  factors: z.array(z.object({ name: z.string(), column: z.string().nullable(), values: z.array(z.string()) })),
  /** Columns and logged settings that take a few values, and are not factors. */
  candidates: z.array(z.string()),
});
export type FactorsOverview = z.infer<typeof factorsOverviewSchema>;
