import { describe, expect, it } from "vitest";
import { jsonLines } from "../testing";
import { loggedOf, readFolder } from "./testing";

describe("kamradt", () => {
  const trial = (score, more = {}) => ({
    model: "org/m-1.5",
    context_length: 1000,
    depth_percent: 0.9,
    version: 1,
    needle: " eat a fig ",
    model_response: "no",
    score,
    ...more,
  });
  const folder = (...scores) =>
    Object.fromEntries(scores.map((score, at) => [`results/m-1_5_len_${at}_depth_90_results.json`, trial(score)]));

  it.each([
    [[1, 10], 1, 10],
    [[0.5, 10], 0, 10],
    [[10, 7.5, 100], 0, 100],
    [[0, 1], 0, 1],
  ])("gives a folder with the scores %j one scale", async (scores, min, max) => {
    const { trials } = await readFolder(folder(...scores));
    expect(trials.map(({ score }) => score)).toEqual(scores.map((value) => ({ value, min, max })));
    expect(trials[0]).toMatchObject({ gold: "eat a fig", condition: { position: "0.9", variant: "" } });
  });

  it.each([[[1]], [[2.5, 7.7]], [[0.3]]])("asks for the scale of %j", async (scores) => {
    expect((await readFolder(folder(...scores))).files[0].question).toContain("--set score_max=");
    expect((await readFolder(folder(...scores), { set: { score_max: "10" } })).trials[0].score.max).toBe(10);
  });

  it("makes variants of folders that hold one model, but not of repeats", async () => {
    const { trials } = await readFolder({
      "x/a/results/t.json": trial(10),
      "x/a/results/t_2.json": trial(10, { version: 2 }),
      "x/b/results/t.json": trial(10),
      "x/c/results/t.json": trial(10, { model: "other" }),
    });
    expect(trials.map(({ condition }) => condition.variant)).toEqual(["a", "a", "b", ""]);
    expect(new Set(trials.map(({ id }) => id)).size).toBe(4);
  });

  it("reads version 2", async () => {
    const row = {
      schema_version: 2,
      run_name: "r",
      model_id: "m",
      task_type: "uuid",
      context_length: 2000,
      target_depth_percent: 50,
      timestamp_utc: "2026-01-02T03:04:05.678901+00:00",
    };
    const rows = [
      { ...row, status: "error", error: "429", score: null },
      { ...row, status: "ok", response: "a", score: { value: 0.6 } },
    ];
    const { trials } = await readFolder({ "results.jsonl": jsonLines(...rows) });
    expect(trials).toMatchObject([
      { error: "429" },
      { score: { value: 0.6, max: 1 }, condition: { probe: "uuid", position: "50" } },
    ]);
  });

  it("reads a multi-needle file that a spreadsheet saved again", async () => {
    const csv =
      "Depth %;Context Length;Model Name;Total Needles;Fract Per Turn\r\n5;24.800;m;3;0,5\r\n5;1.000;m;3;1\r\n";
    expect((await readFolder({ "a.csv": csv })).trials[0]).toMatchObject({
      score: { value: 0.5 },
      condition: { length: "24800", variant: "3 needles" },
    });
  });
});

describe("chroma", () => {
  it("tells failed calls, odd verdicts and missing ones apart", async () => {
    const rows = ["x;TRUE", "ERROR_TIMEOUT: 60 s;false", "x;FUTURE_ERROR: 500", "x;Probably true", "x;"];
    const csv = [
      "Approximate_Input_Length;Needle Depth;Answer;Output;LLM Judge Output",
      ...rows.map((row) => `500;10;g;${row}`),
    ].join("\n");
    const { trials, notes } = await readFolder({ "m_niah_distractors_evaluated.csv": csv });
    expect(trials.map(loggedOf)).toEqual(["pass", "error", "error", "unscored", "unscored"]);
    expect(trials[0].condition).toMatchObject({ model: "m", probe: "niah_distractors" });
    expect(new Set(trials.map(({ slot }) => slot.key)).size).toBe(5);
    expect(notes).toContain("neither true nor false");
    expect((await readFolder({ "out.csv": csv })).files[0].question).toContain("--set model=");
  });

  it("keeps the refusals that the evaluation of repeated words drops", async () => {
    const { files } = await readFolder({
      "m_repeated_words_a_b.csv": "id,gold,token_count,output\n25_24,a b,30,a b\n25_0,b a,30,no\n",
      "m_repeated_words_a_b_evaluated.csv/evaluated_results.csv":
        "id,gold,token_count,output,levenshtein_score\n25_24,a b,30,a b,1.0\n",
    });
    expect(files[0].trials.map(loggedOf)).toEqual(["unscored", "unscored"]);
    expect(files[1].trials).toMatchObject([
      {
        slot: { key: files[0].trials[0].slot.key },
        score: { value: 1 },
        condition: { length: "25", unit: "words", position: "100" },
      },
    ]);
  });
});

