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

  await page.getByRole("textbox", { name: "Name it" }).fill("ours");
  await page.keyboard.press("Enter");
  await expect(page.getByLabel("Value of model")).toHaveValue("ours");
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

test("the preview says what a file is to its study, and the button what it will do", async ({ page }) => {
  const scores = (...all) =>
    ["model,task,prompt,response,judge_score", ...all.map((score, at) => `m,t,p${at % 2},r${at},${score}`), ""].join(
      "\n",
    );
  const choose = async (name, text) => {
    await visit(page, `${server().url}/import`);
    await page.getByLabel("Choose files").setInputFiles(scratchFile(server(), name, text));
  };
  const press = async (name, result) => {
    await page.getByRole("button", { name, exact: true }).click();
    await expect(page.getByText(result)).toBeVisible();
  };
  await choose("results.csv", scores(1, 6, 10));
  await press("Import 3 rows", "Added 3 trials to results.");
  const study = `${server().url}/api/v1/studies/results`;
  await page.request.patch(study, { data: { slug: "renamed" } });

  await choose("results.csv", scores(1, 6, 10, 7));
  await expect(page.getByLabel("Study", { exact: true })).toHaveValue("results-2");
  await page.getByLabel("Study", { exact: true }).fill("results");
  await expect(page.getByText("That is the former name of renamed.")).toBeVisible();
  await expect(page.getByText("It is a grown copy of results.csv")).toBeVisible();
  await press("Import 1 new row", "Added 1 trial to");

  await choose("results.csv", scores(1, 6, 10, 7));
  await page.getByLabel("Add to an existing one").selectOption("renamed");
  await expect(page.getByText("It is a repeat of results.csv")).toBeVisible();
  await expect(page.getByRole("button", { name: "Import", exact: true })).toBeDisabled();
  await page.getByLabel("Pass mark").fill("6");
  await press("Change the grading", "Added 0 trials to renamed.");
  expect((await (await page.request.get(`${study}/cells?by=model`)).json()).cells).toMatchObject([{ passed: 3, n: 4 }]);

  await choose("results.csv", scores(1, 6, 10, 7));
  await page.getByLabel("Add to an existing one").selectOption("renamed");
  await page.getByRole("button", { name: "No, it is another run" }).click();
  await page.getByLabel("Label", { exact: true }).fill("again");
  await page.getByLabel("Own factors").selectOption("prompt");
  await expect(page.getByText("--factor prompt --run again")).toBeVisible();
  await press("Import 4 rows", "Added 4 trials to renamed.");
  const { cells } = await (await page.request.get(`${study}/cells?by=prompt&run=again`)).json();
  expect(cells).toMatchObject([
    { prompt: "p0", passed: 1, n: 2 },
    { prompt: "p1", passed: 2, n: 2 },
  ]);
});
