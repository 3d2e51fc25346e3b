import { and, eq } from "drizzle-orm";
import { expect, it } from "vitest";
import { recordChange } from "@/db/ledger/record-change";
import { restate } from "@/db/ledger/restate";
import { flagEvents, flags } from "@/db/schema/flags";
import { stagedFlags } from "@/db/schema/imports";
import { VERDICTS } from "@/lib/core/trial";
import { raiseFlag } from "@/lib/review/flags.service";
import { useDatabase } from "@/test/database";
import { describeShared, sharedPath } from "@/test/shared";
import { testStudy, viewOf } from "@/test/studies";
import { exportTrials } from "./export.service";

const database = useDatabase();

async function chunksOf(study, query = "") {
  const chunks = [];
  for await (const chunk of await exportTrials(study.db, await study.study(), viewOf(query), "jsonl"))
    chunks.push(chunk);
  return chunks;
}
const linesOf = async (study, query = "") => (await chunksOf(study, query)).join("").split("\n").slice(0, -1);
const rowsOf = async (study, query = "") => (await linesOf(study, query)).map((line) => JSON.parse(line));

async function studyOf(rows) {
  const study = testStudy(database());
  expect((await study.importRows(rows)).files[0]).toMatchObject({ reason: null, added: rows.length });
  return study;
}

async function raise(study, trialId, proposed) {
  return (await raiseFlag(study.db, await study.study(), trialId, { proposed, reason: "why\0", author: "Ada" })).id;
}

async function uphold(study, trialId, flagId) {
  const { id: studyId } = await study.study();
  await recordChange(study.db, studyId, async (change) => {
    const theFlag = and(eq(flags.studyId, studyId), eq(flags.id, flagId));
    await change.tx.update(flags).set({ state: "upheld", changedAt: change.sequence }).where(theFlag);
    await change.tx
      .insert(flagEvents)
      .values({ studyId, flagId, number: 1, type: "uphold", author: "Bo", note: "\ud800" });
    await restate(change, [trialId]);
    return { note: { kind: "review", summary: "Upheld", author: "Bo" }, result: null };
  });
}

async function expectRoundTrip(source) {
  const lines = await linesOf(source);
  const copy = await studyOf(lines);
  expect(await linesOf(copy)).toEqual(lines);
  for (const verdict of VERDICTS) {
    const query = `verdict=${verdict}&mode=present&mode=absent&mode=counterfactual`;
    expect(await copy.cells(query)).toEqual(await source.cells(query));
  }
  for (const study of [copy, source]) {
    // The blank line gets it past the check for a file with the same bytes.
    const { files } = await study.importRows([...lines, ""], {}, "again.jsonl");
    expect(files[0]).toMatchObject({ status: "imported", added: 0, remapped: 0, notes: [] });
    expect(await linesOf(study)).toEqual(lines);
  }
  return copy;
}

const COUNTED = { model: "m", probe: "B2", answer: "3", gold: "2" };
const AWKWARD = [
  COUNTED,
  COUNTED,
  { model: "m", probe: "C", answer: "I can't.", outcome: "fail" },
  { model: "m", probe: "C", answer: "I can't.", score: -2.5, score_min: -5, score_max: 5 },
  { model: "=m", answer: "\0\ud800\uFDD0\u2028\x9b\r\n", length: "short", position: 37.5, outcome: "pass" },
  { model: "m", answer: "", length: 0, length_unit: "documents", mode: "absent", collected_at: 1700000000.123 },
  {
    model: "sim-x",
    probe: "B",
    answer: "a.py",
    gold: [{ file: "a.py", change: "x" }],
    truncated: true,
    simulated: true,
  },
  { model: "m", error: "timeout", item: 7, seed: 0, measured: 0 },
  `{"model":"m","outcome":"pass","__proto__":{"a":1},"big":1e20,"deep":${"[".repeat(99)}${"]".repeat(99)}}`,
];

it("restores awkward rows exactly", async () => {
  const source = await studyOf(AWKWARD);
  const rows = await rowsOf(await expectRoundTrip(source));
  expect(rows.filter((row) => row.probe === "C").map((row) => row.decisions)).toEqual([[], []]);
  expect(rows.filter((row) => row.simulated).map((row) => row.model)).toEqual(["sim-x"]);
});

