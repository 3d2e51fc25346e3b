import { expect, it } from "vitest";
import { useDatabase } from "@/test/database";
import { HEALTHY, importNight, nightRows } from "@/test/nights";
import { routeCaller } from "@/test/routes";
import { testStudy, viewOf } from "@/test/studies";
import { cellHistory } from "./runs.service";

const database = useDatabase();

function newStudy() {
  const study = testStudy(database());
  const call = async (method, rest, body) =>
    (await routeCaller(database())(method, `/api/v1/studies/${study.slug}/${rest}`, body)).json;
  const runs = async (page = 1) => (await call("GET", `runs?page=${page}`)).runs;
  const counted = async () => (await study.cells("by=")).at(0)?.n ?? 0;
  return { ...study, call, runs, counted };
}

it("lists runs by time, each against the runs before it, across pages", async () => {
  const study = newStudy();
  for (let night = 17; night >= 1; night--) await importNight(study, night, night === 3 ? [36, 36, 36] : HEALTHY);
  const runs = [...(await study.runs()), ...(await study.runs(2))];
  expect(runs.map(({ label }) => label)).toEqual(Array.from({ length: 17 }, (_, place) => `night-${17 - place}`));
  expect(runs.filter(({ check }) => check.status === "failed")).toMatchObject([
    { label: "night-3", trials: 180, files: 1, total: { passed: 108 }, check: { drop: expect.closeTo(0.35) } },
  ]);
});

it("keeps an unknown cost apart from none and from a part", async () => {
  const study = newStudy();
  await importNight(study, 1, HEALTHY);
  await importNight(study, 2, HEALTHY, { cost: 0 });
  await study.importRows([{ cost: 0.25 }, {}].map((more) => ({ model: "m", outcome: "pass", ...more })));
  expect((await study.runs()).map(({ cost }) => cost)).toEqual([
    { dollars: 0.25, costed: 1, estimated: false },
    { dollars: 0, costed: 180, estimated: false },
    null,
  ]);
});

it("renames and describes a run, under a label that no other has", async () => {
  const study = newStudy();
  for (const night of [1, 2]) await importNight(study, night, HEALTHY);
  await study.call("PATCH", "runs/1", { label: " first ", commit: "abc", note: "A note" });
  expect(await study.call("PATCH", "runs/1", { note: "" })).toMatchObject({
    label: "first",
    commit: "abc",
    note: null,
  });
  expect(await study.cells("run=first&by=")).toMatchObject([{ n: 180 }]);
  for (const [label, code] of [
    ["night-2", "conflict"],
    ["latest", "invalid"],
    ["", "invalid"],
  ])
    expect((await study.call("PATCH", "runs/1", { label })).error.code).toBe(code);
  expect((await study.call("PATCH", "runs/9", {})).error.code).toBe("not_found");
});

it("withdraws a run from the counts and the baselines, and restores it without the file that it had corrected", async () => {
  const study = newStudy();
  await importNight(study, 1, HEALTHY);
  await study.importRows(nightRows([36, 36, 36]), { run: "two" });
  await study.importRows(nightRows([36, 36, 40]), { run: "two", replace: true });
  await study.importRows(nightRows(HEALTHY, { probe: "more" }), { run: "two" }, "more.jsonl");
  expect(await study.call("POST", "runs/2/withdraw")).toEqual({ files: 2, trials: -360 });
  expect(await study.runs()).toMatchObject([{ label: "two", files: 3, withdrawn: 3, check: null }, { withdrawn: 0 }]);
  expect((await study.call("GET", "check")).run).toBe("night-1");
  expect((await study.call("POST", "runs/2/withdraw")).error.code).toBe("conflict");
  expect(await study.call("POST", "runs/2/restore")).toEqual({ files: 2, trials: 360 });
  expect((await study.call("POST", "runs/2/restore")).error.code).toBe("conflict");
});

it("refuses to move another run's trials with a run, as when a file has grown", async () => {
  const study = newStudy();
  const rows = nightRows(HEALTHY);
  await study.importRows(rows.slice(0, 100));
  await study.importRows(rows);
  const [grown, first] = await study.runs();
  expect((await study.call("POST", `runs/${first.id}/withdraw`)).error.message).toContain(
    `log.jsonl also holds trials of run "${grown.label}"`,
  );
  expect(await study.counted()).toBe(180);
  await study.call("POST", `runs/${grown.id}/withdraw`);
  expect(await study.counted()).toBe(100);
  await study.call("POST", `runs/${first.id}/withdraw`);
  expect((await study.call("POST", `runs/${grown.id}/restore`)).error.message).toContain("bring back");
  for (const { id } of [first, grown]) await study.call("POST", `runs/${id}/restore`);
  expect(await study.counted()).toBe(180);
});

it("gives a cell's history in time order, whichever run the view keeps, and without controls", async () => {
  const study = newStudy();
  await importNight(study, 10, [57, 57, 35]);
  await importNight(study, 9, HEALTHY);
  await study.importRows(nightRows([0, 0, 0], { mode: "absent" }), { run: "night-9" });
  const view = viewOf("run=latest&mode=present&mode=absent&cell=length:100k");
  expect(await cellHistory(study.db, await study.study(), view)).toMatchObject([
    { at: { run: "night-9" }, n: 60, passed: 57 },
    { at: { run: "night-10" }, n: 60, passed: 35 },
  ]);
});
