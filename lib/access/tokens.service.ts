import type { z } from "zod";
import type { Db } from "@/db/connection";
import { UserError } from "@/lib/core/errors";
import { randomId } from "@/lib/core/ids";
import { GRANTS, tokenGrants } from "@/lib/core/roles";
import { isId } from "@/lib/core/trial";
import type { MadeToken, newTokenSchema, Person, Token } from "./people";
import { listAdmins } from "./people.queries";
import { requirePerson } from "./people.service";
import { daysFromNow, hashOf, newSecret } from "./secrets";
import { insertToken, listTokens, markRevoked } from "./tokens.queries";

async function onlyAdmin(db: Db): Promise<Person> {
  const [admin, other] = await listAdmins(db);
  if (admin && !other) return admin;
  const advice = admin
    ? "Name one with --owner EMAIL."
    : "Add one first: rotmap user add EMAIL --name NAME --role admin.";
  throw new UserError("invalid", `A token acts under a person's name. ${advice}`);
}

async function requireToken(db: Db, id: string): Promise<Token> {
  const [token] = isId(id) ? await listTokens(db, id) : [];
  if (token) return token;
  throw new UserError("not_found", `There is no token with the id "${id}".`);
}

/** `caller` is the email of whoever is signed in. Their tokens are their own, or they could act under another's name. */
export async function createToken(db: Db, wanted: z.infer<typeof newTokenSchema>, caller?: string): Promise<MadeToken> {
  const { name, role, days, owner: email = caller } = wanted;
  if (caller !== undefined && email !== caller)
    throw new UserError("forbidden", "Only the command line on the server can make a token in someone else's name.");
  const owner = await (email === undefined ? onlyAdmin(db) : requirePerson(db, email));
  if (owner.status === "disabled") throw new UserError("conflict", `${owner.name} is disabled.`);
  if (tokenGrants(role, owner.role).length < GRANTS[role].length)
    throw new UserError("invalid", `${owner.name} is a ${owner.role}, and cannot own a token with the role ${role}.`);
  // The prefix lets a secret scanner, and our own log, know one.
  const id = randomId(8);
  const secret = `rotmap_${newSecret()}`;
  const expiresAt = days === undefined ? null : daysFromNow(days);
  await insertToken(db, { id, name, role, personId: owner.id, hash: hashOf(secret), expiresAt });
  return { ...(await requireToken(db, id)), secret };
}

export async function revokeToken(db: Db, id: string): Promise<Token> {
  await markRevoked(db, (await requireToken(db, id)).id);
  return requireToken(db, id);
}

export async function teamTokens(db: Db) {
  return { tokens: await listTokens(db) };
}
