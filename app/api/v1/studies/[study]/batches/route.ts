import * as replies from "@/app/api/_http/replies";
import { json, studyRoute } from "@/app/api/_http/route";
import { reviewRules } from "@/lib/access/current";
import { applyBatch, batchSchema } from "@/lib/review/batches.service";

export const POST = studyRoute(
  {
    summary: "Flag or rule on many answers",
    needs: "review",
    once: true,
    body: batchSchema,
    reply: replies.batch,
    statuses: [201],
  },
  async ({ db, study, body }) => json(await applyBatch(db, study, await body(), reviewRules()), 201),
);
