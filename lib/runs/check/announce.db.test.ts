import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { useDatabase } from "@/test/database";
import { HEALTHY, importNight, nightRows } from "@/test/nights";
import { routeCaller } from "@/test/routes";
import { testStudy } from "@/test/studies";
import { postWebhook } from "./webhook";

const database = useDatabase();
const SECRET = "/hooks/not-a-real-key";
const FALLEN = [36, 36, 36];
let server, url, received, answer, study, logged;

beforeEach(async () => {
  received = [];
  answer = (response) => response.end();
  server = createServer(async (request, response) => {
    received.push({ path: request.url, body: await text(request) });
    answer(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  url = `http://127.0.0.1:${server.address().port}${SECRET}`;
  vi.stubEnv("ROTMAP_WEBHOOK_URL", url);
  logged = "";
  vi.spyOn(process.stderr, "write").mockImplementation((line) => Boolean((logged += line)));
  study = testStudy(database());
  await importNight(study, 1, HEALTHY);
});
afterEach(() => {
  server.close().closeAllConnections();
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

const post = (rest, body) => routeCaller(database())("POST", `/api/v1/studies/${study.slug}/${rest}`, body);

function upload(passes, options, seed = 0) {
  const form = new FormData();
  form.set("options", JSON.stringify({ run: "next", ...options }));
  const lines = nightRows(passes, { seed }).map((row) => JSON.stringify(row));
  form.append("file", new Blob([lines.join("\n")]), `${seed}.jsonl`);
  return post("imports", form);
}

it("sends a regression once for its run, and nothing for a healthy run or a preview", async () => {
  await upload(HEALTHY, { run: "fine" });
  await upload(FALLEN, { dryRun: true });
  expect(received).toEqual([]);
  await upload(FALLEN, {});
  await upload(FALLEN, {}, 1);
  await post("check/announce", { run: "next" });
  expect(received.map(({ body }) => JSON.parse(body))).toMatchObject([
    { study: study.slug, run: "next", status: "failed" },
  ]);
});

it("waits for the end of a run that is saved in parts", async () => {
  await upload(FALLEN, { continues: true });
  expect(received).toEqual([]);
  await Promise.all([1, 2].map(() => post("check/announce", { run: "next" })));
  expect(received).toHaveLength(1);
});

it.each([
  ["an error", (response) => response.writeHead(500).end(), "answered 500"],
  ["a redirect", (response) => response.writeHead(307, { location: "/elsewhere" }).end(), "redirects are not followed"],
  ["a cut connection", (response) => response.destroy(), "could not be reached"],
])("logs %s without the address, imports all the same, and tries again later", async (_what, failing, reason) => {
  answer = failing;
  expect((await upload(FALLEN, {})).status).toBe(201);
  expect(received.map(({ path }) => path)).toEqual([SECRET]);
  expect(logged).toContain(reason);
  expect(logged).not.toContain(SECRET);
  answer = (response) => response.end();
  await upload(FALLEN, {}, 1);
  expect(received).toHaveLength(2);
});

it("gives up on a receiver that never answers", async () => {
  answer = () => undefined;
  expect(await postWebhook(new URL(url), {}, 50)).toMatch(/did not answer/);
});

it("does not quote an address that it refuses", async () => {
  vi.stubEnv("ROTMAP_WEBHOOK_URL", url.replace("//", "//name:word@"));
  expect((await upload(FALLEN, {})).status).toBe(201);
  expect(logged).toContain("ROTMAP_WEBHOOK_URL must be");
  expect(logged).not.toContain(SECRET);
});
