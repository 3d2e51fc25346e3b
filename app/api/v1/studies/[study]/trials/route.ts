import * as replies from "@/app/api/_http/replies";
import { json, studyRoute } from "@/app/api/_http/route";
import { trialJson } from "@/lib/core/json";
import { requireView, VIEW_PARAMETERS } from "@/lib/core/url";
import { answersOf } from "@/lib/trials/trials.service";

export const GET = studyRoute(
  { summary: "A page of answers", needs: "read", query: VIEW_PARAMETERS, reply: replies.trials },
  async ({ db, study, query }) => {
    const { page, notices } = await answersOf(db, study, requireView(query, study));
    return json({ ...page, trials: page.trials.map(trialJson), notices });
  },
);
