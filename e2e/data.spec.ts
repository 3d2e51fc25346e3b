import { expect, test } from "@playwright/test";
import { expectAccessible, gridCell, jsonLines, mustRun, scratchFile, useServer, visit } from "./support/app";

const server = useServer((started) => {
  const files = ["alpha", "beta"].map((model) =>
    scratchFile(started, `${model}.jsonl`, jsonLines([{ model, probe: "recall", length: 5000, outcome: "pass" }])),
  );
  return mustRun(started, "import", ...files, "--study", "team");
});

test("an open heatmap follows a withdrawal, a display name, a new slug and a deletion", async ({ page, browser }) => {
  const { url } = server();
  const map = await browser.newPage();
  const button = (name) => page.getByRole("button", { name });
  await visit(map, `${url}/s/team?model=alpha`);
  await visit(page, `${url}/s/team/data`);
  await page.getByText("Files and their notes").click();
  await button("Withdraw beta.jsonl").click();
  await expect(page.getByText("1 of 2 withdrawn")).toBeVisible();
  await expectAccessible(page);

  await page.getByText("Withdraw all").click();
  await expect(map.getByText("This study has no trials to count")).toBeVisible();
  await page.getByText("Restore all").click();
  await page.getByLabel("Display name of the model alpha").fill("Alpha One");
  await page.keyboard.press("Enter");
  await expect(map.getByRole("columnheader", { name: "Alpha One" })).toBeVisible();
  await gridCell(map, "Alpha One · recall · 5k").click();
  await expect(map.getByRole("heading", { name: "Alpha One · recall · 5k" })).toBeVisible();
  await expect(map).toHaveTitle(/^Alpha One · recall · 5k/);

  await page.getByLabel("Slug, as in links").fill("ours");
  await button("Save the study").click();
  await expect(page).toHaveURL(`${url}/s/ours/runs`);
  await expect(map).toHaveURL(/\/s\/ours\?.*model=alpha/);
  await visit(map, `${url}/s/team/trials`);
  await expect(map.getByRole("cell", { name: "Alpha One" })).toBeVisible();

  await button("Delete this study").click();
  await expect(button("Delete for good")).toBeDisabled();
  await page.getByLabel("Type ours to confirm").fill("ours");
  await button("Delete for good").click();
  await expect(page.getByText("No studies yet")).toBeVisible();
  await expect(map.getByRole("navigation", { name: "Study" })).toBeHidden();
  await map.close();
});
