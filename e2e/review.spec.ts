import { expect, test } from "@playwright/test";
import { sharedPath } from "../test/shared-path";
import { expectAccessible, mustRun, skipWithoutShared, useServer, visit } from "./support/app";

skipWithoutShared();
const server = useServer((started) => mustRun(started, "import", sharedPath("data/rot-tax"), "--study", "paper"));
const open = (page, rest) => visit(page, `${server().url}/s/paper${rest}`);
const api = (route) => `${server().url}/api/v1/studies/paper/${route}`;
const passed = async (request) =>
  (await (await request.get(api("cells?by=&model=gpt-5.4-mini&probe=B2"))).json()).cells[0].passed;

test.beforeEach(({ context }) => context.addInitScript(() => localStorage.setItem("rotmap.author", "reviewer-1")));

test("like answers are upheld together, and undone in one step", async ({ page, request }) => {
  await open(page, "?cell=model:gpt-5.4-mini,probe:B2");
  await page.getByRole("link").filter({ hasText: '48 × "3", expected 2' }).click();
  await expect(page.getByText("48 answers")).toBeVisible();
  await page.getByRole("link", { name: "3", exact: true }).first().click();
  await page.getByRole("link", { name: "Answers like this" }).click();
  await page.getByRole("checkbox").first().uncheck();
  await page.getByRole("radio", { name: "Flag and uphold" }).check();
  await expect(page.getByRole("region", { name: "Preview" })).toContainText("11 cells would move");
  await page.getByLabel("Reason").fill("The log is ambiguous.");
  await page.getByRole("button", { name: "Uphold 47 flags" }).click();
  await expect(page.getByText("Upheld 47 flags proposing pass")).toBeVisible();
  expect(await passed(request)).toBe(359);
  await page.getByRole("button", { name: "Undo the batch" }).click();
  await expect(page.getByText("Undone")).toBeVisible();
  expect(await passed(request)).toBe(312);
});

test("the queue is worked by keyboard, beside another reviewer", async ({ page, request }) => {
  const { trials } = await (await request.get(api("trials?outcome=fail&limit=3"))).json();
  await open(page, "/review");
  const flags = [];
  for (const [index, { id }] of trials.entries()) {
    const data = { proposed: "pass", reason: `reason ${index}`, author: index === 0 ? "reviewer-1" : "reviewer-2" };
    flags.push((await (await request.post(api(`trials/${id}/flags`), { data })).json()).id);
  }
  const thread = (index) => page.locator(`[data-flag="${flags[index]}"]`);
  await expect(page.getByRole("link", { name: "Review 3" })).toBeVisible();
  await expect(thread(0)).toBeVisible();
  await expectAccessible(page);
  await page.keyboard.press("u");
  await expect(thread(1)).toBeVisible();

  await page.route("**/events", (route) => route.abort(), { times: 1 });
  await page.keyboard.press("c");
  await page.keyboard.type("Three is wrong.");
  for (const key of ["Escape", "r"]) await page.keyboard.press(key);
  await expect(thread(1).getByRole("alert")).toContainText("did not answer");
  await expect(thread(1).getByLabel("Note")).toHaveValue("Three is wrong.");
  await page.keyboard.press("r");
  await expect(thread(2)).toBeVisible();

  await page.route("**/events", async (route) => {
    await request.post(api(`flags/${flags[2]}/events`), { data: { type: "reject", author: "reviewer-3" } });
    await route.continue();
  });
  await page.keyboard.press("u");
  await expect(thread(2).getByRole("alert")).toContainText("reviewer-3 rejected this flag already");
  expect(await passed(request)).toBe(313);
  await page.getByRole("radio", { name: "upheld 1" }).click();
  await expect(thread(0)).toContainText("upheld their own flag");
});

test("a sample of passes gives the scorer's error rate", async ({ page }) => {
  await open(page, "/review/sample");
  for (const count of [1, 2]) {
    await expect(page.getByRole("button", { name: "Yes, it passes" })).toBeEnabled();
    await page.keyboard.press("y");
    await expect(page.getByText(`wrong on 0 of ${count} reviewed`)).toBeVisible();
  }
  await expect(page.getByText("[0, 84.2]")).toBeVisible();
  await page.getByRole("navigation", { name: "Review" }).getByRole("link", { name: "Flags" }).click();
  await page.getByRole("link", { name: "What to read" }).click();
  await expect(page.getByRole("link", { name: "All 159" })).toBeVisible();
});
