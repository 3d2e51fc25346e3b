import * as replies from "@/app/api/_http/replies";
import { json, studyRoute } from "@/app/api/_http/route";
import { requireView, VIEW_PARAMETERS } from "@/lib/core/url";
import { checksReply } from "@/lib/findings/trust/trust.service";

export const GET = studyRoute(
  { summary: "Controls and the other checks", needs: "read", query: VIEW_PARAMETERS, reply: replies.checks },
  async ({ db, study, query }) => json(await checksReply(db, study, requireView(query, study))),
);
