import { z } from "zod";

const share = z.number().nullable();
const counts = { n: z.number(), passed: z.number(), errors: z.number(), unscored: z.number() };

/** Its other fields are the factors that it is split by. */
export const cellJsonSchema = z
  .object({ ...counts, accuracy: share, lower: share, upper: share })
  // A server from before there were costs gives none.
  .extend({ cost: share.optional(), costPerPass: share.optional(), latencyMedian: share.optional() })
  .catchall(z.union([z.string(), z.boolean(), share]));

export const cellsReplySchema = z.object({
  cells: z.array(cellJsonSchema),
  by: z.array(z.string()),
  verdict: z.string(),
  level: z.number(),
  simulated: z.boolean(),
  notices: z.array(z.string()),
});
