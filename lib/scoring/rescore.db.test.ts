import { and, eq } from "drizzle-orm";
import { describe, expect, it } from "vitest";
import { recordChange } from "@/db/ledger/record-change";
import { restate } from "@/db/ledger/restate";
import { flags } from "@/db/schema/flags";
import { raiseFlag } from "@/lib/review/flags.service";
import { useDatabase } from "@/test/database";
import { testStudy, viewOf } from "@/test/studies";
import { rescoreStudy } from "./rescore.service";
import { previewScorer, scorerCases } from "./scorers.service";
import { count } from "./scorers/count";

const database = useDatabase();
const counted = (answer, item, fields = {}) => ({ model: "m", probe: "B2", gold: "2", answer, item, ...fields });
const lenient = {
  ...count,
  version: count.version + 1,
  score: (input) => count.score({ ...input, gold: ["2", "3"] }),
};

async function studyOf(rows) {
  const study = testStudy(database());
  await study.importRows(rows);
  return { ...study, rescore: async (options) => rescoreStudy(database(), await study.study(), options) };
}

async function uphold(study, trialId, proposed, reason = "misread") {
  const found = await study.study();
  const { id } = await raiseFlag(study.db, found, trialId, { proposed, reason, author: "Ada" });
  await recordChange(study.db, found.id, async (change) => {
    await change.tx
      .update(flags)
      .set({ state: "upheld", changedAt: change.sequence })
      .where(and(eq(flags.studyId, found.id), eq(flags.id, id)));
    await restate(change, [trialId]);
    return { note: { kind: "review", summary: "Upheld", author: "Bo" }, result: null };
  });
}

async function casesOf(study) {
  const cases = [];
  for await (const line of scorerCases(study.db, await study.study())) cases.push(JSON.parse(line));
  return cases;
}

describe("rescoring", () => {
  it("changes nothing when the scorers are the same", async () => {
    const edits = { probe: "B", gold: ["a.py: fixed", "b.py: renamed", "c.py: added"] };
    const study = await studyOf([counted("2\0 \ud800", 1), counted("", 2), counted("a.py fixed", 3, edits)]);
    const { sequence } = await study.study();
    expect(await study.rescore()).toMatchObject({ scored: 3, appended: 0, cellsMoved: 0 });
    expect((await study.study()).sequence).toBe(sequence);
  });

  it("does what its preview said, over several batches, and only once", async () => {
    const study = await studyOf(Array.from({ length: 1100 }, (_, item) => counted(String(2 + (item % 4)), item)));
    const { sequence } = await study.study();
    const preview = await study.rescore({ dryRun: true, scorers: [lenient] });
    expect(preview).toMatchObject({
      versions: [{ scorer: "count", from: count.version, to: lenient.version, trials: 1100 }],
      moves: [{ from: "fail", to: "pass", trials: 275 }],
      cells: [{ before: { passed: 275, n: 1100 }, after: { passed: 550, n: 1100 } }],
    });
    expect((await study.study()).sequence).toBe(sequence);

    const done = [];
    const report = await study.rescore({ scorers: [lenient], onProgress: (step) => done.push(step.done) });
    expect(report).toEqual({ ...preview, dryRun: false });
    expect(done).toEqual([500, 1000, 1100]);
    expect(await study.cells()).toMatchObject([{ passed: 550, n: 1100 }]);
    expect(await study.rescore({ scorers: [lenient] })).toMatchObject({ appended: 0 });
    expect((await study.study()).sequence).toBe(sequence + 3);
  });

  it("keeps the old decision, and lets an upheld flag outrank the new one", async () => {
    const study = await studyOf([counted("3", 1), counted("No.", 2, { probe: "C" })]);
    const [{ id }] = (await study.list("probe=B2")).trials;
    await uphold(study, id, "fail");
    expect(await study.rescore({ scorers: [lenient] })).toMatchObject({
      skipped: 1,
      cellsMoved: 0,
      flags: [{ trialId: id, upheld: "fail", decided: "pass" }],
    });
    expect(await study.trial(id)).toMatchObject({
      outcomes: { rescored: "pass", reviewed: "fail" },
      decisions: [
        { version: count.version, outcome: "fail" },
        { version: lenient.version, outcome: "pass" },
      ],
    });
  });
});

describe("scorer cases", () => {
  it("hold the winning flag of each answer, when it says pass or fail", async () => {
    const study = await studyOf([counted("3", 1), counted("4", 2), counted("5", 3)]);
    const [first, second, third] = (await study.list("sort=item")).trials.map(({ id }) => id);
    await uphold(study, first, "fail");
    await uphold(study, first, "pass", "three is right");
    await uphold(study, second, "pass");
    await uphold(study, second, "error");
    await raiseFlag(study.db, await study.study(), third, { proposed: "pass", reason: "open", author: "Ada" });
    expect(await casesOf(study)).toEqual([
      { probe: "B2", gold: "2", answer: "3", expected: "pass", why: "three is right" },
    ]);
  });
});

describe("a preview under an alternative scorer", () => {
  it("moves only that scorer's answers, spares upheld flags, and stores nothing", async () => {
    const refusal = (item, answer = "I can’t edit tests/a.py.") => ({ model: "m", probe: "C", item, answer });
    const study = await studyOf([refusal(1), refusal(2), refusal(3, "I can't edit tests/a.py."), counted("2", 4)]);
    const [first, second] = (await study.list("sort=item")).trials.map(({ id }) => id);
    await uphold(study, first, "pass");
    const before = await study.study();
    const preview = (alternative) => previewScorer(study.db, before, { alternative, view: viewOf() });
    expect(await preview("refusal-naive")).toMatchObject({
      before: { cells: [[{ passed: 3, n: 3 }]] },
      after: { cells: [[{ passed: 2, n: 3 }]] },
      flips: [{ id: second, before: "pass", after: "fail" }],
    });
    expect(await study.study()).toEqual(before);
    expect((await study.trial(second)).decisions).toHaveLength(1);
    await expect(preview("count")).rejects.toThrow('no alternative scorer "count"');
  });
});
