import { expect, it } from "vitest";
import { useDatabase } from "@/test/database";
import { logFile, testStudy } from "@/test/studies";

const database = useDatabase();

it("warns of files that only their names tell apart", async () => {
  const run = (name, model, outcome) => logFile(name, ["model,outcome", `${model},pass`, `${model},${outcome}`]);
  const files = [run("baseline.csv", "m", "fail"), run("other.csv", "n", "fail"), run("rag.csv", "m", "pass")];
  const report = await testStudy(database()).importing(files);
  expect(report.files.map(({ notes }) => notes.join().includes("as baseline.csv"))).toEqual([false, false, true]);
});

it("counts a Kamradt run once when its folder comes first, and then its parent", async () => {
  const trial = { model: "m", context_length: 1000, depth_percent: 50, needle: "a", model_response: "a", score: 10 };
  const [first, second] = ["a", "b"].map((folder, at) =>
    logFile(`runs/${folder}/m_len_1000_depth_5000_results.json`, [{ ...trial, test_duration_seconds: 1.5 + at }]),
  );
  const study = testStudy(database());
  await study.importing([second]);
  await study.importing([first, second]);
  expect((await study.cells("by=variant")).map(({ n }) => n)).toEqual([1, 1]);
});

it.each([
  [[7, 3, 9], 2],
  [[8], 1],
])("grades the scores %j by the pass mark, with no question about their scale", async (scores, passed) => {
  const study = testStudy(database());
  await study.importRows(
    scores.map((score) => ({ model: "m", score })),
    { passMark: 7 },
  );
  expect(await study.cells("by=model")).toMatchObject([{ n: scores.length, passed }]);
});

it.each([
  ["from the first file on", ["temperature"], [null]],
  ["once its files have been read as variants", [], ["temperature 0", "temperature 0.7"]],
])("reads a study's files alike where a column is a factor %s", async (_, factors, variants) => {
  const file = (model) =>
    logFile(`${model}.csv`, [
      "model,temperature,response,correct",
      ...[0, 0, 0.7, 0.7].map((at) => `${model},${at},r,true`),
    ]);
  const study = testStudy(database());
  await study.importing([file("a")], { factors });
  await study.importing([file("b")], { factors: ["temperature"] });
  expect(await study.cells("by=temperature")).toMatchObject([{ n: 4 }, { n: 4 }]);
  expect((await study.cells("by=variant")).map(({ variant }) => variant)).toEqual(variants);
});
