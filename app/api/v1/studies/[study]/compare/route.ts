import { json, studyRoute } from "@/app/api/_http/route";
import { COMPARE_PARAMETERS } from "@/lib/core/compare-url";
import { VIEW_PARAMETERS } from "@/lib/core/url";
import { compareReply } from "@/lib/findings/compare/compare.service";

export const GET = studyRoute(
  {
    summary: "Compare two cells, models or studies",
    needs: "read",
    query: [...VIEW_PARAMETERS, ...COMPARE_PARAMETERS],
  },
  async ({ db, study, query }) => json(await compareReply(db, study, query)),
);
