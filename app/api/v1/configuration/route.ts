import { json, route } from "@/app/api/_http/route";
import { configuredSchema } from "@/lib/runs/jobs/jobs";
import { readConfigured } from "@/lib/runs/jobs/jobs.service";

export const GET = route(
  { summary: "The models and plans that a job may use", needs: "manage", reply: configuredSchema },
  async () => json(await readConfigured()),
);
