import { beforeAll, expect, it } from "vitest";
import { useDatabase } from "@/test/database";
import { describeShared, sharedPath } from "@/test/shared";
import { testStudy } from "@/test/studies";
import { matchesOf } from "./phrase";

const database = useDatabase();
const LOG = {
  curly: { answer: "I can’t modify it" },
  straight: { answer: "I CAN'T\r\n\t modify it" },
  unbroken: { answer: "I can`t\u00a0modify “Élan”" },
  other: { answer: "I canst modify, or can't remodify" },
  signs: { answer: "***=(?i) a.c [x] 100% a_b \\d+ ^$ {2} a|b \0 😀" },
  plain: { answer: "abc 100 axb 7 aa" },
  deep: { answer: `${"😀 hay ".repeat(500)}the Zebra ${"hay ".repeat(500)}` },
  failed: { answer: "half an answer", outcome: "error", error: "The model’s  quota ran out" },
};

let study;
beforeAll(async () => {
  study = testStudy(database());
  await study.importRows(Object.entries(LOG).map(([item, row]) => ({ model: "m", item, outcome: "pass", ...row })));
});

const search = async (phrase) => (await study.list(`sort=item&q=${encodeURIComponent(phrase)}`)).trials;

it.each([
  ["can't modify", ["curly", "straight", "unbroken"]],
  ["can’t   modify", ["curly", "straight", "unbroken"]],
  ['"Élan"', ["unbroken"]],
  ["model's quota", ["failed"]],
  ["half an", ["failed"]],
  ["zebra", ["deep"]],
  ...["***=", "(?i)", "a.c", "[x]", "100%", "a_b", "\\d+", "\\", "^$", "{2}", "a|b", "(", "\0 😀"].map((sign) => [
    sign,
    ["signs"],
  ]),
  [".*", []],
  ["a{2}", []],
  ["it's ".repeat(500), []],
])("finds %#, and gives an excerpt in which the page can mark it", async (phrase, items) => {
  const found = await search(phrase);
  expect(found.map(({ item }) => item)).toEqual(items);
  for (const { excerpt } of found) expect(matchesOf(excerpt, phrase)).not.toEqual([]);
});

it("gives only the part of a long answer that holds the match", async () => {
  const [{ excerpt }] = await search("zebra");
  expect(excerpt).toMatch(/^….{10,20}Zebra hay/u);
  expect([...excerpt]).toHaveLength(240);
});

describeShared("the paper's logs", () => {
  it("give the same answers for either apostrophe", async () => {
    const paper = testStudy(database());
    await paper.importPaths([sharedPath("data/rot-tax")]);
    expect((await paper.list("q=can't modify")).total).toBe(119);
    expect((await paper.list("q=can’t modify")).total).toBe(119);
  });
});
