import { sql } from "drizzle-orm";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { raiseFlag } from "@/lib/review/flags.service";
import { useDatabase } from "@/test/database";
import { logFile, testStudy } from "@/test/studies";
import { actOnImports } from "./uploads.service";

const database = useDatabase();

/** One run of an eval, whose right answers are the same in every run. */
const evalRun = (wrong, size = 10) =>
  Array.from({ length: size }, (_, id) => ({ id, model: "m", outcome: wrong.includes(id) ? "fail" : "pass" }));

async function totalOf(study) {
  const cells = await study.cells("by=model");
  const sum = (name) => cells.reduce((all, cell) => all + cell[name], 0);
  return `${sum("passed")}/${sum("n")}`;
}

async function runsOf(study) {
  const { id } = await study.study();
  const rows = await study.db.execute(sql`
    select label, sum(trials)::int as trials from runs join run_rollup r on (r.study_id, r.run_id) = (runs.study_id, runs.id)
    where runs.study_id = ${id} group by runs.id, label, at order by at, runs.id`);
  return rows.map(({ label, trials }) => [label, trials]);
}

const sizesOf = async (study) => (await runsOf(study)).map(([, trials]) => trials);

describe("files that share rows", () => {
  it("are separate runs where neither holds the other, and say so", async () => {
    const study = testStudy(database());
    await study.importRows(evalRun([1, 2]));
    const { files } = await study.importRows(evalRun([3]));
    expect(files[0]).toMatchObject({ added: 10, relation: { kind: "another-run", file: "log.jsonl" } });
    expect(await totalOf(study)).toBe("17/20");
    expect(await sizesOf(study)).toEqual([10, 10]);
  });

  it("stay separate when the first was withdrawn as the second came", async () => {
    const study = testStudy(database());
    await study.importRows(evalRun([1, 2]));
    await actOnImports(database(), await study.study(), { upload: 1 }, "withdraw");
    await study.importRows(evalRun([3]));
    await actOnImports(database(), await study.study(), { upload: 1 }, "restore");
    expect(await totalOf(study)).toBe("17/20");
  });

  it("leave a grown file's old trials in their run", async () => {
    const study = testStudy(database());
    await study.importRows(evalRun([1], 4));
    const { files } = await study.importRows(evalRun([1]), {}, "renamed.jsonl");
    expect(files[0]).toMatchObject({ added: 6, existing: 4, relation: { kind: "grown" } });
    expect(await sizesOf(study)).toEqual([4, 6]);
  });

  it.each([
    ["a uuid", (at) => ({ uuid: `3f2b8c1e-0000-4000-8000-00000000000${at}` }), 4],
    ["a time", (at) => ({ timestamp: `2026-03-11T10:00:0${at}Z` }), 4],
    ["only a day", (at) => ({ id: at, timestamp: "2026-03-11T00:00:00Z" }), 6],
    ["a counter", (at) => ({ id: at }), 6],
  ])("count a shared row once if it is unique: %s", async (_, own, trials) => {
    const study = testStudy(database());
    const rows = (...places) => places.map((at) => ({ model: "m", outcome: "pass", ...own(at) }));
    await study.importing([logFile("a.jsonl", rows(1, 2, 3)), logFile("b.jsonl", rows(2, 3, 4))]);
    expect(await totalOf(study)).toBe(`${trials}/${trials}`);
  });

  it("are corrected by --replace, which keeps the run and the flags of unchanged rows", async () => {
    const study = testStudy(database());
    await study.importRows(evalRun([1, 2]), { run: "first" });
    await study.importRows(evalRun([4, 5, 6]), { run: "second" }, "other.jsonl");
    const trials = await Promise.all((await study.listAll()).map(({ id }) => study.trial(id)));
    const { id } = trials.find(({ record, sources }) => record.id === 1 && sources[0].file === "log.jsonl");
    await raiseFlag(study.db, await study.study(), id, { proposed: "pass", reason: "r", author: "a" });
    const { files } = await study.importRows(evalRun([1]), { replace: true });
    expect(files[0]).toMatchObject({ added: 1, existing: 9, relation: { kind: "correction", file: "log.jsonl" } });
    expect(await totalOf(study)).toBe("16/20");
    expect(await runsOf(study)).toEqual([
      ["first", 10],
      ["second", 10],
    ]);
    expect((await study.trial(id)).flags).toHaveLength(1);
  });
});

