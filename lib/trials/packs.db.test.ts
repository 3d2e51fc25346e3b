import { sql } from "drizzle-orm";
import { beforeAll, expect, it } from "vitest";
import { actOnFlag, raiseFlag } from "@/lib/review/flags.service";
import { useDatabase } from "@/test/database";
import { testStudy, viewOf } from "@/test/studies";
import { packStudy } from "./packing.queries";
import { listOrSearch, searchTrials } from "./search.service";

const database = useDatabase();
const TEXTS = [
  "100% Needle",
  "I can’t\n\t modify",
  "ÉTÉ à Işık",
  "été",
  "nul\0here",
  "日本語の答え",
  "",
  "hay",
  "needle\\",
];
const rowOf = (index) => ({
  id: `t${index}`,
  model: ["b", "a"][index % 2],
  item: index % 11,
  outcome: ["pass", "pass", "fail", "error", "pass"][index % 5],
  answer: index === 7 ? `${"long ".repeat(7000)}needle` : TEXTS[index % TEXTS.length],
  ...(index % 5 === 3 && { error: "Timed out" }),
});
const rows = (from, to) => Array.from({ length: to - from }, (_, at) => rowOf(from + at));

let study;
beforeAll(async () => {
  study = testStudy(database());
  await study.importRows(rows(0, 90));
});

async function search(query, stopAfter = Infinity) {
  const lines = [];
  const stop = new AbortController();
  const report = (line) => lines.push(line) > stopAfter && stop.abort();
  const options = { report, signal: stop.signal, step: 40, packedAbove: 0 };
  return { page: await searchTrials(study.db, await study.study(), viewOf(query), options), lines };
}

async function expectAsListed(query) {
  expect((await search(query)).page, query).toEqual(await study.list(query));
}

async function packedTrials() {
  const { id } = await study.study();
  const [{ trials }] = await study.db.execute(
    sql`select sum(trials)::int as trials from answer_packs where study_id = ${id}`,
  );
  return trials;
}

it("finds what the list finds, and packs each trial once however many search at a time", async () => {
  const listed = await listOrSearch(study.db, await study.study(), viewOf("q=needle"), 0);
  expect([listed, await packedTrials()]).toEqual([await study.list("q=needle"), null]);
  await Promise.all([expectAsListed("q=needle"), expectAsListed("q=needle"), expectAsListed("q=e&limit=2")]);
  await packStudy(study.db, (await study.study()).id);
  expect(await packedTrials()).toBe(90);
  const phrases = [
    "NEEDLE",
    "%",
    "e\\",
    "can't modify",
    "été",
    "ışık",
    "l\0h",
    "本語の答",
    "timed  OUT",
    "hay timed",
    "hayhay",
    "zebra",
  ];
  for (const phrase of phrases) await expectAsListed(`q=${encodeURIComponent(phrase)}&limit=4`);
  for (const rest of ["item=3", "outcome=fail&model=a", "only=empty"]) await expectAsListed(`q=e&limit=3&${rest}`);
});

it.each(["sort=model", "order=desc", "sort=item"])("pages as the list does: %s", async (sort) => {
  let left = (await study.list("q=needle")).total;
  for (let cursor = ""; cursor !== null; left -= 8) {
    const query = `q=needle&limit=8&${sort}&cursor=${cursor}`;
    const { page } = await search(query);
    expect(page).toEqual({ ...(await study.list(query)), total: left });
    expect(await listOrSearch(study.db, await study.study(), viewOf(query), 0)).toEqual(await study.list(query));
    cursor = page.next;
  }
});

it("goes on from a stop without losing or repeating a match", async () => {
  const { page, lines } = await search("q=needle", 2);
  const rest = await search(`q=needle&cursor=${lines.at(-1).next}`);
  expect(page).toBeNull();
  expect([...lines.flatMap((line) => line.trials), ...rest.page.trials]).toEqual((await study.list("q=needle")).trials);
});

async function uphold(trialId, proposed) {
  const { id } = await raiseFlag(study.db, await study.study(), trialId, { proposed, reason: "why", author: "a" });
  await actOnFlag(study.db, await study.study(), id, { type: "uphold", author: "b", note: "" });
}

it("follows an import, and two trials that swap buckets", async () => {
  await study.importRows(rows(90, 120));
  await expectAsListed("q=needle");
  const [passed] = (await study.list("q=needle&model=a&outcome=pass")).trials;
  const [failed] = (await study.list("q=hay&model=a&outcome=fail")).trials;
  await uphold(passed.id, "fail");
  await uphold(failed.id, "pass");
  await expectAsListed("q=needle&outcome=fail");
  await expectAsListed("q=needle");
  expect(await packedTrials()).toBe(120);
});
