import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "@playwright/test";
import { sharedPath } from "../test/shared-path";
import { mustRun, scratchFile, skipWithoutShared, useServer } from "./support/app";
import { ownPostgres } from "./support/postgres";
import { startServer, TestServer } from "./support/server";
import { addStudy, call, emailOf, jsonOf, member, PASSWORD, TEAM } from "./support/team";

skipWithoutShared();
const server = useServer((started) => mustRun(started, "import", sharedPath("data/rot-tax"), "--study", "paper"), {
  env: TEAM,
});

test("a backup goes from a running embedded database to a server and back, and nothing differs", async () => {
  await member(server(), "admin", "admin");
  const token = (await mustRun(server(), "token", "create", "all", "--role", "admin")).trim();
  const headers = { authorization: `Bearer ${token}` };
  const api = (on, route, body) => jsonOf(`${on.url}/api/v1/studies/paper/${route}`, { headers, body });
  const pin = await api(server(), "pins", { query: "by=model,probe", note: "before" });
  const [{ id }] = (await api(server(), "trials?outcome=fail")).trials;
  const flag = await api(server(), `trials/${id}/flags`, { proposed: "pass", reason: "NUL \0, half \ud800" });
  await api(server(), `flags/${flag.id}/events`, { type: "uphold", note: "yes" });
  const everything = async (on) => [
    ...(await Promise.all(["cells", "findings", `trials/${id}`, `pins/${pin.id}`].map((route) => api(on, route)))),
    await jsonOf(`${on.url}/api/v1/people`, { headers }),
    await (await call(`${on.url}/api/v1/studies/paper/export`, { headers })).text(),
  ];
  const original = await everything(server());
  expect(original[3].current).not.toEqual(original[3].pinned);

  const file = path.join(server().dataDir, "first.backup");
  expect(await mustRun(server(), "backup", file)).toContain("1 study, 3,550 trials, 1 flag, 1 pin and 1 account");
  expect(statSync(file).mode & 0o077).toBe(0);
  expect((await server().cli("backup", file)).stderr).toContain("exists");

  const postgres = await ownPostgres();
  const other = await startServer({ env: { ...TEAM, ...postgres.env } });
  try {
    await mustRun(other, "restore", file);
    expect(await everything(other)).toEqual(original);
    const body = { email: emailOf("admin"), password: PASSWORD };
    expect((await call(`${other.url}/api/auth/sign-in`, { body })).status).toBe(200);

    await api(server(), `flags/${flag.id}/events`, { type: "reopen" });
    await addStudy(server(), "later");
    const changed = await everything(server());
    const back = path.join(server().dataDir, "second.backup");
    await mustRun(server(), "backup", back, "--server", other.url, "--token", token);
    expect((await server().cli("restore", back)).stderr).toMatch(/holds 2 studies.*--replace.*Nothing was changed/);
    const cut = scratchFile(server(), "cut.backup", readFileSync(back).subarray(0, -2000));
    expect((await server().cli("restore", cut, "--replace")).stderr).toContain("The backup is damaged");
    expect(await everything(server())).toEqual(changed);

    await mustRun(server(), "restore", back, "--replace");
    expect(await everything(server())).toEqual(original);
    expect((await call(`${server().url}/api/v1/studies/later`, { headers })).status).toBe(404);
  } finally {
    await other.dispose();
    await postgres.dispose();
  }
});

test("a backup that fails leaves no file, nor the draft of one that was killed", async () => {
  const killed = server().spawn(["--version"]);
  await once(killed, "exit");
  writeFileSync(path.join(server().dataDir, `monday.backup.rotmap-${killed.pid}.part`), "half");
  const file = path.join(server().dataDir, "refused.backup");
  expect((await server().cli("backup", file, "--server", server().url)).code).toBe(1);
  const elsewhere = new TestServer({ env: { ROTMAP_DATA_DIR: path.join(server().dataDir, "mistyped") } });
  expect((await elsewhere.cli("backup", file)).stderr).toContain("There is no database in");
  await elsewhere.dispose();
  expect([existsSync(file), readdirSync(server().dataDir).filter((name) => name.endsWith(".part"))]).toEqual([
    false,
    [],
  ]);
});
