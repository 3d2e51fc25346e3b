import { sql } from "drizzle-orm";
import { beforeAll, expect, it, onTestFinished, vi } from "vitest";
import { isUserError } from "@/lib/core/errors";
import { useDatabase } from "@/test/database";
import { beginAttempt } from "./attempts.service";
import { openSessions } from "./better-auth.service";
import { identify } from "./identify.service";
import { newPersonSchema } from "./people";
import { addPerson, editPerson, invite } from "./people.service";
import { acceptInvitation, changePassword, invitedPerson, signIn } from "./sign-in.service";
import { createToken } from "./tokens.service";

const database = useDatabase();
const PASSWORD = "a password for tests";
let db, caller;
beforeAll(async () => {
  ({ db } = database());
  const sessions = await openSessions(db, "http://localhost", { secret: "a secret for tests, and long enough too" });
  caller = { db, sessions, address: "here" };
});

const email = (name) => `${name}@example.test`;
const tokenIn = ({ link }) => link.split("#")[1];
const add = async (name, role, shown = name) =>
  tokenIn(await addPerson(db, newPersonSchema.parse({ email: email(name), name: shown, role })));
const visitor = (headers) => identify(db, { sessions: caller.sessions, settings: {} }, new Headers(headers));
const inSession = ([cookie]) => visitor({ cookie: cookie.split(";")[0] });

it("keeps one admin, even when two are demoted at once", async () => {
  for (const name of ["a", "b"]) await add(name, "admin");
  const results = await Promise.allSettled(["a", "b"].map((name) => editPerson(db, email(name), { role: "viewer" })));
  expect(results.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
});

it("refuses a name that only looks different", async () => {
  await add("plain", "viewer", "Plain Name");
  for (const name of ["plain  name", "Plain\u200b Name", "Ｐlain Name", "Plain Name\ufe0f\u3164"])
    await expect(add("other", "viewer", name)).rejects.toThrow("has that name");
});

it("lets a link be used once, by one of two, and not after its time or a newer link", async () => {
  const old = await add("joiner", "reviewer");
  const token = tokenIn(await invite(db, email("joiner")));
  await expect(acceptInvitation(caller, old, PASSWORD)).rejects.toThrow("does not work");
  const results = await Promise.allSettled([1, 2].map(() => acceptInvitation(caller, token, PASSWORD)));
  expect(results.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
  const late = tokenIn(await invite(db, email("joiner")));
  await db.execute(sql`update invitations set expires_at = now() - interval '1 second'`);
  await expect(acceptInvitation(caller, late, PASSWORD)).rejects.toThrow("does not work");
});

it("ends other sessions when a password changes, and all when its owner is disabled", async () => {
  const first = await acceptInvitation(caller, await add("changer", "reviewer"), PASSWORD);
  const { person } = await inSession(first);
  await expect(changePassword(caller, person, "wrong", "the next password")).rejects.toThrow(
    "current password is wrong",
  );
  const second = await changePassword(caller, person, PASSWORD, "the next password");
  expect([(await inSession(first)).via, (await inSession(second)).via]).toEqual(["nobody", "session"]);
  await editPerson(db, person.email, { disabled: true });
  expect((await inSession(second)).via).toBe("nobody");
  await expect(signIn(caller, person.email, "the next password")).rejects.toThrow("is wrong");
});

it("stores only a token's hash, and lets it do no more than its owner can today", async () => {
  await add("owner", "admin");
  const wanted = { name: "ci", role: "importer", owner: email("owner"), days: 1 };
  const { secret } = await createToken(db, wanted);
  expect(JSON.stringify(await db.execute(sql`select * from api_tokens`))).not.toContain(secret.slice(-20));
  const holder = () => visitor({ authorization: `Bearer ${secret}` });
  expect((await holder()).can).toEqual(["read", "import"]);
  await expect(createToken(db, wanted, email("a"))).rejects.toThrow("someone else's name");
  await editPerson(db, email("owner"), { role: "reviewer" });
  expect((await holder()).can).toEqual(["read"]);
  await expect(createToken(db, wanted)).rejects.toThrow("cannot own");
  await db.execute(sql`update api_tokens set expires_at = now() - interval '1 second'`);
  await expect(holder()).rejects.toThrow("expired");
});

it("limits failures by email and address, counts no success, and forgets in time", async () => {
  for (let left = 12; left > 0; left--) await (await beginAttempt(db, "there", "x"))();
  for (let left = 10; left > 0; left--) await beginAttempt(db, "there", "x");
  await expect(beginAttempt(db, "there", "x")).rejects.toMatchObject({ code: "too_many" });
  await beginAttempt(db, "elsewhere", "x");
  await db.execute(sql`update sign_in_attempts set ends_at = now()`);
  await beginAttempt(db, "there", "x");
});

it("corrects a mistyped email, and cancels the link that went to it", async () => {
  const stale = await add("tpyo", "reviewer", "Typed In");
  await expect(editPerson(db, email("tpyo"), { email: email("a") })).rejects.toThrow("has that email");
  expect(await editPerson(db, email("tpyo"), { email: email("typo") })).toMatchObject({
    name: "Typed In",
    email: email("typo"),
  });
  await expect(acceptInvitation(caller, stale, PASSWORD)).rejects.toThrow("does not work");
  const cookies = await acceptInvitation(caller, tokenIn(await invite(db, email("typo"))), PASSWORD);
  expect((await inSession(cookies)).person.name).toBe("Typed In");
});

it("ends a token, a link and a sign-in when the clock says so, and not before", async () => {
  const start = Date.now();
  vi.useFakeTimers({ toFake: ["Date"], now: start });
  onTestFinished(() => vi.useRealTimers());
  const cookies = await acceptInvitation(caller, await add("clock", "admin"), PASSWORD);
  const link = await add("waiting", "viewer");
  const { secret } = await createToken(db, { name: "short", role: "viewer", owner: email("clock"), days: 2 });
  const works = (attempt) =>
    attempt.then(
      ({ via }) => via !== "nobody",
      (error) => (isUserError(error) ? false : Promise.reject(error)),
    );
  async function after(days, seconds) {
    vi.setSystemTime(start + days * 86_400_000 + seconds * 1000);
    return {
      token: await works(visitor({ authorization: `Bearer ${secret}` })),
      link: await works(invitedPerson(caller, link)),
      session: await works(inSession(cookies)),
    };
  }
  expect(await after(2, -1)).toEqual({ token: true, link: true, session: true });
  expect(await after(2, 1)).toEqual({ token: false, link: true, session: true });
  expect(await after(7, -1)).toEqual({ token: false, link: true, session: true });
  expect(await after(7, 1)).toEqual({ token: false, link: false, session: false });
});
