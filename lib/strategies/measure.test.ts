import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { namerOf } from "@/lib/core/labels";
import { near } from "@/test/close";
import { describeShared, sharedPath } from "@/test/shared";
import { measureSetUps } from "./measure";
import { costPlot, turnPlot } from "./plots";
import { intervalText, worded } from "./words";

/** One play for each accuracy, of 100 answers in two turns. */
function plays(strategy, accuracies, { at = {}, ...more } = {}) {
  return accuracies.map((passed, item) => ({
    at: { model: "m", strategy, on_error: "none", ...at },
    item: String(item),
    seed: "",
    id: null,
    ...{ passed, n: 100, errors: 0, unscored: 0, overflowed: 0, claimed: 0, settled: 100 },
    turns: [
      ["9", 50, 50],
      ["10", passed - 50, 50],
    ],
    ...{ asked: "same", tokens: 1000, cost: null, estimated: false, retries: [], simulated: false },
    ...more,
  }));
}

const LONG = plays("continuous", [70, 55, 80, 65, 60, 75]);
const GOOD = [90, 85, 80, 95, 70, 90];
const setUpsOf = (...all) => worded(measureSetUps(all.flat()), namerOf([], {}));
const setUpOf = (...all) => setUpsOf(...all)[0];

describeShared("the difference", () => {
  it("matches the reference, whatever the order of the plays", () => {
    const { episodes } = JSON.parse(readFileSync(sharedPath("expected/decisions.json"), "utf8"));
    expect(episodes).toHaveLength(2);
    const inAnswers = (shares) => shares.map((share) => Math.round(share * 100));
    for (const { continuous, other, ...expected } of episodes) {
      const { ways } = setUpOf(
        plays("reset:5", inAnswers(other)).reverse(),
        plays("continuous", inAnswers(continuous)),
      );
      expect(ways).toMatchObject([{ difference: null }, { difference: near(expected) }]);
    }
  });
});

describe("the sentence", () => {
  const perfect = Array(8).fill(100);
  it.each([
    [
      [LONG, plays("reset:5", GOOD, { tokens: 300 })],
      "Resetting every 5 turns scored 17 points more than one long run [5, 30], with 70% fewer tokens.",
    ],
    [
      [plays("continuous", GOOD), plays("Mine", [70, 55, 80, 65, 60, 75], { tokens: null })],
      "Mine scored 17 points less than one long run [5, 30].",
    ],
    [
      [plays("continuous", [90, 100, 95]), plays("isolate", [95, 90, 95])],
      "Too few episodes to tell: in 3, reading tool output in a separate call scored 2 points less than one long run [−17, 21].",
    ],
    [
      [plays("continuous", [60, 60]), plays("mask:3", [90, 90])],
      "Too few episodes to tell: dropping tool output after 3 turns scored 30 points more than one long run in each of 2 episodes.",
    ],
    [
      [plays("continuous", [60]), plays("a", [90])],
      "Too few episodes to tell: in 1, a scored 30 points more than one long run.",
    ],
    [
      [plays("continuous", perfect), plays("a", perfect), plays("b", perfect, { tokens: 500 })],
      "No strategy beat one long run. b scored the same as one long run in each of 8 episodes, with 50% fewer tokens.",
    ],
    [[plays("reset:5", GOOD)], "One long run (continuous) was not played, so there is nothing to compare with."],
  ])("%#: says only what the episodes show", (all, sentence) => expect(setUpOf(...all).sentence).toBe(sentence));

  it("does not crown the luckiest of many strategies", () => {
    const others = ["a", "b", "c", "d"].map((name) => plays(name, [72, 53, 81, 64, 62, 73]));
    expect(setUpOf(LONG, plays("lucky", GOOD), ...others).sentence).toMatch(/^Too few episodes to tell: in 6, lucky/);
  });

  it("does not call a few perfect answers proof that nothing differs", () => {
    const few = (name) => plays(name, [4, 4, 4], { n: 4, turns: [["1", 4, 4]] });
    expect(setUpOf(few("continuous"), few("a")).ways[1].difference).toMatchObject({ p: null, finding: "unclear" });
  });

  it("says how far errors could move the difference, and where the sides were asked other things", () => {
    const { sentence, cautions } = setUpOf(LONG, plays("a", GOOD, { errors: 25, asked: "other" }));
    expect(sentence).toMatch(/could move it by 17 points\. But the two were not asked the same questions\.$/);
    expect(cautions).toHaveLength(2);
  });
});

it("leaves out a play that stops early, and counts an episode once however often it was played", () => {
  const cut = plays("a", [50], { n: 50, turns: [["9", 50, 50]] });
  const { ways, sentence } = setUpOf(LONG, cut, plays("a", GOOD).slice(1), plays("a", GOOD).slice(1));
  expect(ways[1]).toMatchObject({ episodes: 5, unfinished: 1, difference: near({ episodes: 5, estimate: 0.17 }) });
  expect(sentence).toContain("That leaves out 1 unfinished episode.");
});

it("compares strategies within their settings, and each setting with the plainest", () => {
  const at = { on_error: "correct" };
  const [correcting, leaving] = setUpsOf(LONG, plays("continuous", GOOD, { at }), plays("a", GOOD, { at }));
  expect(leaving).toMatchObject({ name: "m · leaving mistakes", ways: [{ settings: [] }] });
  expect(correcting.ways).toMatchObject([
    { settings: [{ setting: "on_error", against: "none", difference: near({ estimate: 0.175 }) }] },
    { difference: { estimate: 0 }, settings: [] },
  ]);
});

it("names a best interval only where it beats the others", () => {
  const best = (...all) => setUpOf(...all).intervals.map(intervalText);
  expect(best(plays("reset:10", [70, 55, 80, 65, 60, 75]), plays("reset:5", GOOD), plays("mask:3", GOOD))).toEqual([
    "Resetting every 5 turns is best: it scored 17 points more than resetting every 10 turns [5, 30].",
  ]);
  expect(best(plays("reset:2", [90, 100, 95]), plays("reset:4", [95, 90, 95], { tokens: 9 }))[0]).toMatch(
    /too few to name a best\. Of the closest, resetting every 4 turns uses the fewest tokens\.$/,
  );
});

it("draws turns in their order, with bounds that agreeing episodes do not shrink to nothing", () => {
  const { ways } = setUpOf(LONG, plays("a", GOOD, { cost: 2 }));
  const { ticks, lines } = turnPlot(ways);
  expect(ticks.map(({ label }) => label)).toEqual(["9", "10"]);
  expect(lines[0].points.map(({ estimate }) => estimate)).toMatchObject(
    near([{ accuracy: 1, lower: 0.025 ** (1 / 300) }, { accuracy: 0.35 }]),
  );
  expect(costPlot(ways).title).toMatch(/^Tokens/);
});