describe("the same rows", () => {
  const rows = evalRun([1]).map(({ model, ...row }) => row);

  it("are the same trials under one more --set, or one fewer, and new ones under another value", async () => {
    const study = testStudy(database());
    await study.importRows(rows, { set: { model: "m" } });
    expect(await study.importRows(rows, { set: { model: "m", probe: "p" } })).toMatchObject({ added: 0 });
    expect(await study.importRows(rows, { set: { model: "m" } }, "again.jsonl")).toMatchObject({ added: 0 });
    expect(await study.importRows(rows, { set: { model: "m", probe: "q" } })).toMatchObject({ added: 10 });
    expect(await study.cells("by=probe")).toMatchObject([
      { probe: "p", n: 10 },
      { probe: "q", n: 10 },
    ]);
  });

  it("are new trials under a new label, and not under the same one", async () => {
    const study = testStudy(database());
    for (const [run, runAt, added] of [
      ["b", "2026-03-02", 10],
      ["a", "2026-03-01", 10],
      ["b", undefined, 0],
    ]) {
      expect(await study.importRows(evalRun([1]), { run, runAt, dryRun: true })).toMatchObject({ added });
      expect(await study.importRows(evalRun([1]), { run, runAt })).toMatchObject({ added });
    }
    expect(await study.importRows(evalRun([1]))).toMatchObject({ added: 0, runs: [] });
    expect(await runsOf(study)).toEqual([
      ["a", 10],
      ["b", 10],
    ]);
  });
});

it.each([
  [{ run: "latest" }, /cannot label a run/],
  [{ run: "two\nlines" }, /cannot label a run/],
  [{ runAt: "03/04/2026" }, /not a run's time/],
  [{ runAt: "2026-02-30" }, /not a run's time/],
])("refuses %j", async (options, message) => {
  await expect(testStudy(database()).importRows(evalRun([]), options)).rejects.toThrow(message);
});

it("makes no run for a file that is refused", async () => {
  const study = testStudy(database());
  await study.importRows(evalRun([1]), { run: "kept" });
  await study.importRows([...evalRun([2], 600), "{"], { run: "lost" });
  const { id } = await study.study();
  expect(await study.db.execute(sql`select label from runs where study_id = ${id}`)).toEqual([{ label: "kept" }]);
});

it("counts each trial once, and previews what it will add, in whatever order and however often files come", async () => {
  // Runs agree on most rows, and repeat some within themselves. Each begins with a row that no other has.
  const run = fc.array(fc.record({ id: fc.nat(2), outcome: fc.constantFrom("pass", "pass", "fail") }), {
    maxLength: 6,
  });
  const file = fc.record({
    run: fc.nat(),
    cut: fc.nat(),
    name: fc.constantFrom("a.jsonl", "b.jsonl", "x/a.jsonl"),
    joined: fc.nat(4),
  });
  const commands = fc.array(fc.array(file, { minLength: 1, maxLength: 3 }), { minLength: 2, maxLength: 5 });
  const property = fc.asyncProperty(fc.array(run, { minLength: 2, maxLength: 3 }), commands, async (given, all) => {
    const runs = given.map((rows, at) =>
      [{ id: `first of ${at}`, outcome: "fail" }, ...rows].map((row) => ({ model: "m", ...row })),
    );
    const study = testStudy(database());
    const longest = runs.map(() => 0);
    const counted = () => runs.flatMap((rows, at) => rows.slice(0, longest[at]));
    function fileOf({ run, cut, name, joined }) {
      // One file in five is all the runs joined, and the others are one run as far as it had got.
      const lengths = runs.map((rows, at) =>
        joined === 0 ? rows.length : at === run % runs.length ? 1 + (cut % rows.length) : 0,
      );
      lengths.forEach((length, at) => (longest[at] = Math.max(longest[at], length)));
      return logFile(
        name,
        runs.flatMap((rows, at) => rows.slice(0, lengths[at])),
      );
    }
    for (const command of all) {
      const before = counted().length;
      const files = command.map(fileOf);
      const previewed = await study.importing(files, { dryRun: true });
      const imported = await study.importing(files);
      const told = (report) =>
        report.files.map(({ added, existing, remapped, relation }) => [added, existing, remapped, relation?.kind]);
      expect(told(previewed)).toEqual(told(imported));
      expect(imported.added).toBe(counted().length - before);
      expect(await totalOf(study)).toBe(
        `${counted().filter(({ outcome }) => outcome === "pass").length}/${counted().length}`,
      );
    }
  });
  await fc.assert(property, { seed: 12, numRuns: 15 });
});
