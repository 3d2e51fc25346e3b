import { createHash } from "node:crypto";
import { expect, test } from "@playwright/test";
import { buildContext } from "@/lib/runs/context";
import { expectAccessible, jsonLines, mustRun, scratchFile, useServer, visit } from "./support/app";

const recipe = {
  ...{ generator: 1, tokenizer: "cl100k_base", probe: "A2", length: 150_000, position: "mid" },
  ...{ composition: "distracting", mode: "present", evidence: "spread", item: 0, contentSeed: 1 },
};
const hay = "The grass is green. ".repeat(75_000);
let hash;

const server = useServer(async (started) => {
  ({ hash } = await buildContext(recipe));
  const rows = [
    { model: "made", recipe, context_hash: hash },
    { model: "altered", recipe: { ...recipe, length: 5000 }, context_hash: hash },
    { model: "logged", prompt: `${hay}The code is zebra. ${hay}`, gold: "zebra" },
    { model: "bare" },
  ].map((row) => ({ ...row, answer: "zebra", outcome: "pass" }));
  await mustRun(started, "import", scratchFile(started, "log.jsonl", jsonLines(rows)), "--study", "s");
});

async function open(page, model) {
  const api = `${server().url}/api/v1/studies/s/trials`;
  const [{ id }] = (await (await page.request.get(`${api}?model=${model}`)).json()).trials;
  await visit(page, `${server().url}/s/s/trials/${id}`);
  return page.request.get(`${api}/${id}/context?format=text`);
}

test("a 150k context is rebuilt, checked, folded and stepped through", async ({ page }) => {
  const download = await open(page, "made");
  expect(
    createHash("sha256")
      .update(await download.body())
      .digest("hex"),
  ).toBe(hash);
  await expect(page.getByText("hash matches")).toBeVisible();
  const text = page.getByRole("region", { name: "Text of the context" });
  const size = async () => (await text.textContent()).length;
  const folded = await size();
  expect(folded).toBeLessThan(50_000);
  for (const needle of [0, 1]) {
    await page.getByRole("button", { name: "Jump to the needle" }).press("Enter");
    await expect(text.locator("mark", { hasText: /^Needle/ }).nth(needle)).toBeInViewport();
  }
  await text.getByRole("button", { name: "Unfold the end" }).first().click();
  await expect.poll(size).toBeGreaterThan(folded + 3000);
  await expectAccessible(page);
});

test("a logged prompt of megabytes is in the viewer and not in the HTML", async ({ page }) => {
  await open(page, "logged");
  expect((await (await page.request.get(page.url())).body()).length).toBeLessThan(200_000);
  await page.getByRole("button", { name: "Open the prompt, of about 3.0 million characters" }).click();
  await page.getByRole("button", { name: "Jump to the expected answer" }).click();
  await expect(page.locator("mark[aria-current=true]")).toContainText("zebra");
});

test("a wrong hash and a log with no prompt give no text", async ({ page }) => {
  expect((await open(page, "altered")).status()).toBe(409);
  await expect(page.getByText("does not rebuild the prompt")).toBeVisible();
  await expect(page.getByRole("region", { name: "Text of the context" })).toHaveCount(0);
  expect((await open(page, "bare")).status()).toBe(404);
  await expect(page.getByText("does not hold this trial’s prompt")).toBeVisible();
});