it("keeps threads and the winning flag, which a later review still outranks", async () => {
  const source = await studyOf([COUNTED]);
  const [{ id }] = await rowsOf(source);
  const raised = [
    await raise(source, id, "pass"),
    await raise(source, id, "error"),
    await raise(source, id, "unscored"),
  ];
  await uphold(source, id, raised[1]);
  await uphold(source, id, raised[0]);
  const copy = await expectRoundTrip(source);
  expect((await copy.trial(id)).outcomes.reviewed).toBe("pass");
  await uphold(copy, id, raised[2]);
  expect((await copy.trial(id)).outcomes.reviewed).toBe("unscored");
  const { files } = await source.importRows(await linesOf(copy));
  expect(files[0].notes).toEqual([expect.stringContaining("keeps its own state and thread for 1 flag")]);
});

it("carries slots, anchors and decisions as stored, and adds none to a trial that a study has", async () => {
  const source = await studyOf([COUNTED, COUNTED, COUNTED]);
  const [a, b, c] = await rowsOf(source);
  const later = { ...c.decisions[0], version: 99, outcome: "pass", createdAt: "2020-01-02T03:04:05.678Z" };
  const outcomes = { ...c.outcomes, rescored: "pass", reviewed: "pass" };
  const rescored = { ...c, decisions: [...c.decisions, later], outcomes };
  const study = await studyOf([
    { ...a, anchor: true, slot: { key: "k", rank: 0 } },
    { ...b, slot: { key: "k", rank: 1 } },
    { ...rescored, slot: { key: "k", rank: 2 } },
  ]);
  const rows = await rowsOf(await expectRoundTrip(study));
  expect(rows.map((row) => row.excluded)).toEqual(["anchor", "superseded", null]);
  expect(rows[2].decisions).toEqual(rescored.decisions);
  await source.importRows([rescored]);
  expect(await rowsOf(source)).toEqual([a, b, c]);
});

it("shows no flag of a file that fails, and names the damage", async () => {
  const source = await studyOf(Array.from({ length: 501 }, () => COUNTED));
  const [{ id }] = await rowsOf(source);
  await uphold(source, id, await raise(source, id, "pass"));
  const rows = await rowsOf(source);
  const [first] = rows;
  const target = await studyOf([{ model: "other" }]);
  const { files } = await target.importRows([
    ...rows,
    { ...first, flags: [] },
    { ...first, flags: [{ ...first.flags[0], events: [] }] },
    { ...first, scorer: undefined },
    { ...first, rotmap_export: 2 },
    { ...first, id: "0".repeat(16) },
    first,
    COUNTED,
  ]);
  const causes = [
    /outcomes.reviewed is pass/,
    /thread leaves it open/,
    /damaged: scorer/,
    /only version 1/,
    /earlier flag/,
    /same exported id/,
    /no rotmap_export/,
  ];
  expect(files[0].problems.map((problem) => problem.message)).toEqual(
    causes.map((cause) => expect.stringMatching(cause)),
  );
  expect(await target.db.$count(flags, eq(flags.studyId, (await target.study()).id))).toBe(0);
  expect(await target.db.$count(stagedFlags)).toBe(0);
});

it("exports a list's trials, and refuses a value that the study lacks", async () => {
  const study = await studyOf(AWKWARD);
  for (const query of ["mode=present", "model=m&outcome=fail", "q=can", "cell=probe:C&verdict=logged", "mode=absent"]) {
    const listed = (await study.listAll(query)).map((trial) => trial.id);
    expect((await rowsOf(study, query)).map((row) => row.id)).toEqual(listed.sort());
  }
  expect(await rowsOf(study, "verdict=logged&sort=model&limit=1")).toHaveLength(AWKWARD.length);
  await expect(rowsOf(study, "model=typo")).rejects.toThrow('no model "typo"');
});

it("holds only a few large answers at a time", async () => {
  const study = await studyOf(Array.from({ length: 6 }, () => ({ model: "m", answer: "x".repeat(2 ** 20) })));
  expect((await chunksOf(study)).map((chunk) => chunk.split("\n").length - 1)).toEqual([2, 2, 2]);
});

describeShared("the paper's logs", () => {
  it("come back with the same ids and cells", { timeout: 120_000 }, async () => {
    const paper = testStudy(database());
    await paper.importPaths([sharedPath("data/rot-tax")]);
    expect(await linesOf(await expectRoundTrip(paper))).toHaveLength(3550);
  });
});
