import { json, studyRoute } from "@/app/api/_http/route";
import { reviewRules } from "@/lib/access/current";
import { batchTargetSchema, previewBatch } from "@/lib/review/batches.service";

export const POST = studyRoute(
  { summary: "Preview a batch", needs: "review", body: batchTargetSchema },
  async ({ db, study, body, author }) => json(await previewBatch(db, study, await body(), author ?? "", reviewRules())),
);
