import { sql } from "drizzle-orm";
import { expect, it } from "vitest";
import { raiseFlag } from "@/lib/review/flags.service";
import { regrade } from "@/lib/studies/grading.service";
import { writeOnce } from "@/lib/studies/receipts.service";
import { createStorage, useDatabase } from "@/test/database";
import { testStudy } from "@/test/studies";
import { openDatabase } from "../open";
import { recordChange, recordLongChange } from "./record-change";

const database = useDatabase();
const NOTED = { note: { kind: "setting", summary: "A test", author: null }, result: undefined };
const FLAG = { proposed: "fail", reason: "Wrong", author: "a" };
const graded = (length) =>
  Array.from({ length }, (_, item) => ({ model: "m", item, score: 1 + (item % 10), score_min: 1, score_max: 10 }));

it("leaves the pool to other studies while more writers than it has connections wait for one", async ({ skip }) => {
  const { db, kind } = database();
  if (kind !== "server") return skip();
  const [busy, other] = [testStudy(database()), testStudy(database())];
  for (const each of [busy, other]) await each.importRows(graded(2));
  const study = await busy.study();
  const [[{ id }], [{ id: otherId }]] = [await busy.listAll(), await other.listAll()];

  let release;
  const held = new Promise((resolve) => (release = resolve));
  const long = recordChange(db, study.id, () => held.then(() => NOTED));
  const flag = (on) => raiseFlag(on, study, id, FLAG).then(() => ({ status: 201, body: "{}" }));
  const waiting = Array.from({ length: 24 }, (_, at) =>
    at % 2 ? flag(db) : writeOnce(db, study, { key: String(at), request: "" }, flag),
  );
  await raiseFlag(db, await other.study(), otherId, FLAG).finally(release);
  await Promise.all([long, ...waiting]);
  expect((await busy.trial(id)).flags).toHaveLength(24);
});

it("answers others during a change of pass mark, with all its trials moved or none", async () => {
  const study = testStudy(database());
  await study.importRows(graded(1200));
  const { id } = await study.study();
  const [trial] = await study.listAll("outcome=pass");
  let done = false;
  const change = regrade(study.db, id, { passMarks: { "1-10": 6 } }, "a").finally(() => (done = true));
  const seen = new Set();
  let flagged;
  do {
    const [{ states, counts, steps }] = await study.db.execute(sql`
      select (select count(*) from trial_states where study_id = ${id} and logged = 'pass')::int as states,
        (select sum(trials) from rollup where study_id = ${id} and logged = 'pass')::int as counts,
        (select count(*) from pg_prepared_xacts)::int as steps`);
    seen.add(`${states} ${counts}`);
    // On a trial whose state a step may have locked.
    if (steps > 0) flagged ??= raiseFlag(study.db, await study.study(), trial.id, FLAG);
  } while (!done);
  await Promise.all([change, flagged]);
  expect([...seen].filter((each) => each !== "600 600")).toEqual(["120 120"]);
  expect(flagged !== undefined).toBe(database().kind === "embedded");
  expect(await study.cells()).toMatchObject([{ n: 1200, passed: 600 }]);
});

it("undoes the steps of a long change that fails", async () => {
  const study = testStudy(database());
  await study.importRows(graded(1));
  const { id } = await study.study();
  const ids = Array.from({ length: 1200 }, (_, at) => String(at));
  const write = ({ tx }, some) => tx.execute(sql`insert into former_slugs values (${`step-${some[0]}`}, ${id})`);
  const broken = () => Promise.reject(new Error("Broken"));
  const inStep = (step, some) => write(step, some).then(() => some.includes("1199") && broken());
  await expect(recordLongChange(study.db, id, ids, inStep, () => NOTED)).rejects.toThrow("Broken");
  await expect(recordLongChange(study.db, id, ids, write, broken)).rejects.toThrow("Broken");
  expect(await study.db.execute(sql`select from former_slugs union all select from pg_prepared_xacts`)).toHaveLength(0);
});

it("finishes a long change at the next start if its last step was prepared, and else undoes it", async ({ skip }) => {
  if (database().kind !== "embedded") return skip();
  const storage = await createStorage();
  let opened = await openDatabase(storage.settings);
  await opened.db.execute(sql`create table steps (name text)`);
  const kept = [];
  for (const names of [
    ["0", "1"],
    ["0", "last"],
  ]) {
    for (const name of names) {
      await opened.db.transaction((tx) =>
        tx.execute(sql.raw(`insert into steps values ('${name}'); prepare transaction '${name}'; begin`)),
      );
    }
    await opened.close();
    opened = await openDatabase(storage.settings);
    kept.push((await opened.db.execute(sql`select name from steps order by name`)).map(({ name }) => name));
  }
  await opened.close();
  await storage.remove();
  expect(kept).toEqual([[], ["0", "last"]]);
});
