import { countingNumber } from "@/app/api/_http/past-imports";
import { json, studyRoute } from "@/app/api/_http/route";
import { jobSchema } from "@/lib/runs/jobs/jobs";
import { requireJob } from "@/lib/runs/jobs/jobs.service";

export const GET = studyRoute({ summary: "A job", needs: "read", reply: jobSchema }, async ({ db, study, params }) =>
  json(await requireJob(db, study, countingNumber(params.id, "The job's id"))),
);
