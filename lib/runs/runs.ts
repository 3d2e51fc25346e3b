import { z } from "zod";
import { MAX_COMMIT_LENGTH, MAX_RUN_NOTE } from "@/lib/core/run";
import { checkSchema } from "./check/check";

const estimateSchema = z.object({ accuracy: z.number(), lower: z.number(), upper: z.number() });

const listedRunSchema = z.object({
  id: z.int(),
  label: z.string(),
  at: z.string(),
  commit: z.string().nullable(),
  note: z.string().nullable(),
  /** The files that hold its trials, and those of them that are withdrawn. With all withdrawn, the run is. */
  files: z.int(),
  withdrawn: z.int(),
  /** Those that count, controls included. */
  trials: z.int(),
  /** With the needle present, under the reviewed verdict. */
  total: z.object({
    n: z.int(),
    passed: z.int(),
    errors: z.int(),
    unscored: z.int(),
    estimate: estimateSchema.nullable(),
  }),
  /** Null where no trial's cost is known. `costed` is how many have one. */
  cost: z.object({ dollars: z.number(), costed: z.int(), estimated: z.boolean() }).nullable(),
  /** Null for a run with no trials that count. */
  check: checkSchema.nullable(),
});
export type ListedRun = z.infer<typeof listedRunSchema>;

export const runsPageSchema = z.object({ runs: z.array(listedRunSchema), total: z.int() });
export type RunsPage = z.infer<typeof runsPageSchema>;

const textOrNull = (most: number) => z.string().trim().max(most).nullable().optional();

export const runEditSchema = z.strictObject({
  label: z.string().trim().optional(),
  commit: textOrNull(MAX_COMMIT_LENGTH),
  note: textOrNull(MAX_RUN_NOTE),
});
export type RunEdit = z.infer<typeof runEditSchema>;

const MOST_REGRESSIONS = 5;

/** A run as the page lists it: with its worst regressions, and how many more it has. */
export type ShownRun = ListedRun & { moreRegressions: number };

export function shownRun({ check, ...run }: ListedRun): ShownRun {
  return {
    ...run,
    check: check && { ...check, regressions: check.regressions.slice(0, MOST_REGRESSIONS) },
    moreRegressions: Math.max(0, (check?.regressions.length ?? 0) - MOST_REGRESSIONS),
  };
}
