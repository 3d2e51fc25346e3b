import * as replies from "@/app/api/_http/replies";
import { json, studyRoute } from "@/app/api/_http/route";
import { listFilterNotices, unknownValueNotices } from "@/lib/core/notices";
import { requireView, VIEW_PARAMETERS } from "@/lib/core/url";
import { findingsOf, itemModelsOf } from "@/lib/findings/findings.service";
import { findingJson } from "@/lib/findings/json";
import { findingsParams } from "@/lib/findings/params";
import { idleFilterNotices, seriesFilters } from "@/lib/findings/series";
import { currentlySimulated } from "@/lib/heatmap/cells.service";
import { viewValues } from "@/lib/studies/studies.service";

export const GET = studyRoute(
  {
    summary: "A finding for each model and probe",
    needs: "read",
    query: [...VIEW_PARAMETERS, ...findingsParams.parameters],
    reply: replies.findings,
  },
  async ({ db, study, query }) => {
    const view = requireView(query, study, findingsParams.names);
    const margin = findingsParams.require(query, "margin");
    const findings = await findingsOf(db, study, view, margin / 100);
    const itemModelOf = await itemModelsOf(db, study, view);
    return json({
      findings: findings.map((series) => findingJson(series, view.verdict, itemModelOf(series.at))),
      verdict: view.verdict,
      margin,
      simulated: await currentlySimulated(db, study, seriesFilters(view.filters)),
      notices: [
        ...unknownValueNotices(view, await viewValues(db, study, view)),
        ...idleFilterNotices(view.filters),
        ...listFilterNotices(view),
      ],
    });
  },
);
