import { expect, it } from "vitest";
import { useDatabase } from "@/test/database";
import { describeShared, sharedPath } from "@/test/shared";
import { testStudy } from "@/test/studies";
import { compareReply } from "./compare.service";

const database = useDatabase();
const MODELS = "a=model:x&b=model:y";

/** One trial for each mark, "+" for a pass, on items 0, 1, … */
const run = (model, marks, fields = {}) =>
  [...marks].map((mark, item) => ({
    model,
    probe: "p",
    length: 1000,
    item,
    seed: 1,
    outcome: mark === "+" ? "pass" : "fail",
    ...fields,
  }));

async function studyOf(...runs) {
  const made = testStudy(database());
  await made.importRows(runs.flat().map((row, id) => ({ id, ...row })));
  return {
    ...made,
    compare: async (query = MODELS) => compareReply(made.db, await made.study(), new URLSearchParams(query)),
  };
}

it("tests the pairs, adjusts over compared cells, and leaves out what one side lacks", async () => {
  const { compare } = await studyOf(
    run("x", "++++++++++"),
    run("y", "--------++"),
    run("x", "+-", { length: 2000 }),
    run("y", "-+", { length: 2000 }),
    run("x", "---", { length: 3000 }),
    run("z", "+"),
  );
  const { a, b, cells, overall, chosen } = await compare("cell=length:2k");
  expect([a.model, b.model]).toEqual(["x", "y"]);
  expect(cells[0]).toMatchObject({ difference: 0.8, method: "mcnemar", significant: true });
  expect(cells[0].mcnemar).toBeCloseTo(2 / 2 ** 8, 10);
  expect(cells[0].adjusted).toBeCloseTo(4 / 2 ** 8, 10);
  expect(cells[0].fisher).toBeCloseTo((2 * 66) / 184756, 10);
  expect(cells.slice(1).map((cell) => cell.difference)).toEqual([0, null]);
  expect(overall).toMatchObject([{ a: { n: 12 }, b: { n: 12 }, leftOut: { a: 3, b: 0 } }]);
  expect(chosen.differing.map((pair) => [pair.a.item, pair.b.item, pair.a.outcomes.reviewed])).toEqual([
    ["1", "1", "fail"],
    ["0", "0", "pass"],
  ]);
  expect((await compare(`${MODELS}&by=`)).cells).toMatchObject([{ a: { n: 12, passed: 11 } }]);
});

const hash = (context_hash) => ({ context_hash });
it.each([
  ["equal hashes", [hash("h")], [hash("h")], { pairs: 1, hashed: 1 }],
  ["a hash on one side", [hash("h")], [{}], { pairs: 1, hashed: 0 }],
  ["hashes that disagree", [hash("h")], [hash("g")], { pairs: 0, conflicts: 2 }],
  ["one hash of two that agrees", [hash("h"), hash("g"), {}], [hash("g"), {}], { pairs: 1, conflicts: 3 }],
  ["expected answers that disagree", [{ gold: "1" }], [{ gold: "2" }], { pairs: 0, conflicts: 2 }],
  ["other seeds", [{}], [{ seed: 2 }], { pairs: 0 }],
  ["repeats", [{}, {}, {}], [{}, {}], { pairs: 1, coveredA: 3, coveredB: 2 }],
  ["no item", [{ item: null }], [{ item: null }], { pairs: 0 }],
  ["no item but a hash", [{ item: null, ...hash("h") }], [{ item: null, ...hash("h") }], { pairs: 1 }],
  ["no seed", [{ seed: null }], [{ seed: null }], { pairs: 1 }],
  ["no seed, repeated", [{ seed: null }, { seed: null }], [{ seed: null }], { pairs: 0 }],
  ["an error", [{}], [{ outcome: "error" }, { item: 9 }], { pairs: 0 }],
])("pairs only the same context: %s", async (_, a, b, paired) => {
  const { compare } = await studyOf(...a.map((each) => run("x", "+", each)), ...b.map((each) => run("y", "-", each)));
  expect((await compare()).overall).toMatchObject([{ paired }]);
});

it("pairs two lengths by item, and finds a cell its counterpart", async () => {
  const { compare } = await studyOf(run("x", "++"), run("x", "+-", { length: 2000 }));
  const { b, chosen } = await compare("a=model:x,length:1k");
  expect(b).toMatchObject({ model: "x", length: 2000 });
  expect(chosen.figures).toMatchObject([{ difference: 0.5, method: "mcnemar", paired: { pairs: 2, onlyA: 1 } }]);
  expect(chosen.failures.b).toHaveLength(1);
});

it("keeps controls and units apart", async () => {
  const kinds = [{}, { mode: "absent" }, { length_unit: "characters" }];
  const { compare } = await studyOf(...kinds.flatMap((kind) => [run("x", "+", kind), run("y", "-", kind)]));
  const { cells, overall } = await compare(`${MODELS}&mode=present&mode=absent&by=`);
  expect([cells, overall].map((list) => list.map((cell) => cell.a.n))).toEqual([
    [1, 1, 1],
    [1, 1, 1],
  ]);
});

it("compares two studies, and follows a change in the second", async () => {
  const one = await studyOf(run("x", "++"));
  const other = await studyOf(run("x", "-", { simulated: true }));
  const compare = () => one.compare(`with=${other.slug}`);
  expect(await compare()).toMatchObject({
    simulated: true,
    a: { simulated: false },
    overall: [{ paired: { pairs: 1 } }],
  });
  await other.importRows(run("x", "-", { item: 1, id: "late", simulated: true }), {}, "more.jsonl");
  expect((await compare()).overall[0].paired.onlyA).toBe(2);
});

