import { z } from "zod";
import { json, studyRoute } from "@/app/api/_http/route";
import { estimateSchema, jobRequestSchema } from "@/lib/runs/jobs/jobs";
import { estimateJob } from "@/lib/runs/jobs/jobs.service";
const bodySchema = z.strictObject({ request: jobRequestSchema });

export const POST = studyRoute(
  { summary: "What a job would take", needs: "manage", body: bodySchema, reply: estimateSchema },
  async ({ db, study, body }) => json(await estimateJob(db, study, (await body()).request)),
);
