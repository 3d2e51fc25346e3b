import { and, asc, eq, gt, ne, sql, type SQL } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { credentials, invitations, people, sessions } from "@/db/schema/accounts";
import { samePerson } from "@/lib/core/flag";
import type { Person, PersonEdit } from "./people";

export const identity = { id: people.id, email: people.email, name: people.name, role: people.role };

function peopleWhere(db: Db, where?: SQL): Promise<Person[]> {
  const status = sql<Person["status"]>`case when people.disabled then 'disabled'
    when exists (select from credentials where user_id = people.id) then 'active' else 'invited' end`;
  return db
    .select({ ...identity, status })
    .from(people)
    .where(where)
    .orderBy(sql`lower(${people.name})`, asc(people.id));
}

export const listPeople = (db: Db) => peopleWhere(db);
export const personWithEmail = async (db: Db, email: string) => (await peopleWhere(db, eq(people.email, email))).at(0);
export const personWithId = async (db: Db, id: string) => (await peopleWhere(db, eq(people.id, id))).at(0);

/** Compared here, since Postgres folds case by its locale, which may know only ASCII. */
export const personNamed = async (db: Db, name: string) =>
  (await listPeople(db)).find((person) => samePerson(person.name, name));

export const listAdmins = (db: Db) => peopleWhere(db, and(eq(people.role, "admin"), eq(people.disabled, false)));

/** Holds off other changes to people until the transaction ends. */
export async function lockPeople(tx: Db): Promise<void> {
  await tx.execute(sql`lock table ${people} in share row exclusive mode`);
}

export async function insertPerson(db: Db, person: Omit<Person, "status">): Promise<void> {
  await db.insert(people).values(person);
}

export async function updatePerson(db: Db, id: string, edit: PersonEdit) {
  await db
    .update(people)
    .set({ ...edit, updatedAt: new Date() })
    .where(eq(people.id, id));
}

/** Signs a person out everywhere, and cancels their invitation. */
export async function shutOut(db: Db, personId: string): Promise<void> {
  await db.delete(sessions).where(eq(sessions.userId, personId));
  await db.delete(invitations).where(eq(invitations.personId, personId));
}

/** Whoever signs in at the provider with the person's email is linked to them afresh. */
export async function unlinkProvider(db: Db, personId: string): Promise<void> {
  await db.delete(credentials).where(and(eq(credentials.userId, personId), ne(credentials.providerId, "credential")));
}

/** Stored as Better Auth stores a password of its own making. */
export async function storePassword(db: Db, id: string, personId: string, password: string): Promise<void> {
  await db
    .insert(credentials)
    .values({ id, userId: personId, providerId: "credential", accountId: personId, password })
    .onConflictDoUpdate({
      target: [credentials.providerId, credentials.accountId],
      set: { password, updatedAt: new Date() },
    });
}

export async function hasPassword(db: Db, personId: string): Promise<boolean> {
  const own = and(eq(credentials.userId, personId), eq(credentials.providerId, "credential"));
  return (await db.$count(credentials, own)) > 0;
}

const open = (hash: string) => and(eq(invitations.hash, hash), gt(invitations.expiresAt, new Date()));

/** Replaces any earlier one. */
export async function storeInvitation(db: Db, personId: string, hash: string, expiresAt: Date): Promise<void> {
  await db
    .insert(invitations)
    .values({ personId, hash, expiresAt })
    .onConflictDoUpdate({ target: invitations.personId, set: { hash, expiresAt } });
}

export async function findInvited(db: Db, hash: string) {
  const [person] = await db
    .select(identity)
    .from(invitations)
    .innerJoin(people, eq(people.id, invitations.personId))
    .where(open(hash));
  return person;
}

/** Whether it was still there to be used. */
export async function spendInvitation(db: Db, hash: string): Promise<boolean> {
  return (await db.delete(invitations).where(open(hash)).returning()).length > 0;
}
