import * as replies from "@/app/api/_http/replies";
import { json, studyRoute } from "@/app/api/_http/route";
import { trialJson } from "@/lib/core/json";
import { requireTrial } from "@/lib/trials/trials.service";

export const GET = studyRoute(
  { summary: "An answer, with its decisions and flags", needs: "read", reply: replies.answer },
  async ({ db, study, params }) => json(trialJson(await requireTrial(db, study, params.id))),
);
