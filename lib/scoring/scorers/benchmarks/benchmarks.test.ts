import { describe, expect, it } from "vitest";
import { findScorer } from "@/lib/scoring/registry";

function run(name, answer, gold, rest = {}) {
  const decision = findScorer(name).score({ answer, gold, question: null, truncated: false, probe: "", ...rest });
  return { ...decision, marked: decision.spans.map(({ start, end }) => answer.slice(start, end)) };
}

describe("RULER", () => {
  it("gives the share of strings found as credit, and passes only on all", () => {
    expect(run("ruler-all", " \tİİ abc, 12", ["ABC", "12", "77", "88"])).toMatchObject({
      outcome: "fail",
      credit: 0.5,
      marked: ["abc", "12"],
    });
    expect(run("ruler-all", "912 abc", ["ABC", "12"])).toMatchObject({ outcome: "pass", credit: 1 });
    expect(run("ruler-all", "", ["12"])).toMatchObject({ outcome: "fail", rule: "empty-answer", credit: 0 });
  });

  it("takes any one answer to a question, but not in another spelling", () => {
    expect(run("ruler-any", "In FRANCE.", ["Normandy", "France"]).marked).toEqual(["FRANCE"]);
    expect(run("ruler-any", "it’s", ["it's"]).outcome).toBe("fail");
  });
});

describe("BABILong", () => {
  it.each([
    ["qa1", "Mary is in the Kitchen. Or the garden.", "kitchen", "only-target"],
    ["qa1", "kitchen or garden", "kitchen", "several-labels"],
    ["qa1", "Well. The kitchen", "kitchen", "target-missing"],
    ["qa1", "garden <example> kitchen", "kitchen", "wrong-label"],
    ["qa5", "Fred gave it to Jeff", "Jeff", "only-target"],
    ["qa7", "none", "none", "several-labels"],
    ["qa8", "milk and an apple", "apple,milk", "only-target"],
    ["qa8", "milk", "apple,milk", "target-missing"],
    ["qa19", "n,w", "n,w", "only-target"],
    ["renamed", "the office", "office", "only-target"],
  ])("%s: %j for %s is %s", (probe, answer, gold, rule) => {
    expect(run("babilong", answer, gold, { probe, question: "Who did Fred give it to?" }).rule).toBe(rule);
  });

  it("is unsure when the task is unknown and would matter", () => {
    expect(run("babilong", "office or park", "office")).toMatchObject({ outcome: "pass", unsure: true });
  });
});

describe("Lost in the Middle", () => {
  const qa = (answer, gold, rest) => run("lost-in-the-middle-qa", answer, gold, rest);

  it("marks the answer as it was written", () => {
    expect(qa("  Well, the: U.S.  of the A-Team!", ["x1", "US of ATeam"]).marked).toEqual(["U.S.  of the A-Team"]);
  });

  it("reads one line for a question, and every line for a key", () => {
    expect(qa("\nParis", ["Paris"])).toMatchObject({ outcome: "fail", rule: "past-first-line", marked: ["Paris"] });
    expect(run("lost-in-the-middle-kv", "It is\nAB-12", "ab-12").outcome).toBe("pass");
  });

  it("finds no article inside an accented word", () => {
    expect(qa("ç", ["ça"]).outcome).toBe("fail");
  });

  it("doubts a pass on a gold that reduces to nothing, and never fails a cut answer", () => {
    expect(qa("no idea", ["*"])).toMatchObject({ outcome: "pass", unsure: true });
    expect(qa("It is", ["Paris"], { truncated: true }).outcome).toBe("unscored");
  });
});

it("NoLiMa minds case", () => {
  expect(["Yuki did", "yuki did"].map((answer) => run("nolima", answer, ["Yuki"]).outcome)).toEqual(["pass", "fail"]);
});

it("LongBench prefers a letter in brackets, and needs its sentence", () => {
  expect(run("longbench", "The correct answer is B? **The correct answer is** (C)*", "C")).toMatchObject({
    outcome: "pass",
    marked: ["The correct answer is** (C)"],
  });
  expect(run("longbench", "(C)", "C").rule).toBe("no-choice");
});