describe("inspect", () => {
  const log = (samples, task = "t") =>
    JSON.stringify({ version: 2, status: "success", eval: { task, model: "m" }, samples }).replace('"NaN"', "NaN");
  const scored = (...values) =>
    values.map((value, id) => ({
      id,
      epoch: 1,
      scores: { a: { value }, b: { value: "I" } },
      metadata: { context_length: 8000, depth: 0.25 },
    }));

  it("reads each kind of score, and errors", async () => {
    const samples = [
      ...scored("C", "I", "P", "N", "NaN", "yes", "maybe"),
      { id: 9, epoch: 2, error: { message: "boom" } },
    ];
    const { files, trials } = await readFolder({ "l.json": log(samples) });
    expect(trials.map(loggedOf)).toEqual(["pass", "fail", "fail", "fail", "unscored", "pass", "error"]);
    expect(trials[2]).toMatchObject({ score: { value: 0.5 }, condition: { length: "8000", position: "25" } });
    expect(files[0].problems).toEqual([expect.stringContaining('7: the score is "maybe"')]);
  });

  it("lets --map choose the scorer", async () => {
    const { trials } = await readFolder({ "l.json": log(scored("C")) }, { map: { score: "scores.b.value" } });
    expect(trials.map(loggedOf)).toEqual(["fail"]);
  });

  it("asks for an unknown scale, and skips a log with no samples", async () => {
    const { files } = await readFolder({
      "a.json": log(scored(3, 7)),
      "b.json": log(scored(1, 10), "inspect_evals/niah"),
      "c.json": log(null),
    });
    expect(files[0].question).toContain("score_max");
    expect(files[1].trials.map(loggedOf)).toEqual(["fail", "pass"]);
    expect(files[2].skipped).toContain("no samples");
  });

  it("bins lengths that differ on every row, and leaves a possible index unread", async () => {
    const samples = Array.from({ length: 20 }, (_, id) => ({ id, metadata: { num_tokens: 9901 + id, position: id } }));
    const { trials, notes } = await readFolder({ "l.json": log(samples) });
    expect(trials[3]).toMatchObject({ measured: 9904, condition: { length: "10000", position: "na" } });
    expect(notes).toContain("--map position=metadata.position");
  });
});

describe("lm-eval", () => {
  const read = (rows, options = {}) =>
    readFolder({ "org__m/samples_niah_single_1_2026-01-21T03-44-18.458309.jsonl": jsonLines(...rows) }, options);
  const row = { doc_id: 0, doc: {}, target: "1", filtered_resps: ["1"], filter: "none" };

  it("reads a RULER task by the metric of each row's length", async () => {
    const { trials } = await read([
      { ...row, doc: { max_length: 4096, length: 3990, outputs: ["1"] }, 4096: 1 },
      { ...row, doc: { max_length: 8192, length: 8001, outputs: ["1", "2"] }, 4096: -1, 8192: 0.5 },
    ]);
    expect(trials.map(loggedOf)).toEqual(["pass", "fail"]);
    expect(trials[1]).toMatchObject({
      gold: ["1", "2"],
      condition: { model: "org/m", probe: "niah_single_1", length: "8192" },
    });
  });

  it("keeps filters apart, and names the metric that it chose", async () => {
    const rows = ["strict", "flexible"].map((filter) => ({
      ...row,
      filter,
      metrics: ["f1", "exact_match"],
      f1: 1,
      exact_match: 0,
    }));
    const { trials, notes } = await read(rows);
    expect(trials.map((trial) => [trial.condition.variant, loggedOf(trial)])).toEqual([
      ["strict", "fail"],
      ["flexible", "fail"],
    ]);
    expect(notes).toContain("--map score=f1");
    expect((await read(rows, { map: { score: "f1" } })).trials.map(loggedOf)).toEqual(["pass", "pass"]);
  });

  it("shows the likeliest choice as the answer", async () => {
    const choices = { gen_args_0: { arg_0: "q", arg_1: "A" }, gen_args_1: { arg_0: "q", arg_1: "B" } };
    const { trials } = await read([
      {
        ...row,
        arguments: choices,
        filtered_resps: [
          ["-0.1", "True"],
          ["-3.2", "False"],
        ],
        acc: 0,
      },
    ]);
    expect(trials).toMatchObject([{ answer: "A", gold: "B", outcome: "fail" }]);
  });
});

it("reads promptfoo's prompts as variants, older errors, and results that nothing checked", async () => {
  const result = (label, more) => ({
    provider: { id: "m" },
    prompt: { label },
    vars: { key: "k1" },
    success: false,
    ...more,
  });
  const results = [
    result("terse", { error: "timeout" }),
    result("long", {
      error: "no match",
      gradingResult: { pass: false },
      testCase: { assert: [{ type: "contains", value: "{{ key }}" }] },
    }),
    result("long", { success: true, gradingResult: { reason: "No assertions" } }),
  ];
  for (const content of [{ results: { version: 2, results } }, jsonLines(...results)]) {
    const { trials } = await readFolder({ "out.json": content });
    expect(trials.map((trial) => [trial.condition.variant, trial.outcome])).toEqual([
      ["terse", "error"],
      ["long", "fail"],
      ["long", "unscored"],
    ]);
    expect(trials[1].gold).toBe("k1");
  }
});

it("leaves home-made tables to the other formats", async () => {
  const { files } = await readFolder({
    "a.csv": "model,context_length,depth_percent,score\nm,1000,10,1\n",
    "b.csv": "model,token_count,question,answer,output\nm,100,q,a,a\n",
    "c.jsonl": jsonLines({ model: "m", provider: "p", success: true, doc_id: 1 }),
  });
  for (const { format, question } of files)
    expect(`${format} ${question}`).not.toMatch(/kamradt|chroma|promptfoo|lm-eval|Neither the file/);
});
