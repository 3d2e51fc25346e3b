import { expect, test } from "@playwright/test";
import { expectAccessible, jsonLines, mustRun, reload, scratchFile, useServer, visit } from "./support/app";

const trials = (condition, passed) =>
  Array.from({ length: 40 }, (_, item) => ({
    model: "m",
    ...condition,
    item,
    outcome: item < passed ? "pass" : "fail",
  }));

const server = useServer(async (started) => {
  const rows = [
    ...["front", "end"].flatMap((position) =>
      [
        [1000, 40],
        [8000, 36],
        [64000, 10],
      ].flatMap(([length, passed]) => trials({ probe: "falls", position, length }, passed)),
    ),
    ...[1000, 8000].flatMap((length) => trials({ probe: "broken", length }, 2)),
    ...trials({ probe: "once", length: 1000 }, 40),
  ];
  await mustRun(started, "import", scratchFile(started, "log.jsonl", jsonLines(rows)), "--study", "s");
});

test("an old link gives the worst series first, which leads to its tests, and a point opens its cell by keyboard", async ({
  page,
}) => {
  await visit(page, `${server().url}/s/s/findings/curves`);
  await expect(page).toHaveURL(/\/evidence$/);
  await expect(page.getByRole("heading", { level: 3 })).toHaveText([/m · falls.*−75 points/, /m · broken.*Fails from/]);
  await expect(page.getByRole("link", { name: "m · once" })).toBeHidden();
  await page.getByRole("link", { name: "Tests and method" }).first().click();
  await expect(page.getByRole("region", { name: "Trend with length" })).toContainText("< 0.001");
  await expect(page.getByText("even when the fact is next to the question")).toBeVisible();
  await expectAccessible(page);
  await reload(page);
  await page.getByRole("group", { name: "By length" }).getByRole("link", { name: "1k · front" }).focus();
  for (const key of ["ArrowDown", "ArrowRight", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await expect(page.getByRole("gridcell", { selected: true })).toHaveAccessibleName(/64k · end.*10 of 40/);
});
