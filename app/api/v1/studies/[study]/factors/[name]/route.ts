import { json, studyRoute } from "@/app/api/_http/route";
import { removeFactor } from "@/lib/import/factors/factors.service";
import { factorsOverviewSchema } from "@/lib/import/factors/overview";

export const DELETE = studyRoute(
  { summary: "Remove one of the study's own factors", needs: "manage", reply: factorsOverviewSchema },
  async ({ database, study, params, author }) => json(await removeFactor(database, study, params.name, author)),
);
