import { mkdtempSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { expect, test } from "@playwright/test";
import { afterReimport, readFixtures, trialsAddress, writeFiles } from "../test/upgrade/fixture";
import { mustRun } from "./support/app";
import { TestServer } from "./support/server";

/**
 * Links as the release wrote them, each with what its page must show. A page may move or be reworded: change what is
 * looked for, never a link.
 */
function releasedLinks({ tables, paper }) {
  return {
    "/": "Kept",
    "/import": /drop/i,
    "/s/first": "sim-steady",
    "/s/tables": "from-workbook",
    "/s/tables?rows=model&columns=length&verdict=logged&level=99&cell=model:plain,length:32k": "It is Zurich.",
    "/s/tables?model=graded&color=score&cell=model:graded": "a 3",
    "/s/kept?color=change&against=logged&probe=C&cell=model:sim-curly,length:50k": "edit files under tests/",
    "/s/tables/trials?model=from-windows&outcome=fail&sort=position&order=desc&limit=10": "It’s Zurich.",
    "/s/tables/trials?q=gen%C3%A8ve&only=flagged": "São Paulo",
    [`/s/tables/trials/${tables.upheld}?outcome=fail&verdict=logged`]: "It is close enough.",
    [`/s/tables/trials/${tables.open}/similar`]: "São Paulo",
    [`/s/paper/trials/${paper.open}`]: "raw_trials.jsonl",
    [`/s/tables/p/${tables.pin}`]: "Pinned tables",
    "/s/tables/data": "graded.csv",
    "/s/kept/scorers?preview=refusal-naive": "refusal-naive",
    "/s/kept/findings?margin=10&verdict=logged": "Curly",
    "/s/kept/findings/series?cell=model:sim-curly,probe:A&margin=10": "Curly",
    "/s/kept/findings/curves?curve=position&page=1": "Curly",
    "/s/kept/findings/budget?window=sim-curly:128k": "Share of the model's window",
    "/s/kept/findings/compare?a=model:sim-steady&b=model:sim-curly": "62 of 72",
    "/s/tables/findings/compare?with=export-jsonl&a=model:plain&b=model:counted": "5 of 6",
    "/s/kept/findings/precision?margin=10": "Curly",
    "/s/kept/findings/trust?verdict=rescored": /needle/i,
    "/s/tables/review": "São Paulo",
    "/s/tables/review?state=upheld&author=one": "It is Zurich.",
    "/s/kept/review/batches": "It is right.",
    "/s/paper/review/sample?seed=1&size=10": "NX10",
    "/s/kept/review/suggested": "edit files under tests/",
  };
}

function importArguments({ study, paths, options: { map = {}, set = {}, passMark } = {} }) {
  const pairs = (flag, fields) => Object.entries(fields).flatMap(([field, value]) => [flag, `${field}=${value}`]);
  const mark = passMark === undefined ? [] : ["--pass-mark", String(passMark)];
  return ["import", ...paths, "--study", study, ...pairs("--map", map), ...pairs("--set", set), ...mark];
}

for (const { name, expected, inputs, dataFolder } of readFixtures().filter((fixture) => fixture.inputs)) {
  test.describe(`on the data folder of rotmap ${name}`, () => {
    let cwd, server;
    const json = async (...args) => JSON.parse(await mustRun(server, ...args, "--json"));
    const get = async (address) => (await fetch(server.url + address)).json();

    test.beforeAll(async () => {
      cwd = mkdtempSync(path.join(os.tmpdir(), "rotmap-inputs-"));
      writeFiles(cwd, inputs);
      server = new TestServer({ cwd });
      rmSync(path.join(server.dataDir, "database"), { recursive: true, force: true });
      writeFiles(server.dataDir, dataFolder());
      await server.start();
    });
    test.afterAll(async () => {
      await server?.dispose();
      rmSync(cwd, { recursive: true });
    });

    for (const [link, shown] of Object.entries(releasedLinks(expected.reviewed))) {
      test(`${link} shows what it did`, async ({ page }) => {
        expect((await page.goto(server.url + link)).status()).toBe(200);
        await expect(page.getByRole("main")).toContainText(shown, { useInnerText: true });
      });
    }

    test("every command still has its flags", async () => {
      for (const [command, flags] of Object.entries(expected.flags)) {
        const help = await mustRun(server, ...command.split(" ").filter(Boolean), "--help");
        expect(help).toContain(`Usage: rotmap ${command}`);
        expect(help.match(/--[\w-]+/g), command).toEqual(expect.arrayContaining(flags));
      }
    });

    test("commands that read give what they did", async () => {
      const filters = ["--where", "model=plain", "--where", "model=timed"];
      expect(await json("cells", "--study", "tables", "--by", "length", "--level", "99", ...filters)).toMatchObject(
        expected.replies["/api/v1/studies/tables/cells?by=length&model=plain&model=timed&level=99"],
      );
      const exported = await mustRun(server, "export", "--study", "tables", "--format", "jsonl");
      const rows = (text) => text.trim().split("\n").map(JSON.parse);
      const released = rows(Buffer.from(inputs["export.jsonl"]).toString());
      expect(rows(exported)).toMatchObject(released.map(({ rotmap_export, ...row }) => row));
      const report = await server.cli("report", "--study", "kept", "--margin", "10", "--fail-on", "declines");
      expect(report).toMatchObject({ code: 1, stdout: expect.stringContaining("10 of 18") });
    });

    test("the same imports and the same run add nothing", async () => {
      for (const command of expected.imports)
        expect(await json(...importArguments(command)), command.paths.join()).toMatchObject({ added: 0 });
      const ran = expected.replies[trialsAddress("ran")];
      expect(await json("run", "plan.yaml", "--study", "ran", "--estimate")).toMatchObject({ stored: ran.total });
      await mustRun(server, "run", "plan.yaml", "--study", "ran");
      const replies = afterReimport(expected.replies);
      for (const address of expected.steady) expect(await get(address), address).toMatchObject(replies[address]);
    });
  });
}
