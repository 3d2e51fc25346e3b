import { describe, expect, it } from "vitest";
import { scoreTrial } from "@/lib/scoring/registry";
import { fileOf, jsonLines, readAll } from "../testing";

// Every row here is made up, in the layout that the benchmark's source writes.

const read = (path, content, options = {}, file = {}) => readAll(fileOf(content, { path, ...file }), options);
const outcomes = ({ trials }) => trials.map((trial) => scoreTrial(trial, trial.condition.probe)?.outcome);
const slots = ({ trials }) => trials.map((trial) => trial.slot.key);

describe("ruler", () => {
  const FOLDER = "root/tiny/synthetic/4096/pred";
  const row = (index, pred, outputs, rest = {}) => ({
    index,
    pred,
    input: "…",
    outputs,
    others: {},
    length: 3990,
    ...rest,
  });
  const rows = jsonLines(row(0, " 11, 22\n", ["11", "22"]), row(1, "11", ["11", "22"]));

  it("reads the path, and needs all outputs except in qa", async () => {
    const needles = await read(`${FOLDER}/niah_multivalue.jsonl`, rows);
    expect(needles.trials[0]).toMatchObject({
      condition: { model: "tiny", probe: "niah_multivalue", length: "4096", position: "na" },
      measured: 3990,
      item: null,
    });
    expect(outcomes(needles)).toEqual(["pass", "fail"]);
    const qa = await read(`${FOLDER}/qa_1-0.jsonl`, rows);
    expect(outcomes(qa)).toEqual(["pass", "pass"]);
    expect(qa.trials[1].item).toBe("qa_1/1");
  });

  it("gives a depth only where the row has an offset", async () => {
    const input = `${"x".repeat(75)}77${"x".repeat(23)}`;
    const depth = async (record) =>
      (await read(`${FOLDER}/niah_single_1.jsonl`, jsonLines(record))).trials[0].condition.position;
    expect(await depth(row(75, "77", ["77"], { input }))).toBe("75");
    expect(await depth(row(0, "77", ["77"], { input }))).toBe("na");
    expect(await depth(row(0, "77", ["77"], { token_position_answer: 1000 }))).toBe("25");
  });

  it("ranks predictions above the same trials in submission.csv", async () => {
    const graded = await read(`${FOLDER}/vt.jsonl`, rows);
    const submitted = await read(`${FOLDER}/submission.csv`, 'Task,ID,Prediction\nvt,0,"11, 22"\nvt,1,11\ncwe,1,11\n');
    expect(slots(submitted).slice(0, 2)).toEqual(slots(graded));
    expect(new Set(slots(submitted)).size).toBe(3);
    expect(graded.trials[0].slot.rank).toBeGreaterThan(submitted.trials[0].slot.rank);
  });

  it("keeps rows that look alike, and two runs of one model, apart", async () => {
    const twice = jsonLines(row(5, "1", ["1"]), row(5, "1", ["1"]));
    const neighbours = ["a/tiny/synthetic/4096", "b/tiny/synthetic/8192"].map((run) =>
      fileOf("", { path: `all/${run}/pred/vt.jsonl` }),
    );
    const first = await read(neighbours[0].path, twice, {}, { neighbours });
    expect(new Set(slots(first)).size).toBe(2);
    expect(first.trials[0].condition.variant).toBe("a");
  });

  it("asks for the model of a moved file, and finds its length in the rows", async () => {
    expect((await read("Downloads/vt.jsonl", rows)).question).toContain("--set model=NAME");
    const moved = await read("Downloads/vt.jsonl", rows, { set: { model: "m" } });
    expect(moved.trials[0].condition).toMatchObject({ model: "m", length: "4096" });
    expect(moved.notes.join()).toContain("rounded up to 4096");
  });
});

describe("nolima", () => {
  const result = (depth, response, metric) => ({
    selected_character: "Yuki",
    placement_metadata: { depth },
    metric,
    response,
  });
  const run = {
    test_name: "0401_T1_C2_onehop",
    model_name: "tiny",
    retrieval_question: "Who has been to Dresden?",
    needle: "{CHAR} lives by the opera.",
    gold_answers: "",
    context_length: 4000,
    character_set: ["Yuki", "Ola"],
    metric: "contains",
    results: [result(0.28, "Yuki.", 1), result(1, "Ola", 0)],
  };

  it.each([4, 0])("reads a file indented by %i", async (indent) => {
    const found = await read("run.json", JSON.stringify(run, null, indent));
    expect(found.trials).toMatchObject([
      {
        condition: { model: "tiny", probe: "onehop", length: "4000", position: "28" },
        gold: ["Yuki"],
        outcome: "pass",
      },
      { condition: { position: "100" }, item: run.test_name, outcome: "fail" },
    ]);
    expect(outcomes(found)).toEqual(["pass", "fail"]);
  });

  it("leaves another metric's verdicts alone, and gives each length its own ids", async () => {
    const [a, b] = await Promise.all(
      [1000, 2000].map((context_length) =>
        read("run.json", JSON.stringify({ ...run, metric: "EM", context_length }, null, 4)),
      ),
    );
    expect(a.trials[0]).toMatchObject({ scorer: null, condition: { variant: "EM" } });
    expect(a.trials[0].id).not.toBe(b.trials[0].id);
  });
});

