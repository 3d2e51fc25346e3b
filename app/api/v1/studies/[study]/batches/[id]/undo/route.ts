import * as replies from "@/app/api/_http/replies";
import { json, studyRoute } from "@/app/api/_http/route";
import { undoBatch } from "@/lib/review/batches.service";
import { signatureSchema } from "@/lib/review/flags.service";

export const POST = studyRoute(
  {
    summary: "Undo a batch",
    needs: "review",
    once: true,
    body: signatureSchema,
    reply: replies.undone,
    statuses: [201],
  },
  async ({ db, study, params, body }) => json(await undoBatch(db, study, params.id, (await body()).author), 201),
);
