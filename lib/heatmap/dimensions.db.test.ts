import { beforeAll, expect, it } from "vitest";
import { trialJson } from "@/lib/core/json";
import { checksReply } from "@/lib/findings/trust/trust.service";
import { createPin, pinReply } from "@/lib/sharing/pins.service";
import { writeReport } from "@/lib/sharing/report/report.service";
import { reportRequest } from "@/lib/sharing/report/request";
import { findValues } from "@/lib/studies/studies.service";
import { searchTrials } from "@/lib/trials/search.service";
import { trialCoordinates } from "@/lib/trials/trial";
import { useDatabase } from "@/test/database";
import { testStudy, viewOf } from "@/test/studies";
import { cellsReply } from "./cells.service";
import { heatmapOf } from "./heatmap.service";

const database = useDatabase();

/** Twelve trials: two values of top_p, two lengths and three items. */
const night = (passes) =>
  ["0.7", "0.15"].flatMap((top_p) =>
    [9000, 16_000].flatMap((length) =>
      [1, 2, 10].map((item) => ({
        model: "m",
        top_p,
        length,
        item,
        seed: item % 2,
        outcome: passes({ top_p, length, item }) ? "pass" : "fail",
      })),
    ),
  );

let study;
beforeAll(async () => {
  study = testStudy(database());
  await study.importRows(
    night(({ item }) => item !== 10),
    { run: "after", runAt: "2026-03-02", factors: ["top_p"] },
  );
  await study.importRows(
    night(({ top_p }) => top_p === "0.15"),
    { run: "before", runAt: "2026-03-01" },
  );
});

const counts = async (query, name) =>
  (await study.cells(query)).map((cell) => `${cell[name]} ${cell.passed}/${cell.n}`);

it.each([
  ["by=run", "run", ["before 6/12", "after 8/12"]],
  ["by=run&run=latest", "run", ["after 8/12"]],
  ["by=top_p", "top_p", ["0.15 10/12", "0.7 4/12"]],
  ["by=top_p&run=before", "top_p", ["0.15 6/6", "0.7 0/6"]],
  ["by=item", "item", ["1 6/8", "2 6/8", "10 2/8"]],
  ["by=item&run=latest&top_p=0.7", "item", ["1 2/2", "2 2/2", "10 0/2"]],
  ["by=run&item=10", "run", ["before 2/4", "after 0/4"]],
  ["by=seed", "seed", ["0 8/16", "1 6/8"]],
  ["by=model&cell=top_p:0.7,seed:0,run:after", "model", ["m 2/4"]],
  ["by=length_band", "length_band", ["8000-16000 14/24"]],
  ["by=model&length_band=16k-32k", "model", []],
])("counts and lists %s", async (query, name, expected) => {
  expect(await counts(query, name)).toEqual(expected);
  const trials = (await study.cells(query)).reduce((sum, cell) => sum + cell.n, 0);
  expect((await study.list(query)).total).toBe(trials);
  expect(await study.listAll(`${query}&limit=5`)).toHaveLength(trials);
});

it("splits by own factors and pools runs, until the view says otherwise", async () => {
  expect((await heatmapOf(study.db, await study.study(), viewOf())).axes.rows).toEqual(["top_p"]);
  const { grid } = await heatmapOf(study.db, await study.study(), viewOf("rows=run"));
  expect(grid.rows.lines).toEqual([{ run: "before" }, { run: "after" }]);
});

it("names a run, an item or a value that the study lacks", async () => {
  const view = viewOf("run=latest&run=never&item=10&item=11&top_p=2");
  expect((await cellsReply(study.db, await study.study(), view)).notices).toEqual([
    'This study has no top_p "2". It has 0.15, 0.7.',
    'This study has no run "never". It has before, after.',
    'This study has no item "11". It has 1, 2, 10.',
  ]);
});

it("gives an answer its run and own factors", async () => {
  const { trials } = await study.list("run=before&top_p=0.7&item=10&length=9k");
  expect(trials.map(trialJson)).toMatchObject([{ run: "before", top_p: "0.7", item: "10" }]);
  expect(trialCoordinates(trials[0].condition)).toMatchObject({ top_p: "0.7" });
});

it.each([
  ["", { 0.15: "10/12", 0.7: "4/12" }],
  ["run=before", { 0.15: "6/6", 0.7: "0/6" }],
  ["run=latest&top_p=0.7", { 0.7: "4/6" }],
  ["pool=top_p", { all: "14/24" }],
  ["pool=top_p&top_p=0.7&item=1", { all: "2/4" }],
])("rests findings, checks and the report on the trials of %j", async (query, expected) => {
  const fractions = (rows) => Object.fromEntries(rows.map(({ top_p = "all", passed, n }) => [top_p, `${passed}/${n}`]));
  const { text } = await writeReport(
    study.db,
    await study.study(),
    reportRequest(new URLSearchParams(`${query}&format=json`), await study.study()),
  );
  const { findings, tables } = JSON.parse(text);
  expect(fractions(findings)).toEqual(expected);
  expect(
    fractions(
      tables.filter(({ across }) => across === "probe").map((table) => ({ ...table, ...table.rows[0].overall })),
    ),
  ).toEqual(expected);
  const { items } = await checksReply(study.db, await study.study(), viewOf(query));
  expect(fractions(items.map((series) => ({ ...series, passed: series.n - series.failed })))).toEqual(expected);
});

it("searches within a run", async () => {
  const steps = { report: () => undefined, signal: new AbortController().signal, step: 2 };
  expect((await searchTrials(study.db, await study.study(), viewOf("run=before&outcome=fail"), steps)).total).toBe(6);
  expect(await findValues(study.db, await study.study(), "item", "1")).toEqual(["1", "10"]);
});

it("pins the run that is the latest then, and names the run that moved a pin", async () => {
  const own = testStudy(database());
  const importRun = (run, runAt) => own.importRows([{ model: "m", item: 1, outcome: "pass" }], { run, runAt });
  await importRun("one", "2026-03-01");
  const made = [];
  for (const query of ["run=latest", "by=run", "item=1"])
    made.push(await createPin(own.db, await own.study(), { query }));
  await importRun("two", "2026-03-02");
  const found = await own.study();
  const [latest, byRun, ofItem] = await Promise.all(made.map(({ id }) => pinReply(own.db, found, id)));
  expect(latest).toMatchObject({ query: "run=one", current: [{ n: 1 }], changes: [] });
  expect(byRun.changes).toMatchObject([{ moves: [{ cells: [{ run: "two" }] }] }]);
  expect(ofItem).toMatchObject({ pinned: [{ n: 1 }], current: [{ n: 2 }], changes: null });
});
