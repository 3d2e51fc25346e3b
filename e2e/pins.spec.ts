import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import {
  copiedText,
  expectAccessible,
  gridCell,
  jsonLines,
  mustRun,
  scratchFile,
  useServer,
  visit,
} from "./support/app";

const ODD_NAME = `<b a="1">&'|\uffff]]>`;
const rows = [
  ...["pass", "pass", "pass", "fail"].map((outcome) => ({ model: "alpha", outcome })),
  { model: ODD_NAME, outcome: "pass" },
].map((row, id) => ({ id, probe: "recall", length: 5000, answer: `answer ${id}`, ...row }));

const server = useServer((started) =>
  mustRun(started, "import", scratchFile(started, "log.jsonl", jsonLines(rows)), "--study", "team"),
);
const share = (page) => page.getByRole("button", { name: "Share or export" }).click();
const region = (page, name) => page.getByRole("region", { name, exact: true });

test("a pin reports a flag that someone else upholds, without a reload", async ({ page, browser }) => {
  await visit(page, `${server().url}/s/team`);
  await gridCell(page, "alpha · recall · 5k").click();
  await share(page);
  await page.getByRole("button", { name: "Pin this cell" }).click();
  await page.getByRole("textbox", { name: "Note" }).fill("Before the review.");
  await page.getByRole("button", { name: "Create pin" }).click();
  await expect(page.getByRole("dialog").getByRole("listitem")).toContainText("Before the review.");
  await page.getByRole("link", { name: "Open the pin" }).click();
  await expect(region(page, "Now")).toContainText("Same as when pinned");
  const liveView = await page.getByRole("link", { name: "Open the live view" }).getAttribute("href");

  const other = await browser.newPage();
  await visit(other, server().url + liveView);
  await region(other, "Cell").getByRole("link", { name: /^Fail/ }).click();
  await expect(other.getByTestId("answer")).toBeVisible();
  await other.keyboard.press("f");
  await other.getByLabel("Reason").fill("It is right.");
  await other.getByLabel("Your name").fill("reviewer-2");
  await other.getByRole("button", { name: "Save flag" }).click();
  await other.getByRole("article").getByRole("button", { name: "Uphold" }).click();

  await expect(region(page, "Now")).toContainText("4 of 4");
  await other.close();
  await expect(region(page, "As pinned")).toContainText("3 of 4");
  await expect(region(page, "What moved the numbers").getByRole("listitem")).toHaveText([
    /reviewer-2.*\+1 pass, −1 fail/,
  ]);
  await expect(page).toHaveTitle(/3 of 4 → now 100%.*4 of 4/);
  expect(await copiedText(page, "Copy as Markdown")).toMatch(/\/s\/team\/p\/\w+\): 3\/4, 75.0%.*now 4\/4/);
  await expectAccessible(page);

  page.once("dialog", (dialog) => dialog.accept());
  await page.getByRole("button", { name: "Delete" }).click();
  await expect(page.getByRole("heading", { name: /This pin was deleted/ })).toBeVisible();
});

test("offline, Share says what it cannot do and leaves the page standing", async ({ page, context }) => {
  await visit(page, `${server().url}/s/team`);
  await context.setOffline(true);
  await share(page);
  await expect(page.getByRole("dialog")).toContainText("The server does not answer");
  await expect(gridCell(page, "alpha · recall · 5k")).toBeVisible();
});

test("the view exports as Markdown, SVG and PNG whatever its names are", async ({ page }) => {
  await visit(page, `${server().url}/s/team?verdict=logged`);
  await share(page);
  expect(await copiedText(page, "Copy view as Markdown")).toContain("| 3/4 | 75.0% | [19.4, 99.4] | logged |");
  async function saved(name) {
    const download = page.waitForEvent("download");
    await page.getByRole("group", { name: "Export the view", exact: true }).getByRole("button", { name }).click();
    return readFileSync(await (await download).path());
  }
  const parsed = await page.evaluate(
    (svg) => {
      const picture = new DOMParser().parseFromString(svg, "image/svg+xml");
      return { strays: picture.querySelectorAll("parsererror, b").length, text: picture.documentElement.textContent };
    },
    String(await saved("SVG")),
  );
  expect(parsed).toEqual({ strays: 0, text: expect.stringContaining(`<b a="1">&'|`) });
  expect((await saved("PNG")).toString("latin1", 1, 4)).toBe("PNG");
});
