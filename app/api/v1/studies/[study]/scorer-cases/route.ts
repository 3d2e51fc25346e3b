import { downloadResponse } from "@/app/api/_http/download";
import { NDJSON } from "@/app/api/_http/progress";
import { studyRoute } from "@/app/api/_http/route";
import { UserError } from "@/lib/core/errors";
import { scorerCases } from "@/lib/scoring/scorers.service";

export const GET = studyRoute(
  { summary: "Upheld flags as scorer test cases", needs: "read", gives: [NDJSON] },
  ({ db, study, query }) => {
    if (query.size > 0) throw new UserError("invalid", "Scorer cases cover the whole study, and take no query.");
    return downloadResponse(scorerCases(db, study), `${study.slug}-scorer-cases.jsonl`, NDJSON);
  },
);
