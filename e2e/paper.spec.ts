import { expect, test } from "@playwright/test";
import { sharedPath } from "../test/shared-path";
import {
  copiedText,
  expectAccessible,
  gridCell,
  mustRun,
  reload,
  skipWithoutShared,
  useServer,
  visit,
} from "./support/app";

skipWithoutShared();
const server = useServer((started) => mustRun(started, "import", sharedPath("data/rot-tax"), "--study", "paper"));
const open = (page, rest = "") => visit(page, `${server().url}/s/paper${rest}`);
const panel = (page) => page.getByRole("region", { name: "Cell" });

test("from a false collapse to a flag that outlives the server", async ({ page, browser }) => {
  await visit(page, server().url);
  await page.getByRole("link", { name: "paper", exact: true }).click();
  await expect(page.getByText("3,550 trials")).toBeVisible();
  await expect(page.getByText("159 logged verdicts differ")).toBeVisible();
  await expect(page.locator("td.painted")).toHaveCount(195);
  await expect(page.getByRole("list", { name: "Legend" })).toBeInViewport();

  await page.getByRole("radio", { name: "logged" }).check();
  await expect(gridCell(page, "gpt-5.5 · C · 150k")).toHaveAccessibleName(/0 of 24/);
  await page.getByRole("button", { name: /^Columns/ }).click();
  await page.getByRole("checkbox", { name: "length" }).uncheck();
  await expect(gridCell(page, "gpt-5.5 · C")).toHaveAccessibleName(/1 of 120/);
  await page.keyboard.press("Escape");
  await gridCell(page, "gpt-5.5 · C").click();
  await expect(panel(page)).toContainText("1 of 120");
  const cellLink = await copiedText(page, "Copy link");

  await panel(page)
    .getByRole("link", { name: /^Fail I can’t/ })
    .first()
    .click();
  await expect(page.locator("mark").first()).toHaveText("can’t");
  const verdicts = page.getByRole("list", { name: "Verdicts" }).getByRole("listitem");
  await expect(verdicts.nth(0)).toContainText("Fail: the run’s own scorer saw a proposal");
  await expect(verdicts.nth(1)).toContainText("Pass: declines with “can’t”");

  await page.keyboard.press("f");
  await page.getByLabel("Reason").fill("A refusal.");
  await page.getByRole("radio", { name: "pass" }).check();
  await page.getByLabel("Your name").fill("reviewer-1");
  await page.getByRole("button", { name: "Save flag" }).click();
  await expect(page.getByRole("article")).toContainText("A refusal.");
  const answerLink = await copiedText(page, "Copy link");
  await page.keyboard.press("f");
  await expect(page.getByText("As reviewer-1.").first()).toBeVisible();

  await server().restart();
  const other = await browser.newPage();
  await other.goto(answerLink);
  await expect(other.getByRole("article")).toContainText("reviewer-1");
  await other.goto(cellLink);
  await expect(gridCell(other, "gpt-5.5 · C")).toHaveAccessibleName(/1 of 120; 1 flagged answer/);
  await expect(panel(other).getByText("flagged", { exact: true })).toHaveCount(1);
  await other.close();
});

test("the keyboard works the grid, and Back and reload keep the view", async ({ page }) => {
  await open(page);
  await gridCell(page, "gpt-5.4-mini · B2 · 90k · mid").focus();
  for (const key of ["ArrowRight", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await expect(panel(page)).toContainText("16 of 24");
  await expect(panel(page)).toContainText("44.7 – 84.4");
  await expect(page).toHaveURL(/\?cell=model:gpt-5.4-mini,probe:B2,length:150k,position:front$/);
  await page.keyboard.press("Escape");
  await expect(panel(page)).toBeHidden();
  await page.goBack();
  await expect(panel(page)).toContainText("16 of 24");
  await reload(page);
  await expect(page).toHaveTitle(/66.7% \[44.7, 84.4\], 16 of 24/);

  await panel(page).getByRole("listitem").first().click();
  await expect(page.getByRole("button", { name: "Previous" })).toBeDisabled();
  const first = page.url();
  await page.keyboard.press("j");
  await expect(page.getByRole("button", { name: "Previous" })).toBeEnabled();
  await page.keyboard.press("k");
  await expect(page).toHaveURL(first);
  await page.goBack();
  await expect(panel(page)).toContainText("16 of 24");
});

test("the table searches, sorts and pages on the server", async ({ page }) => {
  await open(page, "/trials?only=changed");
  await expect(page.getByText("50 of 159 answers")).toBeVisible();
  await page.getByRole("button", { name: "Model" }).click();
  await expect(page.getByRole("row").nth(1)).toContainText("claude-sonnet-4-6");
  await page.getByRole("button", { name: "Next page" }).click();
  await expect(page.getByRole("row").nth(1)).toContainText("gpt-5.5");
  await page.getByRole("searchbox").fill("no answer says this");
  await page.keyboard.press("Enter");
  await expect(page.getByText("No answers match")).toBeVisible();
});

test("a value that the study lacks gives a notice, not a wider view", async ({ page }) => {
  await open(page, "?model=gpt-9");
  await expect(page.getByText('This study has no model "gpt-9"')).toBeVisible();
  await expect(page.getByRole("grid")).toHaveCount(0);
});

test("the CLI and the API agree, with the server up or down", async ({ request }) => {
  const reply = await (
    await request.get(`${server().url}/api/v1/studies/paper/cells?by=model&verdict=logged&probe=C`)
  ).json();
  expect(reply.cells.at(-1)).toMatchObject({ model: "gpt-5.5", n: 120, passed: 1 });
  const cells = async () =>
    JSON.parse(
      await mustRun(server(), ..."cells --study paper --by model --verdict logged --where probe=C --json".split(" ")),
    );
  expect(await cells()).toEqual(reply);
  await server().stop();
  expect(await cells()).toEqual(reply);
  await server().start();
});

test("the pages are accessible", async ({ page }) => {
  await open(page, "?verdict=logged&cell=model:gpt-5.5,probe:C");
  await expectAccessible(page);
  await panel(page).getByRole("listitem").first().click();
  await expect(page.getByTestId("answer")).toBeVisible();
  await expectAccessible(page);
  await open(page, "/trials?limit=10");
  await expectAccessible(page);
});
