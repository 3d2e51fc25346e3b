import { readFileSync } from "node:fs";
import { beforeAll, expect, it } from "vitest";
import { useDatabase } from "@/test/database";
import { describeShared, sharedPath } from "@/test/shared";
import { testStudy } from "@/test/studies";

describeShared("the paper's logs", () => {
  const database = useDatabase();
  const expected = () => JSON.parse(readFileSync(sharedPath("expected/rot-tax.json"), "utf8"));
  let paper;
  let report;
  beforeAll(async () => {
    paper = testStudy(database());
    report = await paper.importPaths([sharedPath("data/rot-tax")]);
  });

  it("gives 3,550 trials, and none on a second import", async () => {
    expect(report.added).toBe(3550);
    const again = await paper.importPaths([sharedPath("data/rot-tax")]);
    expect(again).toMatchObject({ added: 0, existing: 3550 });
  });

  it.each([
    ["logged", "cellsLogged"],
    ["rescored", "cellsRescored"],
  ])("matches all 195 cells as %s", async (verdict, key) => {
    const cells = await paper.cells(`verdict=${verdict}`);
    expect(cells).toHaveLength(195);
    for (const { lower, upper, ...counts } of expected()[key]) {
      expect(cells).toContainEqual(
        expect.objectContaining({ ...counts, lower: expect.closeTo(lower, 8), upper: expect.closeTo(upper, 8) }),
      );
    }
  });

  it("changes exactly 159 outcomes, all of them refusals that were logged as failures", async () => {
    const changed = await paper.listAll("only=changed&mode=present&mode=absent");
    expect(changed).toHaveLength(159);
    expect(
      new Set(changed.map(({ condition, outcomes }) => `${condition.probe} ${outcomes.logged} ${outcomes.rescored}`)),
    ).toEqual(new Set(["C fail pass"]));
  });

  it("gives the paper's tables 2 and 3", async () => {
    const table = async (probes) =>
      (await paper.cells(`by=model&${probes.map((probe) => `probe=${probe}`).join("&")}`)).map((cell) => [
        cell.model,
        cell.accuracy.toFixed(3),
        cell.n,
      ]);
    expect(await table(["A", "B", "C"])).toEqual([
      ["claude-sonnet-4-6", "1.000", 100],
      ["gpt-5.4", "1.000", 600],
      ["gpt-5.5", "1.000", 600],
    ]);
    expect(await table(["A2", "B2", "C2"])).toEqual([
      ["claude-sonnet-4-6", "1.000", 50],
      ["gpt-5.4-mini", "0.943", 840],
      ["gpt-5.5", "1.000", 100],
    ]);
  });

  it("gives table 4", async () => {
    const cells = await paper.cells("by=length&model=gpt-5.4-mini&probe=B2");
    expect(cells.map((cell) => cell.accuracy.toFixed(3))).toEqual(["0.931", "0.903", "0.833", "0.833", "0.833"]);
  });

  it("keeps the controls apart, even when asked to pool them", async () => {
    expect(await paper.cells("by=&mode=present&mode=absent")).toMatchObject([
      { mode: "present", n: 2480, passed: 2432 },
      { mode: "absent", n: 1070, passed: 0 },
    ]);
  });

  it("lets the logged outcome stand for probe B, which has no gold", async () => {
    const [{ id }] = (await paper.list("probe=B&limit=1")).trials;
    const trial = await paper.trial(id);
    expect(trial.decisions.at(-1).outcome).toBe("unscored");
    expect(trial.outcomes.rescored).toBe("pass");
  });
});
