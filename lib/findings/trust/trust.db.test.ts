import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, it } from "vitest";
import { demoRows } from "@/lib/runs/simulated/demo";
import { exportTrials } from "@/lib/sharing/export.service";
import { useDatabase } from "@/test/database";
import { describeShared, sharedPath } from "@/test/shared";
import { testStudy, viewOf } from "@/test/studies";
import { phraseText } from "../types";
import { repeatTotals } from "./repeats";
import { trustJson } from "./report";
import { concernsOf, itemSpreadOf, trustOf } from "./trust.service";

const database = useDatabase();
const trustIn = async (made, query = "") => trustOf(made.db, await made.study(), viewOf(query));
const statuses = ({ checks }) => Object.fromEntries(checks.map(({ kind, status }) => [kind, status]));

describeShared("the checks on the paper's logs", () => {
  const expected = () => JSON.parse(readFileSync(sharedPath("expected/rot-tax.json"), "utf8"));
  let paper;
  beforeAll(async () => {
    paper = testStudy(database());
    await paper.importPaths([sharedPath("data/rot-tax")]);
  });

  it("finds that the no-needle controls hold, and that no counterfactual was run", async () => {
    const trust = await trustIn(paper);
    const { controls } = trustJson(trust);
    const run = controls.filter(({ absent }) => absent.status !== "not run");
    expect(run.map(({ model, probe, absent }) => ({ model, probe, ...absent }))).toMatchObject(
      expected().controls.map((row) => ({ ...row, upper: expect.closeTo(row.upper, 8), status: "holds", chance: 0 })),
    );
    expect(statuses(trust)).toMatchObject({ leak: "partly checked", counterfactual: "not run" });
    expect(repeatTotals(trust.contexts)).toEqual(["In all, 1,070 no-needle trials are 450 contexts."]);
  });

  it.each([{}, { variant: "", unit: "tokens" }])("spreads the failures of B2 over its items, at %o", async (rest) => {
    const at = { model: "gpt-5.4-mini", probe: "B2", ...rest };
    const spread = await itemSpreadOf(paper.db, await paper.study(), viewOf("verdict=rescored"), at);
    const { failuresByItem, clusteredStandardError } = expected().b2Mini;
    expect(Object.fromEntries(spread.worst.map(({ item, failed }) => [item, failed]))).toEqual(failuresByItem);
    expect(spread).toMatchObject({ standardError: expect.closeTo(clusteredStandardError, 9), rough: true });
  });

  it("raises the known concerns and no others", async () => {
    const concerns = await concernsOf(paper.db, await paper.study(), viewOf());
    const said = concerns
      .filter(({ kind }) => kind !== "repeats")
      .map(({ kind, at, phrase }) => `${kind} ${at.model} ${at.probe ?? "-"} ${phraseText(phrase)}`);
    expect(said).toEqual([
      expect.stringMatching(/^items gpt-5.4-mini B2 41 of its 48 failures come from one item/),
      expect.stringMatching(/^verdict gpt-5.4 C .*the scorer made it/),
      expect.stringMatching(/^verdict gpt-5.5 C .*the scorer made it/),
      expect.stringMatching(/^length claude-sonnet-4-6 - .* 23% above/),
    ]);
  });

  it("narrows to a filter", async () => {
    expect(statuses(await trustIn(paper, "model=gpt-5.4&probe=A"))).toMatchObject({ leak: "clear", length: "clear" });
  });
});

it("finds nothing in the demo but its planted scorer fault", async () => {
  const demo = testStudy(database());
  await demo.importRows([...demoRows()]);
  const concerns = await concernsOf(demo.db, await demo.study(), viewOf());
  expect([...new Set(concerns.map(({ kind }) => kind))]).toEqual(["verdict"]);
}, 60_000);

