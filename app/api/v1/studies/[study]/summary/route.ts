import { json, studyRoute } from "@/app/api/_http/route";
import { requireView, VIEW_PARAMETERS } from "@/lib/core/url";
import { summaryReplySchema } from "@/lib/findings/summary/json";
import { summaryReply } from "@/lib/findings/summary/summary.service";

export const GET = studyRoute(
  {
    summary: "Each model's safe length for a target",
    needs: "read",
    query: VIEW_PARAMETERS,
    reply: summaryReplySchema,
  },
  async ({ db, study, query }) => json(await summaryReply(db, study, requireView(query, study))),
);
