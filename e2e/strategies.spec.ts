import { expect, test } from "@playwright/test";
import { expectAccessible, mustRun, reload, scratchFile, useServer, visit } from "./support/app";

const PLAN = `
models: [{ name: sim-steady }, { name: sim-poor-notes }]
episodes: { count: 9, turns: 8, turnTokens: 100, strategies: [continuous, "reset:1", "reset:4"] }
`;

const server = useServer((started) => mustRun(started, "run", scratchFile(started, "plan.yaml", PLAN), "--study", "s"));

test("the Strategies page says what the command does, and leads to an episode", async ({ page }) => {
  const { setUps } = JSON.parse(await mustRun(server(), "strategies", "--study", "s", "--json"));
  await visit(page, `${server().url}/s/s/findings`);
  await page.getByRole("navigation", { name: "Findings" }).getByRole("link", { name: "Strategies" }).click();
  const sentence = page.getByRole("heading", { name: "Simulated data." });
  await expect(sentence).toContainText(/Resetting every turn scored \d+ points less than one long run/);
  await expect(sentence).toContainText(setUps[0].sentence);
  await expect(page.getByText("Resetting every 4 turns is best")).toBeVisible();
  await expectAccessible(page);

  await page.getByRole("button", { name: "sim-steady" }).click();
  await expect(sentence).toContainText(setUps[1].sentence);
  await page.getByRole("button", { name: "Next" }).click();
  await expect(page.getByText("25–27 of 27")).toBeVisible();
  await reload(page);
  await page.getByRole("row", { name: "Resetting every 4 turns 24 of 24" }).getByRole("link").click();
  await expect(page).toHaveTitle(/^Episode \d+: Resetting every 4 turns/);
  await page.goBack();
  await expect(page.getByText("25–27 of 27")).toBeVisible();
});
