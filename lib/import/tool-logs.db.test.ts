import { expect, it } from "vitest";
import { useDatabase } from "@/test/database";
import { logFile, testStudy } from "@/test/studies";

const database = useDatabase();
const log = (name, sample, spec = {}) =>
  logFile(name, [
    JSON.stringify({ version: 2, eval: { task: "t", model: "m", ...spec }, samples: [{ id: 1, ...sample }] }),
  ]);
const totals = async (study) => [(await study.list("outcome=pass")).total, (await study.list("outcome=fail")).total];

const before = log("before.json", { uuid: "u", scores: { a: { value: "I" } } });
const after = log("after.json", {
  uuid: "u",
  scores: { a: { value: "C", history: [{ value: "I" }, { value: "C" }] } },
});

it.each([
  ["the edit last", [before, after]],
  ["the edit first", [after, before]],
])("counts an edited Inspect score once, with %s", async (_, files) => {
  const study = testStudy(database());
  for (const file of files) await study.importing([file]);
  expect(await totals(study)).toEqual([1, 0]);
});

it.each(["context_length", "distractors"])("keeps equal samples of logs that differ in %s, once each", async (name) => {
  const study = testStudy(database());
  const files = [4000, 8000].map((value) =>
    log(`${value}.json`, { scores: { a: { value: "C" } } }, { task_args: { [name]: value } }),
  );
  await study.importing(files);
  await study.importing(files);
  expect(await totals(study)).toEqual([2, 0]);
});
