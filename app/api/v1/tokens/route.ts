import { json, route } from "@/app/api/_http/route";
import { madeTokenSchema, newTokenSchema, tokensSchema } from "@/lib/access/people";
import { listTokens } from "@/lib/access/tokens.queries";
import { createToken } from "@/lib/access/tokens.service";

export const GET = route({ summary: "The API tokens", needs: "accounts", reply: tokensSchema }, async ({ db }) =>
  json({ tokens: await listTokens(db) }),
);

export const POST = route(
  { summary: "Make an API token", needs: "accounts", body: newTokenSchema, reply: madeTokenSchema, statuses: [201] },
  async ({ db, body, visitor }) => json(await createToken(db, await body(), visitor.person?.email), 201),
);
