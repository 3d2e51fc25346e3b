import { json, route } from "@/app/api/_http/route";
import { tokenSchema } from "@/lib/access/people";
import { revokeToken } from "@/lib/access/tokens.service";

export const DELETE = route(
  { summary: "Revoke an API token", needs: "accounts", reply: tokenSchema },
  async ({ db, params }) => json(await revokeToken(db, params.id)),
);