describe("each check", () => {
  const LENGTHS = [1000, 8000, 64000];
  const outcome = (passes) => ({ outcome: passes ? "pass" : "fail" });
  const time = (minute) => ({ collected_at: new Date(Date.UTC(2026, 0, 1, 0, minute)).toISOString() });
  const nonce = (passes) => ({ scorer: "nonce", gold: "NX7F3A91C0DE", answer: passes ? "NX7F3A91C0DE" : "No idea." });
  const absent = (rest) => ({ mode: "absent", ...rest });

  /** 60 trials at each of three lengths: `i` counts within a length, and `step` the lengths. */
  async function statusOf(kind, rowAt) {
    const rows = LENGTHS.flatMap((length, step) =>
      Array.from({ length: 60 }, (_, i) => ({ model: "m", probe: "p", length, ...rowAt({ i, step, length }) })),
    );
    const made = testStudy(database());
    await made.importRows(rows);
    return statuses(await trustIn(made))[kind];
  }

  it.each([
    ["leak", "concern", "a nonce given without the needle", ({ i }) => absent(nonce(i < 6))],
    ["leak", "clear", "one stray pass", ({ i, step }) => absent(nonce(i === 0 && step === 1))],
    ["leak", "clear", "steady guessing at an unknown chance", ({ i }) => absent(outcome(i < 15))],
    ["leak", "concern", "a rise with length", ({ i, step }) => absent(outcome(i < 10 + 12 * step))],
    ["leak", "unchecked", "one length at an unknown chance", ({ i }) => absent({ length: 5, ...outcome(i < 50) })],
    ["leak", "unchecked", "only errors", () => absent({ outcome: "error" })],
    ["leak", "not run", "no control", () => outcome(true)],
    ["counterfactual", "concern", "80%", ({ i }) => ({ mode: "counterfactual", ...outcome(i < 48) })],
    ["counterfactual", "clear", "98%", ({ i }) => ({ mode: "counterfactual", ...outcome(i < 59) })],
    ["items", "concern", "two hard items", ({ i }) => ({ item: i % 10, ...outcome(i % 10 > 1) })],
    ["items", "clear", "even failures", ({ i }) => ({ item: i % 10, ...outcome(i >= 10) })],
    ["items", "unchecked", "an item a trial", ({ i, step }) => ({ item: `${step}-${i}`, ...outcome(i > 0) })],
    ["items", "unchecked", "no items", ({ i }) => outcome(i > 9)],
    ["errors", "concern", "late errors", ({ i, step }) => (step === 2 && i < 15 ? { outcome: "error" } : nonce(true))],
    ["errors", "concern", "late blanks", ({ i, step }) => ({ ...nonce(true), ...(step * 8 > i && { answer: "" }) })],
    ["errors", "clear", "even errors", ({ i }) => (i < 15 ? { outcome: "error" } : outcome(true))],
    ["verdict", "concern", "a wrong log", ({ step }) => ({ ...nonce(true), ...outcome(step < 2) })],
    ["verdict", "clear", "a right log", ({ step }) => ({ ...nonce(step < 2), ...outcome(step < 2) })],
    ["verdict", "unchecked", "no scorer", ({ step }) => outcome(step < 2)],
    ["verdict", "unchecked", "no logged outcome", ({ step }) => nonce(step < 2)],
    ["repeats", "concern", "each twice", ({ i, step }) => ({ context_hash: `${step}-${i >> 1}`, ...outcome(true) })],
    [
      "repeats",
      "clear",
      "two models",
      ({ i, step }) => ({ model: `m${step}`, context_hash: `${i}`, ...outcome(true) }),
    ],
    ["repeats", "clear", "new questions", ({ i, step }) => ({ question: `${i}?`, context_hash: step, ...nonce(true) })],
    ["repeats", "unchecked", "no hashes", () => outcome(true)],
    ["length", "concern", "a cut prompt", ({ length }) => ({ measured: Math.min(length, 32000), ...outcome(true) })],
    ["length", "clear", "a prompt's overhead", ({ length }) => ({ measured: length + 300, ...outcome(true) })],
    ["length", "unchecked", "no counts", () => outcome(true)],
    ["drift", "concern", "a late fall", ({ i, step }) => ({ ...time(3 * i + step), ...outcome(i < 30 || i % 2) })],
    ["drift", "clear", "a shuffled run", ({ i, step }) => ({ ...time(3 * i + step), ...outcome(i % 4 >= step) })],
    ["drift", "unchecked", "long last", ({ i, step }) => ({ ...time(60 * step + i), ...outcome(i % 4 >= step) })],
    ["drift", "clear", "hard item last", ({ i }) => ({ ...time(i), item: Math.floor(i / 15), ...outcome(i < 45) })],
    ["drift", "unchecked", "one instant", ({ i }) => ({ ...time(0), ...outcome(i < 30) })],
    ["drift", "unchecked", "no times", ({ i }) => outcome(i < 30)],
  ])("%s: %s for %s", async (kind, status, _, rowAt) => {
    expect(await statusOf(kind, rowAt)).toBe(status);
  });

  it.each([
    ["concern", false],
    ["clear", true],
  ])("drift: %s from uncounted anchors alone, when the last of them pass: %s", async (status, lastPass) => {
    const rows = Array.from({ length: 120 }, (_, i) => {
      const anchor = i < 15 || i >= 105;
      const factors = { model: "m", item: anchor ? "anchor" : i, length: anchor ? 500 : 1000 * Math.floor(i / 15) };
      return { ...factors, ...time(i), ...outcome(i < 105 || lastPass) };
    });
    const source = testStudy(database());
    const made = testStudy(database());
    await source.importRows(rows);
    let text = "";
    for await (const chunk of await exportTrials(source.db, await source.study(), viewOf(), "jsonl")) text += chunk;
    const exported = text
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    await made.importRows(exported.map((row) => ({ ...row, anchor: row.item === "anchor" })));
    expect(await made.cells("by=model")).toMatchObject([{ n: 90, passed: 90 }]);
    expect(statuses(await trustIn(made)).drift).toBe(status);
  });
});
