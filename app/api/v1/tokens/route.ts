import { json, route } from "@/app/api/_http/route";
import { madeTokenSchema, newTokenSchema, tokensSchema } from "@/lib/access/people";
import { createToken, teamTokens } from "@/lib/access/tokens.service";

export const GET = route({ summary: "The API tokens", needs: "accounts", reply: tokensSchema }, async ({ db }) =>
  json(await teamTokens(db)),
);

export const POST = route(
  { summary: "Make an API token", needs: "accounts", body: newTokenSchema, reply: madeTokenSchema, statuses: [201] },
  async ({ db, body, visitor }) => json(await createToken(db, await body(), visitor.person?.email), 201),
);
