import { z } from "zod";
import { countingNumber } from "@/app/api/_http/past-imports";
import { json, studyRoute } from "@/app/api/_http/route";
import { budgetSchema, jobSchema } from "@/lib/runs/jobs/jobs";
import { resumeJob } from "@/lib/runs/jobs/jobs.service";
const bodySchema = z.strictObject({ budget: budgetSchema.optional() });

export const POST = studyRoute(
  { summary: "Resume a job", needs: "manage", body: bodySchema, reply: jobSchema },
  async ({ db, study, params, body }) =>
    json(await resumeJob(db, study, countingNumber(params.id, "The job's id"), await body())),
);
