import * as replies from "@/app/api/_http/replies";
import { json, studyRoute } from "@/app/api/_http/route";
import { pinReply } from "@/lib/sharing/pins.service";

export const GET = studyRoute(
  { summary: "A pin's numbers, then and now", needs: "read", reply: replies.pin },
  async ({ db, study, params }) => json(await pinReply(db, study, params.id)),
);
