import { json, studyRoute } from "@/app/api/_http/route";
import { requireView } from "@/lib/core/url";
import { viewNumbers } from "@/lib/sharing/figures.service";

export const GET = studyRoute({ summary: "A view's numbers", needs: "read" }, async ({ db, study, query }) =>
  json(await viewNumbers(db, study, requireView(query, study))),
);
