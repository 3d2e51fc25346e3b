import { actionOf, countingNumber } from "@/app/api/_http/past-imports";
import * as replies from "@/app/api/_http/replies";
import { json, studyRoute } from "@/app/api/_http/route";
import { actOnRun } from "@/lib/runs/runs.service";

export const POST = studyRoute(
  { summary: "Withdraw or restore a run", needs: "manage", reply: replies.moved },
  async ({ database, study, params, author }) =>
    json(await actOnRun(database, study, countingNumber(params.id, "The run's id"), actionOf(params.action), author)),
);
