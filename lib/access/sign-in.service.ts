import type { Db } from "@/db/connection";
import { UserError } from "@/lib/core/errors";
import { randomId } from "@/lib/core/ids";
import { log } from "@/lib/core/log";
import { beginAttempt } from "./attempts.service";
import type { Sessions } from "./current";
import { INVITATION_DAYS } from "./limits";
import type { Person } from "./people";
import { findInvited, hasPassword, shutOut, spendInvitation, storePassword } from "./people.queries";
import { hashOf } from "./secrets";

/** Someone at the sign-in page. */
export interface Caller {
  db: Db;
  sessions: Sessions;
  address: string;
}

const spent = () =>
  new UserError(
    "not_found",
    `This link does not work. A link works once, for ${INVITATION_DAYS} days. Ask an admin for a new one.`,
  );

/** Gives the session's cookies. */
export async function signIn({ db, sessions, address }: Caller, email: string, password: string): Promise<string[]> {
  const succeeded = await beginAttempt(db, address, email);
  const cookies = await sessions.signIn(email, password);
  if (!cookies) {
    log("warn", "A sign-in failed", { address });
    throw new UserError("unauthenticated", "The email or the password is wrong.");
  }
  await succeeded();
  return cookies;
}

export async function invitedPerson({ db, address }: Caller, token: string) {
  const succeeded = await beginAttempt(db, address);
  const person = await findInvited(db, hashOf(token));
  if (!person) throw spent();
  await succeeded();
  return person;
}

/** Ends every session that the person had, and starts a new one. */
async function setPassword(caller: Caller, { id, email }: Holder, password: string, check?: (tx: Db) => Promise<void>) {
  const hash = await caller.sessions.hashPassword(password);
  await caller.db.transaction(async (tx) => {
    await check?.(tx);
    await storePassword(tx, randomId(20), id, hash);
    await shutOut(tx, id);
  });
  log("info", "A password was set", { person: id });
  return (await caller.sessions.signIn(email, password)) ?? [];
}

type Holder = Record<"id" | "email", string>;

export async function acceptInvitation(caller: Caller, token: string, password: string): Promise<string[]> {
  return setPassword(caller, await invitedPerson(caller, token), password, async (tx) => {
    if (!(await spendInvitation(tx, hashOf(token)))) throw spent();
  });
}

export async function changePassword(caller: Caller, person: Holder, current: string, password: string) {
  const succeeded = await beginAttempt(caller.db, caller.address, person.email);
  if (!(await caller.sessions.signIn(person.email, current)))
    throw new UserError("invalid", "The current password is wrong.");
  await succeeded();
  return setPassword(caller, person, password);
}

/** False for a person who has only ever come in through the provider. */
export function signsInByPassword(db: Db, person: Pick<Person, "id">): Promise<boolean> {
  return hasPassword(db, person.id);
}
