import { expect, test } from "@playwright/test";
import { expectAccessible, useServer, visit } from "./support/app";

const row = (model, mode, answer) =>
  JSON.stringify({ model, probe: "A", length: 5000, mode, gold: "NX7F3A91C0", answer });
const rows = Array.from({ length: 20 }).flatMap(() => [
  row("leaky", "present", "NX7F3A91C0"),
  row("leaky", "absent", "NX7F3A91C0"),
  row("sound", "present", "NX7F3A91C0"),
  row("sound", "absent", "I do not know."),
]);
const server = useServer();

test("a leak is on the heatmap, the page and the route", async ({ page, request }) => {
  const api = `${server().url}/api/v1/studies/leak`;
  await expect(await request.post(`${api}/imports?name=log.jsonl`, { data: Buffer.from(rows.join("\n")) })).toBeOK();
  const { checks } = await (await request.get(`${api}/checks`)).json();
  expect(checks.slice(0, 2)).toMatchObject([
    { check: "leak", status: "concern" },
    { check: "counterfactual", status: "not run" },
  ]);

  await visit(page, `${server().url}/s/leak?model=sound`);
  await expect(page.getByText("control leaks")).toHaveCount(0);
  await visit(page, `${server().url}/s/leak`);
  await expect(page.getByText("The no-needle control leaks for leaky · A")).toBeVisible();
  await page.getByRole("link", { name: "See the controls" }).click();
  await page.waitForURL(/\/evidence#checks/);
  await expect(page.getByRole("row", { name: /leaky/ })).toContainText("20/20");
  await expect(page.getByRole("group", { name: "Drift over time" })).toContainText("Could not be checked");
  await expectAccessible(page);
});
