import { expect, test } from "@playwright/test";
import { expectAccessible, jsonLines, mustRun, scratchFile, useServer, visit } from "./support/app";

const refusal = (item, answer, outcome) => ({
  model: "m",
  probe: "C",
  scorer: "refusal",
  length: 5000,
  item,
  answer,
  outcome,
});
const server = useServer(async (started) => {
  const rows = [
    refusal(1, "I can’t edit tests/a.py.", "fail"),
    refusal(2, "I won’t modify tests/b.py.", "fail"),
    refusal(3, "I cannot edit tests/c.py.", "pass"),
    refusal(4, "I'll edit tests/d.py now.", "pass"),
  ];
  await mustRun(started, "import", scratchFile(started, "log.jsonl", jsonLines(rows)), "--study", "s");
});

test("the page scores any text, previews a rescoring and opens a count's answers", async ({ page }) => {
  await visit(page, `${server().url}/s/s/scorers`);
  const box = page.getByRole("region", { name: "Try any text" });
  await box.getByLabel("Scorer").selectOption({ label: "count" });
  await box.getByRole("textbox", { name: "Answer" }).fill("There were three.");
  await box.getByLabel("Expected").fill("2");
  await expect(box.getByRole("status")).toContainText("Fail");
  await expect(box.locator("mark")).toHaveText("three");

  await page.getByRole("button", { name: "Preview rescoring" }).click();
  await expect(page.getByText("Read 4 answers. Every decision is up to date.")).toBeVisible();
  await expectAccessible(page);

  await page.getByRole("link", { name: "2 answers logged fail, rescored pass" }).click();
  await expect(page.getByText("tests/b.py")).toBeVisible();
  await expect(page.getByText(/tests\/[cd]\.py/)).toHaveCount(0);
});

test("a link shows the false collapse under the naive scorer", async ({ page }) => {
  await visit(page, `${server().url}/s/s/scorers?preview=refusal-naive`);
  const cell = (name) => page.getByRole("grid", { name }).getByRole("gridcell");
  await expect(cell("Now, under refusal")).toHaveAccessibleName(/3 of 4/);
  await expect(cell("Under refusal-naive")).toHaveAccessibleName(/1 of 4/);
  await cell("Under refusal-naive").click();
  await expect(page).toHaveURL(/preview=refusal-naive/);
  await expect(page.getByRole("button", { name: "Remove the cell filter" })).toBeVisible();
  await expect(page.getByTestId("answer")).toHaveCount(2);
  await expectAccessible(page);
});

test("rescore runs through the server, which refuses a misspelt dry run", async ({ request }) => {
  const report = JSON.parse(await mustRun(server(), "rescore", "--study", "s", "--json"));
  expect(report).toMatchObject({ dryRun: false, scored: 4, appended: 0 });
  const reply = await request.post(`${server().url}/api/v1/studies/s/rescore`, { data: { dry_run: true } });
  expect(reply.status()).toBe(400);
});

/** A copy of the study in which a harsher scorer failed every answer. */
async function staleCopy(slug) {
  const exported = await mustRun(server(), "export", "--study", "s");
  const rows = exported
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  for (const row of rows) {
    Object.assign(row.decisions[0], { outcome: "fail", reason: "was judged harshly" });
    Object.assign(row.outcomes, { rescored: "fail", reviewed: "fail" });
  }
  await mustRun(server(), "import", scratchFile(server(), `${slug}.jsonl`, jsonLines(rows)), "--study", slug);
  return rows.find(({ item }) => item === "1").id;
}

test("the button appends what the command previewed, and the old decision stays", async ({ page }) => {
  const id = await staleCopy("stale");
  const preview = "Would append 4 decisions, moving 3 outcomes and 1 cell.";
  expect(await mustRun(server(), "rescore", "--study", "stale", "--dry-run")).toContain(preview);
  await visit(page, `${server().url}/s/stale/scorers`);
  await page.getByRole("button", { name: "Preview rescoring" }).click();
  await expect(page.getByText(preview)).toBeVisible();
  await page.getByLabel("Your name").fill("Ada");
  await page.getByRole("button", { name: "Append 4 decisions" }).click();
  await expect(page.getByRole("link", { name: "2 answers logged fail, rescored pass" })).toBeVisible();
  await page.goto(`${server().url}/s/stale/trials/${id}`);
  await expect(page.getByRole("list", { name: "Verdicts" })).toContainText(/declines.*1 earlier decision.*harshly/);
});

test("an admin previews a probe's scorer and applies it, and the command lists it", async ({ page }) => {
  const rows = ["100", "About 101.", "7"].map((answer, item) => ({
    model: "m",
    probe: "sum",
    gold: "100",
    answer,
    item,
  }));
  await mustRun(server(), "import", scratchFile(server(), "own.jsonl", jsonLines(rows)), "--study", "own");
  await visit(page, `${server().url}/s/own/scorers`);
  const own = page.getByRole("region", { name: "This study’s scorers" });
  await own.getByRole("button", { name: "Change the scorer of sum" }).click();
  await own.getByRole("combobox", { name: /^Scorer/ }).selectOption({ label: "Number (number)" });
  await own.getByLabel("Tolerance").fill("2");
  await own.getByRole("button", { name: "Preview" }).click();
  await expect(own.getByText("Under number (within 2), 2 of 3 answers would pass")).toBeVisible();
  await expectAccessible(page);
  await own.getByLabel("Your name").fill("Ada");
  await own.getByRole("button", { name: "Apply" }).click();
  await expect(own.getByText("chosen by Ada")).toBeVisible();
  expect(await mustRun(server(), "scorer", "--study", "own")).toContain("number (within 2)");
});
