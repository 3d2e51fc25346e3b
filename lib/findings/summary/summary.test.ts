import { describe, expect, it } from "vitest";
import { BLANK_CONDITION } from "@/lib/core/condition";
import { namerOf } from "@/lib/core/labels";
import { estimateOf } from "@/lib/core/stats/clopper-pearson";
import { conclude, measureStudy } from "../analyse";
import { summaryChart } from "./chart";
import { answersOf, summaryTable } from "./figures";
import { measureModels } from "./measure";
import { undrawnRows } from "./panels";
import { summarise } from "./summarise";

const LENGTHS = ["1000", "8000", "64000"];

/** The passes of one model and probe at each length, out of `n`. */
function series(model, passes, { n = 200, lengths = LENGTHS, counts = {}, ...at } = {}) {
  return passes.map((passed, index) => {
    const cell = { n, passed, errors: 0, unscored: 0, ...counts };
    const place = { model, probe: "p", variant: "", unit: "tokens", length: lengths[index], ...at };
    return { at: place, ...cell, estimate: estimateOf(cell) };
  });
}

function summaryOf(all, setting = {}) {
  const cells = all.flat();
  const observations = cells.map(({ at, n, passed }) => ({
    condition: { ...BLANK_CONDITION, ...at },
    item: null,
    n,
    passed,
  }));
  const measured = { cells, observations, series: measureStudy(observations).map((each) => conclude(each)) };
  return summarise(measureModels(measured, setting.filters?.probe), {
    target: 0.9,
    verdict: "reviewed",
    simulated: false,
    filters: {},
    namer: namerOf([], {}),
    models: [...new Set(cells.map(({ at }) => at.model))],
    broken: [],
    ...setting,
  });
}

const PERFECT = [200, 200, 200];
const many = (count) =>
  Array.from({ length: count }, (_, index) => series(`m${index}`, [200, 200 - index, 200 - 4 * index]));

describe("the sentence", () => {
  it.each([
    [[series("a", PERFECT)], "a holds to 64k tokens, within about 2 points."],
    [
      [series("a", [200, 196, 80], { unit: "words" })],
      "a gets worse with length, from 100% to 40% (safe up to 8k words).",
    ],
    [[series("a", [200, 150, 80])], "a gets worse with length, from 100% to 40% (shown to be safe only at 1k tokens)."],
    [
      [series("a", [2000, 1960, 1900], { n: 2000 })],
      "a gets worse with length, from 100% to 95%, yet still above 90% up to 64k tokens.",
    ],
    [[series("a", [100, 100, 100])], "a is below 90% even at 1k tokens."],
    [[series("a", [5, 5, 5], { n: 5 })], "a has too few trials to show 90%."],
    [[series("a", [200])], "a meets 90% at 1k tokens. One length can show no trend."],
    [[series("a", [200], { lengths: [""], unit: "" })], "a meets 90%. The trials give no lengths."],
    [
      [series("a", [200, 200], { lengths: ["short", "long"], unit: "label" })],
      "a holds to long, within about 2 points.",
    ],
    [
      [series("a", [200, 200], { lengths: ["1000", "1004"] })],
      "a stays above 90% up to 1,004 tokens. The lengths are too close to show a trend.",
    ],
    [
      [series("a", PERFECT, { temperature: "0" }), series("a", [100, 100, 100], { temperature: "1" })],
      "a · temperature 0 holds to 64k tokens, within about 2 points. a · temperature 1 is below 90% even at 1k tokens.",
    ],
    [[], "No trial with the needle present has been scored."],
  ])("%#: says only what the trials show", (all, sentence) => expect(summaryOf(all).sentence).toBe(sentence));

  it("says when the data are simulated or a control leaks", () => {
    const broken = [{ at: { model: "a", probe: "p" }, status: "leaks" }];
    const { sentence } = summaryOf([series("a", PERFECT)], { simulated: true, broken });
    expect(sentence).toMatch(/^Simulated data\. .* But the no-needle control leaks for a,/);
  });

  it("does not count a model that gets worse among those with too few trials", () => {
    const falling = Array.from({ length: 6 }, (_, index) => series(`m${index}`, [20, 10, index], { n: 20 }));
    const { sentence } = summaryOf([...falling, series("new", [20, 20, 20], { n: 20 })]);
    expect(sentence).toMatch(/6 get worse .* and 1 has too few trials to tell\.$/);
  });

  it("counts many models, and names the best only if all had the same probes", () => {
    expect(summaryOf(many(40)).sentence).toMatch(
      /^Of 40 models, \d+ get worse with length, the worst from 100% to 22%\. m0, m1 and m2 are safe the longest/,
    );
    const mixed = summaryOf([...many(40), series("other", PERFECT, { probe: "q" })]);
    expect(mixed.sentence).not.toContain("m0");
    expect(mixed.cautions).toEqual([expect.stringContaining("not all given the same probes")]);
  });
});

