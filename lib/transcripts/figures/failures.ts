import { groupBy } from "@/lib/core/group";
import { scoreOf, trendOf } from "@/lib/core/stats/trend";
import { type Compaction, isFailure, type Transcript } from "../types";

// Long transcripts tend to be hard tasks, late calls use other tools than early ones, and failures come in bursts. So
// a tool call is compared only with others of its thread and tool, and only if the one before it did not fail.

export const FAILURE_KINDS = ["any", "exit", "error"] as const;
export type FailureKind = (typeof FAILURE_KINDS)[number];

/** A tool call that is known to have worked or failed. */
export interface Settled {
  /** Among all the thread's tool calls. */
  place: number;
  name: string;
  outcome: "ok" | "error" | "exit";
  context: number | null;
  afterFailure: boolean;
}

export function settledTools({ toolCalls, calls }: Pick<Transcript, "toolCalls" | "calls">): Settled[] {
  const settled: Settled[] = [];
  for (const [place, { name, outcome, call }] of toolCalls.entries()) {
    if (outcome !== "ok" && outcome !== "error" && outcome !== "exit") continue;
    const context = call === null ? null : (calls[call]?.context ?? null);
    settled.push({ place, name, outcome, context, afterFailure: isFailure(settled.at(-1)?.outcome ?? "ok") });
  }
  return settled;
}

const failsAs = (kind: FailureKind, { outcome }: Settled) => (kind === "any" ? outcome !== "ok" : outcome === kind);

/** Mantel's U and V, which add up over threads. */
export interface Score {
  u: number;
  v: number;
}

/** Multiples of this add and subtract without rounding, so that a running sum equals a recount. */
const GRAIN = 2 ** -36;
const grained = (value: number) => Math.round(value / GRAIN) * GRAIN;

const counted = (tools: Settled[]) => tools.filter(({ afterFailure }) => !afterFailure);

/** One stratum for each group and tool. */
function scoreByTool(groups: { tool: Settled; x: number }[][], kind: FailureKind): Score {
  const score = { u: 0, v: 0 };
  for (const stratum of groups.flatMap((group) => [...groupBy(group, ({ tool }) => tool.name).values()])) {
    if (!stratum.some(({ tool }) => failsAs(kind, tool))) continue;
    const [u, v] = scoreOf(stratum.map(({ tool, x }) => ({ x, n: 1, passed: Number(failsAs(kind, tool)) })));
    score.u += u;
    score.v += v;
  }
  return { u: grained(score.u), v: grained(score.v) };
}

/** Failures against log2 of the context, within each tool. */
export function trendScore(tools: Settled[], kind: FailureKind): Score {
  const points = counted(tools).flatMap((tool) => (tool.context === null ? [] : { tool, x: Math.log2(tool.context) }));
  return scoreByTool([points], kind);
}

export const AROUND_COMPACTION = 20;

/** The tool calls on both sides of each compaction that has some on both. Neither side reaches past another compaction. */
function sidesOf(tools: Settled[], compactions: Compaction[], skipped = 0) {
  let passed = 0;
  const stretches = groupBy(tools, ({ place }) => {
    while ((compactions[passed]?.toolCallsBefore ?? Infinity) <= place) passed++;
    return passed;
  });
  return compactions.flatMap((_, index) => {
    const earlier = stretches.get(index) ?? [];
    const before = earlier.slice(0, earlier.length - skipped).slice(-AROUND_COMPACTION);
    const after = stretches.get(index + 1)?.slice(0, AROUND_COMPACTION);
    return before.length > 0 && after ? { before, after } : [];
  });
}

/**
 * The tool calls after each compaction against those before it, within each tool, and their unadjusted counts.
 *
 * Two details keep false alarms near 5%. The test takes its 20 from the calls that count, or a failure would shrink its
 * own side. And it skips the last of those before the compaction, which is a failure too often: a failure stays the
 * last to count for as long as its burst goes on.
 */
export function compactionScore(tools: Settled[], compactions: Compaction[], kind: FailureKind) {
  const groups = sidesOf(counted(tools), compactions, 1).map(({ before, after }) => [
    ...before.map((tool) => ({ tool, x: 0 })),
    ...after.map((tool) => ({ tool, x: 1 })),
  ]);
  const raw = sidesOf(tools, compactions);
  const before = raw.flatMap((sides) => sides.before);
  const after = raw.flatMap((sides) => sides.after);
  return {
    ...scoreByTool(groups, kind),
    compactions: raw.length,
    before: before.length,
    failedBefore: before.filter((tool) => failsAs(kind, tool)).length,
    after: after.length,
    failedAfter: after.filter((tool) => failsAs(kind, tool)).length,
  };
}

export interface Test {
  finding: "rises" | "falls" | "none";
  /** Null where no stratum has both a failure and a success, at different x. */
  z: number | null;
  p: number | null;
  /** What one step of x multiplies the odds of a failure by, with 95% bounds. */
  oddsRatio: { estimate: number; lower: number; upper: number } | null;
}

const ALPHA = 0.05;
const Z_95 = 1.959963984540054;
/** Little data can give a ratio that no number holds. */
const MOST_LOG_ODDS = 20;

/** The odds ratio is Peto's one-step estimate, exp(U / V), so its bounds exclude 1 just when the test finds a trend. */
export function testOf({ u = 0, v = 0 }: Partial<Score>): Test {
  const trend = trendOf(u, v);
  if (!trend) return { finding: "none", z: null, p: null, oddsRatio: null };
  const at = (z: number) => Math.exp(Math.min(MOST_LOG_ODDS, u / v + z / Math.sqrt(v)));
  return {
    finding: trend.p >= ALPHA ? "none" : trend.z > 0 ? "rises" : "falls",
    ...trend,
    oddsRatio: { estimate: at(0), lower: at(-Z_95), upper: at(Z_95) },
  };
}
