import { expect, it } from "vitest";
import { trustOf } from "@/lib/findings/trust/trust.service";
import { useDatabase } from "@/test/database";
import { describeShared, sharedPath } from "@/test/shared";
import { testStudy, viewOf } from "@/test/studies";
import { addFactor } from "../factors/factors.service";

const database = useDatabase();

it("notices a split between two imports in the preview, the import and the checks, until it is a factor", async () => {
  const tested = testStudy(database());
  const rowsOf = (level, outcome) =>
    Array.from({ length: 20 }, (_, id) => ({ id, model: "m", outcome, server: { level } }));
  const trust = async () => trustOf(tested.db, await tested.study(), viewOf());
  expect((await tested.importRows(rowsOf("fp16", "pass"))).splits).toEqual([]);

  const preview = await tested.importRows(rowsOf("int2", "fail"), { dryRun: true }, "b.jsonl");
  const { splits, notes } = await tested.importRows(rowsOf("int2", "fail"), {}, "b.jsonl");
  expect(notes).toEqual([
    expect.stringMatching(/100% right \(20 of 20\) where it is fp16.*--factor server_level=server.level/),
  ]);
  expect(preview.splits).toEqual(splits);
  expect((await trust()).splits).toEqual(splits);

  await addFactor(database(), await tested.study(), splits[0].factor);
  expect((await tested.cells()).map(({ passed }) => passed)).toEqual([20, 0]);
  expect((await trust()).splits).toEqual([]);
});

describeShared("the paper's logs", () => {
  it("hide no split", async () => {
    const report = await testStudy(database()).importPaths([sharedPath("data/rot-tax")], { dryRun: true });
    expect(report).toMatchObject({ rows: expect.toSatisfy((rows) => rows > 3000), splits: [] });
  });
});
