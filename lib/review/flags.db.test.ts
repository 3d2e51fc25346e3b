import { describe, expect, it } from "vitest";
import { cellPanelOf } from "@/lib/heatmap/heatmap.service";
import { exportTrials } from "@/lib/sharing/export.service";
import { requireStudy } from "@/lib/studies/studies.service";
import { useDatabase } from "@/test/database";
import { succeeding } from "@/test/furnish";
import { routeCaller } from "@/test/routes";
import { testStudy, viewOf } from "@/test/studies";
import { auditNotices } from "./audit";
import { auditEntries, auditOf, blindAnswer, drawSample, giveLabel, takeLabelBack } from "./audit.service";
import { applyBatch, batchesOf, previewBatch, undoBatch } from "./batches.service";
import { flagQueue } from "./flags.queries";
import { actOnFlag, flaggedAround, raiseFlag } from "./flags.service";
import { agreedOutcomes, labelsOn } from "./labels.queries";
import { sameCase } from "./review";
import { answersLike, suggestionsFor } from "./review.service";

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
    await act((await trial(ids[0])).flags[0].id, "reopen");
    expect(await undoBatch(db, row, String(id), "a")).toEqual({ undone: 1, left: 0 });
  });

  it("is not marked undone when nothing was, and can be undone once the later rulings are", async () => {
    const { db, row, ids } = await reviewing(failures(2));
    const apply = async (action) =>
      String((await applyBatch(db, row, { action, proposed: "pass", trials: ids, reason: "r", author: "a" })).id);
    const flagged = await apply("flag");
    const upheld = await apply("uphold");
    await expect(undoBatch(db, row, flagged, "a")).rejects.toThrow("Nothing was undone");
    expect((await batchesOf(db, row)).at(-1)).toMatchObject({ undone: 0, undoneBy: null });
    await undoBatch(db, row, upheld, "a");
    expect(await undoBatch(db, row, flagged, "a")).toEqual({ undone: 2, left: 0 });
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

  it("ticks only the same words for the same expected answer, or the same error", async () => {
    const says = (word) => `After reading the whole log, I find that the code which you asked about is ${word}`;
    const rows = [
      ...[
        ["red", "red"],
        ["red.", "red"],
        ["blue", "red"],
        ["red", "blue"],
      ].map(([word, gold]) => ({ answer: says(word), gold, outcome: "fail" })),
      ...["429", "429", "timeout"].map((error) => ({ error })),
    ];
    const { db, row, trial, listAll } = await reviewing(rows.map((each, item) => ({ model: "m", item, ...each })));
    async function tickedWith(item) {
      const model = await trial((await listAll()).find((each) => each.item === item).id);
      const { trials } = await answersLike(db, row, model, "text", {});
      return [
        trials.length,
        trials
          .filter((other) => sameCase(model, other))
          .map((other) => other.item)
          .sort(),
      ];
    }
    expect(await tickedWith("0")).toEqual([4, ["0", "1"]]);
    expect(await tickedWith("4")).toEqual([3, ["4", "5"]]);
  });

  it("follows a probe filter, and reaches past a batch's worth", async () => {
    const rows = Array.from({ length: 503 }, (_, item) => ({
      model: "m",
      probe: item < 502 ? "p" : "q",
      item,
      answer: "no",
      outcome: "fail",
    }));
    const { db, row, trial, ids } = await reviewing(rows);
    const model = await trial(ids[0]);
    const first = await answersLike(db, row, model, "text", {});
    const second = await answersLike(db, row, model, "text", {}, first.next);
    expect(new Set([...first.trials, ...second.trials].map(({ id }) => id)).size).toBe(502);
    expect((await answersLike(db, row, model, "text", { probe: ["q"] })).total).toBe(1);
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

describe("an audit", () => {
  const rows = [...failures(25), ...failures(60).map((each) => ({ ...each, outcome: "pass" }))];
  const asked = { filters: {}, verdict: "rescored", draw: 1, size: 20 };

  async function auditing() {
    const tested = await reviewing(rows);
    const { db, row } = tested;
    const sample = await drawSample(db, row, asked);
    const drawn = (outcome) => sample.filter(({ scored }) => scored === outcome).map(({ trial }) => trial.id);
    return {
      ...tested,
      sample,
      passes: drawn("pass"),
      fails: drawn("fail"),
      label: (id, outcome, author = "a") => giveLabel(db, row, id, { outcome, author, blind: true }),
      audit: () => auditOf(db, row, asked),
    };
  }

  it("bounds each direction apart, from the sample's labels and never from flags", async () => {
    const { db, row, ids, sample, passes, fails, label, audit, flag, act, passed } = await auditing();
    for (const [place, id] of passes.slice(0, 4).entries()) await label(id, place === 0 ? "fail" : "pass");
    for (const id of fails.slice(0, 2)) await label(id, "pass");
    await label(
      ids.find((id) => !passes.includes(id) && !fails.includes(id)),
      "pass",
    );
    expect(await passed()).toBe(60);
    await act(await flag(passes[4], "fail"), "uphold");

    const idsOf = (drawn) => drawn.map(({ trial }) => trial.id);
    expect(idsOf(await drawSample(db, row, asked))).toEqual(idsOf(sample));
    expect(idsOf(await drawSample(db, row, { ...asked, draw: 2 }))).not.toEqual(idsOf(sample));
    const found = await audit();
    expect(found).toMatchObject({
      falsePasses: {
        ...{ population: 60, drawn: 20, labelled: 4, wrong: 1, flaggedOnly: 1 },
        bounds: { lower: expect.closeTo(0.006309, 5), upper: expect.closeTo(0.80588, 5) },
      },
      falseFailures: {
        population: 25,
        labelled: 2,
        wrong: 2,
        bounds: { lower: expect.closeTo(0.158114, 5), upper: 1 },
      },
    });
    expect(auditNotices(found)).toEqual([
      expect.stringContaining("34 answers"),
      expect.stringContaining("upheld flag"),
    ]);
  });

  it("sends a blind reviewer nothing but the text and their own labels", async () => {
    const { db, row, sample, fails, label } = await auditing();
    const blind = () => auditEntries(db, row, asked, "B", "blind");
    const before = await blind();
    await label(fails[0], "fail", "a");
    expect(await blind()).toEqual(before);
    expect(JSON.stringify([before, await blindAnswer(db, row, fails[0])])).not.toMatch(/pass|fail|"m[01]"/);
    // In the order of the draw, the last seven or so would all be failures.
    expect(new Set(sample.slice(-7).map(({ scored }) => scored)).size).toBe(2);

    await label(fails[1], "pass", "b");
    expect((await blind()).filter(({ own, revealed }) => own || revealed)).toMatchObject([
      { own: "pass", revealed: null },
    ]);
    const results = await auditEntries(db, row, asked, "B", "results");
    expect(results.filter(({ revealed }) => revealed).map(({ id }) => id)).toEqual([fails[1]]);
  });

  it("counts each person's standing label, and a tie either way", async () => {
    const { db, row, passes, label, audit } = await auditing();
    const [id] = passes;
    await label(id, "pass", "a");
    await label(id, "pass", "b");
    expect((await audit()).pairs).toMatchObject([{ reviewers: ["a", "b"], shared: 1, blind: 1, kappa: null }]);
    await label(id, "fail", "B");
    expect(await audit()).toMatchObject({
      falsePasses: { labelled: 1, tied: 1, rate: null, bounds: { lower: 0, upper: 1 } },
      pairs: [{ agreed: 0, blind: 0 }],
      disagreements: 1,
    });
    expect(await agreedOutcomes(db, row.id)).toEqual(new Map());
    await takeLabelBack(db, row, id, "a");
    expect(await agreedOutcomes(db, row.id)).toEqual(new Map([[id, "fail"]]));
    await expect(takeLabelBack(db, row, id, "a")).rejects.toThrow("no label");
  });

  it("keeps its labels, those taken back too, through an export and two imports", async () => {
    const { db, row, passes, fails, label, audit } = await auditing();
    await label(passes[0], "pass", "a\0");
    await label(fails[0], "fail");
    await label(fails[0], "pass");
    let text = "";
    for await (const chunk of await exportTrials(db, row, viewOf(""), "jsonl")) text += chunk;
    const call = succeeding(routeCaller(database()));
    for (const file of [text, `${text}\n`]) await call("POST", "/api/v1/studies/copy/imports?name=export.jsonl", file);
    const copy = await requireStudy(db, "copy");
    const both = [passes[0], fails[0]];
    expect((await labelsOn(db, copy.id, both)).get(fails[0])).toHaveLength(2);
    expect(await labelsOn(db, copy.id, both)).toEqual(await labelsOn(db, row.id, both));
    expect(await auditOf(db, copy, asked)).toEqual(await audit());
  });
});

it("does a write once, however often it is sent under one key", async () => {
  const { row, ids, trial, act } = await reviewing(failures(1));
  const post = (route, body, key) =>
    routeCaller(database())("POST", `/api/v1/studies/${row.slug}/${route}`, body, { "idempotency-key": key });
  const raise = (reason, key) => post(`trials/${ids[0]}/flags`, { proposed: "pass", reason, author: "a" }, key);
  const replies = await Promise.all([1, 2, 3].map(() => raise("why", "one")));
  const [{ id }, ...others] = (await trial(ids[0])).flags;
  expect(others).toEqual([]);
  expect(replies.map(({ status, json }) => [status, json.id])).toEqual(Array(3).fill([201, id]));
  expect((await raise("reworded", "one")).status).toBe(409);

  await act(id, "reject");
  const late = () => post(`flags/${id}/events`, { type: "uphold", note: "mine", author: "c" }, "two");
  expect([(await late()).status, (await late()).status]).toEqual([409, 409]);
  expect((await trial(ids[0])).flags[0].events.map(({ type }) => type)).toEqual(["reject", "comment"]);
  expect((await raise("why", "three")).json.id).not.toBe(id);
});
