import * as replies from "@/app/api/_http/replies";
import { json, studyRoute } from "@/app/api/_http/route";
import { takeLabelBack } from "@/lib/review/audit.service";
import { signatureSchema } from "@/lib/review/flags.service";

export const POST = studyRoute(
  {
    summary: "Take back one's label",
    needs: "review",
    once: true,
    body: signatureSchema,
    reply: replies.created,
    statuses: [201],
  },
  async ({ db, study, params, body }) => json(await takeLabelBack(db, study, params.id, (await body()).author), 201),
);
