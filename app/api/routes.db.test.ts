import { readFileSync } from "node:fs";
import { beforeAll, expect, it } from "vitest";
import { VIEW_PARAMETERS } from "@/lib/core/url";
import { describeApi } from "@/scripts/openapi/describe";
import { useDatabase } from "@/test/database";
import { EMAIL, furnish, STUDY, succeeding } from "@/test/furnish";
import { routeCaller, routes } from "@/test/routes";

const database = useDatabase();
/** The last good request to each route, and what was wrong with any reply. */
const good = new Map();
const misfits = [];

async function checked(method, address, body) {
  const reply = await routeCaller(database())(method, address, body);
  const { path, spec, status, json } = reply;
  if (status < 300) good.set(`${method} ${path}`, { method, path, address, body, spec });
  if (path.startsWith("/api/v1") && !(spec.statuses ?? [200]).includes(status)) misfits.push([address, status]);
  if (spec.reply && !spec.reply.safeParse(json).success)
    misfits.push([address, spec.reply.safeParse(json).error.issues]);
  return reply;
}
const call = succeeding(checked);

beforeAll(async () => {
  const { addresses } = await furnish(call);
  const trial = addresses.at(-1);
  const own = [
    "checks",
    "compare",
    "findings",
    "summary",
    "strategies",
    "transcripts",
    "run-state",
    "report",
    "report/check",
    "export",
    "cells/export",
  ];
  const ui = [
    "numbers",
    "grid",
    "comparison",
    "panel",
    "history",
    "search?q=a",
    "scorer-preview?preview=refusal-naive",
    `trials/${trial.split("/").at(-1)}`,
  ];
  for (const address of [
    ...[...addresses, "/api/v1/health", "/api/v1/me", `${trial}/context`, `${trial}/text`],
    ...[...own, "search?q=a", "scorer-cases", "check", "runs", "runs/1", "prices"].map((rest) => `${STUDY}/${rest}`),
    ...ui.map((rest) => `/api/ui/kept/${rest}`),
  ])
    await call("GET", address);
  await call("POST", "/api/ui/kept/batch-preview", {
    action: "flag",
    proposed: "pass",
    trials: [trial.split("/").at(-1)],
  });
  await call("PATCH", `${STUDY}/runs/1`, { label: "first", commit: "abc", note: "A note" });
  await call("POST", `${STUDY}/check/announce`, { run: "first" });
  for (const action of ["withdraw", "restore"]) await call("POST", `${STUDY}/runs/2/${action}`);
  const request = { kind: "run", plan: "quick", models: ["sim-steady"] };
  for (const rest of ["/estimate", ""]) await call("POST", `${STUDY}/jobs${rest}`, { request });
  for (const action of ["stop", "resume"]) await call("POST", `${STUDY}/jobs/1/${action}`, {});
  for (const address of ["/api/v1/configuration", `${STUDY}/jobs`, `${STUDY}/jobs/1`]) await call("GET", address);
  await call("POST", `${STUDY}/scorers`, { probe: "A", scorer: "contains", author: "one" });
  await call("POST", `${STUDY}/factors`, { factor: "wording=question" });
  for (const rest of ["scorers", "factors", "fingerprints"]) await call("GET", `${STUDY}/${rest}`);
  await call("DELETE", `${STUDY}/factors/wording`);
  await call("POST", "/api/v1/restore?replace=true", (await checked("GET", "/api/v1/backup")).bytes);
  await call("DELETE", `${STUDY}/pins/${(await call("POST", `${STUDY}/pins`, { query: "" })).id}`);
  for (const route of ["report", "report/check"]) await call("POST", `${STUDY}/${route}`, { conclusion: "Use it." });
  await call("DELETE", "/api/v1/mappings/ours");
  await call("POST", "/api/v1/studies/doomed/imports?name=a.jsonl", '{"model": "m"}');
  await call("DELETE", "/api/v1/studies/doomed", { confirm: "doomed" });
});

