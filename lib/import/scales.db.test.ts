import { expect, it } from "vitest";
import { cellsOf } from "@/lib/heatmap/cells.service";
import { studyGrading } from "@/lib/studies/grading.service";
import { useDatabase } from "@/test/database";
import { logFile, testStudy, viewOf } from "@/test/studies";
import { actOnImports } from "./uploads.service";

const database = useDatabase();

const judged = (model, ...scores) =>
  logFile(`${model}.csv`, ["model,response,judge_score", ...scores.map((score, at) => `${model},r${at},${score}`)]);

it.each([
  ["no score at the bottom", [4, 7, 10], 2],
  ["no score at either end", [3, 7, 8], 2],
  ["only low scores", [2, 3, 4], 0],
  ["a first 0", [0, 7, 10], 2],
  ["one score", [8], 1],
])("grades a later file of the same judge by the study's pass mark: %s", async (_, scores, passed) => {
  const study = testStudy(database());
  await study.importing([judged("a", 1, 6, 10)], { passMark: 7 });
  const { preview } = await study.importing([judged("b", ...scores)], { dryRun: true });
  expect(preview.totals).toMatchObject([{ passed, n: scores.length }]);
  await study.importing([judged("b", ...scores)]);
  expect(await study.cells("by=model")).toMatchObject([{ passed: 1 }, { passed, n: scores.length }]);
});

it("keeps one scale for the files of one command, and leaves fractions their own", async () => {
  const study = testStudy(database());
  const { scales } = await study.importing([judged("a", 1, 10), judged("b", 4, 9), judged("c", 0.5, 1)]);
  expect(scales).toEqual(["1-10", "0-1"]);
});

it("previews a new pass mark for a file that the study has", async () => {
  const study = testStudy(database());
  const files = [judged("a", 1, 6, 10)];
  await study.importing(files, { passMark: 7 });
  expect(await study.importing(files, { passMark: 7, dryRun: true })).toMatchObject({ regrades: false });
  expect(await study.importing(files, { passMark: 5, dryRun: true })).toMatchObject({ regrades: true, added: 0 });
  expect(await study.cells("by=model")).toMatchObject([{ passed: 1 }]);
  await study.importing(files, { passMark: 5 });
  expect(await study.cells("by=model")).toMatchObject([{ passed: 2 }]);
});

it("neither offers nor prints a pass mark where the file's own verdict decides", async () => {
  const study = testStudy(database());
  const marks = async () =>
    (await cellsOf(study.db, await study.study(), viewOf("by=model"))).cells.map((cell) => cell.passMark);
  const both = logFile("a.csv", ["model,response,score,passed", "a,x,0.4,False", "a,y,0.8,True"]);
  expect(await study.importing([both])).toMatchObject({ scales: [] });
  expect((await studyGrading(study.db, await study.study())).scales).toEqual([]);
  await study.importing([judged("b", 0.25, 0.75)], { passMark: 0.5 });
  expect(await marks()).toEqual([undefined, 0.5]);
});

it("says what becomes of the pass mark when its file is withdrawn", async () => {
  const study = testStudy(database());
  await study.importing([judged("a", 1, 6, 10)], { passMark: 7 });
  const { notes } = await actOnImports(database(), await study.study(), { upload: 1 }, "withdraw");
  expect(notes).toEqual([expect.stringMatching(/pass mark of 7 for scores of 1-10 .* stays/)]);
});
