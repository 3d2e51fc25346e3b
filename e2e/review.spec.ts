import { expect, test } from "@playwright/test";
import { sharedPath } from "../test/shared-path";
import { expectAccessible, mustRun, reload, skipWithoutShared, useServer, visit } from "./support/app";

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
  await page.locator("[data-answer]").first().click();
  await expect(page.getByRole("button", { name: "Previous" })).toBeVisible();
  await page.goBack();
  await expect(page.getByLabel("Reason")).toHaveValue("The log is ambiguous.");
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

test("a flag starts from the verdict on screen, and is saved once though its reply is lost", async ({ page }) => {
  await open(page, "/trials?verdict=logged&outcome=fail&rescored=pass");
  await page.locator("[data-answer]").first().click();
  await page.getByRole("link", { name: "Answers like this" }).click();
  await expect(page.getByRole("radio", { name: "pass" })).toBeChecked();
  await page.goBack();
  await page.getByRole("button", { name: "Flag as mis-scored" }).click();
  await expect(page.getByRole("radio", { name: "pass" })).toBeChecked();
  await expect(page.getByText("Rescoring has already made this correction")).toBeVisible();

  await page.route("**/flags", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await page.getByLabel("Reason").fill("A refusal.");
  await page.getByRole("button", { name: "Save flag" }).click();
  await expect(page.getByText("did not answer")).toBeVisible();
  await reload(page);
  await page.getByRole("button", { name: "Save flag" }).click();
  await expect(page.getByRole("button", { name: "Flag as mis-scored" })).toBeVisible();
  await reload(page);
  await expect(page.getByRole("article")).toHaveCount(1);
});

test("the queue keeps its place and notes, and acts only on what was read", async ({ page, request }) => {
  const { trials } = await (await request.get(api("trials?outcome=pass&limit=4"))).json();
  const flags = [];
  for (const index of [0, 1, 2, 2, 3]) {
    const data = { proposed: "fail", reason: "why", author: "careful" };
    flags.push((await (await request.post(api(`trials/${trials[index].id}/flags`), { data })).json()).id);
  }
  const thread = (index) => page.locator(`[data-flag="${flags[index]}"]`);
  await open(page, "/review?author=careful");
  await expect(thread(0)).toBeVisible();
  await page.keyboard.down("r");
  await expect(thread(1)).toBeVisible();
  await page.keyboard.down("r");
  await page.keyboard.up("r");

  const slow = page.waitForRequest("**/events");
  let release;
  await page.route("**/events", (route) => (release = () => route.continue()), { times: 1 });
  await page.keyboard.press("u");
  expect((await slow).postDataJSON().type).toBe("uphold");
  for (const key of ["j", "j"]) await page.keyboard.press(key);
  await thread(3).getByLabel("Note").fill("Half a thought");
  await release();
  await expect(page.getByRole("radio", { name: "open 3" })).toBeVisible();
  await expect(thread(3)).toHaveAttribute("aria-current", "true");
  await reload(page);
  await expect(thread(3)).toHaveAttribute("aria-current", "true");
  await expect(thread(3).getByLabel("Note")).toHaveValue("Half a thought");

  await open(page, `/review?author=careful&after=${flags[3]}`);
  await thread(4).getByRole("button", { name: "Reject" }).click();
  await expect(page.getByText("2 open flags on other pages")).toBeVisible();
});

test("two reviewers label blind, and see where they differ", async ({ page, request }) => {
  const sample = "verdict=logged&model=gpt-5.5&probe=C";
  await open(page, `/review/audit?${sample}`);
  const sent = page.waitForResponse(/api\/ui.*show=blind/);
  await page.getByRole("button", { name: "Label 21 answers blind" }).click();
  const entries = await (await sent).json();
  expect(entries.filter(({ revealed }) => revealed)).toEqual([]);
  for (const { id } of entries)
    await request.post(api(`trials/${id}/labels`), { data: { outcome: "pass", blind: true, author: "reviewer-2" } });

  for (const [index, key] of ["y", "y", "n"].entries()) {
    await expect(page.getByRole("list", { name: "Sample" }).getByRole("button").nth(index)).toHaveAttribute(
      "aria-current",
    );
    await expect(page.getByRole("button", { name: "Yes, it passes", pressed: false })).toBeVisible();
    await page.keyboard.press(key);
    await expect(page.getByText(`You have labelled ${index + 1} of 21`)).toBeVisible();
  }
  await expect(page.locator("mark")).toHaveCount(0);
  await expect(page.getByRole("main")).not.toContainText("reviewer-2");

  await page.getByRole("radio", { name: "Results" }).click();
  await expect(page.getByRole("row", { name: "reviewer-1 and reviewer-2" })).toContainText("2 of 3");
  await expect(page.getByRole("region", { name: "Where reviewers differ (1)" }).getByRole("listitem")).toHaveCount(1);
  await expect(page.getByRole("region", { name: "Failures that should have passed" })).toContainText("100%");
  await expectAccessible(page);
  await open(page, "/review/suggested");
  await expect(page.getByRole("link", { name: "All 159" })).toBeVisible();
});
