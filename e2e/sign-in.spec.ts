import { expect, test } from "@playwright/test";
import { alive, expectAccessible, jsonLines, mustRun, scratchFile, useServer, visit } from "./support/app";
import { CLIENT_SECRET, startProvider } from "./support/provider";
import { TestServer } from "./support/server";
import { addStudy, call, emailOf, jsonOf, linkFor, member, PASSWORD, rowsOf, signIn, TEAM } from "./support/team";

test.describe.configure({ mode: "serial" });

const account = (name, rest) => ({ email: emailOf(name), email_verified: true, name, ...rest });
const ACCOUNTS = {
  invited: account("invited", { name: "A name that the admin did not give" }),
  stranger: account("stranger"),
  namesake: account("namesake", { name: "ADMIN" }),
  impostor: account("admin", { email_verified: false }),
  unverified: account("unverified", { email_verified: false }),
};
const CELL = "/s/one?verdict=logged&cell=model:made-up,length:2k";

const env = { ...TEAM, ROTMAP_SECOND_REVIEWER: "1" };
let provider;
test.beforeAll(async () => Object.assign(env, (provider = await startProvider(ACCOUNTS)).env));
test.afterAll(() => provider.close());
const server = useServer((started) => addStudy(started, "one"), { env });
const at = (path) => server().url + path;

async function throughProvider(page, name, from = "/sign-in") {
  await page.context().clearCookies();
  await visit(page, at(from));
  await page.getByRole("button", { name: "Continue with Test ID" }).click();
  await page.getByLabel("Account").fill(name);
  await page.getByRole("button", { name: "Go on" }).click();
}
const alert = (page) => page.getByRole("main").getByRole("alert");

