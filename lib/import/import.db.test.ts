import { sql } from "drizzle-orm";
import { describe, expect, it } from "vitest";
import { raiseFlag } from "@/lib/review/flags.service";
import { prepareDatabase } from "@/lib/runs/demo.service";
import { listStudies } from "@/lib/studies/studies.service";
import { useDatabase } from "@/test/database";
import { logFile, testStudy } from "@/test/studies";

const database = useDatabase();
const rows = (count, fields = {}) =>
  Array.from({ length: count }, (_, item) => ({ model: "m", item, outcome: "pass", ...fields }));
const totalOf = async (study) => (await study.list()).total;
const storedRows = async () => (await database().db.execute(sql`select count(*)::int as n from trials`))[0].n;

describe("a bad row", () => {
  const log = [...rows(1200), { model: "m", outcome: "maybe" }, "{not json", ...rows(3, { probe: "p" })];

  it("is reported with its line and cause, and nothing of its file is kept", async () => {
    const before = await storedRows();
    const study = testStudy(database());
    const { files } = await study.importRows(log);
    expect(files[0]).toMatchObject({
      status: "failed",
      added: 0,
      invalid: 2,
      reason: expect.stringMatching(/line 1201.*maybe/),
    });
    expect(files[0].problems.map((problem) => problem.line)).toEqual([1201, 1202]);
    await expect(study.study()).rejects.toThrow(/no study/);
    expect(await storedRows()).toBe(before);
  });

  it("is left out under skipInvalid", async () => {
    expect(await testStudy(database()).importRows(log, { skipInvalid: true })).toMatchObject({
      added: 1203,
      invalid: 2,
    });
  });

  it("does not stop the other files, or harm the trials that its file shares with the study", async () => {
    const study = testStudy(database());
    await study.importRows(rows(700));
    await study.importing([logFile("log.jsonl", log), logFile("other.jsonl", rows(5, { model: "o" }))]);
    expect(await study.listAll("limit=1000")).toHaveLength(705);
  });
});

describe("importing again", () => {
  it("keeps identical rows, and adds only what a grown file has gained", async () => {
    const study = testStudy(database());
    const alike = (count) => Array(count).fill({ model: "m", outcome: "fail" });
    await study.importRows(alike(3));
    expect(await study.importRows(alike(5))).toMatchObject({ added: 2, existing: 3 });
    expect(await totalOf(study)).toBe(5);
  });

  it("keeps namesakes apart, and knows each again once it has grown", async () => {
    const study = testStudy(database());
    await study.importing([
      logFile("logs/x/log.jsonl", [...rows(1), { model: "x" }]),
      logFile("logs/y/log.jsonl", rows(3)),
    ]);
    expect(await study.importRows(rows(4), {}, "y/log.jsonl")).toMatchObject({ added: 1, existing: 3 });
    expect(await totalOf(study)).toBe(6);
  });

  it("reports the same bytes under another name", async () => {
    const study = testStudy(database());
    await study.importRows(rows(3));
    const { files } = await study.importRows(rows(3), {}, "copy.jsonl");
    expect(files[0]).toMatchObject({ status: "duplicate", reason: expect.stringContaining("log.jsonl") });
    expect(await totalOf(study)).toBe(3);
  });

  it("gives the same ids in another study", async () => {
    const one = testStudy(database());
    const other = testStudy(database());
    await Promise.all([one.importRows(rows(20)), other.importRows(rows(20))]);
    expect(await one.listAll()).toEqual(await other.listAll());
  });

  it("counts overlapping files once when they arrive together", async () => {
    const study = testStudy(database());
    await Promise.all([study.importRows(rows(900)), study.importRows(rows(1100))]);
    expect(await totalOf(study)).toBe(1100);
  });

  it("keeps ids and flags under another mapping", async () => {
    const study = testStudy(database());
    const log = rows(2, { strict: "fail" });
    await study.importRows(log);
    const [{ id }] = await study.listAll();
    await raiseFlag(study.db, await study.study(), id, { proposed: "fail", reason: "r", author: "a" });
    const { files } = await study.importRows(log, { map: { outcome: "strict" } });
    expect(files[0]).toMatchObject({ added: 0, remapped: 2 });
    expect(await study.cells()).toMatchObject([{ n: 2, passed: 0 }]);
    expect((await study.trial(id)).flags).toHaveLength(1);
  });
});

describe("an unfinished import", () => {
  /** A file whose last reading stops, after enough rows for a batch, until it is told to go on. */
  function stalling(count) {
    const bytes = (part) => Buffer.from(part.map((row) => `${JSON.stringify(row)}\n`).join(""));
    const log = rows(count, { model: "late", answer: "x".repeat(500) });
    let release;
    const released = new Promise((resolve) => (release = resolve));
    const pending = async () =>
      (await database().db.execute(sql`select 1 from imports where status = 'pending'`)).length > 0;
    async function* open() {
      yield bytes(log.slice(0, -1));
      if (await pending()) await released;
      yield bytes(log.slice(-1));
    }
    return { file: { path: "slow.jsonl", size: bytes(log).length, named: true, open }, release };
  }

  it("shows nothing, and survives another process starting", async () => {
    const study = testStudy(database());
    await study.importRows(rows(2));
    const before = await storedRows();
    const { file, release } = stalling(3000);
    const running = study.importing([file]);
    await expect.poll(storedRows, { timeout: 30_000 }).toBeGreaterThan(before);
    await prepareDatabase(database(), { demo: false });
    expect(await study.listAll()).toHaveLength(2);
    expect(await study.cells()).toHaveLength(1);
    release();
    await running;
    expect(await totalOf(study)).toBe(3002);
  });

  it("is swept at start once its process has gone", async () => {
    const before = await storedRows();
    const study = testStudy(database());
    await study.importRows(rows(4));
    const { id } = await study.study();
    await study.db.execute(sql`update imports set status = 'pending' where study_id = ${id}`);
    await study.db.execute(sql`update studies set sequence = 0 where id = ${id}`);
    await prepareDatabase(database(), { demo: false });
    expect(await storedRows()).toBe(before);
    expect((await listStudies(study.db)).map(({ slug }) => slug)).not.toContain(study.slug);
  });
});

it("stores nothing in a dry run", async () => {
  const study = testStudy(database());
  expect(await study.importRows(rows(3), { dryRun: true })).toMatchObject({ rows: 3, added: 3 });
  await expect(study.study()).rejects.toThrow(/no study/);
});

it.each([
  ["NUL", "a\0b"],
  ["a lone surrogate", "a\ud83db"],
  ["our own escape", "a\ufdd00000b"],
  ["array syntax", '{"NULL",\\}'],
  ["a megabyte", "word ".repeat(210_000)],
])("gives back an answer with %s exactly, and finds it", async (_, answer) => {
  const study = testStudy(database());
  await study.importRows([
    { model: "m", answer, gold: answer, scorer: "nonce" },
    { model: "m", answer: "other" },
  ]);
  const { trials } = await study.list(
    new URLSearchParams({ q: answer.isWellFormed() ? answer.slice(0, 3) : "a" }).toString(),
  );
  expect(trials).toHaveLength(1);
  expect(await study.trial(trials[0].id)).toMatchObject({ answer, gold: answer, record: { answer } });
});
