import { rmSync } from "node:fs";
import path from "node:path";
import { sql } from "drizzle-orm";
import { expect, it } from "vitest";
import { memoryFile } from "@/lib/import/sources";
import { exportTrials } from "@/lib/sharing/export.service";
import { deleteStudy, purgeDeletedStudies } from "@/lib/studies/studies.service";
import { useDatabase } from "@/test/database";
import { ITEM, project, prose } from "@/test/own-probes";
import { testStudy, viewOf } from "@/test/studies";
import { connect } from "../caller";
import { resumedBudget, runTasks } from "../run.service";
import { Saver } from "../saver";
import { plannedTasks, planUnder, remainingTasks } from "../schedule";
import { storedRunState } from "../state.service";
import { storedContext } from "../viewer/context.service";

const database = useDatabase();

async function run(study, written, label) {
  const plan = planUnder(await written, label);
  const state = await storedRunState(study.db, study.slug, label);
  const never = new AbortController().signal;
  return runTasks({
    plan,
    tasks: remainingTasks(plan, plannedTasks(plan), state),
    anchors: [],
    budget: resumedBudget(plan, state),
    providers: await connect(plan.models, 20),
    saver: new Saver((records) => study.importRows(records, { run: label }), [1]),
    interrupt: never,
    abandon: never,
    onProgress: () => undefined,
    onWarning: () => undefined,
  });
}

async function statuses(study) {
  const shown = [];
  for (const { id } of await study.listAll())
    shown.push((await storedContext(study.db, await study.study(), await study.trial(id))).status);
  return shown;
}
const storedTexts = (study, id) => study.db.execute(sql`select text from texts where study_id = ${id}`);

it("shows contexts after their files are gone, in an export too, and deletes their text with the study", async () => {
  const study = testStudy(database());
  const { plan, folder } = project();
  expect(await run(study, plan({}, { lengths: [6000] }))).toMatchObject({ stop: null, outcomes: { pass: 3 } });
  rmSync(path.join(folder, "docs"), { recursive: true });
  expect(await statuses(study)).toEqual(["verified", "verified", "verified"]);
  const stored = await study.study();
  // The probe, its needle and two files.
  expect(await storedTexts(study, stored.id)).toHaveLength(4);

  let exported = "";
  for await (const chunk of await exportTrials(study.db, stored, viewOf(), "jsonl")) exported += chunk;
  const lines = exported.trimEnd().split("\n");
  expect(lines.map((line) => line.includes("File: docs/a.md"))).toEqual([true, false, false]);
  const copy = testStudy(database());
  await copy.importing([memoryFile("end.jsonl", Buffer.from(lines[2]))]);
  expect(await statuses(copy)).toEqual(["missing_text"]);
  await copy.importing([memoryFile("all.jsonl", Buffer.from(exported))]);
  expect(await statuses(copy)).toEqual(["verified", "verified", "verified"]);

  await deleteStudy(database(), stored, stored.slug);
  await purgeDeletedStudies(database());
  expect(await storedTexts(study, stored.id)).toHaveLength(0);
});

it("resumes only with the same content, and keeps a new run on other content apart", async () => {
  const study = testStudy(database());
  const { plan, write } = project();
  await run(study, plan({}, { positions: ["mid"] }), "monday");
  expect(await run(study, plan({}, { positions: ["mid", "end"] }), "monday")).toMatchObject({ done: 1 });
  await expect(run(study, plan({ items: [{ ...ITEM, question: "Code?" }] }), "monday")).rejects.toThrow(/changed/);
  write("docs/b.md", prose(80, 3));
  for (const label of ["monday", undefined]) await expect(run(study, plan(), label)).rejects.toThrow(/have changed/);

  expect((await study.study()).factors).toEqual([]);
  await run(study, plan({}, { positions: ["mid"] }, { models: ["sim-curly"] }), "tuesday");
  expect((await study.study()).factors).toEqual([{ name: "material", column: null }]);
  await run(study, plan({}, { positions: ["mid"] }), "tuesday");
  expect((await study.cells("position=mid&model=sim-steady")).map(({ n }) => n)).toEqual([1, 1]);
  expect(await statuses(study)).toEqual(Array(4).fill("verified"));
});
