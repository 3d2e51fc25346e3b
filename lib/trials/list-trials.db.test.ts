import { beforeAll, expect, it } from "vitest";
import { SORTS } from "@/lib/core/view";
import { useDatabase } from "@/test/database";
import { testStudy, viewOf } from "@/test/studies";
import { neighboursOf } from "./list.queries";

const database = useDatabase();
const LOG = Array.from({ length: 90 }, (_, index) => ({
  model: ["b", "a", "C"][index % 3],
  length: [5000, 20000, 150000, null][index % 4],
  position: ["end", "front"][index % 2],
  item: index % 11,
  measured: index % 7,
  outcome: ["pass", "pass", "fail", "error", "unscored"][index % 5],
  answer: index % 9 === 0 ? `100% sure_${index}` : `Answer ${index}`,
}));

let study;
beforeAll(async () => {
  study = testStudy(database());
  await study.importRows(LOG);
});

const ids = (trials) => trials.map((trial) => trial.id);

it.each(SORTS)("pages through ties with no gap or repeat, sorted by %s", async (sort) => {
  const whole = (await study.list(`sort=${sort}&limit=100`)).trials;
  expect(new Set(ids(whole)).size).toBe(90);
  expect(ids(await study.listAll(`sort=${sort}&limit=7`))).toEqual(ids(whole));
  expect(ids(await study.listAll(`sort=${sort}&order=desc&limit=7`))).toEqual(ids(whole).reverse());
  const around = await neighboursOf(study.db, (await study.study()).id, viewOf(`sort=${sort}`), whole[40].id);
  expect(around).toEqual({ previous: whole[39].id, next: whole[41].id });
});

it("lists failures first, and lengths and items by size", async () => {
  const distinct = async (query, pick) => [...new Set((await study.listAll(query)).map(pick))];
  expect(await distinct("", (trial) => trial.outcomes.reviewed)).toEqual(["fail", "error", "unscored", "pass"]);
  expect(await distinct("sort=length&unit=tokens", (trial) => trial.condition.length)).toEqual([
    "5000",
    "20000",
    "150000",
  ]);
  expect((await distinct("sort=item", (trial) => trial.item)).slice(-2)).toEqual(["9", "10"]);
});

it.each([
  ["outcome=fail&model=a", (row) => row.outcome === "fail" && row.model === "a"],
  ["length=5k&length=", (row) => row.length === 5000 || row.length === null],
  ["q=ANSWER 1", (row) => row.answer.startsWith("Answer 1")],
  ["q=%25", (row) => row.answer.includes("%")],
  ["q=_&item=0", (row) => row.answer.includes("_") && row.item === 0],
  ["model=a&cell=model:b", () => false],
])("gives a total that is the length of the list, for %s", async (query, matches) => {
  const count = LOG.filter(matches).length;
  expect((await study.list(query)).total).toBe(count);
  expect(await study.listAll(`${query}&limit=4`)).toHaveLength(count);
});

it("refuses a cursor that is damaged or from another sort", async () => {
  const { next } = await study.list("limit=1");
  await expect(study.list(`cursor=${next.slice(3)}`)).rejects.toThrow(/cursor/);
  await expect(study.list(`sort=model&cursor=${next}`)).rejects.toThrow(/cursor/);
});
