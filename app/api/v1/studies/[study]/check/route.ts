import { json, studyRoute } from "@/app/api/_http/route";
import { CHECK_PARAMETERS, checkRequest, checkSchema } from "@/lib/runs/check/check";
import { checkRun } from "@/lib/runs/check/check.service";

export const GET = studyRoute(
  { summary: "A run against its baseline", needs: "read", query: CHECK_PARAMETERS, reply: checkSchema },
  async ({ db, study, query }) => json(await checkRun(db, study, checkRequest(query))),
);
