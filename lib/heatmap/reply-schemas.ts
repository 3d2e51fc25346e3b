import { z } from "zod";

const share = z.number().nullable();
const counts = { n: z.number(), passed: z.number(), errors: z.number(), unscored: z.number() };

/** Its other fields are the factors that it is split by. */
export const cellJsonSchema = z
  .object({ ...counts, accuracy: share, lower: share, upper: share })
  .catchall(z.union([z.string(), share]));

export const cellsReplySchema = z.object({
  cells: z.array(cellJsonSchema),
  by: z.array(z.string()),
  verdict: z.string(),
  level: z.number(),
  simulated: z.boolean(),
  notices: z.array(z.string()),
});
