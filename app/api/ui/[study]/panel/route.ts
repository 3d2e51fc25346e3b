import { json, studyRoute } from "@/app/api/_http/route";
import { requireView } from "@/lib/core/url";
import { cellPanelOf } from "@/lib/heatmap/heatmap.service";

export const GET = studyRoute({ summary: "A cell's panel", needs: "read" }, async ({ db, study, query }) =>
  json(await cellPanelOf(db, study, requireView(query, study))),
);
