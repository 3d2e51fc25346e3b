import * as replies from "@/app/api/_http/replies";
import { json, studyRoute } from "@/app/api/_http/route";
import { studyPrices } from "@/lib/studies/grading.service";

export const GET = studyRoute(
  { summary: "The prices at which costs are estimated", needs: "read", reply: replies.prices },
  async ({ db, study }) => json({ models: await studyPrices(db, study) }),
);