it("has a published description that is up to date (npm run openapi)", async () => {
  expect(JSON.parse(readFileSync("public/openapi.json", "utf8"))).toEqual(
    JSON.parse(JSON.stringify(await describeApi())),
  );
});

it("answers on every public route as the description says", () => {
  const untried = routes.filter(({ method, path }) => path.startsWith("/api/v1") && !good.has(`${method} ${path}`));
  expect(untried.map(({ method, path }) => `${method} ${path}`)).toEqual([]);
  expect(misfits).toEqual([]);
});

const cursor = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");
const BAD_TEXTS = [
  "\0",
  "-1",
  "1e999",
  "99999999999",
  "'); drop table trials;--\\",
  "constructor",
  "model:\0",
  "x".repeat(3000),
];
const BAD_CURSORS = [[], [null], ["\0", "\0"], [1e308, "a"], [{}, {}, {}], [0, "a", "b", "c"], "a"].map(cursor);
const BAD_VALUES = [null, "\0\ud800", -1e308, [], ["\0"], { "\0": "\0" }, { constructor: 1 }, "constructor"];

/** Each is a good request with one part spoilt. */
function* spoilt({ path, address, body, spec }) {
  const [pathname, query = ""] = address.replace("doomed", "kept").split("?");
  const withQuery = (name, text) =>
    `${pathname}?${new URLSearchParams({ ...Object.fromEntries(new URLSearchParams(query)), [name]: text })}`;
  for (const [place, part] of path.split("/").entries()) {
    for (const text of part.startsWith("[") ? BAD_TEXTS : [])
      yield [`${pathname.split("/").with(place, encodeURIComponent(text)).join("/")}?${query}`, body];
  }
  // All read the view's parameters with one parser, so each route is tried with what that parser lets through.
  const free = VIEW_PARAMETERS.filter(({ name }) =>
    ["length", "cell", "item", "q", "text", "rule", "cursor"].includes(name),
  );
  const declared = (spec.query ?? (path.startsWith("/api/ui") && !spec.body ? free : [])).filter(
    (parameter) => free.includes(parameter) || !VIEW_PARAMETERS.includes(parameter) || /cells$/.test(path),
  );
  for (const { name } of declared) {
    const texts =
      VIEW_PARAMETERS.some((each) => each.name === name) && !/(cells|trials)$/.test(path)
        ? [BAD_TEXTS[0], BAD_TEXTS[4]]
        : BAD_TEXTS;
    for (const text of name === "cursor" ? [...texts, ...BAD_CURSORS] : texts) yield [withQuery(name, text), body];
  }
  if (!spec.body) return;
  for (const text of ["", "{", "null", "[]", "1"]) yield [pathname, text];
  for (const name of Object.keys(spec.body.shape))
    for (const value of BAD_VALUES) yield [pathname, { ...body, [name]: value }];
}

it("never answers a malformed path, parameter, cursor or body with a 500", async () => {
  const caller = routeCaller(database());
  const failures = [];
  const statuses = new Set();
  for (const request of good.values()) {
    if (request.path.endsWith("/restore")) continue;
    for (const [address, body] of spoilt(request)) {
      const { status, bytes } = await caller(request.method, address, body);
      statuses.add(status);
      if (status >= 500 || bytes.includes('{"error":{"code":"internal"'))
        failures.push(`${request.method} ${address.slice(0, 120)} ${JSON.stringify(body)}`);
    }
    // A spoilt request may have been good enough to rename the study.
    await caller("PATCH", STUDY, { slug: "kept" });
  }
  expect(failures).toEqual([]);
  expect([...statuses]).toEqual(expect.arrayContaining([200, 400, 404]));
  expect((await call("GET", "/api/v1/people")).people).toContainEqual(expect.objectContaining({ email: EMAIL }));
  for (const text of ["x", ...BAD_CURSORS])
    expect((await caller("GET", `${STUDY}/trials?cursor=${text}`)).status).toBe(400);
});
