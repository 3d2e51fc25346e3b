import { expect, test } from "@playwright/test";
import { expectAccessible, gridCell, jsonLines, mustRun, scratchFile, useServer, visit } from "./support/app";

const run = (model, length, outcome) =>
  Array.from({ length: 8 }, (_, item) => ({
    model,
    probe: "recall",
    length,
    item,
    seed: 1,
    outcome,
    answer: `${model} says ${item}`,
  }));
const rows = [...run("alpha", 5000, "pass"), ...run("beta", 5000, "fail"), ...run("alpha", 9000, "pass")];
const server = useServer((started) =>
  mustRun(started, "import", scratchFile(started, "log.jsonl", jsonLines(rows)), "--study", "team"),
);

test("a heatmap cell starts a comparison, which widens to a map", async ({ page }) => {
  await visit(page, `${server().url}/s/team`);
  await gridCell(page, "alpha · recall · 5k").click();
  await page.getByRole("link", { name: "Compare" }).click();
  const pairs = page.getByRole("list", { name: "Answers that differ" }).getByRole("listitem");
  await expect(pairs.first()).toContainText(/alpha says 0.*beta says 0/);
  await expect(page.getByText("The difference is real: alpha is 100 points better than beta.")).toBeVisible();

  await page.getByRole("group", { name: "Side A" }).getByLabel("length").selectOption({ label: "(not fixed)" });
  await expect(gridCell(page, "9k")).toHaveText("A only");
  await expect(gridCell(page, "5k")).toContainText("+100★");
  await page.getByRole("button", { name: "Swap" }).click();
  await expect(gridCell(page, "5k")).toContainText("−100★");
  await gridCell(page, "5k").click();
  await expect(page).toHaveURL(/\?a=model:beta,probe:recall&b=model:alpha&cell=length:5k$/);
  await expect(pairs).toHaveCount(8);
  await expectAccessible(page);
});
