import { expect, test } from "@playwright/test";
import { sharedPath } from "../test/shared-path";
import { copiedText, mustRun, skipWithoutShared, useServer, visit } from "./support/app";

skipWithoutShared();
const server = useServer((started) => mustRun(started, "import", sharedPath("data/rot-tax"), "--study", "paper"));
const open = (page, rest) => visit(page, `${server().url}/s/paper${rest}`);
const rows = (page) => page.locator("[data-answer]");
const panel = (page) => page.getByRole("region", { name: "Cell" });
const pathOf = async (row) => (await row.getAttribute("data-answer")).split("?")[0];
const isAt = (page, path) => expect(page).toHaveURL((url) => url.pathname === path);
const onAnswer = (page) => expect(page.getByRole("button", { name: "Previous" })).toBeVisible();

const WAYS_BACK = [
  (page) => page.keyboard.press("Escape"),
  (page) => page.locator("main a.button").first().click(),
  (page) => page.goBack(),
];

/** Opens a row, steps to the next answer, and comes back in each way. */
async function expectPlaceKept(page, index, { workbench = false } = {}) {
  const [row, next] = [index, index + 1].map((at) => rows(page).nth(at));
  for (const goBack of WAYS_BACK) {
    await row.evaluate((element) => element.scrollIntoView({ block: "center" }));
    const address = page.url();
    const box = await row.boundingBox();
    const nextPath = await pathOf(next);
    await row.click();
    if (workbench) await page.getByRole("link", { name: "Open the answer’s page" }).click();
    await onAnswer(page);
    await page.keyboard.press("j");
    await isAt(page, nextPath);
    await goBack(page);
    await expect(next).toBeFocused();
    expect([page.url(), await row.boundingBox()]).toEqual([address, box]);
  }
}

test("a cell's list keeps its place, and its filters stay visible and its own", async ({ page }) => {
  await open(page, "?verdict=logged&cell=model:gpt-5.5,probe:C&outcome=fail&q=modify");
  await expectPlaceKept(page, 30);
  await expect(panel(page).getByRole("button", { name: "Remove the search filter" })).toBeAttached();
  await page.getByRole("gridcell", { name: "gpt-5.4-mini · B2 · 150k · front:" }).click();
  await expect(page).toHaveURL(/\?verdict=logged&cell=[^&]*$/);
  await expect(rows(page)).toHaveCount(24);

  await page.getByRole("region", { name: "Failures by answer" }).getByRole("link").first().click();
  await expect(page.getByRole("button", { name: "Remove the text filter" })).toBeVisible();
  await expectPlaceKept(page, 0);
});

test("the unfiltered table keeps its third page, and j and k cross pages", async ({ page }) => {
  await open(page, "/trials");
  let last;
  for (let turned = 0; turned < 2; turned++) {
    last = await pathOf(rows(page).last());
    await page.getByRole("button", { name: "Next page" }).click();
    await expect.poll(() => pathOf(rows(page).last())).not.toBe(last);
  }
  await expectPlaceKept(page, 40);
  await rows(page).first().click();
  await onAnswer(page);
  await page.keyboard.press("k");
  await isAt(page, last);
});

test("the review lists keep their place", async ({ page, request }) => {
  await open(page, "/review/sample?seed=3");
  await expect(rows(page)).toHaveCount(40);
  await expectPlaceKept(page, 15, { workbench: true });
  await expect(rows(page).nth(16)).toHaveAttribute("aria-current", "true");

  const api = `${server().url}/api/v1/studies/paper/trials`;
  const { trials } = await (await request.get(`${api}?outcome=fail&limit=3`)).json();
  const data = { proposed: "pass", reason: "why", author: "reviewer-1" };
  for (const { id } of trials.toReversed()) await request.post(`${api}/${id}/flags`, { data });
  await open(page, "/review?state=all");
  await expectPlaceKept(page, 1, { workbench: true });

  await open(page, "/review/suggested");
  await expectPlaceKept(page, 1);

  await open(page, `/trials/${trials[0].id}/similar`);
  await page.getByRole("checkbox").first().uncheck();
  await expectPlaceKept(page, 2);
  await expect(page.getByRole("checkbox").first()).not.toBeChecked();
});

test("a search marks its match, and the answer explains the log's failure", async ({ page }) => {
  await open(page, "/trials?verdict=logged&outcome=fail");
  const unapplied = page.getByText("Not applied");
  await page.getByRole("searchbox").fill("can't  modify");
  await expect(unapplied).toBeVisible();
  await page.keyboard.press("Enter");
  await expect(rows(page).first().locator("mark").first()).toHaveText("can’t modify");
  await expect(unapplied).toBeHidden();
  await page.goBack();
  await expect(page.getByRole("searchbox")).toHaveValue("");
  await page.goForward();
  await expect(page.getByRole("searchbox")).toHaveValue("can't  modify");

  await rows(page).first().click();
  await expect(page.getByText("The log’s scorer missed the curly apostrophe in “can’t”.")).toBeVisible();
  await expect(page.getByTestId("answer").getByTitle("tripped on")).toHaveText("’");
  await expect(page.getByTestId("answer").getByTitle("Matches the search").last()).toContainText("modify");
  await page.goto(await copiedText(page, "Copy link"));
  await expect(page.getByText("Fail as logged")).toBeVisible();
});
