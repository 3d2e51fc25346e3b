import { expect, test } from "@playwright/test";
import { STREAMED_ABOVE } from "@/lib/trials/trial";
import { browserBench } from "@/scripts/bench/browser";
import { jsonLines, mustRun, scratchFile, useServer, visit } from "./support/app";

const LOG = Array.from({ length: STREAMED_ABOVE + 1 }, (_, index) => ({
  id: `t${index}`,
  model: "made-up",
  length: 1000 * (1 + (index % 35)),
  position: Math.floor(index / 35) % 35,
  outcome: "pass",
  answer: index % 1001 === 0 ? `zebra ${index}` : `hay ${index}`,
}));

const server = useServer(async (started) => {
  test.setTimeout(180_000);
  await mustRun(started, "import", scratchFile(started, "log.jsonl", jsonLines(LOG)), "--study", "large");
});

test("a long search can be stopped, started again and paged", async ({ page }) => {
  const rows = page.locator("tbody tr");
  await page.route("**/search?*", () => undefined);
  await visit(page, `${server().url}/s/large/trials?q=zebra&limit=30`);
  const left = page.waitForEvent("requestfailed", (request) => request.url().includes("/search?"));
  await page.getByRole("button", { name: "Stop" }).click();
  await left;
  await page.unrouteAll();

  await page.getByRole("button", { name: "Search again" }).click();
  await expect(page.getByText("30 of 50 answers")).toBeVisible({ timeout: 30_000 });
  await expect(rows).toHaveCount(30);
  await page.getByRole("button", { name: "Next page" }).click();
  await expect(page.getByText(/^Searched [\d,]+ answers: 20 found from this page on$/)).toBeVisible({
    timeout: 30_000,
  });
  await expect(rows).toHaveCount(20);
  await expect(page.getByRole("button", { name: "Next page" })).toBeDisabled();
});

test("a search of fewer trials comes with the page", async ({ request }) => {
  const reply = await request.get(`${server().url}/s/large/trials?q=zebra&length=1000`);
  expect(await reply.text()).toContain("zebra 5005");
});

test("a 35 × 35 heatmap is light, and shows a selection in the next frame", async () => {
  const figures = await browserBench(server().url, "large");
  expect(figures).toMatchObject({ gridInHtml: true, selectionFrames: 1 });
  expect(figures.jsKb).toBeLessThanOrEqual(240);
});
