import { sql } from "drizzle-orm";
import { expect, it, onTestFinished, vi } from "vitest";
import { UserError } from "@/lib/core/errors";
import { useDatabase } from "@/test/database";
import { logFile, testStudy } from "@/test/studies";

const database = useDatabase();
const row = (item, more = {}) => ({ model: "m", item, outcome: item % 3 ? "pass" : "fail", ...more });
const plain = (from, length) => Array.from({ length }, (_, at) => logFile(`${from + at}.jsonl`, [row(from + at)]));

const changesOf = async (study) => study.db.$count(sql`changes`, sql`study_id = ${(await study.study()).id}`);

it("stores many small files in few commits, as it does when each has its own", async () => {
  const files = [
    ...plain(0, 8),
    logFile("copy.jsonl", [row(7)]),
    logFile("first.jsonl", [row(20), row(21)]),
    logFile("grown.jsonl", [row(20), row(21), row(22)]),
    ...plain(30, 3),
    logFile("bad.jsonl", [row(40), row(41, { outcome: "perhaps" })]),
    logFile("night.jsonl", [row(42, { run_label: "night" })]),
    logFile("other.jsonl", [row(43, { model: "n" })]),
    ...plain(50, 5),
  ];
  const [bundled, alone] = [testStudy(database()), testStudy(database())];
  const options = { runAt: "2026-01-01T00:00:00Z", commit: "abc" };
  const report = await bundled.importing(files, options);
  // In a new study, this corrects nothing, but has the files go in one by one.
  const expected = await alone.importing(files, { ...options, replace: true });

  expect(report.files).toEqual(expected.files);
  expect(report).toMatchObject({ added: 21, runs: expected.runs });
  expect(await bundled.cells("by=run")).toEqual(await alone.cells("by=run"));
  const stored = async (study) =>
    study.db.execute(sql`
      select i.id, upload, status, path, rows, added, run_ids, notes, trial_id, line, commit
      from imports i join import_trials t on (t.study_id, t.import_id) = (i.study_id, i.id)
        join runs on (runs.study_id, runs.id) = (i.study_id, t.run_id)
      where i.study_id = ${(await study.study()).id} order by i.id, line`);
  expect([...(await stored(bundled))]).toEqual([...(await stored(alone))]);
  expect([await changesOf(bundled), await changesOf(alone)]).toEqual([8, 20]);
  expect(await bundled.importing([...files, ...plain(60, 2)])).toMatchObject({ added: 2 });
});

it("reports every file of a commit that fails, and keeps none of them", async () => {
  // The first file has a commit of its own.
  const commits = vi.spyOn(database().db.turns, "exclusive");
  commits.mockImplementationOnce((_, work) => work()).mockRejectedValueOnce(new UserError("conflict", "Refused."));
  onTestFinished(() => commits.mockRestore());
  const study = testStudy(database());
  const report = await study.importing([...plain(0, 20), logFile("other.jsonl", [row(20, { model: "n" })])]);
  expect(report.files.map(({ reason }) => reason)).toEqual([null, ...Array(19).fill("Refused."), null]);
  expect(report.added).toBe(2);
  expect(await study.db.$count(sql`trials`, sql`study_id = ${(await study.study()).id}`)).toBe(2);
});
