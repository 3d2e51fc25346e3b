import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { doubtNotices } from "@/lib/core/doubts";
import { heatmapOf } from "@/lib/heatmap/heatmap.service";
import { memoryFile } from "@/lib/import/sources";
import { giveLabel } from "@/lib/review/audit.service";
import { exportTrials } from "@/lib/sharing/export.service";
import { writeReport } from "@/lib/sharing/report/report.service";
import { reportRequest } from "@/lib/sharing/report/request";
import { useDatabase } from "@/test/database";
import { routeCaller } from "@/test/routes";
import { describeShared, sharedPath } from "@/test/shared";
import { testStudy, viewOf } from "@/test/studies";
import { chooseScorer, judgeVersion, probeScorers, recordDecisions } from "./choices.service";
import { rescoreStudy } from "./rescore.service";
import { scorerOverview } from "./scorers.service";

const database = useDatabase();
const row = (answer, item, fields = {}) => ({
  model: "m",
  probe: "sum",
  gold: "100",
  answer,
  item,
  outcome: "fail",
  ...fields,
});
const ROWS = [row("100", 1), row("It is 101.", 2), row("7", 3), row("100", 4, { probe: "other" })];
const NEAR = { scorer: "number", settings: { tolerance: 2 } };

async function studyOf(rows = ROWS) {
  const own = testStudy(database());
  if (rows.length > 0) await own.importRows(rows);
  return {
    ...own,
    choose: async (choice, options = {}) =>
      chooseScorer(database(), await own.study(), { probe: "sum", choice: { settings: {}, ...choice }, ...options }),
    rescore: async () => rescoreStudy(database(), await own.study()),
    scorers: async () => probeScorers(own.db, await own.study()),
    passes: async (probe = "sum") =>
      (await own.cells(`probe=${probe}&by=model`)).map(({ passed, n }) => `${passed}/${n}`)[0],
    async exported(format) {
      let text = "";
      for await (const chunk of await exportTrials(own.db, await own.study(), viewOf(), format)) text += chunk;
      return [memoryFile(format === "jsonl" ? "export.jsonl" : "export.csv", Buffer.from(text))];
    },
  };
}

it("does what its preview said, to one probe, and later imports and rescoring follow", async () => {
  const study = await studyOf();
  const { sequence } = await study.study();
  const preview = await study.choose(NEAR, { dryRun: true });
  expect(preview).toMatchObject({
    before: { passed: 0, n: 3 },
    after: { passed: 2, n: 3 },
    cells: [{ at: { probe: "sum" }, after: { passed: 2 } }],
    flips: { length: 2 },
  });
  expect((await study.study()).sequence).toBe(sequence);

  expect(await study.choose(NEAR, { author: "Ada" })).toEqual({ ...preview, dryRun: false });
  expect([await study.passes(), await study.passes("other")]).toEqual(["2/3", "0/1"]);
  const again = { scorer: "number", settings: { relative: false, tolerance: 2 } };
  expect(await study.choose(again)).toMatchObject({ isNew: false, appended: 0 });
  expect(await study.scorers()).toMatchObject([
    { probe: "other", deciding: [], choices: [] },
    { probe: "sum", deciding: ["number"], choices: [{ ...NEAR, author: "Ada" }] },
  ]);

  const later = [row("99", 5, { scorer: "exact" }), row("98", 6, { outcome: undefined })];
  expect((await study.importRows(later, {}, "later.jsonl")).files[0].notes.join()).not.toContain("unscored");
  expect(await study.passes()).toBe("4/5");
  expect(await study.rescore()).toMatchObject({ scored: 5, appended: 0 });
});

it("says how well each side agrees with the reviewers, and gives the page its figures", async () => {
  const study = await studyOf();
  for (const { id, preview } of (await study.list()).trials) {
    const outcome = preview === "7" ? "fail" : "pass";
    await giveLabel(study.db, await study.study(), id, { outcome, author: "Bo", blind: false });
  }
  expect(await study.choose(NEAR)).toMatchObject({ labelled: 3, before: { agreed: 1 }, after: { agreed: 3 } });
  expect(await study.choose({ scorer: "exact" }, { dryRun: true })).toMatchObject({ after: { agreed: 2 } });

  const { agreement, probes } = await scorerOverview(study.db, await study.study(), viewOf("probe=sum&run=latest"));
  expect(agreement).toContainEqual({ logged: "fail", rescored: "pass", trials: 2 });
  expect(probes).toMatchObject([{ probe: "sum", trials: 3 }]);
});

it("goes back to what the files say, and keeps every decision", async () => {
  const study = await studyOf([row("100", 1), row("101", 2, { scorer: "exact" })]);
  await study.choose(NEAR);
  await study.choose({ scorer: null });
  expect(await study.passes()).toBe("0/2");
  const histories = [];
  for (const { id } of (await study.list()).trials)
    histories.push((await study.trial(id)).decisions.map(({ scorer }) => scorer).join());
  expect(histories.sort()).toEqual(["exact,number,exact", "number,none"]);
  expect(await study.rescore()).toMatchObject({ appended: 0, skipped: 0 });
});