test("the first admin comes from the command line, and invites the rest from the Team page", async ({ page }) => {
  const link = await linkFor(server(), "admin", "admin");
  await visit(page, link);
  await page.getByLabel("New password").fill(PASSWORD);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Save and sign in" }).click();
  await page.waitForURL(at("/"));
  await alive(page);
  await page.getByRole("link", { name: "Team" }).click();
  await page.getByLabel("Name", { exact: true }).fill("invited");
  await page.getByLabel("Email").fill(emailOf("Invited"));
  await page.getByRole("button", { name: "Add person" }).click();
  await expect(page.getByRole("listitem", { name: "invited" })).toContainText("has not signed in yet");
  await expect(page.getByLabel("Password link")).toHaveValue(/\/join#\w{40}$/);
  await expectAccessible(page);

  const self = page.getByRole("listitem", { name: "admin" });
  await self.getByRole("button", { name: "Disable" }).click();
  await page.getByRole("button", { name: "Disable my account" }).click();
  await expect(self).toContainText("the only admin");
  await page.keyboard.press("Escape");

  const invited = page.getByRole("listitem", { name: "invited" });
  await invited.getByLabel("Role").selectOption({ label: "admin" });
  await expect(page.getByRole("dialog", { name: "Make invited an admin?" })).toBeVisible();
  await page.getByRole("button", { name: "Cancel" }).click();
  await expect(invited.locator("option:checked")).toHaveText("reviewer");
  await invited.getByRole("button", { name: "Correct email" }).click();
  await page.getByLabel("New email").fill("invited@example");
  await page.keyboard.press("Enter");
  await expect(alert(page)).toHaveText("Check the email: an email address is needed.");
  await page.keyboard.press("Escape");

  await page.getByLabel("What it is for").fill("a mistake");
  await page.getByRole("button", { name: "Make token" }).click();
  await page.getByRole("button", { name: "Revoke" }).click();
  await expect(page.getByText("1 revoked or expired token")).toBeVisible();
  await expect(page.getByLabel("The new token")).toBeHidden();
  await visit(page, link);
  await expect(alert(page)).toContainText("A link works once");
});

test("a link opened while signed out comes back to its cell, with a password", async ({ page }) => {
  await visit(page, at(CELL));
  await expectAccessible(page);
  await signIn(page, "admin", "not the password");
  await expect(alert(page)).toHaveText("The email or the password is wrong.");
  await signIn(page, "admin");
  await expect(page).toHaveURL(at(CELL));
  await expect(page.getByRole("region", { name: "Cell" })).toContainText("7 of 10");

  await alive(page);
  await page.getByRole("link", { name: "admin" }).click();
  const [session] = await page.context().cookies();
  expect(session).toMatchObject({ httpOnly: true, sameSite: "Lax" });
  await page.getByRole("button", { name: "Sign out" }).click();
  await expect(page).toHaveURL(at("/sign-in"));
  expect((await call(at("/api/v1/studies"), { headers: { cookie: `${session.name}=${session.value}` } })).status).toBe(
    401,
  );
});

test("and through an OpenID provider, even one that was down when the server started", async ({ page }) => {
  await visit(page, at(CELL));
  await page.getByRole("button", { name: "Continue with Test ID" }).click();
  await expect(alert(page)).toContainText("cannot be reached");
  provider.open(server().url);
  await throughProvider(page, "invited", CELL);
  await expect(page).toHaveURL(at(CELL));
  await expect(page.getByRole("region", { name: "Cell" })).toContainText("7 of 10");
  await expect(page.getByRole("navigation", { name: "Account" })).toHaveText("invited");
});

test("an event bears the signed-in name, and a second person must uphold a flag", async ({ page }) => {
  const headers = await member(server(), "second", "reviewer");
  const api = (route) => at(`/api/v1/studies/one/${route}`);
  const [{ id }] = (await jsonOf(api("trials?outcome=fail"), { headers })).trials;
  await throughProvider(page, "invited");
  await expect(page).toHaveURL(at("/"));
  await visit(page, at(`/s/one/trials/${id}`));
  await page.getByRole("button", { name: "Flag as mis-scored" }).click();
  await page.getByLabel("Reason").fill("It is right.");
  await page.getByRole("button", { name: "Save flag" }).click();
  await expect(page.getByText("someone else must uphold it")).toBeVisible();
  await expect(page.getByRole("button", { name: "Uphold" })).toHaveCount(0);

  const flagOf = async () => (await jsonOf(api(`trials/${id}`), { headers })).flags[0];
  const events = api(`flags/${(await flagOf()).id}/events`);
  const forged = { type: "uphold", author: "somebody else" };
  const batch = { action: "uphold", proposed: "pass", trials: [id], reason: "r", author: "somebody else" };
  expect((await page.request.post(events, { data: forged })).status()).toBe(403);
  expect((await page.request.post(api("batches"), { data: batch })).status()).toBe(403);
  await jsonOf(events, { headers, body: forged });
  expect(await flagOf()).toMatchObject({ author: "invited", state: "upheld", events: [{ author: "second" }] });

  await mustRun(server(), "user", "role", emailOf("invited"), "viewer");
  await expect(page.getByText("It takes a reviewer to flag an answer.")).toBeVisible();
  await mustRun(server(), "user", "disable", emailOf("invited"));
  await expect(page.getByText("You are signed out.")).toBeVisible();
  await throughProvider(page, "invited");
  await expect(alert(page)).toContainText("disabled");
});

test("a CI job imports with a token, until it is revoked", async () => {
  const job = new TestServer();
  const token = (await mustRun(server(), "token", "create", "ci")).trim();
  const file = scratchFile(job, "ci.jsonl", jsonLines(rowsOf(6)));
  const remote = (...args) => job.cli(...args, "--server", server().url, "--token", token);
  expect((await job.cli("import", file, "--study", "ci", "--server", server().url)).stderr).toContain("needs a token");
  expect((await remote("import", file, "--study", "ci")).stdout).toContain(`${server().url}/s/ci`);
  const { uploads } = await jsonOf(at("/api/v1/studies/ci/uploads"), { headers: { authorization: `Bearer ${token}` } });
  expect(uploads).toMatchObject([{ rows: 6, first: { author: "admin" } }]);

  const exported = scratchFile(job, "flagged.jsonl", (await remote("export", "--study", "one")).stdout);
  expect((await remote("import", exported, "--study", "forged")).stderr).toContain("only an admin can import");
  expect((await remote("import", file, "--study", "ci", "--empty-as-error")).stderr).toContain("would regrade");
  expect((await remote("backup", `${file}.backup`)).stderr).toContain("This token does not allow it");

  const { tokens } = JSON.parse(await mustRun(server(), "token", "list", "--json"));
  const { id, lastUsedAt } = tokens.find(({ name }) => name === "ci");
  expect(lastUsedAt).not.toBeNull();
  await mustRun(server(), "token", "revoke", id);
  const large = scratchFile(job, "large.jsonl", jsonLines(rowsOf(100_000)));
  expect(await remote("import", large, "--study", "ci")).toMatchObject({
    code: 1,
    stderr: "rotmap: That token is revoked.\n",
  });
  await job.dispose();
});

test("guessing is cut off, even for the right password", async () => {
  const attempt = (password) => call(at("/api/auth/sign-in"), { body: { email: emailOf("second"), password } });
  const guesses = await Promise.all(Array.from({ length: 12 }, (_, index) => attempt(`guess ${index}`)));
  expect(guesses.map(({ status }) => status).sort()).toEqual([...Array(10).fill(401), 429, 429]);
  expect((await (await attempt(PASSWORD)).json()).error.message).toMatch(/Try again in \d+ minutes/);
});

test("the provider's word lets in only whom the settings say", async ({ page }) => {
  await throughProvider(page, "stranger");
  await expect(alert(page)).toContainText("no admin has added your email");
  Object.assign(env, { ROTMAP_OIDC_ROLE: "viewer", ROTMAP_PUBLIC_READ: "1" });
  await server().restart();
  for (const name of ["impostor", "unverified"]) {
    await throughProvider(page, name);
    await expect(alert(page)).toContainText("does not say that your email is verified");
  }
  await throughProvider(page, "namesake");
  await expect(page).toHaveURL(at("/"));
  const { person } = await (await page.request.get(at("/api/v1/me"))).json();
  expect(person).toMatchObject({ name: `ADMIN (${emailOf("namesake")})`, role: "viewer" });
});

test("with --public-read anyone reads, and is asked to sign in to flag", async ({ page }) => {
  await visit(page, at(CELL));
  await page.getByRole("region", { name: "Cell" }).getByRole("listitem").last().click();
  await expect(page.getByText("Sign in to flag an answer.")).toBeVisible();
  const answer = page.url();
  expect((await page.request.post(at("/api/v1/studies/one/pins"), { data: { query: "" } })).status()).toBe(401);
  await page.getByRole("main").getByRole("link", { name: "Sign in" }).click();
  await signIn(page, "admin");
  await expect(page).toHaveURL(answer);
});

test("the log is JSON lines with no secret in them", () => {
  const lines = server().log.trim().split("\n");
  const entries = lines.filter((line) => !line.startsWith("rotmap is running")).map((line) => JSON.parse(line));
  expect(entries).toContainEqual(expect.objectContaining({ path: "/api/auth/callback/oidc", status: 302 }));
  expect(entries).toContainEqual(expect.objectContaining({ message: "Stopped" }));
  expect(entries.filter(({ level }) => level === "error")).toEqual([]);
  for (const secret of [PASSWORD, CLIENT_SECRET, TEAM.ROTMAP_SECRET, "rotmap_", "code=", "guess "])
    expect(server().log).not.toContain(secret);
});
