import { describe, expect, it } from "vitest";
import { ownEntries } from "@/lib/core/condition";
import { jsonLines } from "../testing";
import { loggedOf, readFolder } from "./testing";

// Every row here is made up, in the layout that the tool's source writes.

const settingsOf = ({ condition }) => Object.fromEntries(ownEntries(condition));

describe("inspect", () => {
  const reply = (content, stop_reason = "stop", more = {}) => ({
    choices: [{ message: { content }, stop_reason }],
    ...more,
  });
  const sample = (value, more = {}) => ({ id: 1, epoch: 1, output: reply("41"), scores: { a: { value } }, ...more });
  const log = (samples, spec = {}, more = {}) => ({
    version: 2,
    status: "success",
    eval: { task: "t", model: "m", ...spec },
    ...more,
    samples,
  });
  const read = (...parts) => readFolder({ "l.json": log(...parts) });

  it("takes the length and the settings from the header, and leaves ids alone", async () => {
    const spec = {
      task_args: { context_length: "128k", needle_depth: 0.25, max_length: 64, seed: 3 },
      model_generate_config: { temperature: 1, reasoning_effort: "high" },
    };
    const [trial] = (await read([sample("C")], spec, { plan: { config: { temperature: 0, max_retries: 2 } } })).trials;
    expect(trial.condition).toMatchObject({ length: "128000", position: "25" });
    expect(settingsOf(trial)).toEqual({ max_length: "64", reasoning_effort: "high", temperature: "0" });
    expect(trial.id).toBe((await read([sample("C")])).trials[0].id);
    const own = await read([sample("C", { metadata: { context_length: 4000, depth_percent: 50 } })], spec);
    expect(own.trials[0].condition).toMatchObject({ length: "4000", position: "50" });
  });

  it("counts no failure of the machinery as a wrong answer, and says by how much that differs", async () => {
    const { trials, notes } = await read([
      sample("C"),
      sample("I", { output: reply("4", "max_tokens") }),
      sample("I", { output: reply("", "max_tokens") }),
      sample("I", { output: reply("Blocked.", "content_filter") }),
      sample("I", { output: reply("Too long.", "model_length") }),
      sample("I", { output: { choices: [], completion: "" }, limit: { type: "time" } }),
      sample("I", { invalidation: { reason: "outage" } }),
      sample("I", { scores: { a: { value: "I", explanation: "Grade not found in model output: hm" } } }),
      sample("I", { limit: { type: "message" } }),
      sample("C", {
        scores: { a: { value: "C", reason: "grader_failed", history: [{ value: "I" }, { value: "C" }] } },
      }),
    ]);
    expect(trials.map(loggedOf).join(" ")).toBe("pass fail error error error error error unscored fail pass");
    expect(trials.slice(0, 2).map(({ truncated }) => truncated)).toEqual([false, true]);
    expect(notes).toContain("Inspect's own grades give 20.0% over 10 trials, and this import 50.0% over 4 trials");
    expect((await read([sample("C"), sample("I")])).notes).not.toContain("own grades");
  });

  it("ranks the copies of a sample by how late they are", async () => {
    const scoredAt = (timestamp) => ({ events: [{ event: "score", timestamp }] });
    const edited = (...values) => ({
      scores: { a: { value: values.at(-1), history: values.map((value) => ({ value })) } },
    });
    const copies = [
      sample(null),
      sample("C", scoredAt("2026-01-01T00:00:00+00:00")),
      sample("I", scoredAt("2026-01-01T00:00:01+00:00")),
      sample("C", edited("I", "C")),
      sample(null, edited("I", "C", null)),
      sample("C", { invalidation: {} }),
    ];
    const slots = (await read(copies.map((copy) => ({ ...copy, uuid: "u" })))).trials.map(({ slot }) => slot);
    expect(new Set(slots.map(({ key }) => key)).size).toBe(1);
    expect(slots.slice(1).map(({ rank }, at) => rank > slots[at].rank)).toEqual([true, true, true, true, true]);
  });

  it("sums the usage of the model's calls, without the judge's", async () => {
    const usage = {
      input_tokens: 100,
      input_tokens_cache_read: 900,
      output_tokens: 20,
      total_tokens: 1020,
      total_cost: 0.25,
    };
    const output = reply("41", "stop", { usage, time: 1.5 });
    const call = { event: "model", model: "m", output };
    const { trials } = await read([
      sample("C", { output }),
      sample("C", { output, events: [call, call, { event: "span_begin", type: "scorers" }, call] }),
      sample("C", { output: reply("41", "stop", { usage: { input_tokens: 0, output_tokens: 0, total_tokens: 0 } }) }),
    ]);
    expect(trials).toMatchObject([
      { cost: 0.25, latency: 1.5, inputTokens: 1000, outputTokens: 20 },
      { cost: 0.5, latency: 3, inputTokens: 2000, outputTokens: 40 },
      { cost: null, latency: null, inputTokens: null, outputTokens: null },
    ]);
  });

  it("offers a variable only as what it can be read as", async () => {
    const { notes } = await read(
      ["fast", "slow"].map((mode, id) => sample("C", { id, metadata: { mode, position: 900 } })),
    );
    expect(notes).toContain("--map variant=metadata.mode");
    expect(notes).not.toMatch(/--map (mode|position)=/);
  });
});

