import { json, studyRoute } from "@/app/api/_http/route";
import { requirePin } from "@/lib/sharing/pins.service";

export const GET = studyRoute({ summary: "A pin with all its cells", needs: "read" }, async ({ db, study, params }) =>
  json(await requirePin(db, study, params.id)),
);
