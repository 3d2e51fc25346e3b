import { expect, it } from "vitest";
import { BLANK_CONDITION } from "@/lib/core/condition";
import { contentId } from "@/lib/core/ids";
import { BLANK_TRIAL } from "@/lib/core/trial";
import { findSplits } from "./find";
import { SAMPLE_TRIALS, TrialSample } from "./sample";

const times = (count, rowAt) => Array.from({ length: count }, (_, at) => rowAt(at));

function search(rows) {
  const sample = new TrialSample();
  for (const [at, record] of rows.entries()) {
    const { correct, length = "", item = null, answer = correct ? "right" : "wrong" } = record;
    const outcome = correct ? "pass" : "fail";
    const condition = { ...BLANK_CONDITION, length };
    const trial = { ...BLANK_TRIAL, id: contentId(String(at), 16), condition, item, answer, outcome, record };
    if (sample.wants(trial)) sample.add(trial, outcome, "log");
  }
  return { ...findSplits(sample, sample.observations(), []), kept: sample.observations().length };
}
const columnsIn = (rows) => search(rows).splits.map(({ column }) => column);

/** Numbers from 0 to 1, by Park and Miller's generator. */
function randoms(seed) {
  let state = seed;
  return () => (state = (state * 48_271) % (2 ** 31 - 1)) / 2 ** 31;
}

it.each([
  [5, "temperature", [0, 1]],
  [5, "gpu", ["a100", "h100"]],
  [50, "cot", [true, false]],
  [50, "judge_model", ["x", "y"]],
  [50, "max_output_tokens", [4096, 16]],
])("finds %i of as many against none, by %s", (each, column, values) => {
  const rows = times(2 * each, (at) => ({ correct: at < each, [column]: values[Math.floor(at / each)] }));
  expect(search(rows).splits).toMatchObject([
    {
      column,
      values: [
        { passed: each, n: each },
        { passed: 0, n: each },
      ],
    },
  ]);
});

it("says it in plain words, once for columns that go together", () => {
  const rows = times(200, (at) => ({
    correct: at % 100 < (at < 100 ? 90 : 40),
    gpu: at < 100 ? "a" : "b",
    hostname: at < 100 ? "c" : "d",
  }));
  expect(search(rows).splits.map(({ sentence }) => sentence)).toEqual([
    "The column gpu is not a factor, but it divides trials that share a cell far beyond chance: 90% right (90 of 100) where it is a, 40% right (40 of 100) where it is b.",
  ]);
});

it.each([
  ["a judge's verdict", (correct, at) => ({ judge: { says: correct !== (at % 20 === 0) } })],
  ["a grade under any name", (correct) => ({ richtig: correct ? 1 : 0 })],
  ["grade words", (correct) => ({ note: correct ? "correct" : "incorrect" })],
  ["the answer's text", (correct) => ({ antwort: correct ? "right" : "wrong" })],
  ["its length", (correct, at) => ({ answer: "x".repeat(correct ? 3 : 9 + (at % 2)), k: correct ? 3 : 9 + (at % 2) })],
  ["its token count", (correct) => ({ usage: { total: correct ? 5 : 90 }, n_tokens: correct ? 5 : 90 })],
  ["a diagnosis of failures", (correct, at) => ({ why: correct ? null : ["lost", "made up"][at % 2] })],
])("ignores %s", (_, columns) => {
  expect(columnsIn(times(200, (at) => ({ correct: at < 140, ...columns(at < 140, at) })))).toEqual([]);
});

it("does not take a difference between cells for one within them", () => {
  const rowAt = (at) => {
    const long = at >= 500;
    return { length: long ? "9" : "1", correct: at % 10 < (long ? 2 : 9), gpu: at % 500 < 400 === long ? "a" : "b" };
  };
  expect(search(times(1000, rowAt))).toMatchObject({ splits: [], tested: 1 });
});

it("needs many items before it blames what an item always has", () => {
  const rowsOf = (items) =>
    times(600, (at) => ({ item: `i${at % items}`, topic: at % 2 ? "law" : "art", correct: at % 2 === 1 || at >= 360 }));
  expect(columnsIn(rowsOf(4))).toEqual([]);
  expect(columnsIn(rowsOf(60))).toEqual(["topic"]);
});

it("keeps a bounded sample of a large file, and says so", () => {
  const { splits, kept } = search(
    times(9000, (at) => ({ gpu: at % 2 ? "a" : "b", correct: at % 10 < 5 || at % 2 === 1 })),
  );
  expect(kept).toBeLessThan(2 * SAMPLE_TRIALS);
  expect(splits).toMatchObject([{ sentence: expect.stringContaining("in a sample") }]);
});

it("raises a false alarm in at most 1 of 100 studies, and finds a split of 40 points in most", () => {
  const random = randoms(1);
  function study(effect) {
    const ease = times(20, () => 0.5 + 0.5 * random());
    return times(120, (at) => {
      const item = at % 20;
      const noise = times(4, (column) => [`c${column}`, `v${Math.floor(random() * (2 + column))}`]);
      const gpu = at < 60 ? "a" : "b";
      const correct = random() < ease[item] - (gpu === "a" ? effect : 0) - 0.05 * (at % 3);
      return {
        length: String(at % 3),
        item: `i${item}`,
        topic: `t${item % 4}`,
        gpu,
        correct,
        ...Object.fromEntries(noise),
      };
    });
  }
  expect(times(300, () => columnsIn(study(0))).filter((found) => found.length > 0).length).toBeLessThanOrEqual(3);
  expect(times(40, () => columnsIn(study(0.4))).filter((found) => found.includes("gpu")).length).toBeGreaterThanOrEqual(
    30,
  );
});
