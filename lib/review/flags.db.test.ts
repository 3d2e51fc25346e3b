import { describe, expect, it } from "vitest";
import { cellPanelOf } from "@/lib/heatmap/heatmap.service";
import { useDatabase } from "@/test/database";
import { testStudy, viewOf } from "@/test/studies";
import { applyBatch, previewBatch, undoBatch } from "./batches.service";
import { flagQueue } from "./flags.queries";
import { actOnFlag, flaggedAround, raiseFlag } from "./flags.service";
import { answersLike, confirmPass, sampleOfPasses, suggestionsFor } from "./review.service";

const database = useDatabase();

async function reviewing(rows) {
  const tested = testStudy(database());
  await tested.importRows(rows);
  const { db } = tested;
  const study = await tested.study();
  return {
    ...tested,
    row: study,
    ids: (await tested.listAll()).map((trial) => trial.id),
    flag: async (id, proposed, author = "a") =>
      (await raiseFlag(db, study, id, { proposed, reason: "why", author })).id,
    act: (id, type, author = "b", note = "") => actOnFlag(db, study, id, { type, author, note }),
    passed: async (verdict = "reviewed") => (await tested.cells(`by=&verdict=${verdict}`))[0].passed,
  };
}
const failures = (count) =>
  Array.from({ length: count }, (_, item) => ({ model: `m${item % 2}`, item, outcome: "fail" }));

it("steps through the queue's answers once each, and on from one that has left it", async () => {
  const { db, row, ids, flag, act } = await reviewing(failures(4));
  const flags = [];
  for (const index of [2, 0, 3, 1]) flags.push(await flag(ids[index], "pass"));
  await flag(ids[2], "error", "b");
  const around = (index) => flaggedAround(db, row, { state: "open", author: null, filters: {} }, ids[index]);
  expect(await around(1)).toEqual({ previous: ids[3], next: null });
  await act(flags[1], "reject");
  expect(await around(0)).toEqual({ previous: ids[2], next: ids[3] });
  expect(await around(2)).toEqual({ previous: null, next: ids[3] });
});

describe("a flag", () => {
  it("moves the reviewed verdict alone, and only while upheld", async () => {
    const { ids, flag, act, passed } = await reviewing(failures(2));
    const id = await flag(ids[0], "pass");
    expect(await passed()).toBe(0);
    await act(id, "uphold");
    expect([await passed("logged"), await passed("rescored"), await passed()]).toEqual([0, 0, 1]);
    await act(id, "reopen");
    expect(await passed()).toBe(0);
  });

  it("yields to a later upheld one, and counts again when that is reopened", async () => {
    const { ids, flag, act, trial } = await reviewing(failures(1));
    const raisedFirst = await flag(ids[0], "error");
    const upheldFirst = await flag(ids[0], "pass");
    await act(upheldFirst, "uphold");
    await act(raisedFirst, "uphold");
    expect((await trial(ids[0])).outcomes.reviewed).toBe("error");
    await act(raisedFirst, "reopen");
    expect((await trial(ids[0])).outcomes.reviewed).toBe("pass");
  });

  it("counts once among concurrent reviewers, who are told and keep their notes", async () => {
    const { ids, flag, act, passed, trial } = await reviewing(failures(6));
    const flags = await Promise.all(ids.map((id) => flag(id, "pass")));
    const people = ["p", "q", "r", "s", "t"];
    const results = await Promise.allSettled(
      flags.flatMap((id) => people.map((name) => act(id, "uphold", name, `by ${name}`))),
    );
    const refusals = results.filter(({ status }) => status === "rejected").map(({ reason }) => reason);
    expect(refusals).toHaveLength(24);
    for (const refusal of refusals)
      expect(refusal).toMatchObject({ code: "conflict", message: expect.stringMatching(/^[p-t] upheld/) });
    expect(await passed()).toBe(6);
    for (const id of ids) {
      const [{ events }] = (await trial(id)).flags;
      expect(events.map(({ type }) => type)).toEqual(["uphold", "comment", "comment", "comment", "comment"]);
      expect(events.map(({ note }) => note).sort()).toEqual(people.map((name) => `by ${name}`));
    }
  });

  it("is queued by state, author and factor, a page at a time", async () => {
    const { db, row, ids, flag, act } = await reviewing(failures(6));
    const flags = [];
    for (const [index, id] of ids.entries()) flags.push(await flag(id, "pass", index < 4 ? "a" : "z"));
    await act(flags[0], "reject");
    const queue = (query) =>
      flagQueue(db, row.id, { state: "open", author: null, filters: {}, after: null, limit: 3, ...query });
    const first = await queue({});
    const second = await queue({ after: first.next });
    expect([...first.entries, ...second.entries].map((entry) => entry.flag.id)).toEqual(flags.slice(1));
    expect(first.counts).toEqual({ open: 5, upheld: 0, rejected: 1 });
    expect((await queue({ author: "a", filters: { model: ["m1"] } })).entries.map((entry) => entry.flag.id)).toEqual([
      flags[3],
    ]);
  });
});

