import { countingNumber, PAGE_PARAMETERS, pageOf } from "@/app/api/_http/past-imports";
import * as replies from "@/app/api/_http/replies";
import { json, studyRoute } from "@/app/api/_http/route";
import { runEditSchema } from "@/lib/runs/runs";
import { editRun, runWithFiles } from "@/lib/runs/runs.service";

export const GET = studyRoute(
  { summary: "A run and its files", needs: "read", query: PAGE_PARAMETERS, reply: replies.runWithFiles },
  async ({ db, study, params, query }) =>
    json(await runWithFiles(db, study, countingNumber(params.id, "The run's id"), pageOf(query))),
);

export const PATCH = studyRoute(
  { summary: "Rename or describe a run", needs: "manage", body: runEditSchema, reply: replies.run },
  async ({ database, study, params, body, author }) =>
    json(await editRun(database, study, countingNumber(params.id, "The run's id"), await body(), author)),
);
