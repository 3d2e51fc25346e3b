import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { demoRows } from "@/lib/runs/simulated/demo";
import { near } from "@/test/close";
import { useDatabase } from "@/test/database";
import { describeShared, sharedPath } from "@/test/shared";
import { testStudy, viewOf } from "@/test/studies";
import { findingsOf, itemModelsOf } from "./findings.service";
import { findingJson } from "./json";
import { verdictSentence } from "./sentences";

const database = useDatabase();

async function findings(tested, query = "") {
  const view = viewOf(query);
  const study = await tested.study();
  const itemModelOf = await itemModelsOf(tested.db, study, view);
  const all = await findingsOf(tested.db, study, view);
  return all.map((series) => findingJson(series, view.verdict, itemModelOf(series.at)));
}

function trialsOf(fields, passed, n) {
  return Array.from({ length: n }, (_, index) => ({ model: "m", probe: "p", ...fields, outcome: index < passed }));
}

async function findingsOfRows(rows) {
  const tested = testStudy(database());
  await tested.importRows(rows);
  return findings(tested);
}

describeShared("against the reference findings", () => {
  const reference = (name) => JSON.parse(readFileSync(sharedPath(`expected/${name}.json`), "utf8"));
  const fieldsOf = (expected, found) => Object.fromEntries(Object.keys(expected).map((name) => [name, found[name]]));

  it("matches the paper's 21 series under both verdicts, whatever the filter", async () => {
    const paper = testStudy(database());
    await paper.importPaths([sharedPath("data/rot-tax")]);
    const { findingsLogged, findingsRescored } = reference("rot-tax");
    for (const [verdict, series] of Object.entries({ logged: findingsLogged, rescored: findingsRescored })) {
      expect(await findings(paper, `verdict=${verdict}`)).toHaveLength(21);
      for (const expected of series) {
        const [found] = await findings(paper, `verdict=${verdict}&model=${expected.model}&probe=${expected.probe}`);
        expect(fieldsOf(expected, found)).toEqual(near(expected));
      }
    }
    const [counting, steady] = await findings(paper, "model=gpt-5.4-mini&probe=B2&probe=C2");
    expect(counting.sentence).toBe(
      "It gets worse with length, from 93% at 5k to 83% at 150k, mostly when the fact is far from the question.",
    );
    expect(counting.itemModel.slope).toBeCloseTo(reference("decisions").itemModel[0].slope, 3);
    expect(steady.itemModel).toBeNull();
  });

  it("finds no trend among lengths within 0.4% of each other", async () => {
    const tested = testStudy(database());
    await tested.importPaths([sharedPath("cases/near-equal-lengths")]);
    expect(await findings(tested)).toMatchObject([{ finding: null, n: 200, anchorTrend: null, pooledTrend: null }]);
  });

  it("gives each made-up series its finding", async () => {
    for (const { lengths, trialsPerCell, passes, expected } of [
      ...reference("statistics").series,
      ...reference("decisions").series,
    ]) {
      const [found] = await findingsOfRows(
        Object.entries(passes).flatMap(([position, counts]) =>
          lengths.flatMap((length, index) => trialsOf({ position, length }, counts[index], trialsPerCell)),
        ),
      );
      expect(fieldsOf(expected, found)).toEqual(near(expected));
    }
  });
});

it("finds each behaviour planted in the demo", async () => {
  const demo = testStudy(database());
  await demo.importRows([...demoRows()]);
  const all = await findings(demo);
  const of = (model, probe = "A") => all.find((series) => series.model === model && series.probe === probe);
  expect(of("sim-steady")).toMatchObject({ finding: "flat", positionEffect: false });
  expect(of("sim-rotting").finding).toBe("rot");
  expect(of("sim-lost-middle")).toMatchObject({ finding: "declines", positionEffect: true });
  expect(of("sim-curly", "C").byVerdict).toEqual({ logged: "declines", rescored: "flat", reviewed: "flat" });
  expect(all[0].finding).toBe("rot");
});

it("takes 100% alone for the end, ranks words, and ignores items that do not recur", async () => {
  const falling = (fields, lengths) =>
    lengths.flatMap((length, index) => trialsOf({ ...fields, length }, 40 - 15 * index, 40));
  const [atEnd] = await findingsOfRows(falling({ position: 100 }, [0, 1000, 4000]));
  const [nearEnd] = await findingsOfRows(
    falling({ position: 99 }, ["short", "medium", "long"]).map((row, item) => ({ ...row, item })),
  );
  expect(atEnd.finding).toBe("rot");
  expect(nearEnd).toMatchObject({
    finding: "declines",
    anchorTrend: null,
    drop: { length: "long" },
    pooledTrend: near({ z: atEnd.pooledTrend.z }),
  });
});

it("has no finding for one length, and a new one as soon as a second is imported", async () => {
  const tested = testStudy(database());
  await tested.importRows([
    ...trialsOf({ length: 1000 }, 80, 80),
    { model: "m", probe: "p", length: 9000, outcome: "error" },
  ]);
  expect(await findings(tested)).toMatchObject([
    { finding: null, drop: null, sentence: expect.stringContaining("One length") },
  ]);
  await tested.importRows(trialsOf({ length: 2000 }, 80, 80), {}, "more.jsonl");
  expect(await findings(tested)).toMatchObject([{ finding: "flat" }]);
});

it("finds no disagreement with a log that gave no outcomes, and quotes the lowest length for a fall", async () => {
  const answered = (length, right, n) =>
    Array.from({ length: n }, (_, index) => ({
      model: "m",
      probe: "B2",
      length,
      gold: "2",
      answer: index < right ? "2" : "3",
    }));
  const tested = testStudy(database());
  await tested.importRows([...answered(5000, 90, 100), ...answered(20_000, 2, 2), ...answered(150_000, 65, 100)]);
  const [series] = await findingsOf(tested.db, await tested.study(), viewOf());
  expect(findingJson(series, "reviewed", null).sentence).toMatch(/worse with length, from 90% at 5k to 65% at 150k/);
  expect(verdictSentence(series)).toBeNull();
  expect((await tested.list("only=changed")).total).toBe(0);
});
