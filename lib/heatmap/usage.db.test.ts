import { expect, it } from "vitest";
import { viewSvg } from "@/lib/sharing/figures.service";
import { useDatabase } from "@/test/database";
import { testStudy, viewOf } from "@/test/studies";

const database = useDatabase();

async function usageStudy() {
  const study = testStudy(database());
  const rows = [
    { model: "whole", outcome: "pass", cost: 0.1, latency: 1, item: "a", run_label: "one" },
    { model: "whole", outcome: "pass", cost: 0.2, latency: 2, item: "b", run_label: "one" },
    { model: "whole", outcome: "fail", cost: 0.3, latency: 9, item: "a", run_label: "two" },
    { model: "whole", outcome: "error", latency: 600, run_label: "two" },
    { model: "part", outcome: "pass", cost: 0.1, latency: 4 },
    { model: "part", outcome: "pass" },
    { model: "wrong", outcome: "fail", cost: 0.5 },
    { model: "untold", outcome: "pass" },
    { model: "gpt-4o", outcome: "pass", input_tokens: 1000, output_tokens: 100 },
  ];
  await study.importRows(rows.map((row) => ({ ...row, length: 1000 })));
  return study;
}

it("gives a cell's cost only where every answer has one, and its median latency without failed calls", async () => {
  const study = await usageStudy();
  expect(await study.cells("by=model")).toMatchObject([
    { model: "gpt-4o", cost: 0.0035, costPerPass: 0.0035, costEstimated: true, latencyMedian: null },
    { model: "part", cost: null, costPerPass: null, costMissing: 1, latencyMedian: 4 },
    { model: "untold", cost: null, costPerPass: null, latencyMedian: null },
    { model: "whole", cost: 0.6, costPerPass: 0.3, costEstimated: false, latencyMedian: 2 },
    { model: "wrong", cost: 0.5, costPerPass: null },
  ]);
  expect(await study.cells("by=run&model=whole")).toMatchObject([
    { run: "one", cost: 0.3, latencyMedian: 1.5 },
    { run: "two", cost: 0.3, latencyMedian: 9 },
  ]);
  expect(await study.cells("by=item&model=whole&item=a")).toMatchObject([{ cost: 0.4, latencyMedian: 5 }]);
});

it("draws cost and latency, and says what is estimated or unknown", async () => {
  const study = await usageStudy();
  const cost = await viewSvg(study.db, await study.study(), viewOf("color=cost"));
  expect(cost).toContain("~$0.0035 per right answer, ~$0.0035 in all (estimated from tokens)");
  expect(cost).toContain("cost unknown for 1 of 2 answers");
  expect(cost).toContain(">$0.30<");
  expect(await viewSvg(study.db, await study.study(), viewOf("color=latency"))).toContain("2.0 s median of 3 calls");
});
