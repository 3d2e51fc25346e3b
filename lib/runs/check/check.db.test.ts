import { beforeAll, describe, expect, it } from "vitest";
import { judge } from "@/lib/sharing/report/gate";
import { useDatabase } from "@/test/database";
import { HEALTHY, importNight, nightRows } from "@/test/nights";
import { routeCaller } from "@/test/routes";
import { testStudy } from "@/test/studies";
import { linkedFrom } from "./check";
import { latestCheck } from "./check.service";
import { checkMarkdown, checkText } from "./text";

const database = useDatabase();
const get = async (study, rest) => (await routeCaller(database())("GET", `/api/v1/studies/${study.slug}/${rest}`)).json;
const check = (study, query = "") => get(study, `check?${query}`);

describe("ten nights, of which the seventh fell to 58% at 100k", () => {
  let study;
  const statuses = [];
  beforeAll(async () => {
    study = testStudy(database());
    for (let night = 1; night <= 10; night++) {
      await importNight(study, night, night === 7 ? [57, 56, 35] : HEALTHY);
      statuses.push((await check(study)).status);
    }
  });

  it("fails on that night alone", () => {
    expect(statuses).toEqual(["unchecked", ...Array(5).fill("passed"), "failed", ...Array(3).fill("passed")]);
  });

  it("names the night and the cell, with a link to its trials", async () => {
    const { run, baseline, sentence, regressions } = await check(study, "run=night-7");
    expect([run, baseline]).toEqual(["night-7", [2, 3, 4, 5, 6].map((night) => `night-${night}`)]);
    expect(sentence).toBe('Run "night-7" is worse than the 5 runs before it: m · recall · 100k fell by 36.7 points.');
    expect(regressions).toMatchObject([
      { model: "m", probe: null, length: null, drop: expect.closeTo(23 / 180) },
      { model: "m", probe: "recall", length: 100_000, drop: expect.closeTo(22 / 60), inBaseline: { n: 300 } },
    ]);
    expect(await study.cells(`${regressions[1].cellLink.split("?")[1]}&by=`)).toMatchObject([{ n: 60, passed: 35 }]);
  });

  it("has the pages say what the check says", async () => {
    const { status, sentence } = await check(study);
    expect(await latestCheck(study.db, await study.study(), 2)).toMatchObject({ status, sentence });
  });

  it("heeds the baseline, the limit and the floor that it is given", async () => {
    expect(await check(study, "run=night-7&against=night-10")).toMatchObject({
      baseline: ["night-10"],
      status: "failed",
    });
    expect(await check(study, "run=night-7&maxDrop=40")).toMatchObject({ status: "passed", regressions: [] });
    // The upper bound of 35 of 60 is 70.9%.
    expect((await check(study, "run=night-7&minAccuracy=70")).belowFloor).toEqual([]);
    expect(await check(study, "run=night-7&maxDrop=40&minAccuracy=71")).toMatchObject({
      status: "failed",
      belowFloor: [{ length: 100_000, n: 60, passed: 35 }],
    });
  });

  it("has the drift check name the night, and --fail-on say that it pools the runs", async () => {
    const drift = (await get(study, "checks")).checks.find((each) => each.check === "drift");
    expect(drift).toMatchObject({ status: "concern", results: [{ sentence: expect.stringContaining("night-7") }] });
    expect(judge(await get(study, "report/check"), ["rot"]).cautions.join()).toMatch(/pools 10 runs.*rotmap check/);
  });

  it.each([
    ["run=night-11", /no run "night-11".*"night-10"/],
    ["against=night-10", /its own baseline/],
    ["maxDrop=five", /"five" is not a number from 0 to 100/],
    ["minAccuracy=", /not a number/],
    ["min-accuracy=90", /not "min-accuracy"/],
  ])("refuses %s", async (query, message) => {
    expect((await check(study, query)).error.message).toMatch(message);
  });
});

async function afterHealthyNight(rows) {
  const study = testStudy(database());
  await importNight(study, 1, HEALTHY);
  await study.importRows(rows, { run: "next" });
  return study;
}

it("fails on a fall from 95% to 60% at every length", async () => {
  const { status, regressions } = await check(await afterHealthyNight(nightRows([36, 36, 36])));
  expect([status, regressions.map(({ length }) => length)]).toEqual(["failed", [null, 10_000, 50_000, 100_000]]);
});

it.each([
  [{ model: "other" }, /shares no scored cell with run "night-1"/],
  [{ outcome: "error", error: "timeout" }, /none of its trials was scored \(180 errors/],
  [{ mode: "absent" }, /no trials with the needle present/],
])("says that it compared nothing in a run of %j", async (more, reason) => {
  const result = await check(await afterHealthyNight(nightRows([0, 0, 0], more)));
  expect(result).toMatchObject({ status: "unchecked", sentence: expect.stringMatching(reason), regressions: [] });
  expect(checkText(result)).toMatch(/^Not checked/);
});

it("holds a first run to the floor", async () => {
  const study = testStudy(database());
  await importNight(study, 1, [57, 57, 20]);
  expect(await check(study)).toMatchObject({
    status: "unchecked",
    sentence: expect.stringContaining("no earlier run"),
  });
  expect(await check(study, "minAccuracy=90")).toMatchObject({ status: "failed", belowFloor: [{ length: 100_000 }] });
});

it("says which cells it left out, and when the sides are unlike", async () => {
  const rows = nightRows(HEALTHY, { position: "mid" }).map((row) =>
    row.length === 100_000 ? { ...row, outcome: "error", error: "timeout" } : row,
  );
  const { status, notes } = await check(await afterHealthyNight([...rows, ...nightRows(HEALTHY, { probe: "new" })]));
  expect(status).toBe("passed");
  expect(notes.join("\n")).toMatch(
    /3 cells with no scored trial in the baseline[^]*1 cell with no scored[^]*positions/,
  );
});

it("keeps a model's name as text in Markdown, and says that data is simulated", async () => {
  const study = testStudy(database());
  const more = { model: "a|b](x) @team", simulated: true };
  await importNight(study, 1, HEALTHY, more);
  await importNight(study, 2, [57, 57, 10], more);
  const markdown = checkMarkdown(linkedFrom("https://rotmap.example.org", await check(study)));
  expect(markdown).toContain("| [a\\|b\\](x) @\u2060team · recall · 100k](https://rotmap.example.org/s/");
  expect(markdown).not.toMatch(/@team|a\|b/);
  expect(markdown).toContain("Simulated data.");
});
