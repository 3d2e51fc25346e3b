import { json, studyRoute } from "@/app/api/_http/route";
import { requireView, VIEW_PARAMETERS } from "@/lib/core/url";
import { strategiesReplySchema } from "@/lib/strategies/json";
import { strategiesReply } from "@/lib/strategies/strategies.service";

export const GET = studyRoute(
  {
    summary: "Each strategy against one long run, paired by episode",
    needs: "read",
    query: VIEW_PARAMETERS,
    reply: strategiesReplySchema,
  },
  async ({ db, study, query }) => json(await strategiesReply(db, study, requireView(query, study))),
);
