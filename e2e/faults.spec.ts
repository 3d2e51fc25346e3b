import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "@playwright/test";
import { jsonLines, mustRun, visit } from "./support/app";
import { ownPostgres } from "./support/postgres";
import { startServer } from "./support/server";
import { addStudy, call, jsonOf, member, rowsOf, TEAM } from "./support/team";

const started = [];
const keep = async (starting) => {
  const thing = await starting;
  started.unshift(thing);
  return thing;
};
test.afterEach(async () => {
  for (const each of started.splice(0)) await each.dispose();
});

const api = (server, route) => `${server.url}/api/v1/studies/one/${route}`;
const BIG = 12_000;
const bigLog = jsonLines(rowsOf(BIG, { model: "big" }));
const totalOf = async (server, query = "") => (await jsonOf(api(server, `trials?limit=1&${query}`))).total;

/** Starts an import, and comes back once it has stored some of its rows. */
async function importUnderWay(server) {
  const headers = { accept: "application/x-ndjson" };
  const reader = (await call(api(server, "imports?name=big.jsonl"), { body: bigLog, headers })).body.getReader();
  let text = "";
  const more = async () => {
    const { done, value } = await reader.read().catch(() => ({ done: true }));
    text += Buffer.from(value ?? []);
    return !done;
  };
  while (!/"rows":[2-9]\d{3}/.test(text)) expect(await more(), text).toBe(true);
  return async () => {
    while (await more());
    return text;
  };
}

/** Reviewers who flag, comment and uphold without a pause, and keep what the server acknowledged. */
function startReviewers(servers, trials, headers) {
  const [acknowledged, statuses] = [[], new Set()];
  let stopped = false;
  async function write(url, body) {
    const reply = await call(url, { body: { ...body, author: "reviewer" }, headers }).catch(() => null);
    statuses.add(reply?.status ?? "no answer");
    const made = reply?.ok && (await reply.json().catch(() => null));
    if (made) acknowledged.push(body.reason ?? body.note);
    else await sleep(20);
    return made;
  }
  const working = [0, 1, 2, 3].map(async (worker) => {
    for (let round = 0; !stopped && round < 2000; round++) {
      const [server, mark] = [servers[(worker + round) % servers.length], `${worker}.${round}`];
      const body = { proposed: round % 2 ? "pass" : "fail", reason: `flag ${mark}` };
      const flag = await write(api(server, `trials/${trials[(worker + round) % trials.length].id}/flags`), body);
      for (const type of flag ? ["comment", "uphold"] : [])
        await write(api(server, `flags/${flag.id}/events`), { type, note: `${type} ${mark}` });
    }
  });
  return {
    acknowledged,
    statuses,
    reach: (more) => expect.poll(() => acknowledged.length).toBeGreaterThan(acknowledged.length + more),
    stop: () => ((stopped = true), Promise.all(working)),
  };
}

/** Every acknowledged write is there once, and the heatmap's counts equal a recount of the trials. */
async function expectWhole(server, acknowledged, headers) {
  const text = await (await call(api(server, "export"), { headers })).text();
  const rows = text.trim().split("\n").map(JSON.parse);
  const stored = rows.flatMap(({ flags }) =>
    flags.flatMap((flag) => [flag.reason, ...flag.events.map(({ note }) => note)]),
  );
  expect(new Set(stored).size).toBe(stored.length);
  expect(acknowledged.filter((mark) => !stored.includes(mark))).toEqual([]);
  const [cell] = (await jsonOf(api(server, "cells?by="), { headers })).cells;
  const passed = rows.filter(({ outcomes }) => outcomes.reviewed === "pass").length;
  expect(cell).toMatchObject({ n: rows.length, passed });
}

for (const kind of ["embedded", "server"]) {
  test(`kill -9 during an import and during flagging, on the ${kind} database`, async () => {
    const env = kind === "server" ? (await keep(ownPostgres())).env : {};
    const server = await keep(startServer({ env }));
    await addStudy(server, "one");
    const reviewers = startReviewers([server], (await jsonOf(api(server, "trials"))).trials);
    await reviewers.reach(20);
    const rest = await importUnderWay(server);
    expect(await totalOf(server)).toBe(40);
    await server.kill();
    await reviewers.stop();
    expect(await rest()).not.toContain('"result"');

    await server.start();
    expect(await totalOf(server)).toBe(40);
    expect((await jsonOf(api(server, "uploads"))).total).toBe(1);
    await expectWhole(server, reviewers.acknowledged);

    const again = jsonLines(rowsOf(3000, { model: "big" }));
    expect(await jsonOf(api(server, "imports?name=big.jsonl"), { body: again })).toMatchObject({ added: 3000 });
    await server.kill();
    expect(JSON.parse(await mustRun(server, "cells", "--study", "one", "--by", "mode", "--json")).cells[0].n).toBe(
      3040,
    );
  });
}

