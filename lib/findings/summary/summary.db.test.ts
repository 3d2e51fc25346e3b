import { readFileSync } from "node:fs";
import { beforeAll, expect, it } from "vitest";
import { near } from "@/test/close";
import { useDatabase } from "@/test/database";
import { describeShared, sharedPath } from "@/test/shared";
import { testStudy, viewOf } from "@/test/studies";
import { summaryReply } from "./summary.service";

const database = useDatabase();

describeShared("the summary of the paper's logs", () => {
  let paper;
  const reply = async (query) => summaryReply(paper.db, await paper.study(), viewOf(query));
  beforeAll(async () => {
    paper = testStudy(database());
    await paper.importPaths([sharedPath("data/rot-tax")]);
  });

  it("matches the reference at each target", async () => {
    const { summariesRescored } = JSON.parse(readFileSync(sharedPath("expected/decisions.json"), "utf8"));
    expect(summariesRescored).toHaveLength(2);
    for (const expected of summariesRescored)
      expect(await reply(`verdict=rescored&target=${expected.target * 100}`)).toMatchObject(near(expected));
  });

  it("says what the paper found, and that the models cannot be ranked", async () => {
    const { sentence, notices } = await reply("");
    expect(sentence).toBe(
      "gpt-5.5 and gpt-5.4 hold to 150k tokens, within about 3 points. gpt-5.4-mini gets worse with length on counting, from 93% to 83% (safe up to 20k tokens). claude-sonnet-4-6 has too few trials to show 90%.",
    );
    expect(notices).toEqual([expect.stringContaining("not all given the same probes")]);
  });
});