describe("babilong", () => {
  const csv = ",target,output,question\n0,garden,In the garden.,Where is Al?\n1,office,,Where is Bo?\n";

  it("names the prompt, and shares items between lengths", async () => {
    const name = (length) => `babilong_evals/acme/tiny/qa1_${length}_instruction_yes_examples_no_chat_template_yes.csv`;
    const short = await read(name("0k"), csv);
    const long = await read(name("10M"), csv);
    expect(long.trials[0].condition).toMatchObject({
      model: "tiny",
      length: "10000000",
      variant: "instruction + chat template",
    });
    expect(long.trials[0].item).toMatch(/^qa1\/0\//);
    expect(long.trials.map((trial) => trial.item)).toEqual(short.trials.map((trial) => trial.item));
    expect(outcomes(long)).toEqual(["pass", "fail"]);
  });

  it("takes no stray folder for a model, and no other table for its own", async () => {
    expect((await read("thesis/qa1_4k.csv", csv)).question).toContain("--set model=NAME");
    expect((await read("saved.csv", csv, { set: { model: "m" } })).format).toBe("babilong");
    const other = await read("saved.csv", "target,output,question\nParis,Paris,Where?\n", { set: { model: "m" } });
    expect(other.format).not.toBe("babilong");
  });
});

describe("lost-in-the-middle", () => {
  const bare = { question: "where", answers: ["Oslo"], model_answer: "In Oslo." };
  const full = (...gold) => ({ ...bare, model: "acme/tiny", model_documents: gold.map((isgold) => ({ isgold })) });

  it("reads upstream's rows by their documents", async () => {
    const { trials } = await read("out.jsonl", jsonLines(full(false, true, false), full(true), full()));
    expect(trials.map((trial) => trial.condition)).toMatchObject([
      { model: "acme/tiny", probe: "qa", length: "3", unit: "documents", position: "50" },
      { probe: "oracle", length: "1", position: "na" },
      { probe: "closedbook", length: "", position: "na" },
    ]);
  });

  it("places a key where the model saw it", async () => {
    const pairs = [
      ["k", "V1"],
      ["j", "V2"],
    ];
    const row = { key: "k", value: "V1", model: "m", model_answer: "\nv1", ordered_kv_records: pairs };
    const found = await read("kv.jsonl", jsonLines({ ...row, model_ordered_kv_records: pairs.toReversed() }));
    expect(found.trials[0].condition).toMatchObject({ probe: "kv", length: "2", position: "100" });
    expect(outcomes(found)).toEqual(["pass"]);
  });

  it("counts a scored copy in place of its twin", async () => {
    const name = "nq-open-20_total_documents_gold_at_19-tiny-7b-predictions";
    const plain = await read(`${name}.jsonl`, jsonLines(bare));
    const scored = await read(`${name}-scored.jsonl`, jsonLines({ ...bare, metric_best_subspan_em: 1 }));
    expect(plain.trials[0].condition).toMatchObject({ model: "tiny-7b", length: "20", position: "100" });
    expect(scored.trials[0]).toMatchObject({ outcome: "pass", slot: { key: slots(plain)[0], rank: 1 } });
  });

  it("asks for the number of documents that an index needs", async () => {
    const name = "gold_at_9-tiny-predictions.jsonl";
    expect((await read(name, jsonLines(bare))).question).toContain("--set length=N");
    expect((await read(name, jsonLines(bare), { set: { length: "10" } })).trials[0].condition.position).toBe("100");
  });
});

describe("longbench", () => {
  const row = { _id: "q1", domain: "QA", sub_domain: "Law", difficulty: "easy", length: "long", answer: "B" };
  const rows = jsonLines({ ...row, response: "B, I think", pred: "B", judge: true });

  it("reads the setting from the name, obeys --map, and keeps a fork's verdict", async () => {
    const { trials } = await read("Tiny-1.5_no_context.jsonl", rows, { map: { probe: "sub_domain" } });
    expect(trials[0]).toMatchObject({
      condition: { model: "Tiny-1.5", variant: "no context", probe: "Law" },
      item: "q1",
      outcome: "pass",
      scorer: null,
    });
  });

  it("asks for the model when the name is no model's", async () => {
    expect((await read("results.jsonl", rows)).question).toContain("--set model=NAME");
  });
});