describe("lm-eval", () => {
  const TIME = "2026-01-21T03-44-18.458309";
  const row = (doc_id, more = {}) => ({
    doc_id,
    doc: {},
    target: "1",
    resps: [["1"]],
    filtered_resps: ["1"],
    acc: 1,
    ...more,
  });
  const read = (task, rows, results = undefined, name = "results") =>
    readFolder({
      [`org__m/samples_${task}_${TIME}.jsonl`]: jsonLines(...rows),
      ...(results && { [`org__m/${name}_${TIME}.json`]: { results: { [task]: { alias: task } }, ...results } }),
    });

  it.each([
    ["results", "0k", "0"],
    ["nightly", [8192], "8192"],
  ])("takes the length and the settings from %s_TIME.json", async (name, lengths, length) => {
    const config = {
      num_fewshot: 2,
      generation_kwargs: { temperature: 0.7 },
      metadata: { version: 1, max_seq_lengths: lengths, pretrained: "org/m", max_length: 32768 },
    };
    const model_args = "pretrained=org/m,max_length=32768,batch_size=4";
    const { trials } = await read(
      "qa1",
      [row(0, { filter: "strict" })],
      { configs: { qa1: config }, config: { model_args } },
      name,
    );
    expect(trials[0].condition).toMatchObject({ model: "org/m", length });
    expect(settingsOf(trials[0])).toEqual({
      filter: "strict",
      max_length: "32768",
      num_fewshot: "2",
      temperature: "0.7",
    });
  });

  it("warns of contexts that are longer than the harness lets through", async () => {
    const rows = [4096, 8192].map((max_length, id) => row(id, { doc: { max_length } }));
    expect((await read("t", rows, { max_length: 4096 })).notes).toContain(
      "max_length is 4,096 tokens, and its contexts reach 8,192",
    );
    expect((await read("t", rows, { max_length: 8192 })).notes).not.toContain("max_length is");
  });

  it("tells unnamed filters apart by their order, but not runs that were joined", async () => {
    const variants = ({ trials }) => trials.map(({ condition }) => condition.variant);
    const rows = [row(0, { acc: 0 }), row(1, { acc: 0 }), row(0), row(1)];
    expect(variants(await read("t", rows))).toEqual(["filter 1", "filter 1", "filter 2", "filter 2"]);
    const configs = { t: { filter_list: [{ name: "strict" }, { name: "loose" }] } };
    expect(variants(await read("t", rows, { configs }))).toEqual(["strict", "strict", "loose", "loose"]);
    expect(variants(await read("t", [row(0), row(0, { resps: [["2"]] })]))).toEqual(["", ""]);
  });

  it("reads a null reply as an empty one, whatever a filter made of it", async () => {
    const { trials } = await read("t", [
      row(0, { resps: [[null]], filtered_resps: [null] }),
      row(1, { resps: [[""]], filtered_resps: ["[invalid]"] }),
      row(2, { filtered_resps: ["[invalid]"] }),
    ]);
    expect(trials.map(({ answer }) => answer)).toEqual(["", "", "[invalid]"]);
  });

  it("passes RULER's questions on any one answer, and its needles on all", async () => {
    const rows = [1, 0.5, 0].map((share, id) =>
      row(id, { doc: { max_length: 4096, outputs: ["1", "one"] }, 4096: share }),
    );
    const { trials, notes } = await read("ruler_qa_squad", rows);
    expect(trials.map(loggedOf)).toEqual(["pass", "pass", "fail"]);
    expect(notes).toContain("50.0% over 3 trials, and this import 66.7% over 3 trials");
    expect((await read("niah_multivalue", rows)).trials.map(loggedOf)).toEqual(["pass", "fail", "fail"]);
  });

  it("counts LongBench's lengths in its own units, and gives its mean", async () => {
    const rows = ["en", "zh"].map((language, id) => row(id, { doc: { length: 9000, language }, acc: 0.4 + id * 0.2 }));
    const { trials, notes } = await read("longbench_qa", rows);
    expect(trials.map(({ condition }) => condition.unit)).toEqual(["words", "characters"]);
    expect(notes).toContain("its mean, which is 0.500");
  });
});

