import type { Db } from "@/db/connection";
import { UserError } from "@/lib/core/errors";
import { GRANTS, tokenGrants } from "@/lib/core/roles";
import type { Access } from "./current";
import { hashOf, sameSecret } from "./secrets";
import { presentToken } from "./tokens.queries";
import { NOBODY, type Visitor } from "./visitor";

/** Not accounts or backups: whoever reached the server could make themselves an admin for when it has sign-in. */
const LOCAL: Visitor = { via: "local", person: null, can: ["read", "review", "import", "manage"] };

async function tokenHolder(db: Db, secret: string): Promise<Visitor> {
  const token = await presentToken(db, hashOf(secret));
  if (!token) throw new UserError("unauthenticated", "This server does not know that token.");
  if (token.status !== "active") throw new UserError("unauthenticated", `That token is ${token.status}.`);
  return { via: "token", token: token.id, person: token.person, can: tokenGrants(token.role, token.person.role) };
}

/** Who sent a request. Roles are read afresh each time, so a change holds at once, in every process. */
export async function identify(db: Db, access: Access, headers: Headers): Promise<Visitor> {
  const { settings, commandSecret, sessions } = access;
  const secret = headers.get("rotmap-secret");
  if (secret !== null) {
    if (commandSecret !== null && sameSecret(secret, commandSecret))
      return { via: "command", person: null, can: GRANTS.admin };
    throw new UserError("unauthenticated", "The server at that address does not hold this data directory.");
  }
  if (!sessions) return LOCAL;
  const bearer = /^bearer\b *(.*)$/i.exec(headers.get("authorization") ?? "")?.[1];
  if (bearer !== undefined) return tokenHolder(db, bearer);
  const person = await sessions.personOf(headers);
  if (person) return { via: "session", person, can: GRANTS[person.role] };
  return settings.team?.publicRead ? { ...NOBODY, can: ["read"] } : NOBODY;
}
