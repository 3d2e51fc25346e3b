import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { PriceList, sameModel } from "@/lib/core/price-list";
import { near } from "@/test/close";
import { transcriptOf } from "../transcript";
import { figuresOf } from "./figures";
import { parseTranscriptView, PLAIN_VIEW, TAB_NAMES, transcriptsLink } from "./params";
import { periodsCovering, periodsHolding } from "./periods";
import { lanesOf, rulesOf } from "./picture";
import { addSums, listedWith, sumsOf } from "./sums";
import { beyondNotes, compactionSentence, failureSentence, habitLines, workSentence } from "./words";

const prices = await PriceList.load();

const at = Date.UTC(2026, 3, 1);
const call = (context, rest = {}) => ({
  type: "call",
  at,
  model: "m",
  context,
  cacheRead: 0,
  cacheWrite: 0,
  output: 0,
  cost: null,
  ...rest,
});
const tool = (outcome, name = "bash", size = 10) => ({ type: "tool", at, name, outcome, size });
const step = (context, ...rest) => [call(context), tool(...rest)];
const compaction = (trigger = "auto") => ({ type: "compaction", at, trigger, stated: null });
const transcript = (events, rest = {}) =>
  transcriptOf({
    id: "t",
    agent: "a",
    parent: null,
    forkedFrom: null,
    window: null,
    simulated: false,
    events: events.flat(),
    ...rest,
  });
const figures = (transcripts, view = {}, safe = null) =>
  figuresOf(
    transcripts.reduce((all, each) => addSums(all, sumsOf(each, prices)), {}),
    { ...PLAIN_VIEW, ...view },
    safe,
  );

describe("failures", () => {
  // x = 10, 11, 12, 13 and y = 0, 0, 0, 1: U = 1.5, and V = 5 × 1 × 3 / (4 × 3) = 1.25.
  const rising = [step(1024, "ok"), step(2048, "ok"), step(4096, "ok"), step(8192, "exit")];
  const z = 1.5 / Math.sqrt(1.25);
  const trend = (...threads) => figures(threads.map((events) => transcript(events))).failures.byLength;

  it("are tested against log2 of the context, summed over threads, with exits apart", () => {
    expect(trend(rising).any).toMatchObject(
      near({ finding: "none", z, p: 0.17971249, oddsRatio: { estimate: Math.exp(1.2) } }),
    );
    expect(trend(rising, rising, rising)).toMatchObject({
      any: { finding: "rises", z: near(z * Math.sqrt(3)) },
      exit: { finding: "rises" },
      error: { finding: "none", z: null, p: null },
    });
  });

  it("leave out a call after a failure, a stopped call, and other tools' strata", () => {
    const rest = [
      step(9000, "stopped"),
      step(9500, "exit"),
      step(9600, "ok"),
      step(9700, "unknown"),
      step(9800, "ok", "read"),
    ];
    expect(trend([...rising, ...rest]).any.z).toEqual(near(z));
    expect(figures([transcript([...rising, ...rest])]).failures).toMatchObject({
      n: 7,
      failed: 2,
      exits: 2,
      leftOut: 2,
    });
  });

  it("are not blamed on length when only the long thread, or only the late tool, fails", () => {
    const short = [step(1000, "ok"), step(2000, "ok")];
    expect(trend(short, [step(90_000, "error")], [...short, step(90_000, "error", "edit")]).any.z).toBeNull();
  });

  it("are compared over the 20 tool calls on each side of a compaction", () => {
    const oks = (count) => Array.from({ length: count }, () => step(5000, "ok"));
    const events = [
      step(5000, "error"),
      ...oks(25),
      step(5000, "error"),
      ...oks(5),
      compaction(),
      ...oks(20),
      step(5000, "error"),
    ];
    const result = figures([transcript(events)]);
    // One failure among 20 and 20: U = −1/2, and V = 1/4.
    expect(result.failures.afterCompaction.any).toMatchObject({
      z: near(-1),
      before: { failed: 1, n: 20 },
      after: { failed: 0, n: 20 },
    });
    expect(compactionSentence(result)).toMatch(/^Too few failures around 1 compaction/);
  });

  it("say how large an effect could still hide, and never reassure without data", () => {
    const said = (...threads) => failureSentence(figures(threads.map((events) => transcript(events))));
    expect(said(rising)).toMatch(/^Too few failures to tell .* up to 19 times as high/);
    expect(said([step(1000, "unknown")])).toMatch(/do not say/);
    expect(said([step(1000, "ok")])).toBe("None of 1 tool call failed.");
  });
});