describe("promptfoo", () => {
  const result = (promptIdx, more = {}) => ({
    promptIdx,
    provider: { id: "m" },
    prompt: { label: "ask" },
    vars: { context_length: 8000 },
    response: { output: "41" },
    success: true,
    failureReason: 0,
    gradingResult: { pass: true },
    ...more,
  });
  const document = (results, providers = []) => ({
    evalId: "e",
    results: { version: 3, results },
    config: { providers },
  });
  const read = (...parts) => readFolder({ "out.json": document(...parts) });

  it("keeps two configs of one provider apart, by their settings or else by number", async () => {
    const providers = [
      { id: "m", config: { temperature: 0, apiKey: "k" } },
      "other",
      { m: { config: { temperature: 1 } } },
    ];
    const results = [result(2), result(0)];
    expect((await read(results, providers)).trials.map(settingsOf)).toEqual([
      { temperature: "1" },
      { temperature: "0" },
    ]);
    expect((await read(results)).trials.map(settingsOf)).toEqual([{ configuration: "2" }, { configuration: "1" }]);
  });

  it("counts no failure of the machinery as a wrong answer", async () => {
    const failed = (more) => result(0, { success: false, failureReason: 1, gradingResult: { pass: false }, ...more });
    const { trials, notes } = await read([
      result(0),
      failed({ response: { output: "4", finishReason: "length" } }),
      failed({ response: { output: "Filtered", finishReason: "content_filter" } }),
      failed({ response: { output: null }, error: "No output", failureReason: 0, gradingResult: null }),
      failed({ gradingResult: { componentResults: [{ metadata: { graderError: true } }] } }),
    ]);
    expect(trials.map(loggedOf)).toEqual(["pass", "fail", "error", "error", "unscored"]);
    expect(trials[1].truncated).toBe(true);
    expect(notes).toContain("20.0% over 5 trials, and this import 50.0% over 2 trials");
  });

  it("reads usage, but none from a placeholder or its own cache", async () => {
    const tokenUsage = { prompt: 1000, completion: 5, total: 1020, completionDetails: { reasoning: 15 } };
    const { trials } = await read([
      result(0, { cost: 0.01, latencyMs: 1500, response: { output: "41", tokenUsage } }),
      result(0, {
        cost: 0,
        latencyMs: 3,
        response: { output: "41", cached: true, tokenUsage: { cached: 9, total: 9 } },
      }),
    ]);
    expect(trials).toMatchObject([
      { cost: 0.01, latency: 1.5, inputTokens: 1000, outputTokens: 20 },
      { cost: null, latency: null, inputTokens: null, outputTokens: null },
    ]);
  });

  const GROUP = "Status,Score,Named Scores,Grader Reason,Comment";

  it("reads each cell of its table", async () => {
    const csv = `context_length,[m] ask,${GROUP},[n] ask,${GROUP}\n8000,41,PASS,1.00,,ok,,7,FAIL,0.00,,no,\n4000,429,ERROR,0.00,,,,,,,,,\n`;
    const { trials } = await readFolder({ "out.csv": csv });
    expect(trials.map((trial) => [trial.condition.model, trial.condition.length, trial.answer, trial.outcome])).toEqual(
      [
        ["m", "8000", "41", "pass"],
        ["n", "8000", "7", "fail"],
        ["m", "4000", null, "error"],
      ],
    );
  });

  it("skips a table beside its JSON, but not beside another eval's", async () => {
    const table = (answer) => `context_length,[m] ask,${GROUP}\n8000,${answer},PASS,1.00,,ok,\n`;
    const { files } = await readFolder({
      "a.json": document([result(0)]),
      "b.csv": table("41"),
      "c.csv": table("41!"),
    });
    expect(files.map(({ trials }) => trials.length)).toEqual([1, 0, 1]);
    expect(files[1].skipped).toContain("a.json");
  });
});