it("reaches a withdrawn import, which is in step once it is restored", async () => {
  const study = await studyOf();
  await study.importRows([row("99", 9)], {}, "more.jsonl");
  const call = (action) => routeCaller(database())("POST", `/api/v1/studies/${study.slug}/imports/2/${action}`);
  await call("withdraw");
  expect(await study.choose(NEAR)).toMatchObject({ scored: 3 });
  expect(await study.passes()).toBe("2/3");
  await call("restore");
  expect(await study.passes()).toBe("3/4");
});

it("travels in an export, and yields to the choice of a study that has one", async () => {
  const study = await studyOf();
  await study.choose(NEAR);
  const [copy, flat, strict] = [await studyOf([]), await studyOf([]), await studyOf([row("100", 8)])];
  await copy.importing(await study.exported("jsonl"));
  expect((await copy.scorers())[1].choices).toMatchObject([NEAR]);
  expect(await copy.rescore()).toMatchObject({ scored: 3, appended: 0 });
  await flat.importing(await study.exported("flat-csv"));
  expect(await flat.passes()).toBe("2/3");

  await strict.choose({ scorer: "exact" });
  expect((await strict.importing(await study.exported("jsonl"))).notes.join()).toContain("sum by number (within 2)");
  expect(await strict.passes()).toBe("2/4");
});

it("leaves a judge's trials as they are until it has decided, and drops its stale decisions", async () => {
  const study = await studyOf([row("100", 1, { scorer: "exact" })]);
  const settings = { model: "j", rubric: "Be strict." };
  expect(await study.choose({ scorer: "judge", settings })).toMatchObject({ isNew: true, appended: 0 });
  expect(await study.passes()).toBe("1/1");

  const [{ id }] = (await study.list()).trials;
  const decision = {
    scorer: "judge",
    outcome: "fail",
    rule: "judged",
    reason: "no",
    spans: [],
    unsure: false,
    partial: false,
  };
  const record = async (given) =>
    recordDecisions(
      database(),
      await study.study(),
      new Map([[id, { ...decision, version: judgeVersion(given) }]]),
      null,
    );
  expect([await record({ ...settings, rubric: "Be kind." }), await record(settings), await record(settings)]).toEqual([
    0, 1, 0,
  ]);
  expect(await study.rescore()).toMatchObject({ appended: 0 });
  await study.importRows([row("100", 2, { scorer: "exact" })], {}, "later.jsonl");
  expect(await study.passes()).toBe("0/2");
});

it("names what is wrong with a choice, and stores nothing", async () => {
  const study = await studyOf();
  for (const [body, cause] of [
    [{ probe: "summ", scorer: "exact" }, 'no probe "summ"'],
    [{ probe: "sum", scorer: "refusal-naive" }, "Choose from: exact"],
    [{ probe: "sum", scorer: "exact", settings: { tolerance: 1 } }, 'no setting "tolerance"'],
    [{ probe: "sum", scorer: "number", settings: { tolerance: -1 } }, "tolerance"],
    [{ probe: "sum", scorer: "judge", settings: { model: "j" } }, "rubric"],
    [{ probe: "sum", scorer: "exact", dry_run: true }, "dry_run"],
  ]) {
    const reply = await routeCaller(database())("POST", `/api/v1/studies/${study.slug}/scorers`, body);
    expect(reply).toMatchObject({ status: 400, json: { error: { message: expect.stringContaining(cause) } } });
  }
  expect((await study.scorers()).flatMap(({ choices }) => choices)).toEqual([]);
});

it("says in the import, the heatmap and the report when many decisions are unsure or unscored", async () => {
  const study = await studyOf([]);
  const { notes } = await study.importRows([
    row("<think>100?</think>7", 1, { probe: "p", scorer: "ruler-any" }),
    row("100", 2, { probe: "p", scorer: "ruler-any" }),
    row("100", 3, { probe: "q", scorer: "choice" }),
    ...Array.from({ length: 11 }, (_, item) => row("100", item, { scorer: "exact", gold: item ? "100" : null })),
  ]);
  const { doubts } = await heatmapOf(study.db, await study.study(), viewOf());
  const { text } = await writeReport(study.db, await study.study(), reportRequest(new URLSearchParams(), null, ""));
  for (const said of [notes.join(), JSON.stringify(doubtNotices(doubts)), text]) {
    expect(said).toContain("unsure of 1 of 2 answers to p,");
    expect(said).toContain("could decide 1 of 1 answers to q,");
  }
});

describeShared("answers with reasoning, or a repeated key", () => {
  it.each(["reasoning-text", "key-echo"])("%s gets the outcomes that it wants, or is unsure", async (name) => {
    const file = sharedPath(`cases/${name}/answers.jsonl`);
    const study = await studyOf([]);
    await study.importPaths([file]);
    const { trials } = await study.list();
    for (const { probe, scorer, want } of readFileSync(file, "utf8").trim().split("\n").map(JSON.parse)) {
      const { decisions } = await study.trial(trials.find((trial) => trial.condition.probe === probe).id);
      const ours = scorer === "nonce" || scorer === "count";
      expect(decisions[0], probe).toMatchObject(ours ? { outcome: want } : { unsure: true });
    }
  });
});
