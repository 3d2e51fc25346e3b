import { expect, it } from "vitest";
import { useDatabase } from "@/test/database";
import { testStudy } from "@/test/studies";
import { changeStudyGrading, studyPrices } from "./grading.service";

const database = useDatabase();
const call = { outcome: "pass", length: 1000, input_tokens: 1_000_000, output_tokens: 500_000 };

async function pricedStudy() {
  const study = testStudy(database());
  await study.importRows([
    { ...call, model: "gpt-4o" },
    { ...call, model: "gpt-4o", cost: 1 },
    { ...call, model: "ours" },
    { ...call, model: "sim-a", simulated: true },
    { model: "untold", outcome: "pass", length: 1000 },
  ]);
  const price = async (prices) => changeStudyGrading(database(), await study.study(), { prices }, "a");
  const costs = async () => Object.fromEntries((await study.cells("by=model")).map(({ model, cost }) => [model, cost]));
  return { study, price, costs };
}

it("estimates from the list, follows the team's price with no new import, and goes back", async () => {
  const { study, price, costs } = await pricedStudy();
  const listed = { "gpt-4o": 8.5, ours: null, "sim-a": null, untold: null };
  expect(await costs()).toEqual(listed);
  await price({ "gpt-4o": { input: 1, output: 2 }, ours: { input: 0, output: 1 } });
  expect(await costs()).toEqual({ ...listed, "gpt-4o": 3, ours: 0.5 });
  await study.importRows([{ ...call, model: "ours", item: "later" }], {}, "later.jsonl");
  expect(await costs()).toMatchObject({ ours: 1 });
  expect(await price({ "gpt-4o": null, ours: null })).not.toHaveProperty("prices");
  expect(await costs()).toEqual(listed);
});

it("offers a price only where it would change a cost, and refuses one for a mistyped name", async () => {
  const { study, price } = await pricedStudy();
  expect(await studyPrices(study.db, await study.study())).toEqual([
    { model: "gpt-4o", estimated: 1, unknown: 0, listed: { input: 2.5, output: 10 }, own: null },
    { model: "ours", estimated: 0, unknown: 1, listed: null, own: null },
  ]);
  await expect(price({ gpt4o: { input: 1, output: 1 } })).rejects.toThrow('no real model "gpt4o"');
});
