import { sql } from "drizzle-orm";
import { expect, it } from "vitest";
import { actOnFlag, raiseFlag } from "@/lib/review/flags.service";
import { useDatabase } from "@/test/database";
import { describeShared, sharedPath } from "@/test/shared";
import { logFile, testStudy } from "@/test/studies";
import { saveMapping } from "../mappings.service";
import { actOnImports } from "../uploads.service";
import { addFactor, removeFactor, studyFactors } from "./factors.service";

const database = useDatabase();

/** Right at heat 0, and wrong at 0.7. */
const rowsOf = (first, count, more = {}) =>
  Array.from({ length: count }, (_, place) => ({
    id: first + place,
    model: "m",
    scorer: "count",
    gold: "1",
    answer: place % 2 ? "2" : "1",
    config: { heat: place % 2 ? 0.7 : 0 },
    ...more,
  }));
const BY_HEAT = { factors: ["config.heat"] };

const shown = async (tested, name = "heat") =>
  (await tested.cells(`by=${name}`)).map((cell) => `${cell[name]}: ${cell.passed}/${cell.n}`);
const listed = async (tested) => (await tested.study()).factors.map(({ name }) => name);
const ids = async (tested) => (await tested.listAll()).map(({ id }) => id).sort();

it("reads a factor from a column, and remembers it for later files of any kind", async () => {
  const tested = testStudy(database());
  await tested.importRows(rowsOf(0, 4), BY_HEAT);
  await tested.importing([logFile("b.csv", ["model,outcome,config.heat", "m,pass,0.70", "m,fail,"])]);
  expect(await shown(tested)).toEqual(["0: 2/2", "0.7: 1/3", "null: 0/1"]);
});

it("gives stored trials a factor that comes with the same file again, and keeps their ids and flags", async () => {
  const tested = testStudy(database());
  await tested.importRows(rowsOf(0, 4));
  await tested.importRows(rowsOf(10, 2), {}, "other.jsonl");
  const before = await ids(tested);
  const study = await tested.study();
  const [wrong] = await tested.listAll("outcome=fail");
  const flag = await raiseFlag(tested.db, study, wrong.id, { proposed: "pass", reason: "r", author: "a" });
  await actOnFlag(tested.db, study, flag.id, { type: "uphold", note: "", author: "a" });

  expect(await tested.importRows(rowsOf(0, 4), BY_HEAT)).toMatchObject({ added: 0, existing: 4 });
  expect(await shown(tested)).toEqual(["0: 3/3", "0.7: 1/3"]);
  expect(await ids(tested)).toEqual(before);
  expect((await tested.trial(wrong.id)).decisions).toHaveLength(1);
});

it("previews a grown file with a new factor as it imports it, and stores nothing", async () => {
  const tested = testStudy(database());
  await tested.importRows(rowsOf(0, 4));
  const preview = await tested.importRows(rowsOf(0, 6), { ...BY_HEAT, dryRun: true });
  expect(preview.preview.cells.map(({ at, passed }) => [at.heat, passed])).toEqual([
    ["0", 3],
    ["0.7", 0],
  ]);
  expect(await listed(tested)).toEqual([]);
  const done = await tested.importRows(rowsOf(0, 6), BY_HEAT);
  for (const { files } of [preview, done]) expect(files).toMatchObject([{ added: 2, existing: 4, remapped: 0 }]);
});

it("takes the same rows under another --set value for new trials, and under none for the same", async () => {
  const tested = testStudy(database());
  const added = [];
  for (const set of [{}, { effort: "1.0" }, { effort: "1" }, { effort: "2" }, {}])
    added.push((await tested.importRows(rowsOf(0, 4), { set })).added);
  expect(added).toEqual([4, 0, 0, 4, 0]);
  expect(await shown(tested, "effort")).toEqual(["1: 2/4", "2: 2/4"]);
});

it("keeps what --set gave when a column of that name becomes a factor, and when it is removed", async () => {
  const tested = testStudy(database());
  await tested.importRows(rowsOf(0, 2), { set: { heat: "9" } });
  await tested.importRows(rowsOf(10, 2), {}, "other.jsonl");
  await addFactor(database(), await tested.study(), "config.heat");
  expect(await shown(tested)).toEqual(["0: 1/1", "0.7: 0/1", "9: 1/2"]);
  await removeFactor(database(), await tested.study(), "heat");
  await tested.importRows(rowsOf(20, 2), { set: { heat: "8" } }, "third.jsonl");
  expect(await shown(tested)).toEqual(["8: 1/2", "9: 1/2", "null: 1/2"]);
});

it("takes factors from a saved mapping", async () => {
  const tested = testStudy(database());
  await saveMapping(tested.db, tested.slug, {
    map: {},
    set: {},
    emptyAsError: false,
    factors: ["t=config.heat"],
  });
  await tested.importRows(rowsOf(0, 2), { mapping: tested.slug });
  expect(await shown(tested, "t")).toEqual(["0: 1/1", "0.7: 0/1"]);
});

