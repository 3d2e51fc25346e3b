import { json, studyRoute } from "@/app/api/_http/route";
import { COMPARE_PARAMS, readSides } from "@/lib/core/compare-url";
import { UserError } from "@/lib/core/errors";
import { requireView } from "@/lib/core/url";
import { comparisonOf } from "@/lib/findings/compare/compare.service";
import type { WholeMap } from "@/lib/findings/compare/shown";

export const GET = studyRoute({ summary: "A comparison's whole map", needs: "read" }, async ({ db, study, query }) => {
  const problems: string[] = [];
  const sides = readSides(query, study, problems);
  if (problems.length > 0) throw new UserError("invalid", problems.join(" "));
  const { cells, values } = await comparisonOf(db, study, requireView(query, study, COMPARE_PARAMS), sides);
  return json({ cells, runs: values.run } satisfies WholeMap);
});
