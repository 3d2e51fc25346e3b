import { json, studyRoute } from "@/app/api/_http/route";
import { requireView } from "@/lib/core/url";
import { cellHistory } from "@/lib/runs/runs.service";

export const GET = studyRoute({ summary: "A cell in each run", needs: "read" }, async ({ db, study, query }) =>
  json(await cellHistory(db, study, requireView(query, study))),
);
