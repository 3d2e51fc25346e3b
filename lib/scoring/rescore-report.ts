import { z } from "zod";
import { OUTCOMES } from "@/lib/core/trial";

const count = z.number();
const outcome = z.enum(OUTCOMES);
const estimate = z.object({ accuracy: z.number(), lower: z.number(), upper: z.number() }).nullable();
const figures = z.object({ n: count, passed: count, errors: count, unscored: count, estimate });
const at = z.record(z.string(), z.string().optional());

/** A report names this many cells and flags at most. Its counts cover them all. */
export const MOST_NAMED = 50;

export const rescoreReportSchema = z.object({
  study: z.string(),
  dryRun: z.boolean(),
  simulated: z.boolean(),
  /** Answers that a scorer read. */
  scored: count,
  /** Answers left alone, because their scorer is not among the current ones. */
  skipped: count,
  /** New decisions; in a dry run, those that would be appended. */
  appended: count,
  /** The new decisions, by scorer and version. `from` is null where there was no decision. */
  versions: z.array(z.object({ scorer: z.string(), from: count.nullable(), to: count, trials: count })),
  /** Counted trials whose rescored outcome moves. */
  moves: z.array(z.object({ from: outcome, to: outcome, trials: count })),
  /** The heatmap's cells that move under the reviewed verdict, largest move first. */
  cellsMoved: count,
  cells: z.array(z.object({ at, before: figures, after: figures })),
  /** Upheld flags that a new decision contradicts. Each flag still wins. */
  flagsDisagreeing: count,
  flags: z.array(z.object({ trialId: z.string(), at, upheld: outcome, decided: outcome })),
});
export type RescoreReport = z.infer<typeof rescoreReportSchema>;

export const scanProgressSchema = z.object({ done: count, total: count });
export type ScanProgress = z.infer<typeof scanProgressSchema>;
