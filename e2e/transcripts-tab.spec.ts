import { expect, test } from "@playwright/test";
import { expectAccessible, useServer, visit } from "./support/app";

const server = useServer(undefined, { demo: true });

test("the demo's transcripts lead from the three answers to one call, and the command agrees", async ({ page }) => {
  const work = page.getByRole("region", { name: "Where does the work happen?" });
  await visit(page, `${server().url}/s/demo`);
  await page.getByRole("link", { name: "Transcripts" }).click();
  await expect(work).toContainText("went beyond their model’s safe length");
  await expect(page.getByText("Tool calls fail more as the context grows")).toBeVisible();
  await expectAccessible(page);

  await page.getByLabel("Your own length").fill("100k");
  await page.keyboard.press("Enter");
  const sentence = await work.getByText("went beyond 100k tokens").textContent();
  expect((await server().cli("transcripts", "--study", "demo", "--beyond", "100k")).stdout).toContain(sentence);

  await page.getByRole("link", { name: "Worst cases: Starting afresh" }).click();
  await expect(page.getByRole("columnheader", { name: "Compactions" })).toHaveAttribute("aria-sort", "descending");
  await page.getByRole("rowheader").getByRole("link").first().click();
  await expect(page.getByText("Your length 100k")).toBeVisible();
  await page.getByRole("img", { name: "Tokens in context" }).click();
  await expect(page.getByRole("region", { name: "The chosen call" })).toContainText(/Call \d+ of/);
  await expect(page).toHaveURL(/beyond=100000&call=\d+$/);
  await expectAccessible(page);
});