test("Postgres stopped under load gives a clear page, and all recovers with no restart", async ({ page, context }) => {
  const postgres = await keep(ownPostgres());
  const server = await keep(startServer({ env: postgres.env }));
  await addStudy(server, "one");
  const watching = await context.newPage();
  await visit(watching, `${server.url}/s/one`);
  const reviewers = startReviewers([server], (await jsonOf(api(server, "trials"))).trials);
  await reviewers.reach(20);
  const rest = await importUnderWay(server);

  await postgres.stop("immediate");
  expect(await rest()).toContain('"code":"unavailable"');
  await expect.poll(async () => (await call(`${server.url}/api/v1/health`)).status).toBe(503);
  expect((await page.goto(`${server.url}/s/one?verdict=logged`)).status()).toBe(503);
  await expect(page.getByRole("heading")).toHaveText("The database is not answering");
  await expect(watching.getByText("The database is not answering")).toBeVisible();

  await postgres.start();
  await expect(page.getByRole("grid")).toBeVisible();
  await expect(page).toHaveURL(/verdict=logged/);
  await expect(watching.getByText("The database is not answering")).toBeHidden();
  await reviewers.reach(20);
  await postgres.stop("fast");
  await postgres.start();
  await reviewers.reach(20);
  await reviewers.stop();

  expect([...reviewers.statuses].sort()).toEqual([201, 503]);
  expect(await totalOf(server)).toBe(40);
  await expectWhole(server, reviewers.acknowledged);
  await addStudy(server, "one", 50);
  expect(await totalOf(server)).toBe(50);
  expect(server.log).toContain("The database is back");
  for (const secret of [postgres.password, "params:"]) expect(server.log).not.toContain(secret);
});

test("two web processes on one Postgres behave as one", async () => {
  const env = { ...(await keep(ownPostgres())).env, ...TEAM, ROTMAP_URL: "http://rotmap.localhost" };
  const [one, other] = await Promise.all([1, 2].map(() => keep(startServer({ env }))));
  const headers = await member(one, "admin", "admin");
  const body = jsonLines(rowsOf(2000));
  const reports = await Promise.all(
    [one, other].map((each) => jsonOf(api(each, "imports?name=a.jsonl"), { body, headers })),
  );
  expect(reports.map(({ added }) => added).sort()).toEqual([0, 2000]);

  const { trials } = await jsonOf(api(other, "trials?limit=5"), { headers });
  const views = (server) =>
    Promise.all(["cells", "findings", "checks"].map((route) => jsonOf(api(server, route), { headers })));
  const before = await views(other);
  const reviewers = startReviewers([one, other], trials, headers);
  await reviewers.reach(60);
  await reviewers.stop();
  await jsonOf(api(one, "batches"), {
    headers,
    body: { action: "uphold", proposed: "error", trials: [trials[0].id], reason: "r" },
  });
  expect([...reviewers.statuses]).toEqual([201]);
  expect(await views(other)).toEqual(await views(one));
  expect(await views(other)).not.toEqual(before);

  await call(`${other.url}/api/auth/sign-out`, { method: "POST", headers });
  expect((await call(api(one, "cells"), { headers })).status).toBe(401);
});

test("a second server on an embedded directory is refused, and a stop lets a request finish", async () => {
  const server = await keep(startServer());
  await addStudy(server, "one");
  const second = await server.cli("serve", "--port", "0");
  expect(second).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`already serving this data directory at ${server.url}`),
  });

  const headers = { accept: "application/x-ndjson" };
  const reply = await call(api(server, "imports?name=last.jsonl"), {
    body: jsonLines(rowsOf(500, { model: "last" })),
    headers,
  });
  expect(await server.stop()).toBe(0);
  expect(await reply.text()).toContain('"added":500');
  const commands = ["two", "three"].map((slug) => addStudy(server, slug));
  expect(await Promise.all(commands)).toEqual(commands.map(() => expect.stringContaining("Added 40 trials")));
});
