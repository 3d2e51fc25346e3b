import { once } from "node:events";
import { expect, test } from "@playwright/test";
import { startModelServer } from "../test/model-server";
import { mustRun, scratchFile, useServer, visit } from "./support/app";

const server = useServer();
const planFor = (url) =>
  scratchFile(
    server(),
    "plan.yaml",
    `models: [{name: local, baseUrl: "${url}"}]\ngrid: {probes: [A], lengths: [2k, 4k], items: 2}\nconcurrency: 1\nanchorEvery: 0\n`,
  );

test("an estimate calls nothing, a killed run resumes, and the open heatmap fills in", async ({ page }) => {
  let hangFrom = 5;
  const model = await startModelServer((_, index) => (index >= hangFrom ? { hang: true } : "I do not know."));
  const command = ["run", planFor(model.url), "--study", "killed"];
  expect(await mustRun(server(), ...command, "--estimate", "--price", "1,10")).toContain(
    "To run: 12 trials, 36,000 input tokens, about $0.05",
  );
  expect(model.requests).toHaveLength(0);

  const runner = server().spawn(command);
  const stored = async () => (await (await fetch(`${server().url}/api/v1/studies/killed/trials`)).json()).total;
  await expect.poll(stored, { timeout: 60_000 }).toBe(5);
  await expect.poll(() => model.requests.length).toBe(6);
  runner.kill("SIGKILL");
  await once(runner, "exit");
  await visit(page, `${server().url}/s/killed`);
  await expect(page.getByText("5 trials", { exact: true })).toBeVisible();

  hangFrom = Infinity;
  expect(await mustRun(server(), ...command)).toContain("Ran 7 of 7 trials");
  await expect(page.getByText("12 trials", { exact: true })).toBeVisible();
  expect([model.requests.length, new Set(model.requests.map(({ prompt }) => prompt)).size]).toEqual([13, 12]);
  await model.close();
});

test("Ctrl-C keeps the call in flight", async () => {
  const model = await startModelServer(async (_, index) => {
    if (index === 2) {
      runner.kill("SIGINT");
      await expect.poll(() => said).toContain("Stopping once the calls in flight have ended");
    }
    return "No.";
  });
  let said = "";
  const runner = server().spawn(["run", planFor(model.url), "--study", "stopped"]);
  runner.stderr.on("data", (text) => (said += text));
  expect((await once(runner, "exit"))[0]).toBe(1);
  expect(
    JSON.parse(await mustRun(server(), "cells", "--study", "stopped", "--by", "model", "--json")).cells,
  ).toMatchObject([{ n: 3 }]);
  await model.close();
});

test("a simulated model needs no key and no server", async () => {
  await server().stop();
  const command = "run --preset quick --model sim-steady --study sim".split(" ");
  expect(await mustRun(server(), ...command)).toContain("Simulated data");
  const { cells, simulated } = JSON.parse(
    await mustRun(
      server(),
      ..."cells --study sim --by mode --where mode=present --where mode=absent --json".split(" "),
    ),
  );
  expect(simulated).toBe(true);
  expect(cells.map(({ accuracy }) => Math.round(accuracy * 10))).toEqual([10, 0]);
  await server().start();
});
