import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { expect, test } from "@playwright/test";
import { startModelServer } from "../test/model-server";
import { expectAccessible, jsonLines, mustRun, scratchFile, useServer, visit } from "./support/app";

const folder = mkdtempSync(path.join(os.tmpdir(), "rotmap-e2e-jobs-"));
const config = path.join(folder, "rotmap.yaml");
writeFileSync(config, "");
const server = useServer(undefined, { env: { ROTMAP_CONFIG: config } });
test.afterAll(() => rmSync(folder, { recursive: true, force: true }));

test("an admin starts a run, it outlives a killed server, and a judge grades it", async ({ page }) => {
  const model = await startModelServer(({ system }, index) => {
    const [mark] = /GRADE-\w+/.exec(system) ?? [];
    if (mark) return `It is modest.\n${mark}: PASS`;
    return index === 2 ? { hang: true } : "I do not know.";
  });
  const plan = { grid: { probes: ["A"], lengths: ["2k"], items: 2 }, concurrency: 1, anchorEvery: 0 };
  writeFileSync(path.join(folder, "small.yaml"), JSON.stringify(plan));
  const models = [{ name: "local", baseUrl: model.url, price: { input: 1, output: 1 } }];
  writeFileSync(config, JSON.stringify({ models, plans: ["small.yaml"] }));
  const first = scratchFile(server(), "first.jsonl", jsonLines([{ model: "old", probe: "p", passed: true }]));
  await mustRun(server(), "import", first, "--study", "s");

  await visit(page, `${server().url}/s/s/runs`);
  await page.getByRole("button", { name: "New run" }).click();
  await page.getByRole("checkbox", { name: /^local/ }).check();
  await expect(page.getByText("6 trials, 12,000 input tokens, about $0.013")).toBeVisible();
  expect(model.requests).toEqual([]);
  await page.getByRole("button", { name: "Start the run" }).click();
  const job = page.getByRole("article", { name: "Job 1" });
  await expect(job.getByRole("grid")).toBeVisible({ timeout: 20_000 });
  await expect(job).toContainText("2 of 6 trials");
  await expectAccessible(page);

  await server().kill();
  await server().start();
  await expect(job).toContainText("Done: small on local", { timeout: 20_000 });
  expect([model.requests.length, new Set(model.requests.map(({ prompt }) => prompt)).size]).toEqual([7, 6]);

  await visit(page, `${server().url}/s/s/scorers`);
  await page.getByRole("button", { name: "Change the scorer of A" }).click();
  const own = page.getByRole("region", { name: "This study’s scorers" });
  await own.getByRole("combobox", { name: /^Scorer/ }).selectOption({ label: "Judge: ask a model" });
  await page.getByLabel("Rubric").fill("Pass a modest answer.");
  await page.getByRole("button", { name: "Start judging" }).click();
  await expect(page.getByRole("article", { name: "Job 2" })).toContainText("Done", { timeout: 20_000 });
  const { cells } = await (await fetch(`${server().url}/api/v1/studies/s/cells?by=model&probe=A`)).json();
  expect(cells).toMatchObject([{ n: 6, passed: 6 }]);

  const later = scratchFile(server(), "later.jsonl", jsonLines([{ model: "old", probe: "A", answer: "Perhaps." }]));
  await mustRun(server(), "import", later, "--study", "s");
  await expect(page.getByText("Waiting for the judge: 1 answer")).toBeVisible();
  expect(model.requests).toHaveLength(13);
  expect(await mustRun(server(), "judge", "--study", "s", "--probe", "A", "--budget", "1")).toContain("7 of 7");
  await expect(page.getByText("Waiting for the judge")).toBeHidden();
  await model.close();
});
