import { expect, it } from "vitest";
import { exportView } from "@/lib/sharing/figures.service";
import { studySummary } from "@/lib/studies/studies.service";
import { useDatabase } from "@/test/database";
import { testStudy, viewOf } from "@/test/studies";
import { cellsReply } from "./cells.service";
import { cellPanelOf } from "./heatmap.service";

const database = useDatabase();

async function studyOf(rows, options = {}) {
  const tested = testStudy(database());
  await tested.importRows(
    rows.map((row, item) => ({ model: "a", length: 1000, item, ...row })),
    options,
  );
  const read = async (service, query = "") => service(tested.db, await tested.study(), viewOf(query));
  const exported = async (format, query = "") =>
    (await exportView(tested.db, await tested.study(), viewOf(query), format)).text;
  return { ...tested, read, exported };
}

it("warns where a number pools different probes for different models", async () => {
  const rows = ["a easy", "a hard", "b easy"].map((text) => text.split(" "));
  const study = await studyOf(rows.map(([model, probe]) => ({ model, probe, outcome: "pass" })));
  const notices = async (query) => (await study.read(cellsReply, query)).notices;
  expect(await notices("by=model")).toEqual([expect.stringMatching(/^Not comparable.* b lacks hard\./)]);
  for (const like of ["by=model,probe", "by=model&probe=easy", "by=model&model=a"])
    expect(await notices(like)).toEqual([]);
  expect(await study.exported("svg", "rows=")).toMatch(/>100\*<[^]*Not comparable/);
  expect(await study.exported("csv", "by=model")).toContain("b,1,1");
});

it("gives a detectable drop only near 100%", async () => {
  const study = await studyOf([{ outcome: "pass" }, { model: "b", outcome: "pass" }, { model: "b", outcome: "fail" }]);
  const drop = async (model) =>
    (await study.read(cellPanelOf, `cell=model:${model}`)).summaries[0].precision.detectableDrop;
  expect(await drop("a")).toBeCloseTo(0.8);
  expect(await drop("b")).toBeNull();
});

it("knows whether the choice of verdict changes a number", async () => {
  const differ = async (row) => {
    const study = await studyOf([{ probe: "B2", gold: "2", answer: "2", scorer: "count", ...row }]);
    return (await studySummary(study.db, await study.study())).verdictsDiffer;
  };
  expect([await differ({ outcome: "pass" }), await differ({}), await differ({ outcome: "fail" })]).toEqual([
    false,
    false,
    true,
  ]);
});

it("writes the pass mark and axis titles on a picture, and says when it shows a mean score", async () => {
  const study = await studyOf([{ score: 80 / 11, score_min: 1, score_max: 10 }], { passMark: 7 });
  const svg = await study.exported("svg", "color=score");
  expect(svg).toContain("Mean score, not accuracy. Judged by pass mark 7 on 1–10.");
  expect(svg).toContain("length (tokens)");
  expect(svg).toContain(">7.27<");
});
