import { z } from "zod";
import { NDJSON, progressResponse, wantsProgress } from "@/app/api/_http/progress";
import { json, studyRoute } from "@/app/api/_http/route";
import { UserError } from "@/lib/core/errors";
import { authorSchema } from "@/lib/review/flags.service";
import { rescoreReportSchema } from "@/lib/scoring/rescore-report";
import { type RescoreOptions, rescoreStudy } from "@/lib/scoring/rescore.service";

/** Strict, so that a misspelt `dryRun` cannot turn a preview into the real thing. */
const bodySchema = z.strictObject({ dryRun: z.boolean().optional(), author: authorSchema.optional() });

export const POST = studyRoute(
  {
    summary: "Apply the current scorers",
    needs: "manage",
    body: bodySchema,
    reply: rescoreReportSchema,
    gives: [NDJSON],
  },
  async ({ database, study, request, body, query }) => {
    if (query.size > 0) throw new UserError("invalid", "Rescoring takes no query. Put dryRun and author in the body.");
    const options = await body();
    const run = (onProgress?: RescoreOptions["onProgress"]) =>
      rescoreStudy(database, study, { ...options, onProgress });
    return wantsProgress(request) ? progressResponse(run) : json(await run());
  },
);
