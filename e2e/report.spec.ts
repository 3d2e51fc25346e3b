import { readFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "@playwright/test";
import { expectAccessible, jsonLines, mustRun, scratchFile, useServer } from "./support/app";

const rows = [1000, 8000].flatMap((length) =>
  Array.from({ length: 30 }, (_, item) => ({
    ...{ model: "made-up", probe: "recall", position: "end", length, item: `i${item}`, simulated: true },
    answer: `<b>answer ${item}</b>`,
    outcome: length === 1000 || item < 10 ? "pass" : "fail",
  })),
);
const server = useServer((own) =>
  mustRun(own, "import", scratchFile(own, "log.jsonl", jsonLines(rows)), "--study", "s"),
);

test("the HTML file is written before the check fails, and needs nothing else", async ({ page }) => {
  const file = path.join(server().dataDir, "report.html");
  const { code, stderr } = await server().cli("report", "--study", "s", "--out", file, "--fail-on", "rot,leak");
  expect(code).toBe(1);
  expect(stderr).toContain("Found rot in made-up · recall.");
  expect(readFileSync(file, "utf8")).not.toContain("<script");

  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(pathToFileURL(file).href);
  await expect(page.getByRole("img", { name: /^Accuracy of each model/ })).toBeVisible();
  expect(requests).toEqual([pathToFileURL(file).href]);
  await expectAccessible(page);
});

test("a bundle opens a cell's answers from disk, by keyboard, under the author's conclusion", async ({ page }) => {
  const file = path.join(server().dataDir, "bundle.html");
  const conclusion = scratchFile(server(), "conclusion.txt", "\ufeffCompact <b>early</b>.\r\n");
  await mustRun(
    server(),
    "report",
    "--study",
    "s",
    "--format",
    "bundle",
    "--out",
    file,
    "--conclusion-file",
    conclusion,
  );
  await page.goto(pathToFileURL(file).href);
  await expect(page.getByText("Compact <b>early</b>.")).toBeVisible();
  await page.getByRole("button", { name: /· 1k/ }).focus();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  const answers = page.getByRole("dialog").getByRole("listitem");
  await expect(answers).toHaveCount(30);
  await expect(answers.first()).toContainText(/^Fail.*<b>answer \d+<\/b>.*Fail as logged: /);
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await expect(page.getByRole("button", { name: /· 8k/ })).toBeFocused();
});

test("the route, the CLI through the server and the CLI alone write the same report", async ({ request }) => {
  const text = await (await request.get(`${server().url}/api/v1/studies/s/report?format=json`)).text();
  expect(JSON.parse(text).findings).toMatchObject([{ finding: "rot" }]);
  expect(await mustRun(server(), "report", "--study", "s", "--json", "--fail-on", "floor")).toBe(text);
  await server().stop();
  expect(await mustRun(server(), "report", "--study", "s", "--json")).toBe(text);
});