it("reads the usage of Kamradt's version 2", async () => {
  const row = { schema_version: 2, model_id: "m", context_length: 2000, target_depth_percent: 50, score: { value: 1 } };
  const usage = { usage: { input_tokens: 2050, output_tokens: 9 }, cost_usd: 0.004, duration_seconds: 1.25 };
  const { trials } = await readFolder({ "results.jsonl": jsonLines({ ...row, ...usage }) });
  expect(trials).toMatchObject([{ cost: 0.004, latency: 1.25, inputTokens: 2050, outputTokens: 9 }]);
});

describe("benchmarks", () => {
  const prediction = jsonLines({ index: 0, pred: "1", input: "…", outputs: ["1"], length: 3990 });

  it.each([
    ["root/tiny-7b/synthetic/batch_8/4096/pred", "tiny-7b", "batch_8"],
    ["root/acme/synthetic/4096/greedy/pred", "acme", "greedy"],
    ["root/acme/synthetic/4096/20260101/pred", "acme", "20260101"],
    ["root/tiny-7b/tp2/4096/pred", "tiny-7b", "tp2"],
    ["work/synthetic/tiny-7b/4096/pred", "tiny-7b", ""],
    ["results/synthetic/acme/4096/pred", "acme", ""],
  ])("finds RULER's model in %s", async (folder, model, variant) => {
    const { trials } = await readFolder({ [`${folder}/vt.jsonl`]: prediction });
    expect(trials[0].condition).toMatchObject({ model, variant, length: "4096" });
  });

  it("points out RULER's empty replies, which it writes for a failed call", async () => {
    const { notes } = await readFolder({
      "tiny-7b/synthetic/4096/pred/vt.jsonl": prediction.replace('"pred":"1"', '"pred":""'),
    });
    expect(notes).toContain("--empty-as-error");
  });

  it("takes no setting's folder for BABILong's model, and reads the settings beside a file", async () => {
    const { trials } = await readFolder({
      "out/acme/seed_1/qa1_4k.csv": ",target,output,question\n0,garden,garden,Where?\n",
      "out/acme/seed_1/qa1_4k.json": { prompt: {}, generate_kwargs: { num_beams: 2, top_p: null } },
    });
    expect(trials[0].condition).toMatchObject({ model: "acme", variant: "seed_1" });
    expect(settingsOf(trials[0])).toEqual({ num_beams: "2" });
  });

  it("reads why NoLiMa's calls ended, and what they took", async () => {
    const ended = (response, finish_reason) => ({
      placement_metadata: { depth: 0 },
      metric: 0,
      response,
      finish_reason,
    });
    const results = [
      { ...ended("Yu", "length"), prompt_tokens: 4100, completion_tokens: 12 },
      ended("", "length"),
      ended(null, "stop"),
    ];
    const run = { model_name: "m", context_length: 4000, needle: "n", task_template: "Think first.", results };
    const { trials, notes } = await readFolder({ "r.json": run });
    expect(trials.map(loggedOf)).toEqual(["fail", "error", "error"]);
    expect(trials[0]).toMatchObject({ truncated: true, inputTokens: 4100, outputTokens: 12 });
    expect(settingsOf(trials[0])).toEqual({ task_template: "Think first." });
    expect(notes).toContain("NoLiMa's own grades give 0% over 3 trials, and this import 0% over 1 trial");
  });
});
