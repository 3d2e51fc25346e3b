import { expect, it } from "vitest";
import { raiseFlag } from "@/lib/review/flags.service";
import { useDatabase } from "@/test/database";
import { testStudy, viewOf } from "@/test/studies";
import { exportView } from "./figures.service";
import { createPin, deletePin, pinReply } from "./pins.service";

const database = useDatabase();
const row = (fields = {}) => ({ model: "a", probe: "p", length: 5000, outcome: "pass", ...fields });

async function studyOf(rows) {
  const made = testStudy(database());
  let files = 0;
  const add = (more) =>
    made.importRows(
      more.map((each, i) => ({ id: `${files}-${i}`, ...each })),
      {},
      `${files++}.jsonl`,
    );
  await add(rows);
  return {
    ...made,
    add,
    pin: async (query, rest = {}) => (await createPin(made.db, await made.study(), { query, ...rest })).id,
    read: async (id) => pinReply(made.db, await made.study(), id),
    exported: async (format, query = "") => (await exportView(made.db, await made.study(), viewOf(query), format)).text,
  };
}

it.each(["", "by=", "by=model&verdict=logged&level=90", "cell=model:a", "mode=present&mode=absent&by=length"])(
  "pins what the cells route gives for '%s', and leaves the sequence alone",
  async (query) => {
    const s = await studyOf([row(), row({ outcome: "fail" }), row({ model: "b" }), row({ mode: "absent" })]);
    const before = await s.study();
    const pin = await s.read(await s.pin(query, { note: "a\0b" }));
    expect(pin).toMatchObject({ note: "a\0b", author: null, changes: [] });
    expect(pin.pinned).toEqual(await s.cells(query));
    expect(pin.current).toEqual(pin.pinned);
    expect(await s.study()).toEqual(before);
    await s.add([row()]);
    expect((await s.read(pin.id)).changes).toMatchObject([{ shift: { n: 1, passed: 1 } }]);
  },
);

it("lists only the changes that moved its cells, and folds a run of them", async () => {
  const s = await studyOf([row()]);
  const id = await s.pin("model=a&by=length");
  const [trial] = (await s.list()).trials;
  await s.add([row({ outcome: "fail" }), row({ length: 9000 }), row({ model: "b" })]);
  await s.add([row({ model: "b" })]);
  await raiseFlag(s.db, await s.study(), trial.id, { proposed: "fail", reason: "r", author: "x" });
  await s.add([row({ outcome: "error" })]);
  const { pinned, current, changes } = await s.read(id);
  expect(pinned).toMatchObject([{ length: 5000, n: 1, passed: 1 }]);
  expect(current).toEqual(await s.cells("model=a&by=length"));
  expect(changes).toMatchObject([{ kind: "import", count: 2, shift: { n: 2, passed: 1, errors: 1, unscored: 0 } }]);
  expect(changes[0].moves[0]).toMatchObject({ cellsMoved: 2, cells: [{ length: "5000" }, { length: "9000" }] });
});

it("keeps its split as the study gains variants, and pools neither controls nor units", async () => {
  const s = await studyOf([row()]);
  const id = await s.pin("mode=present&mode=absent");
  await s.add([row({ variant: "v" }), row({ mode: "absent" }), row({ length_unit: "characters" })]);
  const { pinned, current } = await s.read(id);
  expect(current).toMatchObject([{ n: 2 }]);
  expect(Object.keys(current[0])).toEqual(Object.keys(pinned[0]));
});

it("accounts for every trial in pins made during imports", async () => {
  const s = await studyOf([row()]);
  const ids = [];
  for (let round = 0; round < 4; round++) {
    const importing = { done: false };
    const added = s.add([row()]).finally(() => (importing.done = true));
    while (!importing.done) ids.push(await s.pin("by=model"));
    await added;
  }
  for (const id of ids) {
    const { pinned, changes } = await s.read(id);
    expect(pinned[0].n + (changes[0]?.shift.n ?? 0)).toBe(5);
  }
});

it("names what it cannot use", async () => {
  const s = await studyOf([row()]);
  const other = await studyOf([row()]);
  await expect(s.pin("modle=a")).rejects.toThrow(/modle/);
  await expect(other.read(await s.pin(""))).rejects.toMatchObject({ code: "not_found" });
  await expect(s.exported("pdf")).rejects.toThrow(/csv, json, svg/);
  await expect(s.exported("csv", "model=z")).rejects.toThrow(/no model "z"/);
});

it("exports a formula as text, and says what is simulated", async () => {
  const s = await studyOf([row({ model: "=1+1", simulated: true })]);
  expect(await s.exported("csv", "by=model")).toMatch(/^model,n,.*\n'=1\+1,1,1,0,0,1,0\.02\d+,1,95,reviewed,true\n$/);
  expect(JSON.parse(await s.exported("json"))).toMatchObject({ simulated: true, cells: await s.cells() });
  expect(await s.exported("svg", "by=")).toContain("Simulated data");
});

it("lets only its author or an admin delete a pin, and no other pin with it", async () => {
  const s = await studyOf([row()]);
  const remove = async (id, name, ...can) => deletePin(s.db, await s.study(), id, { person: name && { name }, can });
  const own = await s.pin("", { author: "one" });
  const unsigned = await s.pin("");
  await expect(remove(own, "two", "review")).rejects.toMatchObject({ code: "forbidden" });
  await expect(remove(unsigned, null, "review")).rejects.toMatchObject({ code: "forbidden" });
  await remove(own, "one", "review");
  await expect(s.read(own)).rejects.toThrow(/may have been deleted/);
  await expect(remove(own, "one", "review")).rejects.toMatchObject({ code: "not_found" });
  expect(await s.read(unsigned)).toMatchObject({ id: unsigned });
  await remove(unsigned, "two", "manage");
  await expect(s.read(unsigned)).rejects.toMatchObject({ code: "not_found" });
});
