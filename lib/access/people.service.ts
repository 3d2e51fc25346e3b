import type { z } from "zod";
import type { Db } from "@/db/connection";
import { UserError } from "@/lib/core/errors";
import { randomId } from "@/lib/core/ids";
import { log } from "@/lib/core/log";
import { INVITATION_DAYS } from "./limits";
import { joinLink } from "./links";
import { emailSchema, type Invitation, type newPersonSchema, type Person, type PersonEdit } from "./people";
import {
  insertPerson,
  listAdmins,
  listPeople,
  lockPeople,
  personNamed,
  personWithEmail,
  shutOut,
  storeInvitation,
  unlinkProvider,
  updatePerson,
} from "./people.queries";
import { daysFromNow, hashOf, newSecret } from "./secrets";

export async function requirePerson(db: Db, email: string): Promise<Person> {
  const { data } = emailSchema.safeParse(email);
  const person = data && (await personWithEmail(db, data));
  if (person) return person;
  throw new UserError("not_found", `Nobody here has the email "${email}".`);
}

/** A link with which to choose a password, for the first time or in place of a forgotten one. It works once. */
export async function invite(db: Db, email: string): Promise<Invitation> {
  const person = await requirePerson(db, email);
  if (person.status === "disabled") throw new UserError("conflict", `${person.name} is disabled. Enable them first.`);
  const token = newSecret();
  const expiresAt = daysFromNow(INVITATION_DAYS);
  await storeInvitation(db, person.id, hashOf(token), expiresAt);
  return { person, link: joinLink(token), expiresAt: expiresAt.toISOString() };
}

export function addPerson(db: Db, person: z.infer<typeof newPersonSchema>): Promise<Invitation> {
  return db.transaction(async (tx) => {
    await lockPeople(tx);
    if (await personWithEmail(tx, person.email))
      throw new UserError("conflict", `${person.email} has an account already. Give them a new link instead.`);
    const namesake = await personNamed(tx, person.name);
    if (namesake)
      throw new UserError(
        "conflict",
        `${namesake.email} has that name. A review must tell the two apart by name. If that email is mistyped, correct it instead.`,
      );
    await insertPerson(tx, { id: randomId(20), ...person });
    return invite(tx, person.email);
  });
}

export async function editPerson(db: Db, email: string, edit: PersonEdit): Promise<Person> {
  const edited = await db.transaction(async (tx) => {
    await lockPeople(tx);
    const person = await requirePerson(tx, email);
    const moves = edit.email !== undefined && edit.email !== person.email;
    const holder = moves && (await personWithEmail(tx, edit.email ?? ""));
    if (holder) throw new UserError("conflict", `${holder.name} has that email already.`);
    await updatePerson(tx, person.id, edit);
    // A mistyped address may be someone else's, who may have used it.
    if (moves) await unlinkProvider(tx, person.id);
    if (moves || edit.disabled) await shutOut(tx, person.id);
    if (person.role === "admin" && person.status !== "disabled" && (await listAdmins(tx)).length === 0)
      throw new UserError("conflict", `${person.name} is the only admin. Make another first.`);
    return requirePerson(tx, edit.email ?? email);
  });
  log("info", "A person was changed", {
    subject: edited.id,
    role: edit.role,
    disabled: edit.disabled,
    newEmail: edit.email !== undefined,
  });
  return edited;
}

export async function teamMembers(db: Db) {
  return { people: await listPeople(db) };
}

export async function hasAdmin(db: Db): Promise<boolean> {
  return (await listAdmins(db)).length > 0;
}