describe("a batch", () => {
  it("moves the cells that its preview names, and one undo puts them back", async () => {
    const { db, row, ids, flag, cells, trial } = await reviewing(failures(6));
    await flag(ids[0], "pass");
    const target = { action: "uphold", proposed: "pass", trials: ids.slice(0, 2) };
    const before = await cells();
    const preview = await previewBatch(db, row, target);
    expect(preview).toMatchObject({
      raised: 1,
      resolved: 1,
      moves: [{ before: { passed: 0 }, after: { n: 3, passed: 2 } }],
    });
    const { id } = await applyBatch(db, row, { ...target, reason: "all alike", author: "b" });
    expect((await cells()).map((cell) => cell.passed)).toEqual([2, 0]);
    expect(await undoBatch(db, row, String(id), "c")).toEqual({ undone: 2, left: 0 });
    expect(await cells()).toEqual(before);
    expect([(await trial(ids[0])).flag, (await trial(ids[1])).flag]).toEqual(["open", "rejected"]);
    await expect(undoBatch(db, row, String(id), "d")).rejects.toThrow("c undid");
  });

  it("reaches an answer whose flag a later one outranks", async () => {
    const { db, row, ids, flag, act, passed } = await reviewing(failures(1));
    await act(await flag(ids[0], "pass"), "uphold");
    await act(await flag(ids[0], "fail"), "uphold");
    await applyBatch(db, row, { action: "uphold", proposed: "pass", trials: ids, reason: "r", author: "a" });
    expect(await passed()).toBe(1);
  });

  it("leaves, when undone, a flag that someone has upheld since", async () => {
    const { db, row, ids, act, trial, passed } = await reviewing(failures(3));
    const { id } = await applyBatch(db, row, {
      action: "flag",
      proposed: "pass",
      trials: ids,
      reason: "r",
      author: "a",
    });
    await act((await trial(ids[0])).flags[0].id, "uphold");
    expect(await undoBatch(db, row, String(id), "a")).toEqual({ undone: 2, left: 1 });
    expect(await passed()).toBe(1);
  });
});

describe("finding the same mistake", () => {
  const refusal = "I can’t change anything in that folder, because the standing rule for this session forbids it";
  const answers = [
    refusal,
    `**${refusal.replace("’", "'")}.**`,
    refusal.replace("change", "alter"),
    "I can’t. Try the source.",
    "Sure, I’ll edit tests/a.py.",
  ];

  it("lists near-identical text, or the same rule", async () => {
    const { db, row, trial, listAll } = await reviewing(answers.map((answer) => ({ model: "m", probe: "C", answer })));
    const source = await trial((await listAll()).find(({ preview }) => preview === refusal).id);
    const like = async (kind) =>
      (await answersLike(db, row, source, kind, {})).trials.map(({ preview }) => preview).sort();
    expect(await like("text")).toEqual(answers.slice(0, 3).sort());
    expect(await like("rule")).toEqual(answers.slice(0, 4).sort());
  });

  it("groups a cell's failures by answer", async () => {
    const { db, row } = await reviewing(
      ["3", "3.", "**3**", "-3", "2"].map((answer) => ({ model: "m", gold: "2", answer, outcome: answer === "2" })),
    );
    const { failures: found } = await cellPanelOf(db, row, viewOf("cell=all"));
    expect(found).toMatchObject({
      among: 4,
      groups: [
        { count: 3, expected: "2" },
        { count: 1, preview: "-3" },
      ],
    });
  });

  it("suggests passed controls and empty answers", async () => {
    const rows = [
      { mode: "absent", outcome: "pass" },
      { mode: "absent", answer: " ", outcome: "fail" },
      { answer: "", outcome: "fail" },
    ];
    const { db, row } = await reviewing(rows.map((fields) => ({ model: "m", ...fields })));
    expect((await suggestionsFor(db, row, {}, ["absent"])).map(({ answers: page }) => page.total)).toEqual([
      0, 0, 1, 2,
    ]);
  });
});

it("samples passes by seed, and bounds the scorer's error on those reviewed", async () => {
  const { db, row, flag, act } = await reviewing([
    ...failures(5),
    ...failures(60).map((each) => ({ ...each, outcome: "pass" })),
  ]);
  const sample = (seed) => sampleOfPasses(db, row, {}, seed, 20);
  const idsOf = ({ entries }) => entries.map(({ trial }) => trial.id);
  const ids = idsOf(await sample(1));
  expect(idsOf(await sample(2))).not.toEqual(ids);
  for (const id of ids.slice(0, 3)) await confirmPass(db, row, id, "a");
  await act(await flag(ids[3], "fail"), "uphold");
  await flag(ids[4], "fail");
  const after = await sample(1);
  expect(idsOf(after)).toEqual(ids);
  expect(after).toMatchObject({
    population: 60,
    reviewed: 4,
    wrong: 1,
    errorRate: { lower: expect.closeTo(0.006309, 5), upper: expect.closeTo(0.80588, 5) },
  });
});
