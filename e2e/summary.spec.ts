import { expect, test } from "@playwright/test";
import { expectAccessible, jsonLines, mustRun, reload, scratchFile, useServer, visit } from "./support/app";

const trials = (model, probe, passes) =>
  [1000, 8000, 64000].flatMap((length, index) =>
    Array.from({ length: 40 }, (_, item) => ({
      model,
      probe,
      length,
      item,
      outcome: item < passes[index] ? "pass" : "fail",
    })),
  );

const server = useServer(async (started) => {
  const rows = [
    ...trials("tiring", "recall", [40, 40, 40]),
    ...trials("tiring", "sums", [40, 40, 10]),
    ...trials("steady", "recall", [40, 40, 40]),
  ];
  await mustRun(started, "import", scratchFile(started, "trials.jsonl", jsonLines(rows)), "--study", "s");
});

test("the summary follows the reader's target and probes, and a figure opens its answers", async ({ page }) => {
  await visit(page, `${server().url}/s/s/findings`);
  const sentence = page.getByRole("main").getByRole("heading", { level: 2 });
  await expect(sentence).toContainText(
    "tiring gets worse with length on sums, from 100% to 25% (safe up to 8k tokens)",
  );
  await expectAccessible(page);

  await page.getByRole("row", { name: "tiring" }).getByRole("link", { name: "62.5%" }).click();
  await expect(page.getByText("50 of 80 answers")).toBeVisible();
  await page.goBack();

  await page.getByRole("button", { name: "Use the probes that they share" }).click();
  await expect(sentence).toHaveText("steady and tiring stay above 90% up to 64k tokens.");
  await page.getByRole("spinbutton", { name: "Target" }).fill("99");
  await page.keyboard.press("Enter");
  await expect(sentence).toHaveText("steady and tiring have too few trials to show 99%.");
});

test("an old link to the budget gives shares of its window, and another can be typed", async ({ page }) => {
  await visit(page, `${server().url}/s/s/findings/budget?window=tiring:100k`);
  await expect(page.getByRole("row", { name: "tiring" })).toContainText("8k tokens, 8% of the window");
  await expect(page.getByText("Not drawn: steady")).toBeVisible();
  const field = page.getByLabel("Window in tokens of steady");
  await field.fill("lots");
  await field.press("Enter");
  await expect(page.getByText("Give a whole number of tokens")).toBeVisible();
  await field.fill("128k");
  await field.press("Enter");
  await expect(page).toHaveURL(/steady:128000/);
  await reload(page);
  await expect(page.getByRole("row", { name: "steady" })).toContainText("50% of the window");

  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "PNG" }).click();
  expect((await download).suggestedFilename()).toBe("s-summary.png");
});
