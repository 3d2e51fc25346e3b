import { PAGE_PARAMETERS, pageOf } from "@/app/api/_http/past-imports";
import { json, studyRoute } from "@/app/api/_http/route";
import { runsPageSchema } from "@/lib/runs/runs";
import { listRuns } from "@/lib/runs/runs.service";

export const GET = studyRoute(
  { summary: "The runs, newest first", needs: "read", query: PAGE_PARAMETERS, reply: runsPageSchema },
  async ({ db, study, query }) => json(await listRuns(db, study, pageOf(query))),
);
