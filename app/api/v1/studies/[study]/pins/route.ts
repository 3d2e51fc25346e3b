import * as replies from "@/app/api/_http/replies";
import { json, studyRoute } from "@/app/api/_http/route";
import { pinLink } from "@/lib/sharing/pin";
import { recentPins } from "@/lib/sharing/pins.queries";
import { createPin, newPinSchema } from "@/lib/sharing/pins.service";

const PINS_LISTED = 50;

export const GET = studyRoute(
  { summary: "The latest pins", needs: "read", reply: replies.pins },
  async ({ db, study }) => {
    const pins = await recentPins(db, study.id, PINS_LISTED);
    return json({ pins: pins.map((pin) => ({ ...pin, url: pinLink(study.slug, pin.id) })) });
  },
);

export const POST = studyRoute(
  { summary: "Pin a view", needs: "review", body: newPinSchema, reply: replies.newPin, statuses: [201] },
  async ({ db, study, body }) => json(await createPin(db, study, await body()), 201),
);
