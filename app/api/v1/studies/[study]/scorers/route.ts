import { z } from "zod";
import { NDJSON, progressResponse, wantsProgress } from "@/app/api/_http/progress";
import { json, studyRoute } from "@/app/api/_http/route";
import { UserError } from "@/lib/core/errors";
import { scorerChoiceSchema, scorerSettingsSchema } from "@/lib/core/scorer-choice";
import { authorSchema } from "@/lib/review/flags.service";
import { probeScorersSchema } from "@/lib/scoring/choice";
import { choiceReportSchema } from "@/lib/scoring/choice-report";
import { type ChoiceRequest, chooseScorer, probeScorers } from "@/lib/scoring/choices.service";
/** Strict, so that a misspelt `dryRun` cannot turn a preview into the real thing. */
const bodySchema = z.strictObject({
  probe: z.string(),
  scorer: scorerChoiceSchema.shape.scorer,
  settings: scorerSettingsSchema.optional(),
  dryRun: z.boolean().optional(),
  author: authorSchema.optional(),
});

export const GET = studyRoute(
  { summary: "Each probe's scorer, and who chose it", needs: "read", reply: probeScorersSchema },
  async ({ db, study }) => json({ probes: await probeScorers(db, study) }),
);

export const POST = studyRoute(
  { summary: "Choose a probe's scorer", needs: "manage", body: bodySchema, reply: choiceReportSchema, gives: [NDJSON] },
  async ({ database, study, request, body, query }) => {
    if (query.size > 0) throw new UserError("invalid", "A choice takes no query. Put dryRun and author in the body.");
    const { scorer, settings = {}, ...options } = await body();
    const run = (onProgress?: ChoiceRequest["onProgress"]) =>
      chooseScorer(database, study, { ...options, choice: { scorer, settings }, onProgress });
    return wantsProgress(request) ? progressResponse(run) : json(await run());
  },
);