it("stores any text as a value", async () => {
  const tested = testStudy(database());
  const texts = ["a\0b", "\ud800", `'"\\{},`, "x".repeat(5000)];
  await tested.importRows(
    texts.map((text) => ({ model: "m", outcome: "pass", first: text, later: text })),
    { factors: ["first"] },
  );
  const { factors } = await addFactor(database(), await tested.study(), "later");
  expect(factors[0].values).toHaveLength(4);
  expect(factors[1].values).toEqual(factors[0].values);
});

it("adds and removes a factor as one change each, after which the files read the same", async () => {
  const tested = testStudy(database());
  const usage = { run_label: "night", cost: 0.1, latency: 1.5, collected_at: "2026-01-02T03:04:05.678Z", score: 0.5 };
  const rows = rowsOf(0, 600, usage);
  await tested.importRows(rows);
  await tested.db.execute(sql`update runs set label = 'renamed' where study_id = ${(await tested.study()).id}`);
  for (const [change, name] of [
    [addFactor, "config.heat"],
    [removeFactor, "heat"],
  ]) {
    const before = await tested.study();
    await change(database(), before, name);
    expect((await tested.study()).sequence).toBe(before.sequence + 1);
    const again = await tested.importRows(rows.toReversed(), { dryRun: true });
    expect(again.files).toMatchObject([{ added: 0, existing: 600, remapped: 0 }]);
  }
  expect(await tested.cells()).toMatchObject([{ n: 600, passed: 300 }]);
  expect((await studyFactors(tested.db, await tested.study())).factors).toEqual([]);
});

it("brings back a withdrawn file, and a withdrawn reading, with a factor that was added meanwhile", async () => {
  const tested = testStudy(database());
  const rows = rowsOf(0, 4, { other: "n" });
  await tested.importRows(rows);
  await tested.importRows(rows, { map: { model: "other" } });
  await tested.importRows(rowsOf(10, 2), {}, "other.jsonl");
  const act = async (id, action) => actOnImports(database(), await tested.study(), { import: id }, action);
  await act(3, "withdraw");
  await addFactor(database(), await tested.study(), "config.heat");
  expect(await shown(tested)).toEqual(["0: 2/2", "0.7: 0/2"]);
  await act(3, "restore");
  await act(2, "withdraw");
  expect(await shown(tested)).toEqual(["0: 3/3", "0.7: 0/3"]);
  expect(await shown(tested, "model")).toEqual(["m: 3/6"]);
});

it("refuses a missing column and too many factors or values, and changes nothing", async () => {
  const tested = testStudy(database());
  const rows = rowsOf(0, 201);
  await expect(tested.importRows(rows, { factors: ["hea"] })).rejects.toThrow(/No row has .*"hea".*config.heat/);
  expect((await tested.importRows(rows, { factors: ["k=id"] })).files).toMatchObject([
    { status: "failed", reason: expect.stringContaining("more than 200 values") },
  ]);
  await tested.importRows(rows);
  const study = await tested.study();
  const thirteen = Array.from({ length: 13 }, (_, place) => `f${place}=model`);
  await expect(tested.importRows(rows, { factors: thirteen })).rejects.toThrow("12 factors");
  await expect(addFactor(database(), study, "k=id")).rejects.toThrow("more than 200 values");
  await expect(addFactor(database(), study, "hea")).rejects.toThrow("No record");
  await expect(removeFactor(database(), study, "model")).rejects.toThrow("no factor");
  expect(await tested.study()).toEqual(study);
});

describeShared("the stored records of real logs", () => {
  it("read as their files do, once they have a factor", async () => {
    const tested = testStudy(database());
    const paths = [sharedPath("data/rot-tax")];
    await tested.importPaths(paths);
    await addFactor(database(), await tested.study(), "k=model");
    const { files } = await tested.importPaths(paths, { dryRun: true, set: { simulated: "false" } });
    expect(files.filter(({ added, remapped }) => added + remapped > 0)).toEqual([]);
    expect(files.some(({ existing }) => existing > 0)).toBe(true);
  });
});

describeShared("logs that differ in their settings", () => {
  const paths = () => [sharedPath("cases/inspect-settings")];

  it("are split in the preview as they are in the study", async () => {
    const tested = testStudy(database());
    const preview = await tested.importPaths(paths(), { dryRun: true });
    const done = await tested.importPaths(paths());
    expect(done.factors).toHaveLength(1);
    expect(preview).toMatchObject({ factors: done.factors, notes: done.notes });
    for (const cells of [preview.preview.cells, await tested.cells()])
      expect(cells.map(({ passed, n }) => `${passed}/${n}`).sort()).toEqual(["0/5", "5/5"]);
  });

  it("stay pooled once the factor is removed, and are split when it is added back", async () => {
    const tested = testStudy(database());
    const [{ name }] = (await tested.importPaths(paths())).factors;
    expect((await removeFactor(database(), await tested.study(), name)).candidates).toContain(name);
    await tested.importPaths(paths(), { run: "again" });
    expect(await tested.cells()).toHaveLength(1);
    await addFactor(database(), await tested.study(), name);
    expect(await tested.cells()).toHaveLength(2);
  });
});
