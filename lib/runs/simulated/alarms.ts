import { mantelTrend } from "@/lib/core/stats/trend";
import { compactionScore, type Score, settledTools, testOf, trendScore } from "@/lib/transcripts/figures/failures";
import { transcriptOf } from "@/lib/transcripts/transcript";
import { simulatedThread } from "./transcripts";

const added = (scores: Score[]) => scores.reduce((a, b) => ({ u: a.u + b.u, v: a.v + b.v }));

function oneTeam(seed: string, size: number, rot: number) {
  const threads = Array.from({ length: size }, (_, index) => {
    const thread = simulatedThread({ id: `${seed}-${index}`, model: "sim", project: "sim", startedAt: 0, rot });
    const transcript = transcriptOf(thread);
    return { tools: settledTools(transcript), compactions: transcript.compactions };
  });
  const pooled = threads.flatMap(({ tools }) =>
    tools.map(({ context, outcome }) => ({ x: Math.log2(context ?? 1), n: 1, passed: Number(outcome !== "ok") })),
  );
  return {
    byLength: testOf(added(threads.map(({ tools }) => trendScore(tools, "any")))),
    afterCompaction: testOf(added(threads.map(({ tools, compactions }) => compactionScore(tools, compactions, "any")))),
    raw: mantelTrend([pooled]),
  };
}

/** The share of simulated teams, each with `size` transcripts, in which each test finds something at p < 0.05. */
export function alarmRates(teams: number, size: number, rot: number) {
  const results = Array.from({ length: teams }, (_, team) => oneTeam(`${rot}-${size}-${team}`, size, rot));
  const shareOf = (holds: (result: (typeof results)[number]) => boolean) => results.filter(holds).length / teams;
  return {
    rises: shareOf(({ byLength }) => byLength.finding === "rises"),
    falls: shareOf(({ byLength }) => byLength.finding === "falls"),
    afterCompaction: shareOf(({ afterCompaction }) => afterCompaction.finding !== "none"),
    /** A trend in the raw rate, over all tool calls together. */
    raw: shareOf(({ raw }) => raw !== null && raw.p < 0.05),
    /** How often the bounds hold the true odds ratio. */
    covered: shareOf(({ byLength: { oddsRatio } }) => !oddsRatio || (oddsRatio.lower <= rot && rot <= oddsRatio.upper)),
  };
}
