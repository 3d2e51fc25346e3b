import { json, studyRoute } from "@/app/api/_http/route";
import { signatureSchema } from "@/lib/review/flags.service";
import { confirmPass } from "@/lib/review/review.service";

export const POST = studyRoute(
  { summary: "Confirm a sampled pass", needs: "review", body: signatureSchema },
  async ({ db, study, params, body }) => json(await confirmPass(db, study, params.id, (await body()).author), 201),
);
