import * as replies from "@/app/api/_http/replies";
import { json, studyRoute } from "@/app/api/_http/route";
import { requireView, VIEW_PARAMETERS } from "@/lib/core/url";
import { drawOf, drawParams } from "@/lib/review/audit";
import { auditOf } from "@/lib/review/audit.service";

export const GET = studyRoute(
  {
    summary: "How often the scorer is wrong, by reviewers' labels on a random sample",
    needs: "read",
    query: [...VIEW_PARAMETERS, ...drawParams.parameters],
    reply: replies.audit,
  },
  async ({ db, study, query }) => {
    for (const name of drawParams.names) drawParams.require(query, name);
    return json(await auditOf(db, study, drawOf(requireView(query, study, drawParams.names), query)));
  },
);
