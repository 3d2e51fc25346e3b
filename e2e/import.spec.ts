import { expect, test } from "@playwright/test";
import { expectAccessible, gridCell, scratchFile, useServer, visit } from "./support/app";

const server = useServer();

// No column names the model, and the second grader's column has a name that nothing could guess.
const CSV = `length,response,correct,zq
1000,a,true,true
1000,b,true,true
8000,c,true,false
8000,d,true,true
`;

test("a CSV is corrected, previewed and imported, and its mapping is used again", async ({ page }) => {
  await visit(page, server().url);
  await page.getByRole("link", { name: "Import results" }).click();
  await page.getByLabel("Choose files").setInputFiles(scratchFile(server(), "Run 1.csv", CSV));
  await expect(page.getByText("Needs an answer")).toBeVisible();
  await expect(page.getByRole("button", { name: "Import", exact: true })).toBeDisabled();

  await page.getByLabel("model", { exact: true }).selectOption("A fixed value…");
  await page.getByLabel("Value of model").fill("ours");
  await expect(gridCell(page, "8k")).toHaveAccessibleName(/2 of 2/);
  await page.getByLabel("outcome", { exact: true }).selectOption("zq");
  await expect(gridCell(page, "8k")).toHaveAccessibleName(/1 of 2/);
  await expect(
    page.getByText("rotmap import 'Run 1.csv' --study run-1 --map outcome=zq --set model=ours"),
  ).toBeVisible();
  await page.getByLabel("Name of the mapping").fill("second grader");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("Saved “second grader”")).toBeVisible();
  await expectAccessible(page);

  // A dry run goes to the same address, so none may be due.
  await expect(page.getByRole("button", { name: "Import 4 rows" })).toBeEnabled();
  await page.route("**/imports", (route) => route.abort(), { times: 1 });
  await page.getByRole("button", { name: "Import 4 rows" }).click();
  await expect(page.getByText("Your files and choices are kept.")).toBeVisible();
  await page.getByRole("button", { name: "Import 4 rows" }).click();
  await expect(page.getByText("Added 4 trials to run-1.")).toBeVisible();
  await page.getByRole("link", { name: "Open the heatmap" }).click();
  await expect(page).toHaveURL(/\/s\/run-1$/);
  await expect(gridCell(page, "8k")).toHaveAccessibleName(/1 of 2/);

  await visit(page, `${server().url}/import`);
  await page.getByLabel("Choose files").setInputFiles(scratchFile(server(), "more.csv", `${CSV}8000,e,true,false\n`));
  await page.getByLabel("Saved mapping").selectOption("second grader");
  await expect(gridCell(page, "8k")).toHaveAccessibleName(/1 of 3/);
});