it("names what it cannot compare", async () => {
  const { compare } = await studyOf(run("x", "+"), run("y", "+"));
  await expect(compare("a=model:x&b=all")).rejects.toThrow("same trials");
  await expect(compare("a=colour:red")).rejects.toThrow('Cannot use "a"');
  await expect(compare("with=nowhere")).rejects.toThrow('no study "nowhere"');
  expect((await compare("a=model:x&b=model:q")).notices[0]).toContain('Side B: This study has no model "q"');
});

it("pairs by item where the sides share no length, whatever the seeds and hashes", async () => {
  const { compare } = await studyOf(
    run("x", "++++++-", { probe: "focused", length: 200, context_hash: "f" }),
    run("x", "+", { probe: "focused", length: 500, item: 7 }),
    run("x", "------++", { probe: "full", length: 100_000, seed: 2, context_hash: "g" }),
  );
  const { a, b } = await compare("length=200&length=100k");
  expect([a.probe, b.probe].sort()).toEqual(["focused", "full"]);
  const { pairedBy, cells, notices } = await compare("a=probe:focused&b=probe:full");
  expect(pairedBy).toBe("item");
  expect(cells).toMatchObject([{ difference: 5 / 8, paired: { pairs: 8, onlyA: 6, onlyB: 1 } }]);
  expect(cells[0].mcnemar).toBeCloseTo((2 * 8) / 2 ** 7, 10);
  expect(notices).toEqual([expect.stringContaining("paired by item")]);
});

it("compares lengths that share no item only in bands", async () => {
  const { compare } = await studyOf(
    run("x", "++", { length: 9000, item: null }),
    run("y", "+-", { length: 15_000, item: null }),
  );
  expect(await compare()).toMatchObject({
    overall: [{ difference: null }],
    notices: [expect.stringContaining("no length in common")],
  });
  expect((await compare(`${MODELS}&by=length_band`)).cells).toMatchObject([
    { length_band: "8000-16000", difference: 0.5 },
  ]);
});

it("compares two runs, and suggests the last two", async () => {
  const { compare, importRows } = await studyOf(run("x", "++++"));
  await importRows(run("x", "+---"), { run: "a", runAt: "2999-01-02" });
  await importRows(run("x", "++--"), { run: "b", runAt: "2999-01-01" });
  for (const query of ["", "a=run:latest&b=run:b"]) {
    expect(await compare(query)).toMatchObject({
      a: { run: "a" },
      b: { run: "b" },
      overall: [{ difference: -0.25, paired: { pairs: 4, onlyB: 1 } }],
    });
  }
});

describeShared("Chroma's results", () => {
  it("compares focused against full context, question by question", async () => {
    const chroma = testStudy(database());
    await chroma.importPaths([sharedPath("data/chroma/chroma-core")]);
    const query = new URLSearchParams("a=probe:longmemeval_focused&b=probe:longmemeval_full");
    const [cell] = (await compareReply(chroma.db, await chroma.study(), query)).cells;
    expect(cell).toMatchObject({
      a: { passed: 267, n: 306 },
      b: { passed: 191, n: 306 },
      method: "mcnemar",
      paired: { pairs: 306 },
    });
    expect(cell.paired.onlyA - cell.paired.onlyB).toBe(267 - 191);
  });
});

it("ends in a sentence that says whether the difference is real", async () => {
  const said = async (a, b) => (await (await studyOf(run("x", a), run("y", b))).compare()).overall[0].sentence;
  expect(await said("--------++", "++++++++++")).toBe("The difference is real: B is 80 points better than A.");
  expect(await said("+".repeat(24), "+".repeat(24))).toBe(
    "Too few trials to tell: A could be up to 14 points better or up to 14 points worse than B.",
  );
  expect(await said("+".repeat(120), "+".repeat(120))).toMatch(/^There is no difference that matters.* 3.1 points/);
});

async function acrossStudies(rows, options, otherOptions) {
  const [one, other] = [testStudy(database()), testStudy(database())];
  await one.importRows(rows, options);
  await other.importRows(rows, otherOptions);
  return compareReply(one.db, await one.study(), new URLSearchParams({ with: other.slug }));
}

function expectNoVerdict({ overall, cells, notices }, reason) {
  expect(notices).toContainEqual(expect.stringMatching(reason));
  for (const contrast of [...overall, ...cells]) {
    expect(contrast.unlike).toEqual([expect.stringMatching(reason)]);
    expect(contrast.sentence).toContain("not like for like");
    expect(contrast.significant).not.toBe(true);
  }
}

const rowsOf = (fields) =>
  Array.from({ length: 60 }, (_, item) => ({ model: "x", length: 1000, item, ...fields(item) }));

it("calls no difference real between two pass marks", async () => {
  const graded = rowsOf((item) => ({ score: 1 + (item % 10) }));
  expectNoVerdict(await acrossStudies(graded, { passMark: 3 }, { passMark: 9 }), /A passes at 3 on 1–10.* 9 on 1–10/);
  expect((await acrossStudies(graded, { passMark: 3 }, { passMark: 3 })).overall[0].unlike).toEqual([]);
});

it("calls no difference real between two rules for empty answers", async () => {
  const answered = rowsOf((item) => (item % 2 ? { answer: "yes", outcome: "pass" } : { answer: "", outcome: "fail" }));
  expectNoVerdict(await acrossStudies(answered, { emptyAsError: true }, {}), /empty answers/);
});

it("calls no difference real between two probes, and names those that one side lacks", async () => {
  const { compare } = await studyOf(run("x", "++++++++++"), run("x", "----------", { probe: "q" }), run("y", "+"));
  expectNoVerdict(await compare("a=model:x,probe:p&b=probe:q"), /different probes/);
  expect((await compare()).notices).toEqual([expect.stringMatching(/left out: q\.$/)]);
});
