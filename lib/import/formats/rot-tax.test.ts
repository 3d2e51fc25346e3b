import { createReadStream, readdirSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import type { Trial } from "@/lib/core/trial";
import { describeShared, sharedPath } from "@/test/shared";
import { fileOf, jsonLines, readAll } from "./testing";

const ROW = {
  model: "m",
  provider: "p",
  probe_kind: "A",
  target_tokens: 5000,
  needle_position: "end",
  needle_mode: "present",
  item: 0,
  content_seed: 42,
  passed: true,
  score_detail: { gold: "NX1" },
  answer_preview: "NX1",
  ts: 1781675048.5,
};

const inFolder = (...rows: object[]) => readAll(fileOf(jsonLines(...rows), { named: false }));

describe("the rot-tax format", () => {
  it("reads a counterfactual row", async () => {
    const { trials } = await inFolder({ ...ROW, needle_mode: "counterfactual", probeset: "deep" });
    expect(trials).toMatchObject([
      { condition: { probe: "A3", mode: "counterfactual" }, item: "0", gold: "NX1", scorer: "nonce", outcome: "pass" },
    ]);
  });

  it("takes only a full preview to be cut", async () => {
    const cut = { ...ROW, answer_preview: "x".repeat(200) };
    const { trials } = await inFolder(cut, { ...ROW, answer_preview: "😀".repeat(199) }, { ...cut, answer: "whole" });
    expect(trials.map((trial) => trial.truncated)).toEqual([true, false, false]);
  });

  it("takes no default for what the harness always logs", async () => {
    const { problems } = await inFolder(
      { ...ROW, needle_mode: null },
      { ...ROW, passed: null },
      { ...ROW, probeset: "x" },
    );
    expect(problems).toEqual([
      "1: the row has no needle_mode",
      "2: the row has no passed",
      expect.stringContaining("probeset"),
    ]);
  });

  it("imports a mock run only by name, and never as a real model", async () => {
    const mock = { ...ROW, provider: "mock" };
    expect((await inFolder(mock)).skipped).toContain("mock");
    const { trials } = await readAll(jsonLines(mock), { set: { model: "gpt-5.5", simulated: "false" } });
    expect(trials).toMatchObject([{ simulated: true, condition: { model: "sim-mock" } }]);
  });

  it("imports a spot check only by name", async () => {
    const rows = [ROW, { ...ROW, target_tokens: 120_000 }];
    expect((await inFolder(...rows)).skipped).toContain("spot check");
    expect((await readAll(jsonLines(...rows))).trials).toHaveLength(2);
    expect((await inFolder(...rows, { ...ROW, target_tokens: 20_000 })).trials).toHaveLength(3);
  });

  it("skips the log of spending", async () => {
    expect((await inFolder({ model: "m", call_usd: 1, running_usd: 1 })).skipped).toContain("spending");
  });
});

describeShared("the paper's logs", () => {
  it("give 3,550 trials and the 195 logged cells", async () => {
    const trials: Trial[] = [];
    for (const path of readdirSync(sharedPath("data/rot-tax"))) {
      const open = () => createReadStream(sharedPath(`data/rot-tax/${path}`));
      const read = await readAll({ path, named: false, size: 0, open });
      expect([...read.problems, ...read.notes]).toEqual([]);
      trials.push(...read.trials);
    }
    expect(new Set(trials.map((trial) => trial.id)).size).toBe(3550);

    const cells: Record<string, { n: number; passed: number }> = {};
    for (const { condition: at, outcome } of trials.filter((trial) => trial.condition.mode === "present")) {
      const cell = (cells[[at.model, at.probe, at.length, at.position].join()] ??= { n: 0, passed: 0 });
      cell.n++;
      if (outcome === "pass") cell.passed++;
    }
    const expected: Record<string, string | number>[] = JSON.parse(
      readFileSync(sharedPath("expected/rot-tax.json"), "utf8"),
    ).cellsLogged;
    expect(expected).toHaveLength(195);
    expect(cells).toEqual(
      Object.fromEntries(
        expected.map((at) => [[at.model, at.probe, at.length, at.position].join(), { n: at.n, passed: at.passed }]),
      ),
    );
  });
});
