import { expect, test } from "@playwright/test";
import { alive, expectAccessible, mustRun, reload, scratchFile, useServer, visit } from "./support/app";

const PLAN = `
models: [sim-poor-notes]
episodes: { count: 1, turns: 8, turnTokens: 300, strategies: [continuous, "reset:2"] }
`;

const server = useServer((started) => mustRun(started, "run", scratchFile(started, "plan.yaml", PLAN), "--study", "s"));

test("a failed turn names the notes that lost its fact, and opens in its episode", async ({ page, request }) => {
  const failures = `${server().url}/api/v1/studies/s/trials?outcome=fail&probe=episode-fact`;
  const [{ id }] = (await (await request.get(failures)).json()).trials;
  await visit(page, `${server().url}/s/s/trials/${id}`);
  const fate = page.getByText(/was left out of the notes written before turn \d/);
  const sentence = await fate.textContent();
  await expect(page.getByRole("region", { name: "What the model wrote" })).toContainText("To keep:");
  await expect(page.getByText("hash matches")).toBeVisible();

  await page.getByRole("link", { name: /in its episode/ }).click();
  const chosen = page.getByRole("region", { name: "The chosen turn" });
  await expect(chosen).toContainText(sentence);
  await expect(page.getByRole("list", { name: "Legend" })).toContainText("Reset to its notes");
  await expectAccessible(page);

  const turn = Number(new URL(page.url()).searchParams.get("turn"));
  await page.getByRole("img", { name: /^Resetting every 2 turns/ }).press("ArrowLeft");
  await expect(chosen).toContainText(`Turn ${turn - 1} of 8`);
  await reload(page);
  await page.goBack();
  await expect(chosen).toContainText(`Turn ${turn} of 8`);
  await alive(page);

  await page.getByRole("link", { name: "One long run" }).click();
  await expect(page.getByText("It got 24 of 24 answers right.")).toBeVisible();
  expect((await request.get(`${server().url}/s/s/findings/strategies/none`)).status()).toBe(404);
});
