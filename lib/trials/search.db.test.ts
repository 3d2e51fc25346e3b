import { beforeAll, expect, it } from "vitest";
import { progressResponse } from "@/app/api/_http/progress";
import { SORTS } from "@/lib/core/view";
import { useDatabase } from "@/test/database";
import { testStudy, viewOf } from "@/test/studies";
import { prepareSearch, searchTrials } from "./search.service";

const database = useDatabase();
const LOG = Array.from({ length: 120 }, (_, index) => ({
  model: index < 50 ? "one bucket" : ["b", "a", "C"][index % 3],
  length: index < 50 ? 5000 : [5000, 20000, null][index % 4],
  item: index % 11,
  measured: index % 7,
  outcome: index < 50 ? "pass" : ["pass", "pass", "fail", "error", "unscored"][index % 5],
  answer: index % 13 === 0 ? "" : index % 3 === 0 ? `100% Needle ${index}` : `Hay ${index}`,
}));

let study;
beforeAll(async () => {
  study = testStudy(database());
  await study.importRows(LOG);
});

const ids = (trials) => trials.map((trial) => trial.id);

async function search(query, step, stopAfter = Infinity) {
  const lines = [];
  const stop = new AbortController();
  const report = (line) => lines.push(line) > stopAfter && stop.abort();
  const page = await searchTrials(study.db, await study.study(), viewOf(query), { report, signal: stop.signal, step });
  return { page, lines, given: lines.flatMap((line) => line.trials) };
}

it.each(SORTS.flatMap((sort) => [`sort=${sort}`, `sort=${sort}&order=desc`]))(
  "pages as the list does: %s",
  async (sort) => {
    let left = LOG.filter((row) => row.answer.includes("Needle")).length;
    for (let cursor = ""; cursor !== null; left -= 15) {
      const query = `q=needle&limit=15&${sort}&cursor=${cursor}`;
      const { page, given } = await search(query, 17);
      expect(page).toEqual({ ...(await study.list(query)), total: left });
      expect(new Set(ids(given)).size).toBe(page.trials.length);
      if (!/item|measured/.test(sort)) expect(given).toEqual(page.trials);
      cursor = page.next;
    }
  },
);

it.each(["q=%25&model=a", "q=hay&outcome=fail", "q=hay&item=3", "only=empty", "q=nowhere", "q=hay&model=none"])(
  "agrees with the list for %s",
  async (query) => expect((await search(query, 7)).page).toEqual(await study.list(query)),
);

it.each([1, 40, 500])("reads every trial once, at most %i in a step", async (step) => {
  const { lines } = await search("q=needle", step);
  const steps = lines.slice(1).map((line, index) => line.searched - lines[index].searched);
  expect(Math.max(...steps)).toBe(Math.min(step, LOG.length));
  expect(lines.at(-1)).toMatchObject({ searched: LOG.length, of: LOG.length, next: null });
});

it.each([3, 100])("goes on from a stop without losing or repeating a match, at limit %i", async (limit) => {
  const { page, lines, given } = await search(`q=needle&limit=${limit}`, 20, 2);
  expect([page, lines.at(-1).searched]).toEqual([null, 40]);
  const rest = await search(`q=needle&cursor=${lines.at(-1).next}`, 20);
  expect(ids([...given, ...rest.given])).toEqual(ids(await study.listAll("q=needle")));
});

it("stops when the reply's reader leaves", async () => {
  const found = await study.study();
  let work;
  const reply = progressResponse(
    (report, signal) => (work = searchTrials(study.db, found, viewOf("q=needle"), { report, signal, step: 1 })),
  );
  const reader = reply.body.getReader();
  await reader.read();
  await reader.cancel();
  expect(await work).toBeNull();
});

it("refuses a damaged cursor before it starts", async () => {
  await expect(prepareSearch(study.db, await study.study(), viewOf("q=a&cursor=abc"))).rejects.toThrow(/cursor/);
});
