import * as replies from "@/app/api/_http/replies";
import { json, studyRoute } from "@/app/api/_http/route";
import { deletePin, pinReply } from "@/lib/sharing/pins.service";

export const GET = studyRoute(
  { summary: "A pin's numbers, then and now", needs: "read", reply: replies.pin },
  async ({ db, study, params }) => json(await pinReply(db, study, params.id)),
);

export const DELETE = studyRoute(
  { summary: "Delete a pin, as its author or an admin", needs: "review", reply: replies.deleted },
  async ({ db, study, params, visitor }) => {
    await deletePin(db, study, params.id, visitor);
    return json({ deleted: params.id });
  },
);
