import { json, route } from "@/app/api/_http/route";
import { invitationSchema } from "@/lib/access/people";
import { invite } from "@/lib/access/people.service";

export const POST = route(
  {
    summary: "Make a link with which to choose a password",
    needs: "accounts",
    reply: invitationSchema,
    statuses: [201],
  },
  async ({ db, params }) => json(await invite(db, params.email), 201),
);
