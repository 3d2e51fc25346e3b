import * as replies from "@/app/api/_http/replies";
import { json, studyRoute } from "@/app/api/_http/route";
import { displayNameSchema, listNames, setDisplayName } from "@/lib/studies/names.service";

export const GET = studyRoute(
  { summary: "Display names", needs: "read", reply: replies.names },
  async ({ db, study }) => json({ names: await listNames(db, study.id) }),
);

export const POST = studyRoute(
  { summary: "Set a display name", needs: "manage", body: displayNameSchema, reply: replies.names },
  async ({ db, study, body, author }) => json({ names: await setDisplayName(db, study, await body(), author) }),
);
