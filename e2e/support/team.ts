import { expect } from "@playwright/test";
import { alive, jsonLines, mustRun, scratchFile } from "./app";

export const TEAM = { ROTMAP_TEAM: "1", ROTMAP_SECRET: "0123456789abcdef-a-secret-for-tests-only" };
export const PASSWORD = "a password for tests";
export const emailOf = (name) => `${name}@example.test`;

/** A request whose redirects are not followed. An object for a body is sent as JSON. */
export function call(url, { method, body, headers } = {}) {
  const sent = typeof body === "object" && !Buffer.isBuffer(body) ? JSON.stringify(body) : body;
  return fetch(url, { method: method ?? (body ? "POST" : "GET"), body: sent, headers, redirect: "manual" });
}

export async function jsonOf(url, init) {
  const response = await call(url, init);
  const body = await response.json();
  expect(response.ok, JSON.stringify(body)).toBe(true);
  return body;
}

export const cookieOf = (response) => ({ cookie: response.headers.getSetCookie()[0].split(";")[0] });

export const linkFor = async (server, name, role) =>
  (await mustRun(server, "user", "add", emailOf(name), "--name", name, "--role", role)).trim();

/** Adds a person who has chosen a password, and gives the headers of their session. */
export async function member(server, name, role) {
  const token = (await linkFor(server, name, role)).split("#")[1];
  return cookieOf(await call(`${server.url}/api/auth/join`, { body: { token, password: PASSWORD } }));
}

export const rowsOf = (count, rest = {}) =>
  Array.from({ length: count }, (_, index) => ({
    ...{ model: "made-up", probe: "recall", length: 1000 * (1 + (index % 4)), item: index % 10, seed: index },
    ...{ answer: `answer ${index}`, outcome: index % 3 ? "pass" : "fail", simulated: true, ...rest },
  }));

export const addStudy = (server, slug, count = 40) =>
  mustRun(server, "import", scratchFile(server, `${slug}.jsonl`, jsonLines(rowsOf(count))), "--study", slug);

export async function signIn(page, name, password = PASSWORD) {
  await expect(page).toHaveURL(/\/sign-in/);
  await alive(page);
  await page.getByLabel("Email").fill(emailOf(name));
  await page.getByLabel("Password").fill(password);
  await page.getByRole("button", { name: "Sign in" }).click();
}
