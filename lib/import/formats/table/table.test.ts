import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { fileOf, jsonLines, readAll } from "../testing";
import { pathFactors } from "./path";

const csv = (text: string, options = {}, path = "a.csv") => readAll(fileOf(`${text}\n`, { path }), options);
const column = (name: string, values: string, options = {}) =>
  csv([`llm,ctx,correct,${name}`, ...values.split(" ").map((value) => `m,8000,yes,${value}`)].join("\n"), options);

describe("any table", () => {
  it("reads spelled outcomes, and a failed call as an error", async () => {
    const { trials } = await csv("llm,correct,model_answer_failed\nm,True,False\nm,I,False\nm,-1,False\nm,0.0,True");
    expect(trials.map((trial) => trial.outcome)).toEqual(["pass", "fail", "unscored", "error"]);
  });

  it.each([
    ["depth", "0 0.5 1", {}, "0 50 100"],
    ["depth", "0.896 1.199 100", {}, "0.896 1.199 100"],
    ["needle_offset", "10 4010 7990", {}, "0 50 100"],
    ["pos", "0 1", { set: { position_unit: "fraction" } }, "0 100"],
  ])("reads %s of %s", async (name, values, options, depths) => {
    const { trials } = await column(name, values, options);
    expect(trials.map((trial) => trial.condition.position).join(" ")).toBe(depths);
  });

  it("asks everything at once, naming each flag", async () => {
    const { question } = await csv("ctx,pos,answer,em,contains\n1000,3,a,1,1\n2000,7,b,0,1");
    for (const flag of ["--set model=", "--map gold=answer", "--map outcome=contains", "--set position_unit="]) {
      expect(question).toContain(flag);
    }
  });

  it("takes a scale from the whole file, or asks", async () => {
    const scores = (last: number) => csv(`model,length,score\n${"m,1000,1\n".repeat(300)}m,1000,${last}`);
    expect((await scores(10)).trials[0]?.score).toEqual({ value: 1, min: 1, max: 10 });
    expect((await scores(0)).trials[0]?.outcome).toBe("pass");
    expect((await scores(5)).question).toContain("--set score_max=N");
    expect((await scores(1)).notes.join()).toContain("read as a pass");
    expect((await csv("llm,ctx,score\nm,8000,1\nm,8000,1")).question).toContain("--map outcome=score");
  });

  it("reads decimal commas, and asks where a number reads two ways", async () => {
    expect((await csv("llm;ctx;depth;ok\nm;8.000;0,5;1\nm;16.000;0,25;0")).trials[0]?.condition).toMatchObject({
      length: "8000",
      position: "50",
    });
    expect((await csv("llm,ctx,ok\nm,8.000,1\nm,16.000,0")).question).toContain("--set decimal_mark=comma");
  });

  it("bins lengths that differ on every row", async () => {
    const { trials } = await csv("llm,prompt_tokens,ok\nm,1013,1\nm,987,0\nm,48211,1");
    expect(trials.map((trial) => `${trial.condition.length} ${trial.measured}`)).toEqual([
      "1000 1013",
      "1000 987",
      "50000 48211",
    ]);
  });

  it("keeps controls and runs apart, and warns of empty answers", async () => {
    const { trials, notes } = await csv("condition,reply,ok\nneedle,x,1\nno needle,,0", {}, "gpt-4o/run2/32k.csv");
    expect(trials[1]?.condition).toMatchObject({ model: "gpt-4o", length: "32000", mode: "absent", variant: "run2" });
    expect(notes.join()).toMatch(/1 of 2 rows .*--empty-as-error/);
  });

  it("reads nested records and the factors around them", async () => {
    const read = (model: string) =>
      readAll(
        fileOf(JSON.stringify({ config: { model }, rows: [1, 0].map((n) => ({ ctx: 1000, eval: { passed: n } })) }), {
          path: "a.json",
        }),
      );
    const a = await read("a");
    const b = await read("b");
    expect(a.trials).toMatchObject([{ outcome: "pass", condition: { model: "a" } }, { outcome: "fail" }]);
    expect(a.trials[0]?.id).not.toBe(b.trials[0]?.id);
  });

  it("keeps ids when columns are remapped", async () => {
    const read = (map: object) => csv("who,em,contains\na,1,1\nb,0,1", { map }, "gpt-4.1/a.csv");
    const a = await read({ outcome: "em" });
    const b = await read({ outcome: "contains", model: "who" });
    expect(b.trials[1]).toMatchObject({ id: a.trials[1]?.id, outcome: "pass", condition: { model: "b" } });
  });

  it.each([
    ["model,length,accuracy,n\nm,1000,1,20\nm,2000,0,20", "aggregates"],
    ["model,4k,8k\na,0.9,0.8\nb,0.7,0.6", "summary grid"],
    ["name,score\nAda,7\nBo,9", "no sign"],
    ["question,answer\nWho?,Ada\nWhen?,1843", "set of questions"],
  ])("skips %j", async (text, what) => {
    expect((await csv(text)).skipped).toContain(what);
  });

  it.each([
    ["out/claude-sonnet-4-6/qa_10docs.csv", { model: "claude-sonnet-4-6", length: "10", length_unit: "documents" }],
    ["gpt_4_1_mytask.csv", { model: "gpt_4_1" }],
    ["Phi-3-mini-128k-instruct/4096/a.csv", { model: "Phi-3-mini-128k-instruct", length: "4096" }],
    ["claude-experiments/a.csv", { model: undefined }],
    ["gpt-4o/llama-3.csv", { model: undefined }],
  ])("reads the path %s", (path, factors) => {
    expect(pathFactors(fileOf("", { path }))).toMatchObject(factors);
  });

  it("asks, or accounts for every row, whatever the values", async () => {
    const names = fc.constantFrom("ctx", "depth", "correct", "score", "reply", "answer", "error", "condition", "run");
    const values = fc.oneof(fc.constantFrom("1,000", "0,5", "yes", 0, 1, -1, "8k"), fc.jsonValue({ maxDepth: 1 }));
    const tables = fc.array(fc.dictionary(names, values), { minLength: 1, maxLength: 4 });
    const property = fc.asyncProperty(tables, async (rows) => {
      const read = await readAll(jsonLines(...rows.map((row) => ({ llm: "m", ...row }))), { format: "table" });
      if (read.question) expect(read.question).toMatch(/--(map|set) /);
      else expect(read.trials.length + read.problems.length).toBe(rows.length);
    });
    await fc.assert(property, { seed: 5, numRuns: 150 });
  });
});
