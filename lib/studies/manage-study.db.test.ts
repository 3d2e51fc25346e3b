import { sql } from "drizzle-orm";
import { expect, it } from "vitest";
import { actOnImports, listFiles, listUploads } from "@/lib/import/uploads.service";
import { actOnFlag, raiseFlag } from "@/lib/review/flags.service";
import { prepareDatabase } from "@/lib/runs/demo.service";
import { createPin, lookUpPin } from "@/lib/sharing/pins.service";
import { useDatabase } from "@/test/database";
import { logFile, testStudy } from "@/test/studies";
import { probeTitlesOf, setDisplayName } from "./names.service";
import { studyTables, summariseStudy } from "./studies.queries";
import { deleteStudy, editStudy, listStudies, lookUpStudy } from "./studies.service";

const database = useDatabase();
const row = (id, more = {}) => ({ id, model: "m", outcome: "pass", ...more });
const act = async (tested, target, action) => actOnImports(database(), await tested.study(), target, action);

async function flagged(rows) {
  const tested = testStudy(database());
  await tested.importRows(rows);
  const [{ id }] = (await tested.list()).trials;
  const flag = await raiseFlag(tested.db, await tested.study(), id, { proposed: "fail", reason: "r", author: "a" });
  return { tested, flag };
}

it("withdraws and restores one file or a whole upload, and pages its files", async () => {
  const tested = testStudy(database());
  await tested.importing(Array.from({ length: 27 }, (_, id) => logFile(`runs/${id}.jsonl`, [row(id)])));
  const { id } = await tested.study();
  expect(await act(tested, { import: 2 }, "withdraw")).toEqual({ files: 1, trials: -1 });
  expect(await listUploads(tested.db, id, 1)).toMatchObject({
    total: 1,
    uploads: [{ files: 27, withdrawn: 1, rows: 27, folder: "runs/" }],
  });
  expect((await listFiles(tested.db, id, 1, 2)).imports.map((file) => file.id)).toEqual([26, 27]);
  expect(await act(tested, { upload: 1 }, "withdraw")).toEqual({ files: 26, trials: -26 });
  expect(await tested.cells()).toEqual([]);
  await expect(act(tested, { upload: 1 }, "withdraw")).rejects.toThrow("withdrawn already");
  await expect(act(tested, { upload: 9 }, "restore")).rejects.toThrow("no upload 9");
  expect(await act(tested, { upload: 1 }, "restore")).toEqual({ files: 27, trials: 27 });
  expect((await tested.list()).trials).toHaveLength(27);
});

it("hides a withdrawn trial's flags, and brings them back", async () => {
  const { tested, flag } = await flagged([row(1)]);
  const openFlags = async () => (await summariseStudy(tested.db, await tested.study())).openFlags;
  await act(tested, { upload: 1 }, "withdraw");
  expect(await openFlags()).toBe(0);
  await act(tested, { upload: 1 }, "restore");
  expect(await openFlags()).toBe(1);
  await actOnFlag(tested.db, await tested.study(), flag.id, { type: "uphold", note: "", author: "b" });
  await act(tested, { upload: 1 }, "withdraw");
  await act(tested, { upload: 1 }, "restore");
  expect(await tested.cells("by=model")).toMatchObject([{ n: 1, passed: 0 }]);
});

it("counts a superseded trial again while its successor is withdrawn", async () => {
  const tested = testStudy(database());
  await tested.importRows([row(1, { outcome: "fail" })]);
  await tested.importRows([row(2)], {}, "retry.jsonl");
  await act(tested, { upload: 2 }, "withdraw");
  await tested.db.execute(sql`
    update trials set slot = 'call', slot_rank = (outcome = 'pass')::int where study_id = ${(await tested.study()).id}`);
  await act(tested, { upload: 2 }, "restore");
  expect(await tested.cells("by=model")).toMatchObject([{ n: 1, passed: 1 }]);
  await act(tested, { upload: 2 }, "withdraw");
  expect(await tested.cells("by=model")).toMatchObject([{ n: 1, passed: 0 }]);
});

it("keeps an old slug for pins and imports, and from other studies", async () => {
  const tested = testStudy(database(), "old");
  const other = testStudy(database());
  await Promise.all([tested.importRows([row(1)]), other.importRows([row(1)])]);
  const before = await tested.study();
  const pin = await createPin(tested.db, before, { query: "by=model", note: "" });
  await editStudy(database(), before, { slug: "new", title: "New" });
  expect(await tested.study()).toMatchObject({ slug: "new", title: "New", sequence: before.sequence + 1 });
  expect(await lookUpPin(tested.db, await tested.study(), pin.id)).toBeDefined();
  await tested.importRows([row(2)]);
  expect((await testStudy(database(), "new").list()).total).toBe(2);
  await expect(editStudy(database(), await other.study(), { slug: "old" })).rejects.toThrow("still leads to");
  await expect(editStudy(database(), await other.study(), { slug: "new" })).rejects.toThrow("another study's");
  await editStudy(database(), await tested.study(), { slug: "old" });
  expect(await lookUpStudy(tested.db, "new")).toMatchObject({ slug: "old", title: "New" });
});

it("hides a deleted study at once, and purges every table of it at the next start", async () => {
  const { tested } = await flagged(Array.from({ length: 2100 }, (_, id) => row(id)));
  const { tested: kept } = await flagged([row(1)]);
  const { db } = tested;
  const study = await tested.study();
  await db.execute(sql`create table added_later as select ${study.id}::int as study_id`);
  await expect(deleteStudy(database(), study, "yes")).rejects.toThrow("confirm with its slug");
  await deleteStudy(database(), study, study.slug);
  expect(await lookUpStudy(db, study.slug)).toBeUndefined();
  expect((await listStudies(db)).map(({ trials }) => trials)).not.toContain(2100);
  await tested.importRows([row(1)]);

  await prepareDatabase(database(), { demo: false });
  const tables = await studyTables(db);
  expect(tables).toEqual(expect.arrayContaining(["added_later", "trials", "rollup"]));
  expect(tables.indexOf("flag_events")).toBeLessThan(tables.indexOf("flags"));
  for (const table of tables)
    expect(await db.execute(sql`select 1 from ${sql.identifier(table)} where study_id = ${study.id}`)).toHaveLength(0);
  expect(await db.execute(sql`select 1 from studies where deleted`)).toHaveLength(0);
  expect([(await tested.list()).total, (await kept.list("only=flagged")).total]).toEqual([1, 1]);
}, 60_000);

it("refuses a display name that would make two values look alike", async () => {
  const tested = testStudy(database());
  await tested.importRows([row(1), row(2, { model: "n" })]);
  const name = async (value, text) =>
    setDisplayName(tested.db, await tested.study(), { factor: "model", value, name: text });
  expect(await name("m", "Mini")).toEqual([{ factor: "model", value: "m", name: "Mini" }]);
  await expect(name("n", "Mini")).rejects.toThrow("already names the model m");
  await expect(name("n", "m")).rejects.toThrow("already names the model m");
  await expect(name("x", "X")).rejects.toThrow('no model "x"');
  expect(await tested.cells("by=model")).toMatchObject([{ model: "m" }, { model: "n" }]);
  expect(await name("m", "")).toEqual([]);
});

it("gives the paper's title only to a probe that the paper's scorer grades", async () => {
  const tested = testStudy(database());
  await tested.importRows([row(1, { probe: "C" }), row(2, { probe: "B2", scorer: "count", answer: "1", gold: "1" })]);
  expect(await probeTitlesOf(tested.db, await tested.study())).toEqual({ B2: "counting" });
});