describe("a row", () => {
  it("is not safe where one probe is below the target, however good the pool", () => {
    const summary = summaryOf([
      series("a", [2000, 2000, 2000], { n: 2000 }),
      series("a", [20, 20, 5], { n: 20, probe: "q" }),
    ]);
    expect(summary.rows[0]).toMatchObject({
      safeLength: "8000",
      finding: "declines",
      limit: { reason: "below", probes: ["q"] },
    });
  });

  it("is safe no further than its first miss", () => {
    expect(summaryOf([series("a", [200, 100, 200])]).rows[0].safeLength).toBe("1000");
  });

  it("leaves out a length that a probe lacks, and says so", () => {
    const all = [series("a", PERFECT), series("a", [200, 200], { probe: "q" })];
    expect(summaryOf(all)).toMatchObject({
      rows: [{ safeLength: "8000" }],
      cautions: [expect.stringContaining("(64k) for a")],
    });
    const chosen = summaryOf(all, { filters: { probe: ["p"] } }).rows[0];
    expect(chosen.safeLength).toBe("64000");
    expect(answersOf(chosen, "reviewed", "64000").filters).toEqual({ probe: ["p"] });
  });

  it("finds no fall where only the mix of probes changes with length", () => {
    const easy = [900, 100].map((n, index) => series("a", [n], { n, lengths: [LENGTHS[index]] }));
    const hard = [100, 900].map((n, index) => series("a", [n / 2], { n, probe: "q", lengths: [LENGTHS[index]] }));
    expect(summaryOf([...easy, ...hard]).rows[0].decline).toBeNull();
  });

  it("opens only the answers that it counts", () => {
    const [row] = summaryOf([series("a", PERFECT, { counts: { errors: 3 } })]).rows;
    expect(answersOf(row, "logged", "8000")).toMatchObject({
      verdict: "logged",
      cell: { model: "a", length: "8000" },
      outcome: ["pass", "fail"],
    });
  });

  it("has a cost only where every answer has one", () => {
    const counts = { spend: { dollars: 4, missing: 0, estimated: true } };
    const summary = summaryOf([
      series("a", PERFECT, { counts }),
      series("b", PERFECT, { counts }),
      series("b", PERFECT, { probe: "q" }),
    ]);
    const [header, ...rows] = summaryTable(summary);
    expect(rows.map((row) => [row[0], row[header.indexOf("Cost per right answer")]])).toEqual([
      ["b", "unknown"],
      ["a", "~$0.020"],
    ]);
    expect(undrawnRows(summary, { kind: "cost" }).map(({ name }) => name)).toEqual(["b"]);
    expect(summaryTable(summaryOf([series("a", PERFECT)]))[0]).toEqual(["Model", "Safe up to", "At 64k"]);
  });
});

describe("the chart", () => {
  it.each([1, 8, 40])("has a band for each of %i models, and names that do not collide", (count) => {
    const svg = summaryChart(summaryOf(many(count)));
    expect(svg.match(/class="band"/g)).toHaveLength(count);
    expect(svg).not.toMatch(/NaN|Infinity/);
    const heights = [...svg.matchAll(/<text x="[\d.]+" y="([\d.]+)"[^>]*>(m\d+|\d+ others|Target 90%)</g)].map(
      ([, y]) => Number(y),
    );
    expect(heights).toHaveLength(Math.min(count, 9) + 1);
    heights.slice(1).forEach((y, index) => expect(y - heights[index]).toBeGreaterThan(14));
  });

  it("gives each unit its own axis, and keeps names as text", () => {
    const svg = summaryChart(summaryOf([series("<b>&", PERFECT), series("w", PERFECT, { unit: "words" })]));
    expect(svg).toMatch(/Context length in tokens.*Context length in words/);
    expect(svg).not.toContain("<b>");
  });

  it("draws a share only of a known window", () => {
    const summary = summaryOf([series("a", PERFECT), series("b", PERFECT)]);
    expect(summaryChart(summary, { kind: "window" })).toBeNull();
    const against = { kind: "window", windows: new Map([["a", 128_000]]) };
    expect(summaryChart(summary, against)).toContain(">0.5%</text>");
    expect(undrawnRows(summary, against).map(({ name }) => name)).toEqual(["b"]);
  });
});
