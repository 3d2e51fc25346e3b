import { and, asc, eq, isNull, lte, sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { apiTokens, people } from "@/db/schema/accounts";
import type { Token } from "./people";
import { identity } from "./people.queries";

const statusNow = () => sql<Token["status"]>`case when ${apiTokens.revokedAt} is not null then 'revoked'
  when ${lte(apiTokens.expiresAt, new Date())} then 'expired' when ${people.disabled} then 'suspended' else 'active' end`;

const itsOwner = eq(people.id, apiTokens.personId);

export async function listTokens(db: Db, only?: string): Promise<Token[]> {
  const { id, name, role, createdAt, expiresAt, lastUsedAt } = apiTokens;
  const rows = await db
    .select({ id, name, role, owner: people.email, createdAt, expiresAt, lastUsedAt, status: statusNow() })
    .from(apiTokens)
    .innerJoin(people, itsOwner)
    .where(only === undefined ? undefined : eq(id, only))
    .orderBy(asc(createdAt), asc(id));
  return rows.map((row) => ({
    ...row,
    createdAt: row.createdAt.toISOString(),
    expiresAt: row.expiresAt?.toISOString() ?? null,
    lastUsedAt: row.lastUsedAt?.toISOString() ?? null,
  }));
}

export async function insertToken(db: Db, token: typeof apiTokens.$inferInsert): Promise<void> {
  await db.insert(apiTokens).values(token);
}

export async function markRevoked(db: Db, id: string): Promise<void> {
  await db
    .update(apiTokens)
    .set({ revokedAt: sql`now()` })
    .where(and(eq(apiTokens.id, id), isNull(apiTokens.revokedAt)));
}

/** The token with this hash, and its owner. Its use is noted once a minute at most, so that reads stay reads. */
export async function presentToken(db: Db, hash: string) {
  const noted = sql<boolean>`coalesce(${apiTokens.lastUsedAt} > now() - interval '1 minute', false)`;
  const [token] = await db
    .select({ id: apiTokens.id, role: apiTokens.role, status: statusNow(), noted, person: identity })
    .from(apiTokens)
    .innerJoin(people, itsOwner)
    .where(eq(apiTokens.hash, hash));
  if (token && !token.noted) {
    await db
      .update(apiTokens)
      .set({ lastUsedAt: sql`now()` })
      .where(eq(apiTokens.id, token.id));
  }
  return token;
}
