import { json, studyRoute } from "@/app/api/_http/route";
import { safeLengthsFor } from "@/lib/findings/summary/safe-lengths.service";
import { transcriptsReply } from "@/lib/transcripts/figures/figures.service";
import { requireTranscriptView, ROUTE_PARAMETERS } from "@/lib/transcripts/figures/params";
import { transcriptsReplySchema } from "@/lib/transcripts/figures/reply";

export const GET = studyRoute(
  {
    summary: "The transcripts, how long their contexts get, and whether tool calls fail more there",
    needs: "read",
    query: ROUTE_PARAMETERS,
    reply: transcriptsReplySchema,
  },
  async ({ db, study, query }) => {
    const view = requireTranscriptView(query);
    return json(await transcriptsReply(db, study, view, await safeLengthsFor(db, study, view)));
  },
);
