import * as replies from "@/app/api/_http/replies";
import { json, studyRoute } from "@/app/api/_http/route";
import { giveLabel, newLabelSchema } from "@/lib/review/audit.service";

export const POST = studyRoute(
  {
    summary: "Label an answer",
    needs: "review",
    once: true,
    body: newLabelSchema,
    reply: replies.created,
    statuses: [201],
  },
  async ({ db, study, params, body }) => json(await giveLabel(db, study, params.id, await body()), 201),
);
