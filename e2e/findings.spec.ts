import { expect, test } from "@playwright/test";
import { sharedPath } from "../test/shared-path";
import { expectAccessible, mustRun, skipWithoutShared, useServer, visit } from "./support/app";

skipWithoutShared();
const server = useServer((started) => mustRun(started, "import", sharedPath("data/rot-tax"), "--study", "paper"));
const finding = (page, name) =>
  page
    .getByRole("listitem")
    .filter({ has: page.getByRole("heading", { name }) })
    .first();

test("the evidence says what the scorer made, and what the trials cannot tell", async ({ page }) => {
  await visit(page, `${server().url}/s/paper/findings/evidence?verdict=logged`);
  await expect(finding(page, "gpt-5.4 · C instruction Gets worse")).toContainText("from 92% at 5k to 54% at 90k");
  await expect(finding(page, "gpt-5.5 · C instruction Fails from the start")).toContainText("the scorer made it");

  await page.getByRole("radio", { name: "rescored" }).check();
  await expect(page.getByText("Too few trials (20)")).toBeVisible();
  await expect(page.getByRole("group", { name: "Dependence on the verdict" })).toContainText(
    "As logged it gets worse. Rescored, that is gone",
  );
  await expect(page.getByRole("group", { name: "Failures in a few items" })).toContainText("41 of its 48 failures");
  const counting = finding(page, "gpt-5.4-mini · B2 counting Gets worse");
  await expect(counting).toContainText(/73% with the fact at the front.*98% at the end/);
  await expectAccessible(page);
  await counting.getByRole("link", { name: "73%", exact: true }).click();
  await expect(page.getByText("50 of 120 answers")).toBeVisible();
});

test("an old link to the planner says what a margin would take", async ({ page }) => {
  await visit(page, `${server().url}/s/paper/findings/precision?model=gpt-5.4&probe=C`);
  await expect(page.getByText("245 more trials, about 15.4M input tokens")).toBeVisible();
  await page.getByLabel("Holds within").selectOption("15 points");
  await expect(page.getByText("Holds (1)")).toBeVisible();
});