describe("work", () => {
  const mixed = transcript(
    [call(50_000, { cost: 1 }), call(50_001, { cost: 3 }), call(90_000, { model: "n", cost: 4 })],
    { window: 100_000 },
  );

  it("lies beyond a length only above it, and in the fifth that holds it", () => {
    const result = figures([mixed], { beyond: 50_000 });
    expect(workSentence(result)).toBe("67% of calls, and 88% of the spend, went beyond 50k tokens.");
    expect(result.work.fifths.map(({ calls }) => calls)).toEqual([0, 0, 2, 0, 1]);
    expect(beyondNotes(figures([mixed], { beyond: 32_768 })).join()).toContain("32,768 counts as 33k");
  });

  it("is held only against its own model's safe length", () => {
    const safe = { study: "s", target: 90, models: [{ model: "openai/M", length: 50_000, longestTested: false }] };
    const result = figures([mixed], {}, safe);
    expect(result.beyond).toMatchObject({ calls: 1, cost: 3, of: { calls: 2, cost: 4 }, unmeasured: ["n"] });
    expect(workSentence(result)).toMatch(/^50% of calls to m, and 75% of the spend/);
    expect(sameModel("claude-sonnet-4.5", "anthropic/claude-sonnet-4-5-20250929")).toBe(true);
    expect(sameModel("gpt-4o-2024-05-13", "gpt-4o-2024-08-06")).toBe(false);
    expect(sameModel("gpt-5.4", "gpt-5.4-mini")).toBe(false);
  });

  it("prices cached tokens as cached, and gives no cost to a transcript with an unpriced call", () => {
    const model = "claude-sonnet-4-5-20250929";
    const cached = call(100_000, { model, cacheRead: 80_000, cacheWrite: 10_000, output: 1000 });
    // $3, $0.30, $3.75 and $15 for a million.
    expect(listedWith(transcript([cached]), prices)).toMatchObject({ cost: 106_500_000, estimated: true });
    expect(listedWith(transcript([cached, call(10)]), prices).cost).toBeNull();
    expect(listedWith(transcript([cached], { simulated: true }), prices).cost).toBeNull();
  });

  it("drops a listed window that a call went past", () => {
    const rules = (context) => rulesOf(transcript([call(context, { model: "gpt-4o" })]), prices, null, null);
    expect(rules(100_000)).toMatchObject([{ kind: "window", y: 128_000 }]);
    expect(rules(130_000)).toEqual([]);
  });
});

it("measures the five habits on main threads", () => {
  const events = [
    step(10_000, "ok", "read"),
    step(18_000, "exit"),
    step(19_000, "exit"),
    step(20_000, "exit"),
    { type: "rollback", at },
    step(18_000, "error", "edit"),
    ...[compaction(), call(9000), compaction("manual"), call(12_000), compaction(null)],
  ];
  const result = figures([transcript(events), transcript(events, { parent: "t" })]);
  expect(result.habits).toMatchObject({
    promptTokens: 106_000,
    manyCompactions: 1,
    firstResent: 69_000,
    largeResults: 1,
    largeResent: 3 * 8000,
    retryRuns: 1,
    retries: 3,
    runsRolledBack: 1,
    auto: 1,
    autoTokens: 18_000,
    manualTokens: 9000,
    untriggered: 1,
  });
  expect(habitLines(figures([transcript([call(5)])])).map(({ worst }) => worst)).toEqual([
    null,
    "first",
    null,
    null,
    null,
  ]);
});

it("draws 20,000 calls lightly, with the peak, and every call once zoomed in", () => {
  const long = transcript(
    Array.from({ length: 20_000 }, (_, n) => step(n === 12_345 ? 999_999 : 1000 + (n % 777), "exit")),
  );
  const [whole] = lanesOf(long, [], null);
  expect(JSON.stringify(whole).length).toBeLessThan(50_000);
  expect(whole.points).toContainEqual({ x: 12_346, y: 999_999 });
  expect(lanesOf(long, [], 500)[0].points).toHaveLength(201);
});

it("covers each day of a stretch with exactly one period", () => {
  const day = fc.integer({ min: 0, max: 400 });
  const covered = (from, until, one) => {
    const ranges = periodsCovering(from, until);
    const holding = periodsHolding(one).filter(({ span, start }) =>
      ranges.some((range) => range.span === span && start >= range.start && start < range.until),
    );
    return holding.length === Number(one >= from && one < until);
  };
  fc.assert(fc.property(day, day, day, covered), { seed: 1, numRuns: 2000 });
});

it("reads back the view that it prints, and names what it cannot read", () => {
  const view = { ...PLAIN_VIEW, project: "a&b =ü", from: "2026-02-28", beyond: 64_000, sort: "peak" };
  const read = (query) => parseTranscriptView(new URLSearchParams(query), TAB_NAMES);
  expect(read(transcriptsLink("s", view).split("?")[1])).toEqual({ view, problems: [] });
  expect(read("from=2026-02-30&beyond=lots&colour=red").problems).toHaveLength(3);
});
