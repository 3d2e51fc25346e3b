import { json, studyRoute } from "@/app/api/_http/route";
import { requireView, VIEW_PARAMETERS } from "@/lib/core/url";
import { cellsReply } from "@/lib/heatmap/cells.service";
import { cellsReplySchema } from "@/lib/heatmap/reply-schemas";

export const GET = studyRoute(
  { summary: "Accuracy with bounds, for each cell", needs: "read", query: VIEW_PARAMETERS, reply: cellsReplySchema },
  async ({ db, study, query }) => json(await cellsReply(db, study, requireView(query, study))),
);
