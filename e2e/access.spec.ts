import { readdirSync, readFileSync } from "node:fs";
import { request as httpRequest } from "node:http";
import path from "node:path";
import { expect, test } from "@playwright/test";
import { claudeTurn } from "@/lib/transcripts/formats/testing";
import { alive, jsonLines, mustRun, scratchFile, useServer, visit } from "./support/app";
import { NEEDS } from "./support/needs";
import { call, jsonOf, member, rowsOf, TEAM } from "./support/team";

test.describe.configure({ mode: "serial" });

const ROOT = path.join(import.meta.dirname, "..");
const filesIn = (folder) =>
  readdirSync(path.join(ROOT, folder), { recursive: true }).map((file) => `${folder}/${file}`);
const HOSTILE = `<img src=x onerror=alert(1)>'; drop table trials;--`;
const EPISODE = "{ models: [sim-steady], episodes: { count: 1, turns: 2, turnTokens: 50, strategies: [continuous] } }";
const ENTRIES = Object.entries(NEEDS).flatMap(([need, names]) => names.map((name) => [name, need]));

const env = { ...TEAM, ROTMAP_MAX_UPLOAD_MB: "2" };
const who = {};
const ids = {};
const server = useServer(
  async (started) => {
    const rows = rowsOf(40, { model: HOSTILE, answer: `${HOSTILE}\x1b[2J`, item: HOSTILE });
    const log = claudeTurn("session", 1).map((line) => ({ ...line, cwd: `/work/${HOSTILE}` }));
    await mustRun(started, "import", scratchFile(started, `${HOSTILE}.jsonl`, jsonLines(rows)), "--study", "one");
    await mustRun(started, "import", scratchFile(started, "session.jsonl", jsonLines(log)), "--study", "one");
    await mustRun(started, "run", scratchFile(started, "plan.yaml", EPISODE), "--study", "one");
    for (const role of ["viewer", "reviewer", "admin"]) who[role] = await member(started, role, role);
    for (const role of ["viewer", "reviewer", "importer", "admin"]) {
      const body = { name: HOSTILE, role };
      const { secret } = await jsonOf(`${started.url}/api/v1/tokens`, { headers: who.admin, body });
      who[`${role} token`] = { authorization: `Bearer ${secret}` };
    }
    const api = (route, body) => jsonOf(`${started.url}/api/v1/studies/one/${route}`, { headers: who.admin, body });
    ids.trials = (await api(`trials?model=${encodeURIComponent(HOSTILE)}`)).trials[0].id;
    const linked = async (list) => {
      const html = await (await call(`${started.url}/s/one/${list}`, { headers: who.admin })).text();
      return new RegExp(`href="/s/one/${list}/([\\w-]+)`).exec(html)[1];
    };
    ids.transcripts = await linked("transcripts");
    ids.strategies = await linked("findings/strategies");
    await api(`trials/${ids.trials}/flags`, { proposed: "pass", reason: HOSTILE });
    ids.p = ids.pins = (await api("pins", { query: "", note: HOSTILE })).id;
  },
  { env },
);

/** A write names nothing that exists, or has no usable body, so that being let in changes nothing. */
const urlOf = (template, known = ids) =>
  server().url +
  template
    .replace("[study]", "one")
    .replace(/(\w+)\/\[(?:id|play)\]/, (_, kind) => `${kind}/${known[kind] ?? "9"}`)
    .replace(/\[[.\w]+\]/g, "none");

/** "in" if the request got past the access check, whatever became of it then. */
async function attempt(name, headers) {
  const [method, template] = name.split(" ");
  const writes = method !== "GET" && method !== "PAGE";
  const sent = name.includes("sign-out") ? { ...headers, cookie: "" } : headers;
  const url = urlOf(template, method === "DELETE" ? {} : ids);
  const response = await call(url, { headers: sent, ...(writes && { method, body: "[]" }) });
  const text = await response.text();
  const { status } = response;
  if (response.headers.get("location")?.startsWith("/sign-in") && method === "PAGE") return leaks(text) ?? "401";
  if (status === 401 || status === 403) return leaks(text) ?? String(status);
  return status >= 500 ? `failed with ${status}` : "in";
}
const leaks = (text) => (/drop table|example\.test.*example\.test/.test(text) ? "refused, but with data" : null);

async function walk(headers, expected) {
  const seen = {};
  for (const [name] of ENTRIES) seen[name] = await attempt(name, headers);
  expect(seen).toEqual(Object.fromEntries(ENTRIES.map(([name, need]) => [name, expected(need, name)])));
}

test("every page and route is on the list, and there is no server action", async () => {
  const found = [];
  for (const file of filesIn("app")) {
    const [, template, kind] = /^app(.*)\/(page|route)\.\w+$/.exec(file) ?? [];
    if (kind === "page") found.push(`PAGE ${template || "/"}`);
    if (kind !== "route" || template.includes("/_")) continue;
    const methods = (await call(urlOf(template), { method: "OPTIONS" })).headers.get("allow").split(", ");
    found.push(...methods.filter((each) => !["HEAD", "OPTIONS"].includes(each)).map((each) => `${each} ${template}`));
  }
  expect(found.sort()).toEqual(ENTRIES.map(([name]) => name).sort());
  const actions = JSON.parse(readFileSync(path.join(ROOT, ".next/server/server-reference-manifest.json"), "utf8"));
  expect({ ...actions.node, ...actions.edge }).toEqual({});
});

