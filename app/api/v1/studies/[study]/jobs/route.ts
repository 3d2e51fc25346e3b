import { z } from "zod";
import { json, studyRoute } from "@/app/api/_http/route";
import { budgetSchema, jobListSchema, jobRequestSchema, jobSchema } from "@/lib/runs/jobs/jobs";
import { listJobs, startJob } from "@/lib/runs/jobs/jobs.service";
const bodySchema = z.strictObject({ request: jobRequestSchema, budget: budgetSchema.optional() });

export const GET = studyRoute(
  { summary: "The jobs under way, and the latest others", needs: "read", reply: jobListSchema },
  async ({ db, study }) => json({ jobs: await listJobs(db, study) }),
);

export const POST = studyRoute(
  { summary: "Start a job", needs: "manage", body: bodySchema, reply: jobSchema, statuses: [201] },
  async ({ db, study, body, author }) => {
    const { request, budget } = await body();
    return json(await startJob(db, study, request, { budget, author }), 201);
  },
);
