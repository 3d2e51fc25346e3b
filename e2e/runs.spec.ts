import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { expect, test } from "@playwright/test";
import { dayOf, HEALTHY, nightRows } from "../test/nights";
import { expectAccessible, jsonLines, mustRun, scratchFile, useServer, visit } from "./support/app";
import { startServer } from "./support/server";
import { linkFor, TEAM } from "./support/team";

const FALLEN = [57, 56, 35];

const server = useServer(async ({ url }) => {
  for (const night of [1, 2, 3]) {
    const query = `name=night-${night}.jsonl&run=night-${night}&runAt=${dayOf(night)}`;
    const body = jsonLines(nightRows(night === 3 ? FALLEN : HEALTHY));
    expect((await fetch(`${url}/api/v1/studies/nightly/imports?${query}`, { method: "POST", body })).status).toBe(201);
  }
});

test("a regression leads from any page to its run, its cell and its answers, until the run is withdrawn", async ({
  page,
}) => {
  const warning = page.getByRole("complementary", { name: "Regression" });
  const row = (name) => page.getByRole("listitem", { name, exact: true });
  await visit(page, `${server().url}/s/nightly`);
  await expect(warning).toContainText('Run "night-3" is worse than the 2 runs before it: m · recall · 100k');
  await warning.getByRole("link").click();
  await expect(row("night-3")).toContainText("148 of 180");
  await expect(row("night-2")).toContainText("no regression found");
  await expectAccessible(page);

  await row("night-3").getByRole("link", { name: "m · recall · 100k" }).click();
  const history = page.getByRole("region", { name: "History" });
  await expect(history.getByRole("link")).toHaveCount(3);
  await expectAccessible(page);
  await history.getByRole("link", { name: /^night-2: 95.0%/ }).click();
  await expect(page).toHaveURL(/\/trials\?run=night-2&cell=/);

  await visit(page, `${server().url}/s/nightly/data`);
  await row("night-3").getByRole("button", { name: "Edit" }).click();
  await page.getByLabel("Label", { exact: true }).fill("bad, night");
  await page.getByRole("button", { name: "Save the run" }).click();
  await row("bad, night").getByRole("link", { name: "Compare" }).click();
  await expect(page).toHaveURL(/\/compare\?a=run:night-2&b=run:bad/);
  await expect(page.getByRole("main")).toContainText("82.2%");
  await page.goBack();
  await page.getByRole("button", { name: "Withdraw run bad, night" }).click();
  await expect(page.getByText('Run "night-2" shows no regression against run "night-1".')).toBeVisible();
  await page.getByRole("link", { name: "Heatmap" }).click();
  await expect(page.getByRole("grid")).toBeVisible();
  await expect(warning).toBeHidden();
});

test("a CI job imports and checks through a team's server, whose webhook hears of each bad run", async () => {
  const heard = [];
  const receiver = createServer(async (request, response) => {
    heard.push(JSON.parse(await text(request)).run);
    response.end();
  });
  await once(receiver.listen(0, "127.0.0.1"), "listening");
  const hook = `http://127.0.0.1:${receiver.address().port}/hook`;
  const team = await startServer({ env: { ...TEAM, ROTMAP_WEBHOOK_URL: hook } });
  try {
    await linkFor(team, "owner", "admin");
    const as = async (role) => {
      const { secret } = JSON.parse(await mustRun(team, "token", "create", role, "--role", role, "--json"));
      return ["--study", "evals", "--server", team.url, "--token", secret];
    };
    const importer = await as("importer");
    const viewer = await as("viewer");
    const job = async (run, passes) => {
      const file = scratchFile(team, "results.jsonl", jsonLines(nightRows(passes)));
      await mustRun(team, "import", file, "--run", run, "--commit", "0123abc", ...importer);
      return team.cli("check", "--run", run, "--markdown", ...viewer);
    };
    expect(await job("ci-1", HEALTHY)).toMatchObject({ code: 0, stdout: expect.stringContaining("Not checked") });
    expect(await job("ci-2", [36, 36, 36])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining(`](${team.url}/s/evals?run=ci-2&cell=`),
    });
    expect(await job("ci-3", HEALTHY)).toMatchObject({ code: 0, stdout: expect.stringContaining("Passed") });
    expect(heard).toEqual(["ci-2"]);
  } finally {
    await team.dispose();
    receiver.close();
  }
});