const MAY = {
  viewer: ["read"],
  reviewer: ["read", "review"],
  importer: ["read", "import"],
  admin: ["read", "review", "import", "manage", "accounts"],
};

for (const name of ["viewer", "reviewer", "admin", ...Object.keys(MAY).map((role) => `${role} token`)]) {
  test(`${name}: each page and route`, () =>
    walk(who[name], (need) => (need === "nothing" || MAY[name.split(" ")[0]].includes(need) ? "in" : "403")));
}

test("signed out: each page and route, also as one page asks for the next", async () => {
  await walk({}, (need) => (need === "nothing" ? "in" : "401"));
  for (const [name] of ENTRIES.filter(([name, need]) => name.startsWith("PAGE") && need !== "nothing")) {
    const ask = async (headers) => (await fetch(urlOf(name.slice(5)), { headers: { rsc: "1", ...headers } })).text();
    const text = await ask({});
    expect([name, text.includes("NEXT_REDIRECT"), leaks(text)]).toEqual([name, true, null]);
  }
});

test("another origin can write nowhere, even with an admin's cookie", async () => {
  for (const [name] of ENTRIES.filter(([name]) => !/^(GET|PAGE)/.test(name)))
    for (const foreign of [{ origin: "http://elsewhere.test" }, { origin: "null" }])
      expect([name, await attempt(name, { ...who.admin, ...foreign })]).toEqual([name, "403"]);
});

test("every page comes alive under its content policy, and shows hostile text as text", async ({ page, context }) => {
  const [name, value] = who.admin.cookie.split("=");
  await context.addCookies([{ name, value, url: server().url }]);
  const complaints = [];
  await page.exposeFunction("complain", (text) => complaints.push(text));
  await page.addInitScript(() =>
    addEventListener("securitypolicyviolation", (event) => complain(`${location.pathname} ${event.violatedDirective}`)),
  );
  page.on("pageerror", (error) => complaints.push(error.message));
  for (const [entry] of ENTRIES.filter(([entry]) => entry.startsWith("PAGE"))) {
    const response = await page.goto(urlOf(entry.slice(5)));
    expect([entry, response.status()]).toEqual([entry, 200]);
    expect(response.headers()["content-security-policy"]).toMatch(/script-src 'nonce-[^']{20,}' 'strict-dynamic';/);
    await alive(page);
    await expect(page.locator("img[onerror]")).toHaveCount(0);
  }
  await visit(page, urlOf("/s/[study]/runs"));
  await expect(page.getByText(`${HOSTILE}.jsonl`)).toBeVisible();
  expect(complaints).toEqual([]);

  await page.evaluate(() => document.body.insertAdjacentHTML("beforeend", `<a id="x" onclick="window.ran = 1">x</a>`));
  await page.locator("#x").click();
  await expect.poll(() => complaints).toEqual(["/s/one/runs script-src-attr"]);
  expect(await mustRun(server(), "cells", "--study", "one")).toContain(HOSTILE);
});

test("a body over its limit gets a 413, whether or not it says its size", async () => {
  const headers = who["admin token"];
  const big = "x".repeat(3 * 2 ** 20);
  for (const route of ["studies/one/pins", "studies/one/imports?name=a.jsonl", "restore"]) {
    for (const body of [big, new Blob([big]).stream()]) {
      const response = await fetch(`${server().url}/api/v1/${route}`, {
        method: "POST",
        headers,
        body,
        duplex: "half",
      });
      expect([route, response.status, (await response.json()).error.code]).toEqual([route, 413, "too_large"]);
    }
  }
});

test("with --public-read, signed out: each page and route", async () => {
  env.ROTMAP_PUBLIC_READ = "1";
  await server().restart();
  const own = ["PAGE /account", "POST /api/auth/password"];
  await walk({}, (need, name) => (["nothing", "read"].includes(need) && !own.includes(name) ? "in" : "401"));
});

test("in local mode all is open but accounts, and only under a known Host", async () => {
  Object.assign(env, { ROTMAP_TEAM: "", ROTMAP_PUBLIC_READ: "" });
  await server().restart();
  await walk({}, (need, name) => (need === "accounts" && name !== "PAGE /team" ? "403" : "in"));
  const statusAs = (host, route) =>
    new Promise((resolve) => {
      httpRequest(server().url + route, { headers: { host } }, (reply) => resolve(reply.resume().statusCode)).end();
    });
  for (const route of ["/", "/s/one", "/api/v1/studies/one/export", "/icon.svg"]) {
    expect(await statusAs("rebound.test", route)).toBe(403);
    expect(await statusAs("localhost:1234", route)).toBe(200);
  }
  expect(await statusAs("localhost", "/s/one/trials/%E0%A4")).toBe(400);
});

test("serving other machines with no sign-in is refused", async () => {
  const { code, stderr } = await server().cli("serve", "--host", "0.0.0.0", "--port", "0");
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^rotmap: .*--team.*--allow-no-sign-in[^\n]*\n$/)]);
});
