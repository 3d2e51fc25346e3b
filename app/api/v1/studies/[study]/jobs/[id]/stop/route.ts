import { countingNumber } from "@/app/api/_http/past-imports";
import { json, studyRoute } from "@/app/api/_http/route";
import { jobSchema } from "@/lib/runs/jobs/jobs";
import { stopJob } from "@/lib/runs/jobs/jobs.service";

export const POST = studyRoute(
  { summary: "Stop a job", needs: "manage", reply: jobSchema },
  async ({ db, study, params, author }) =>
    json(await stopJob(db, study, countingNumber(params.id, "The job's id"), author)),
);
