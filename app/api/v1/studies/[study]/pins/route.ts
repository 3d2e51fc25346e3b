import * as replies from "@/app/api/_http/replies";
import { json, studyRoute } from "@/app/api/_http/route";
import { createPin, latestPins, newPinSchema } from "@/lib/sharing/pins.service";

export const GET = studyRoute(
  { summary: "The latest pins", needs: "read", reply: replies.pins },
  async ({ db, study }) => json({ pins: await latestPins(db, study) }),
);

export const POST = studyRoute(
  { summary: "Pin a view", needs: "review", once: true, body: newPinSchema, reply: replies.newPin, statuses: [201] },
  async ({ db, study, body }) => json(await createPin(db, study, await body()), 201),
);
