import { expect, it } from "vitest";
import { useDatabase } from "@/test/database";
import { logFile, testStudy } from "@/test/studies";

const database = useDatabase();
const HEADER = "token_count,approximate_input_length,needle_depth,answer,output";
const ungraded = logFile("m_niah_results.csv", [HEADER, "501,500,0,fig,fig", "501,500,0,fig,fig"]);
const graded = logFile("m_niah_evaluated.csv", [
  `${HEADER},llm_judge_output`,
  "100,500,0,fig,fig,true",
  "100,500,0,fig,fig,true",
]);

it.each([
  ["ungraded first", [[ungraded], [graded]]],
  ["graded first", [[graded], [ungraded]]],
  ["together", [[ungraded, graded]]],
])("counts Chroma's twin files once, with their grades: %s", async (_, imports) => {
  const study = testStudy(database());
  for (const files of imports) await study.importing(files);
  expect([(await study.list()).total, (await study.list("outcome=pass")).total]).toEqual([2, 2]);
});
