import * as replies from "@/app/api/_http/replies";
import { json, studyRoute } from "@/app/api/_http/route";
import { reviewRules } from "@/lib/access/current";
import { actOnFlag, flagEventSchema } from "@/lib/review/flags.service";

export const POST = studyRoute(
  {
    summary: "Rule or comment on a flag",
    needs: "review",
    once: true,
    body: flagEventSchema,
    reply: replies.flagState,
    statuses: [201],
  },
  async ({ db, study, params, body }) => json(await actOnFlag(db, study, params.id, await body(), reviewRules()), 201),
);
