import { json, studyRoute } from "@/app/api/_http/route";
import { requireView } from "@/lib/core/url";
import { AUDIT_PARAMS, drawOf, partParams } from "@/lib/review/audit";
import { auditEntries } from "@/lib/review/audit.service";

export const GET = studyRoute(
  { summary: "An audit's sample, for one reviewer", needs: "read" },
  async ({ db, study, query, author }) => {
    const asked = drawOf(requireView(query, study, [...AUDIT_PARAMS, "reviewer"]), query);
    const reviewer = author ?? query.get("reviewer") ?? "";
    return json(await auditEntries(db, study, asked, reviewer, partParams.require(query, "show")));
  },
);
