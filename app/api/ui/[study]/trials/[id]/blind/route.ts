import { json, studyRoute } from "@/app/api/_http/route";
import { blindAnswer } from "@/lib/review/audit.service";

export const GET = studyRoute(
  { summary: "An answer without its verdicts", needs: "read" },
  async ({ db, study, params }) => json(await blindAnswer(db, study, params.id)),
);
