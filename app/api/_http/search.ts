import type { TrialSummary } from "@/lib/core/answer";
import { requireView, VIEW_PARAMETERS } from "@/lib/core/url";
import { prepareSearch, searchTrials } from "@/lib/trials/search.service";
import { NDJSON, progressResponse } from "./progress";
import { studyRoute } from "./route";

/** Streams a search until it ends or its client leaves, with each trial in the given shape. */
export function searchRoute(shape: (trial: TrialSummary) => unknown) {
  const spec = {
    summary: "Search the answers, with matches as they are found",
    query: VIEW_PARAMETERS,
    gives: [NDJSON],
  };
  return studyRoute({ ...spec, needs: "read" }, async ({ db, study, query, request }) => {
    const view = requireView(query, study);
    const { notices } = await prepareSearch(db, study, view);
    return progressResponse(async (report, left) => {
      const page = await searchTrials(db, study, view, {
        report: (progress) => report({ ...progress, trials: progress.trials.map(shape) }),
        signal: AbortSignal.any([left, request.signal]),
      });
      return page && { ...page, trials: page.trials.map(shape), notices };
    });
  });
}
