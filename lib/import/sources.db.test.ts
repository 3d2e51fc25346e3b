import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { useDatabase } from "@/test/database";
import { describeShared, sharedPath } from "@/test/shared";
import { testStudy } from "@/test/studies";

/** Each source as a whole folder, with the flags that it cannot do without. */
const OPTIONS = {
  "babilong/booydar": {},
  "chroma/chroma-core": {},
  "homemade/melody-ling": { map: { outcome: "contains_score" }, set: { length_unit: "characters" } },
  "homemade/zhs2326": { map: { outcome: "em_first_line" } },
  "inspect/inspect-ai-popularity": {},
  "kamradt/gkamradt-multi-needle": {},
  "kamradt/gkamradt-original": { set: { model: "gpt-4" } },
  "kamradt/sumcache-rouge": {},
  "lm_eval/every-eval-ever": {},
  "longbench_v2/l3gaunt": {},
  "lost_in_the_middle/chenbm4-qa": {},
  "ruler/montehoover-submission": {},
};

/** These take most of a minute each to store, so they go through the same import as a dry run. */
const LARGE = ["babilong/booydar", "kamradt/gkamradt-original", "lost_in_the_middle/chenbm4-qa"];

describeShared("real result files", () => {
  const database = useDatabase();
  const expected = () => JSON.parse(readFileSync(sharedPath("expected/imports.json"), "utf8"));

  it("are all covered", () => expect(Object.keys(OPTIONS).sort()).toEqual(Object.keys(expected()).sort()));

  it.each(Object.keys(OPTIONS))("%s gives its rows and passes", { timeout: 180_000 }, async (source) => {
    const study = testStudy(database());
    const dryRun = LARGE.includes(source);
    const { files, preview } = await study.importPaths([sharedPath(`data/${source}`)], { ...OPTIONS[source], dryRun });
    expect(files.filter(({ status }) => status === "failed")).toEqual([]);
    const [{ n, passed, errors, unscored }] = dryRun ? preview.totals : await study.cells("by=");
    const { rows, graded_rows: graded, passes } = expected()[source];
    expect({ rows: n + errors + unscored, graded: n, passes: passed }).toEqual({ rows, graded, passes: passes ?? 0 });
    if (source !== "kamradt/gkamradt-original") return;
    const claude = preview.cells.filter(({ at }) => at.model === "claude-2.1");
    expect([claude.length, claude.reduce((sum, cell) => sum + cell.passed, 0)]).toEqual([35 * 35, 819]);
  });
});
