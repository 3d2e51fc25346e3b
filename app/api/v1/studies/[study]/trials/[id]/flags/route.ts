import * as replies from "@/app/api/_http/replies";
import { json, studyRoute } from "@/app/api/_http/route";
import { newFlagSchema, raiseFlag } from "@/lib/review/flags.service";

export const POST = studyRoute(
  {
    summary: "Flag an answer",
    needs: "review",
    once: true,
    body: newFlagSchema,
    reply: replies.created,
    statuses: [201],
  },
  async ({ db, study, params, body }) => json(await raiseFlag(db, study, params.id, await body()), 201),
);
