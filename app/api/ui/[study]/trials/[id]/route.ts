import { json, studyRoute } from "@/app/api/_http/route";
import { causeOf } from "@/lib/scoring/cause";
import { shownTrial } from "@/lib/trials/shown-trial";
import { requireTrial } from "@/lib/trials/trials.service";

export const GET = studyRoute({ summary: "An answer for its pane", needs: "read" }, async ({ db, study, params }) => {
  const trial = await requireTrial(db, study, params.id);
  return json(shownTrial(trial, causeOf(trial)));
});
