import { progressResponse } from "@/app/api/_http/progress";
import { studyRoute } from "@/app/api/_http/route";
import { requireView } from "@/lib/core/url";
import { PREVIEW_PARAM } from "@/lib/scoring/comparison";
import { previewScorer } from "@/lib/scoring/scorers.service";

export const GET = studyRoute(
  { summary: "A view under another scorer", needs: "read" },
  ({ db, study, query, request: { signal } }) => {
    const asked = {
      alternative: query.get(PREVIEW_PARAM) ?? "",
      view: requireView(query, study, [PREVIEW_PARAM]),
      signal,
    };
    return progressResponse((onProgress) => previewScorer(db, study, { ...asked, onProgress }));
  },
);
