import { expect, test } from "@playwright/test";
import { expectAccessible, jsonLines, scratchFile, useServer, visit } from "./support/app";

const server = useServer(undefined, { demo: true });
const api = (route) => `${server().url}/api/v1/${route}`;

test("an empty database gets a demo that says it is simulated", async ({ page, request }) => {
  const { studies } = await (await request.get(api("studies"))).json();
  expect(studies).toMatchObject([{ slug: "demo", simulated: true }]);
  expect(studies[0].trials).toBeGreaterThan(7000);
  await visit(page, server().url);
  await expect(page.getByRole("button", { name: "Simulated data" })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("link", { name: "Demo" }).click();
  await expect(page.getByRole("grid")).toBeVisible();
  await expect(page.getByRole("button", { name: "Simulated data" })).toBeVisible();
});

test("awkward answers come in over HTTP and stay text", async ({ page, request }) => {
  const answers = ["a\0b\ud800c", "<img src=x onerror=alert(1)>", "long ".repeat(210_000)];
  const data = jsonLines(answers.map((answer) => ({ model: "<b>m,:</b>", answer, outcome: "fail" })));
  expect((await request.post(api("studies/odd/imports?name=odd.jsonl"), { data })).status()).toBe(201);
  const { trials } = await (await request.get(api("studies/odd/trials"))).json();
  const shown = [];
  for (const { id } of trials) {
    await page.goto(`${server().url}/s/odd/trials/${id}`);
    const text = await page.getByTestId("answer").textContent();
    if (!text.startsWith("long")) shown.push(text);
    else {
      const whole = await page.getByRole("link", { name: "Download the whole answer" }).getAttribute("href");
      shown.push(await (await request.get(server().url + whole)).text());
    }
  }
  expect(shown.sort()).toEqual([answers[1], "a␀b\ufffdc", answers[2]]);
  await page.goto(`${server().url}/s/odd?cell=model:<b>m\\,:</b>`);
  await expect(page.getByRole("region", { name: "Cell" })).toContainText("0 of 3");
});

test("a bad row fails the command with its file, line and cause", async () => {
  const file = scratchFile(
    server(),
    "bad.jsonl",
    jsonLines([
      { model: "m", outcome: "pass" },
      { model: "m", outcome: "maybe" },
    ]),
  );
  const refused = await server().cli("import", file, "--study", "bad");
  expect(refused.code).toBe(1);
  expect(refused.stderr).toMatch(/^rotmap: .*bad.jsonl: line 2: .*maybe.*--skip-invalid[^\n]*\n$/);
  expect((await server().cli("import", file, "--study", "bad", "--skip-invalid")).stdout).toContain("Added 1 trial");
});

test("mistakes get an error with a code", async ({ page, request }) => {
  const cases = {
    "studies/none/cells": 404,
    "studies/demo/cells?verdict=x": 400,
    "studies/demo/trials?cursor=x": 400,
    "studies/demo/trials/%00": 404,
    nowhere: 404,
  };
  for (const [route, status] of Object.entries(cases)) {
    const response = await request.get(api(route));
    expect([route, response.status()]).toEqual([route, status]);
    expect((await response.json()).error).toEqual({ code: expect.any(String), message: expect.any(String) });
  }
  const post = (headers) => request.post(api("studies/demo/pins"), { headers, data: { query: "" } });
  expect((await post({ origin: "http://elsewhere.test" })).status()).toBe(403);
  expect((await post({ "rotmap-secret": "another" })).status()).toBe(401);
  for (const address of ["/s/none", "/s/demo/trials/none"])
    expect((await page.goto(server().url + address)).status()).toBe(404);
});
