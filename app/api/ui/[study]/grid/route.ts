import { json, studyRoute } from "@/app/api/_http/route";
import { requireView } from "@/lib/core/url";
import { heatmapOf } from "@/lib/heatmap/heatmap.service";

export const GET = studyRoute({ summary: "A heatmap's whole grid", needs: "read" }, async ({ db, study, query }) =>
  json((await heatmapOf(db, study, requireView(query, study))).grid),
);
